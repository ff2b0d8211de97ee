//! What is known of one style: the whole numbers that choose its branches, and the properties that hold the rest.

use glam::{Vec3, Vec4};
use inkcel_scene::{Color, Length};
use inkcel_shading::layout::{TEXTURE_SECOND_UV, Texture};
use inkcel_specialise::{Error, Program};

use super::{Pictures, Property, Value, pictures::Content};
use crate::{source::Source, template::number};

#[derive(Default)]
pub struct Knowledge {
    /// A path, and its value as WGSL.
    facts: Vec<(String, String)>,
    /// WGSL that is written for this style: how its textures are read.
    functions: String,
    pub properties: Vec<Property>,
}

impl Knowledge {
    /// All of it but the properties' values. Styles of one shape share a shader.
    pub fn shape(&self) -> String {
        let read = |property: &Property| match &property.value {
            Value::Picture(picture) => Some(picture.sampler),
            _ => None,
        };
        format!(
            "{:?}{}{:?}",
            self.facts,
            self.functions,
            Vec::from_iter(self.properties.iter().map(read))
        )
    }

    pub fn applied_to(&self, whole: &Program) -> Result<Program, Error> {
        let mut program = whole.clone();
        for Property { name, value, .. } in &self.properties {
            program.declare(name, &value.type_name())?;
        }
        program.add(&self.functions)?;
        self.facts
            .iter()
            .try_for_each(|(subject, value)| program.know(subject, value))?;
        Ok(program)
    }

    /// Says what `style.PATH` is.
    pub fn fact(&mut self, path: &str, value: impl ToString) {
        self.facts.push((format!("style.{path}"), value.to_string()));
    }

    pub fn whole(&mut self, path: &str, value: u32) {
        self.fact(path, format!("{value}u"));
    }

    /// Says what a field of every value of a struct is.
    pub fn field(&mut self, field: &str, value: &str) {
        self.facts.push((field.to_owned(), value.to_owned()));
    }

    pub fn function(&mut self, wgsl: &str) {
        self.functions += wgsl;
        self.functions.push('\n');
    }

    /// Adds `property`, and gives the WGSL of its value.
    pub fn add(&mut self, property: Property) -> String {
        let value = match property.value {
            Value::Color(_) => format!("material_color({})", property.name),
            _ => property.name.clone(),
        };
        if self.properties.iter().all(|known| known.name != property.name) {
            self.properties.push(property);
        }
        value
    }

    /// Adds a property that no key of a look stands for.
    pub fn other(&mut self, name: &str, about: &str, value: Value, range: [f64; 2]) -> String {
        let [name, about] = [name, about].map(str::to_owned);
        self.add(Property {
            name,
            about,
            value,
            range,
        })
    }

    pub fn number(&mut self, key: &str, value: impl Into<f64>) -> String {
        self.add(Property::of_key(key, Value::Number(value.into() as f32)))
    }

    /// Makes the key a property, which is the path of the same name.
    pub fn bind(&mut self, key: &str, value: impl Into<f64>) {
        let value = self.number(key, value);
        self.fact(key, value);
    }

    /// [`Self::number`], or nothing but 0 where that turns its stage off.
    pub fn number_if_any(&mut self, key: &str, value: impl Into<f64>) -> String {
        Some(value.into())
            .filter(|value| *value != 0.0)
            .map_or("0.0".into(), |value| self.number(key, value))
    }

    pub fn vector(&mut self, key: &str, values: &[f32]) -> String {
        self.add(Property::of_key(key, Value::Vector(values.into())))
    }

    pub fn color(&mut self, key: &str, color: Color) -> String {
        self.add(Property::of_key(key, Value::Color(color)))
    }

    /// The same of a colour as shading knows it.
    pub fn shaded(&mut self, source: &Source, key: &str, color: Vec4) -> String {
        self.color(key, source.color(color))
    }

    pub fn opaque(&mut self, source: &Source, key: &str, color: Vec3) -> String {
        self.shaded(source, key, color.extend(1.0)) + ".rgb"
    }

