//! From the style of a material to what its shader knows. Each stage here mirrors one in `inkcel-frame`'s `style`.

use glam::Vec3;
use inkcel_scene::{Color, look::AlphaMode};
use inkcel_shading::layout::*;

use super::{
    Drawing, Pictures, Value,
    knowledge::{Knowledge, Maps},
    pictures::Content::{Colors, Normals, Numbers},
};
use crate::{
    Target, set,
    source::{DrawnMaterial, Source},
    template::number,
};

pub struct Binder<'a> {
    pub maps: Maps<'a>,
    pub material: &'a DrawnMaterial<'a>,
    pub style: Style,
}

pub fn knowledge(source: &Source, material: &DrawnMaterial, pictures: &mut Pictures) -> (Knowledge, Drawing) {
    let mut known = Knowledge::default();
    let mut binder = Binder {
        maps: Maps {
            source,
            known: &mut known,
            pictures,
        },
        style: material.style,
        material,
    };
    binder.paint();
    binder.normals();
    binder.shade();
    binder.ambient();
    binder.highlights();
    binder.glow();
    binder.screen();
    let outline = binder.hull().or_else(|| binder.hull_for_ink());
    let features = binder.style.features;
    known.whole("features", features & !(FEATURE_COVERAGE | FEATURE_HULL_SHADED));
    let look = material.look;
    let drawing = Drawing {
        alpha: look.alpha,
        cull: look.cull,
        writes_depth: look.alpha != AlphaMode::Blend || look.depth_write,
        casts_shadow: material.casts_shadow(),
        takes_shadow: material.uses(FEATURE_SHADOWS),
        adds_lights: material.uses(FEATURE_ADDED_LIGHTS),
        takes_ink: material.lines().is_some() || source.lined().is_none(),
        outline,
    };
    (known, drawing)
}

