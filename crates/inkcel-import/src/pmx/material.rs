//! Materials, with their toon ramps, sphere maps and edges as a look.

use glam::{Vec2, Vec3, Vec4};
use inkcel_scene::{
    Color, Length, Look, Map, Ramp,
    look::{Matcap, Outline, OutlineKind, Shade, ShadeKind, Specular, SpecularKind},
    model::{Alpha, Bitmap, ColorSlot, Expression, Image, Material, MaterialChange, Primitive, Sampler, Texture, Wrap},
};
use rayon::prelude::*;

use super::input::{Input, List};
use crate::{context::Context, error::Result, limits::MATERIALS};

const DOUBLE_SIDED: u8 = 0x01;
/// A shadow on the ground, and one on other surfaces.
const CASTS_SHADOW: u8 = 0x02 | 0x04;
const HAS_EDGE: u8 = 0x10;
/// The brightness of MikuMikuDance's light, which models are painted for.
const LIGHT: f32 = 0.6;
/// An edge of size 1, in percent of the picture's height.
const EDGE: f64 = 0.15;
/// Stand-ins for the shade of the ten ramps that come with MikuMikuDance. The rest are white.
const SHARED_SHADES: [u32; 6] = [0xcdcdcd, 0xf5e1e1, 0x9a9a9a, 0xf8efeb, 0xfee7de, 0xc3ac03];

/// A material, and how many of the triangles are its own.
pub struct Surface {
    pub triangles: usize,
    pub paint: Paint,
    material: Material,
}

/// The diffuse, ambient and edge colours of a material, as the file has them.
#[derive(Clone, Copy)]
pub struct Paint(pub [Vec4; 3]);

impl Paint {
    /// The diffuse colour, the specular colour with its exponent, and the ambient colour.
    pub fn read_surface(input: &mut Input) -> Result<[Vec4; 3]> {
        Ok([
            input.floats()?.into(),
            input.floats()?.into(),
            Vec3::from(input.floats()?).extend(0.0),
        ])
    }

    /// The colours that are drawn.
    pub fn colors(self) -> [(ColorSlot, Color); 2] {
        let [diffuse, ambient, edge] = self.0;
        let lit = (ambient + LIGHT * diffuse).with_w(diffuse.w);
        [(ColorSlot::Base, lit), (ColorSlot::Outline, edge)].map(|(slot, color)| (slot, Color(color.saturate().into())))
    }
}

pub fn read(input: &mut Input, textures: &[String], context: &mut Context) -> Result<Vec<Surface>> {
    MATERIALS.check(input.bytes.clone().size()?.min(input.bytes.rest().len()))?;
    input.list("material", |input| surface(input, textures, context))
}

fn surface(input: &mut Input, textures: &[String], context: &mut Context) -> Result<Surface> {
    let name = input.name()?;
    let [diffuse, specular, ambient] = Paint::read_surface(input)?;
    let flags = input.bytes.u8()?;
    let paint = Paint([diffuse, ambient, input.floats()?.into()]);
    let [edge_size] = input.floats()?;
    let [(_, color), (_, edge_color)] = paint.colors();
    let mut named = || Ok::<_, crate::Error>(input.index(List::Textures)?.and_then(|index| textures.get(index)));
    let texture = named()?;
    let sphere = named()?;
    let [sphere_mode, shared] = input.bytes.array()?;
    let ramp = match shared {
        0 => own_ramp(
            input.index(List::Textures)?.and_then(|index| textures.get(index)),
            context,
        )?,
        _ => own_ramp(Some(&shared_name(input.bytes.u8()?.into())), context)?,
    };
    let _notes = input.text()?;
    let triangles = input.bytes.size()? / 3;

    context.pass_over("sphere maps as sub-textures", sphere.is_some() && sphere_mode == 3);
    let mut load = |name: Option<&String>| name.map_or(Ok(None), |name| context.texture(name, None));
    let sphere = load(sphere.filter(|_| matches!(sphere_mode, 1 | 2)))?;
    let outline = Outline {
        kind: Some(OutlineKind::Even),
        width: Some(Length::Percent(f64::from(edge_size.min(100.0)) * EDGE)),
        color: Some(edge_color),
        weld: Some(false),
        ..Outline::default()
    };
    let look = Look {
        // The ambient colour is already part of the material's.
        ambient: Some(0.0),
        shade: Some(Shade {
            kind: Some(ShadeKind::Ramp),
            ramp: Some(ramp),
            ..Shade::default()
        }),
        matcap: sphere.map(|image| Matcap {
            texture: Some(Map::Loaded(image.into())),
            multiply: Some(sphere_mode == 1),
            before_shade: Some(true),
            ..Matcap::default()
        }),
        specular: highlight(specular),
        outline: (flags & HAS_EDGE != 0 && edge_size > 0.0 && diffuse.w > 0.0).then_some(outline),
        ..Look::default()
    };
    let material = Material {
        name,
        color: Some(color),
        texture: load(texture)?.map(Texture::from),
        double_sided: flags & DOUBLE_SIDED != 0,
        casts_shadow: flags & CASTS_SHADOW != 0,
        authored: Some(look),
        ..Material::default()
    };
    Ok(Surface {
        triangles,
        paint,
        material,
    })
}