    /// A width, as pixels and world units. One that is a share of the picture is at least `least` pixels.
    pub fn length(&mut self, key: &str, length: Length, least: f64) -> String {
        let (unit, most) = match length {
            Length::Bare(_) | Length::Pixels(_) => ("pixels", 16.0),
            Length::Percent(_) => ("hundredths of the picture's height", 3.0),
            Length::World(_) => ("world units", 0.1),
        };
        let mut property = Property::of_key(key, Value::Number(length.amount() as f32));
        property.about = format!("{}, in {unit}.", property.about.trim_end_matches('.'));
        property.range = [0.0, (2.0 * length.amount()).max(most)];
        let name = self.add(property);
        match length {
            Length::Bare(_) | Length::Pixels(_) => format!("vec2f({name}, 0.0)"),
            Length::Percent(_) if least == 0.0 => format!("vec2f(0.01 * {name} * picture_height(), 0.0)"),
            Length::Percent(_) => format!("vec2f(max(0.01 * {name} * picture_height(), {}), 0.0)", number(least)),
            Length::World(_) => format!("vec2f(0.0, {name})"),
        }
    }
}

/// Makes the properties and the functions for the textures of one style.
pub struct Maps<'a> {
    pub source: &'a Source<'a>,
    pub known: &'a mut Knowledge,
    pub pictures: &'a mut Pictures,
}

impl Maps<'_> {
    /// Adds `texture` as the property for `key`. Gives its name, and the WGSL of its texel, read by `method` with `rest`.
    pub fn texel(&mut self, key: &str, texture: &Texture, content: Content, method: &str, rest: &str) -> String {
        let mut property = Property::of_key(key, Value::Number(0.0));
        property.value = Value::Picture(self.pictures.add(self.source, texture, content, &property.name));
        let name = self.known.add(property);
        let texel = format!("textureSample{method}({name}, {name}_sampler, {rest})");
        match content {
            Content::Colors => format!("material_color({texel})"),
            Content::Normals => format!("normal_texel({texel})"),
            Content::Numbers => texel,
        }
    }

    /// A texture that lies on the surface, at `style.PATH`, if there is one.
    pub fn surface(&mut self, path: &str, key: &str, texture: &Texture, content: Content) {
        if texture.levels > 0 {
            self.slot(path, key, texture, content);
        }
    }

    /// The same, as a slot that is white until the user fills it.
    pub fn slot(&mut self, path: &str, key: &str, texture: &Texture, content: Content) {
        let mut coords = if texture.flags & TEXTURE_SECOND_UV != 0 {
            "second_set(coords)"
        } else {
            "coords"
        }
        .to_owned();
        if texture.levels > 0 && [texture.across, texture.down] != [Vec3::X, Vec3::Y] {
            let name = Property::of_key(key, Value::Number(0.0)).name;
            let [across, down] = [("across", texture.across), ("down", texture.down)].map(|(way, row)| {
                let about = format!("How far {way} in {name} a place is: x times its u, y times its v, and z.");
                self.known.other(
                    &format!("{name}_{way}"),
                    &about,
                    Value::Vector(row.to_array().into()),
                    [0.0, 1.0],
                )
            });
            coords = format!("placed({coords}, {across}, {down})");
        }
        // Paint is read by every pixel, so the hardware can find its slopes, which is quicker. Others may be in a branch.
        let texel = match key {
            "texture" | "opacity_map" => self.texel(key, texture, content, "", "texture_uv(own.uv.xy)"),
            _ => self.texel(
                key,
                texture,
                content,
                "Grad",
                "texture_uv(own.uv.xy), own.dx.xy, own.dy.xy",
            ),
        };
        let suffix = path.replace('.', "_");
        self.known.function(&format!(
            "fn has_map_{suffix}() -> bool {{ return true; }}
            fn sample_map_{suffix}(coords: Coords) -> vec4f {{ let own = {coords}; return {texel}; }}"
        ));
    }

    /// A ramp, a cubemap or a sphere map. `hook` is the function that reads it, with its parameter, and `uv` where.
    pub fn lookup(&mut self, path: &str, key: &str, texture: &Texture, (hook, parameter): (&str, &str), uv: &str) {
        let texel = self.texel(
            key,
            texture,
            Content::Colors,
            "Level",
            &format!("texture_uv({uv}), 0.0"),
        );
        let suffix = path.replace('.', "_");
        self.known.function(&format!(
            "fn {hook}_{suffix}({parameter}) -> vec3f {{ return {texel}.rgb; }}"
        ));
    }
}