impl Binder<'_> {
    pub fn known(&mut self) -> &mut Knowledge {
        self.maps.known
    }

    fn uses(&self, features: u32) -> bool {
        self.style.features & features != 0
    }

    /// Makes the key a colour property, which is the path of the same name.
    fn bind_color(&mut self, key: &str, color: glam::Vec4) {
        let value = self.maps.known.shaded(self.maps.source, key, color);
        self.known().fact(key, value);
    }

    fn paint(&mut self) {
        let style = self.style;
        self.bind_color("color", style.color);
        // Whoever copies a material for another mesh needs a place for that one's texture.
        self.maps.slot("texture", "texture", &style.texture, Colors);
        self.style.features |= FEATURE_TEXTURES;
        if self.uses(FEATURE_OPACITY_MAP) {
            self.maps
                .slot("opacity_map", "opacity_map", &style.opacity_map, Numbers);
        }
        if self.material.look.alpha == AlphaMode::Mask {
            self.known().number("cutoff", style.cutoff);
        }
        if !self.uses(FEATURE_VERTEX_COLOR) {
            self.known().field("Surface.color", "vec4f(1.0)");
        }
        self.known().bind("paint", style.paint);
        self.known().bind("saturation", style.saturation);
        let scroll = self.known().vector("flow.scroll", &style.flow.scroll.to_array());
        self.known().fact("flow.scroll", scroll);
        let about = "look.flow.spin: degrees a second about the texture's centre.";
        let spin = self.known().other(
            "flow_spin",
            about,
            Value::Number(style.flow.spin.to_degrees()),
            [-720.0, 720.0],
        );
        self.known().fact("flow.spin", format!("radians({spin})"));
        self.maps.surface("flow.mask", "flow.mask", &style.flow.mask, Numbers);
    }

    fn normals(&mut self) {
        let style = self.style;
        self.maps
            .surface("normals.map", "normals.map", &style.normals.map, Normals);
        self.known().bind("normals.strength", style.normals.strength);
        self.known().bind("normals.sphere", style.normals.sphere);
        let has_axes = self.uses(FEATURE_SHEEN) || style.shade.face_map.levels > 0;
        self.known().fact("has_axes", has_axes);
        if !has_axes && !self.uses(FEATURE_SPHERE) {
            return self.known().fact("center", "vec3f(0.0)");
        }
        // Unity mirrors a model's x as it reads it.
        let is_mirrored = matches!(self.maps.source.target, Target::Unity | Target::UnityUrp);
        let mirror = if is_mirrored {
            Vec3::new(-1.0, 1.0, 1.0)
        } else {
            Vec3::ONE
        };
        let object = self.maps.source.object_from_view(self.material);
        let axes = glam::Mat3::from(self.material.draw.model_from_view).transpose();
        let along = |axis: Vec3| object.transform_vector3(axis).normalize_or_zero();
        for (path, name, what, value) in [
            (
                "center",
                "normals_center",
                "The centre of the sphere",
                object.transform_point3(self.material.draw.center),
            ),
            ("up", "model_up", "The model's up", along(axes.y_axis)),
            (
                "front",
                "model_front",
                "The way that the model faces",
                along(axes.z_axis),
            ),
        ] {
            let value = Value::Vector(((value * mirror * 1e5).round() / 1e5).to_array().into());
            let value = self
                .known()
                .other(name, &format!("{what}, in the mesh's own space."), value, [-1.0, 1.0]);
            self.known().fact(path, value);
        }
    }

    fn shade(&mut self) {
        let shade = self.style.shade;
        self.known().whole("shade.count", shade.count);
        self.known().whole("shade.kind", shade.kind);
        self.known().fact("shade.terminator", "0.5");
        self.known().fact("shade.softness", "0.0");
        if self.uses(FEATURE_CEL) {
            self.tones();
        } else if self.uses(FEATURE_CLASSIC) {
            self.classic();
        } else if self.uses(FEATURE_PHYSICAL) {
            let [metal, rough] = [("metalness", shade.color.x), ("roughness", shade.color.y)].map(|(name, value)| {
                self.known().other(
                    name,
                    &format!("The surface's {name}, as in glTF."),
                    Value::Number(value),
                    [0.0, 1.0],
                )
            });
            self.known()
                .fact("shade.color", format!("vec3f({metal}, {rough}, 0.0)"));
            self.maps
                .surface("shade.lookup", "metal_and_roughness_map", &shade.lookup, Numbers);
        }
        let bias = self.known().vector("shade.bias", &shade.bias.to_array());
        self.known().fact("shade.bias", bias);
        self.maps
            .surface("shade.bias_map", "shade.bias_map", &shade.bias_map, Numbers);
        self.maps
            .surface("shade.face_map", "shade.face_map", &shade.face_map, Numbers);
    }

    fn tones(&mut self) {
        let shade = self.style.shade;
        let own = self
            .material
            .look
            .shade
            .as_ref()
            .map(|it| [&it.tone1, &it.tone2, &it.tone3, &it.tone4]);
        // A style has its tones lightest first. Each keeps the number that the look gives it.
        let mut numbers = Vec::from_iter(
            (1..)
                .zip(own.into_iter().flatten())
                .filter_map(|(n, it)| Some((n, it.as_ref()?.at))),
        );
        let mut edges = [(); 2].map(|()| vec!["0.0".to_owned(); 4]);
        for (index, tone) in shade.tones.iter().enumerate().take(shade.count as usize) {
            let place = numbers
                .iter()
                .position(|(_, at)| *at as f32 == shade.tone_at[index])
                .unwrap_or_default();
            let path = format!("tone{}", numbers.remove(place).0);
            let key = |last: &str| format!("shade.{path}.{last}");
            self.known()
                .fact(&format!("shade.tones[{index}]"), format!("style.{path}"));
            self.known().whole(&format!("{path}.kind"), tone.kind);
            edges[0][index] = self.known().number(&key("at"), shade.tone_at[index]);
            edges[1][index] = self.known().number(&key("softness"), shade.tone_softness[index]);
            let depth = self.known().number(&key("depth"), tone.depth);
            self.known().fact(&format!("{path}.depth"), depth);
            let color = self.maps.known.opaque(self.maps.source, &key("color"), tone.color);
            self.known().fact(&format!("{path}.color"), color);
            self.maps
                .surface(&format!("{path}.texture"), &key("texture"), &tone.texture, Colors);
            if shade.tone_at[index] == shade.terminator {
                self.known().fact("shade.terminator", &edges[0][index]);
                self.known().fact("shade.softness", &edges[1][index]);
            }
        }
        self.known()
            .fact("shade.tone_at", format!("vec4f({})", edges[0].join(", ")));
        self.known()
            .fact("shade.tone_softness", format!("vec4f({})", edges[1].join(", ")));
    }

    fn classic(&mut self) {
        let shade = self.style.shade;
        let Some(own) = &self.material.look.shade else { return };
        match shade.kind {
            SHADE_RAMP => {
                self.maps.lookup(
                    "shade.lookup",
                    "shade.ramp",
                    &shade.lookup,
                    ("sample_ramp", "at: f32"),
                    "vec2f(at)",
                );
                let tint = self.known().color("shade.tint", own.tint);
                let gain = self.known().number("shade.gain", own.gain);
                self.known().fact("shade.color", format!("{tint}.rgb * {gain}"));
            }
            SHADE_BANDS => {
                for (index, band) in shade.bands.iter().enumerate().take(shade.count as usize) {
                    let parts = [
                        ("threshold", "The h from which band", "lies"),
                        ("level", "The light in band", ""),
                    ];
                    let [from, level] = [0, 1].map(|part| {
                        let (name, start, end) = parts[part];
                        let about = format!("{}.", format!("{start} {} {end}", index + 1).trim_end());
                        let name = format!("shade_{name}{}", index + 1);
                        self.known()
                            .other(&name, &about, Value::Number(band[part]), [0.0, 1.0 + part as f64])
                    });
                    self.known()
                        .fact(&format!("shade.bands[{index}]"), format!("vec2f({from}, {level})"));
                }
            }
            SHADE_STEPS => {
                self.known().bind("shade.width", shade.width);
                self.known().bind("shade.steps", shade.steps);
            }
            SHADE_TWO_TONE => {
                let shadow = self.known().color("shade.shadow", own.shadow);
                self.known().fact("shade.color", shadow + ".rgb");
            }
            SHADE_CUBE => {
                let uv = format!("cube_uv(n, {})", number(shade.lookup.size.x));
                self.maps.lookup(
                    "shade.lookup",
                    "shade.cube",
                    &shade.lookup,
                    ("sample_cube", "n: vec3f"),
                    &uv,
                );
            }
            _ => self.maps.lookup(
                "shade.lookup",
                "shade.cube",
                &shade.lookup,
                ("sample_ball", "uv: vec2f"),
                "uv",
            ),
        }
    }

    /// An engine may have ambient light where the scene has none.
    fn ambient(&mut self) {
        let style = self.style;
        if self.uses(FEATURES_OF_SHADE) && style.ambient > 0.0 {
            self.style.features |= FEATURE_AMBIENT;
        }
        self.known().bind("ambient", style.ambient);
        let evenness = self.known().number_if_any("ambient_evenness", style.ambient_evenness);
        self.known().fact("ambient_evenness", evenness);
        if self.maps.source.target == Target::Godot {
            let lamps = self.maps.source.lamps();
            let has_sun = lamps
                .iter()
                .any(|lamp| lamp.kind == inkcel_scene::LightKind::Directional);
            let light = if has_sun || self.uses(FEATURE_ADDED_LIGHTS) {
                Color::BLACK
            } else {
                lamps[0].color
            };
            let about = "The light of the shade where no light reaches, or a lamp's shadow falls.";
            self.known()
                .other("shade_light", about, Value::Color(light), [0.0, 1.0]);
            for (side, light) in ["above", "below"].into_iter().zip(self.maps.source.ambient()) {
                let about =
                    format!("The ambient light from {side} that the scene has. Light up to this only fills the shade.");
                self.known().other(
                    &format!("ambient_{side}"),
                    &about,
                    Value::Color(set::split(light).0),
                    [0.0, 1.0],
                );
            }
        }
    }

    fn highlights(&mut self) {
        let Style {
            bounce,
            specular,
            sheen,
            rim,
            ..
        } = self.style;
        self.known().whole("specular.kind", specular.kind);
        self.known().whole("rim.kind", rim.kind);
        for (key, color) in [
            ("bounce.color", bounce.color),
            ("specular.color", specular.color),
            ("sheen.color", sheen.color),
            ("rim.color", rim.color),
        ] {
            self.bind_color(key, color);
        }
        for (key, value) in [
            ("bounce.at", bounce.at),
            ("bounce.softness", bounce.softness),
            ("specular.power", specular.power),
            ("specular.threshold", specular.threshold),
            ("specular.scale", specular.scale),
            ("sheen.position", sheen.position),
            ("sheen.width", sheen.width),
            ("sheen.jag", sheen.jag),
            ("sheen.strands", sheen.strands),
            ("rim.width", rim.width),
            ("rim.power", rim.power),
            ("rim.lift", rim.lift),
            ("rim.lighting", rim.lighting),
        ] {
            self.known().bind(key, value);
        }
        self.maps
            .surface("specular.mask", "specular.mask", &specular.mask, Numbers);
        self.maps.surface("rim.mask", "rim.mask", &rim.mask, Colors);
        if specular.ramp.levels > 0 {
            self.maps.lookup(
                "specular.ramp",
                "specular.ramp",
                &specular.ramp,
                ("sample_ramp", "at: f32"),
                "vec2f(at)",
            );
        }
    }

    fn glow(&mut self) {
        let Style { matcap, emission, .. } = self.style;
        self.known().whole("matcap.multiply", matcap.multiply);
        self.known().whole("matcap.before_shade", matcap.before_shade);
        self.known().bind("matcap.lighting", matcap.lighting);
        let color = self.maps.known.opaque(self.maps.source, "matcap.color", matcap.color);
        self.known().fact("matcap.color", color);
        self.maps
            .surface("matcap.texture", "matcap.texture", &matcap.texture, Colors);
        self.maps.surface("matcap.mask", "matcap.mask", &matcap.mask, Colors);
        let strength = emission.color.max_element().max(1.0);
        let color = self
            .maps
            .known
            .opaque(self.maps.source, "emission.color", emission.color / strength);
        let strength = self.known().number("emission.strength", strength);
        self.known().fact("emission.color", format!("{color} * {strength}"));
        if self.uses(FEATURE_EMISSION) {
            self.maps
                .surface("emission.texture", "emission.texture", &emission.texture, Colors);
        }
    }

    fn screen(&mut self) {
        let screen = self.style.screen;
        let Some(own) = &self.material.look.screen else { return };
        self.known().whole("screen.kind", screen.kind);
        self.bind_color("screen.color", screen.color);
        let size = self.known().length("screen.size", own.size, 0.0);
        // A finer pattern would beat against the pixels.
        self.known().fact("screen.size", format!("max({size}.x, 3.0)"));
        let angle = self.known().number("screen.angle", own.angle);
        self.known().function(&format!(
            "fn screen_slant() -> vec2f {{ return vec2f(cos(radians({angle})), sin(radians({angle}))); }}"
        ));
        self.known().fact("screen.slant", "screen_slant()");
        for (key, value) in [
            ("screen.density", screen.density),
            ("screen.tone", screen.tone),
            ("screen.tint", screen.tint),
        ] {
            self.known().bind(key, value);
        }
    }
}