/// MikuMikuDance adds the specular colour, under its light, times N.H to the exponent in w. A Phong highlight with a
/// quarter of the exponent has the same width.
fn highlight(specular: Vec4) -> Option<Specular> {
    (specular.w > 0.0 && specular.truncate().max_element() > 0.0).then(|| Specular {
        kind: Some(SpecularKind::Ramp),
        color: Some(Color((LIGHT * specular).saturate().with_w(1.0).into())),
        power: Some(f64::from(specular.w / 4.0).min(10_000.0)),
        ramp: Some(Ramp::Stops(vec![(0.0, Color::BLACK), (1.0, Color::WHITE)])),
        ..Specular::default()
    })
}

fn shared_name(index: usize) -> String {
    format!("toon{:02}.bmp", index + 1)
}

fn shared_ramp(index: usize) -> Ramp {
    let shade = SHARED_SHADES
        .get(index)
        .map_or(Color::WHITE, |&shade| Color::hex(shade));
    Ramp::Stops(vec![(0.48, shade), (0.52, Color::WHITE)])
}

fn clamped(image: Image, uv_set: usize) -> Map {
    let sampler = Sampler {
        wrap: [Wrap::Clamp; 2],
        mipmaps: false,
        ..Sampler::default()
    };
    Map::Loaded(Texture {
        sampler,
        uv_set,
        ..image.into()
    })
}

/// A toon texture is lit at the top of its left edge, and dark at the bottom.
fn own_ramp(name: Option<&String>, context: &mut Context) -> Result<Ramp> {
    let Some(name) = name else {
        return Ok(shared_ramp(usize::MAX));
    };
    // Models name the shared ramps as files too, and count on the program to supply them.
    let shared = (0..=usize::from(u8::MAX)).find(|&index| name.eq_ignore_ascii_case(&shared_name(index)));
    if let Some(index) = shared.filter(|_| context.find(name, None).is_err()) {
        return Ok(shared_ramp(index));
    }
    let Some(toon) = context.texture(name, None)? else {
        return Ok(shared_ramp(0));
    };
    let turned = toon.map(|toon| Bitmap::from_fn(1, toon.height, |_, y| toon.at(0, toon.height - 1 - y)));
    Ok(Ramp::Picture(clamped(turned, 0)))
}

/// The materials, with what depends on their vertices: what opacity means, and how the edge varies.
pub fn finish(surfaces: Vec<Surface>, primitives: &mut [Primitive], expressions: &[Expression]) -> Vec<Material> {
    let mut materials: Vec<Material> = surfaces.into_iter().map(|surface| surface.material).collect();
    let mut alphas = alphas(&materials, primitives);
    for &(material, change) in expressions.iter().flat_map(|expression| &expression.materials) {
        let fades = matches!(change, MaterialChange::Color(ColorSlot::Base, color) if color.alpha() < 1.0);
        if fades && alphas[material] == Alpha::Opaque {
            alphas[material] = Alpha::Mask(0.5);
        }
    }
    let gradient = Image::from(Bitmap::from_fn(256, 1, |x, _| [x as u8; 4]));
    let mut queue = -128.0;
    for ((material, primitive), alpha) in materials.iter_mut().zip(primitives).zip(alphas) {
        material.alpha = alpha;
        let Some(look) = &mut material.authored else { continue };
        // MikuMikuDance draws materials in their order, and each writes depth.
        if alpha == Alpha::Blend {
            look.queue = Some(queue);
            look.depth_write = material.color.map(|color| color.alpha() > 0.0);
            queue = f64::min(queue + 1.0, 127.0);
        }
        let shares = std::mem::take(&mut primitive.uvs[1]);
        if let Some(outline) = look
            .outline
            .as_mut()
            .filter(|_| shares.iter().any(|share| share.x != 1.0))
        {
            let widest = shares.iter().fold(1.0, |widest, share| share.x.max(widest)).min(100.0);
            outline.width = Some(Length::Percent(outline.width().amount() * f64::from(widest)));
            outline.width_map = Some(clamped(gradient.clone(), 1));
            primitive.uvs[1] = shares.iter().map(|share| share / Vec2::new(widest, 1.0)).collect();
        }
    }
    materials
}

/// PMX blends everything, which is slow and mostly idle. The textures tell which materials need it.
fn alphas(materials: &[Material], primitives: &[Primitive]) -> Vec<Alpha> {
    let mut users = indexmap::IndexMap::<&str, (&Image, Vec<usize>)>::new();
    for (index, image) in materials
        .iter()
        .enumerate()
        .filter_map(|(index, material)| Some((index, &material.texture.as_ref()?.image)))
    {
        users.entry(image.name()).or_insert((image, Vec::new())).1.push(index);
    }
    let judge = |(image, users): (&Image, Vec<usize>)| {
        let holed = image
            .decode()
            .ok()
            .filter(|bitmap| bitmap.pixels.iter().any(|pixel| pixel[3] < 255));
        users
            .into_iter()
            .filter_map(|user| Some((user, texture_alpha(holed.as_ref()?, &primitives[user]))))
            .collect::<Vec<_>>()
    };
    let judged: Vec<_> = users
        .into_values()
        .collect::<Vec<_>>()
        .into_par_iter()
        .flat_map_iter(judge)
        .collect();
    let mut alphas = vec![Alpha::Opaque; materials.len()];
    judged.into_iter().for_each(|(user, alpha)| alphas[user] = alpha);
    for (alpha, material) in alphas.iter_mut().zip(materials) {
        match material.color.map_or(1.0, Color::alpha) {
            // It waits for a morph to show it.
            0.0 if *alpha != Alpha::Blend => *alpha = Alpha::Mask(0.5),
            ..0.97 => *alpha = Alpha::Blend,
            _ => {}
        }
    }
    alphas
}

/// Blended if the texture is partly clear under many of the triangles that it shows at all, and otherwise cut out.
fn texture_alpha(bitmap: &Bitmap, primitive: &Primitive) -> Alpha {
    let opacity = |triangle: &[u32; 3]| {
        let middle = (triangle
            .iter()
            .map(|&vertex| primitive.uvs[0][vertex as usize])
            .sum::<Vec2>()
            / 3.0)
            .fract_gl();
        let texel = |share: f32, size: u32| ((share * size as f32) as u32).min(size - 1);
        bitmap.at(texel(middle.x, bitmap.width), texel(middle.y, bitmap.height))[3]
    };
    let shown = primitive.triangles.iter().map(opacity).filter(|&opacity| opacity > 0);
    let (all, faint) = shown.fold((0, 0), |(all, faint), opacity| {
        (all + 1, faint + usize::from(opacity < 240))
    });
    if faint * 5 > all {
        Alpha::Blend
    } else {
        Alpha::Mask(0.5)
    }
}
