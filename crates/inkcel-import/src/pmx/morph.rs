//! Morphs. Those that move vertices are morph targets. Those that colour materials, and groups, are expressions.

use glam::{Vec2, Vec3, Vec4};
use inkcel_scene::model::{Expression, MaterialChange, Morph, MorphBind};

use super::{
    input::{Input, List},
    material::{Paint, Surface},
};
use crate::{context::Context, error::Result, limits::Budget};

enum Entry {
    Vertices(Morph),
    Materials(String, Vec<Tint>),
    /// A name, and other entries with their weights.
    Group(String, Vec<(Option<usize>, f32)>),
    /// What it is, for the warning.
    Other(&'static str),
}

/// What a morph does to one material, or to all of them.
struct Tint {
    material: Option<usize>,
    multiplies: bool,
    paint: Paint,
}

impl Tint {
    fn changes(&self, surfaces: &[Surface], weight: f32, budget: &Budget) -> Result<Vec<(usize, MaterialChange)>> {
        let tinted = self
            .material
            .map_or(0..surfaces.len(), |material| material..surfaces.len().min(material + 1));
        budget.spend::<[(usize, MaterialChange); 2]>(tinted.len())?;
        let mix = |start: Vec4, by: Vec4| start.lerp(if self.multiplies { start * by } else { start + by }, weight);
        let changes = tinted.flat_map(|material| {
            let start = surfaces[material].paint;
            let end = Paint(std::array::from_fn(|part| mix(start.0[part], self.paint.0[part])));
            let changed = end
                .colors()
                .into_iter()
                .zip(start.colors())
                .filter(|(end, start)| end != start);
            changed.map(move |((slot, color), _)| (material, MaterialChange::Color(slot, color)))
        });
        Ok(changes.collect())
    }
}

/// The morphs of the mesh that `node` shows, which has this many vertices.
pub fn read(
    input: &mut Input,
    node: usize,
    vertices: usize,
    surfaces: &[Surface],
    context: &mut Context,
) -> Result<(Vec<Morph>, Vec<Expression>)> {
    let entries = input.list("morph", |input| entry(input, vertices))?;
    for entry in &entries {
        if let Entry::Other(feature) = entry {
            context.pass_over(feature, true);
        }
    }
    let budget = &context.budget;
    let targets: Vec<usize> = (0..entries.len())
        .filter(|&index| matches!(entries[index], Entry::Vertices(_)))
        .collect();
    let mut expressions = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let (name, members) = match entry {
            Entry::Group(name, members) => (name, members.as_slice()),
            Entry::Materials(name, _) => (name, &[(Some(index), 1.0)][..]),
            Entry::Vertices(_) | Entry::Other(_) => continue,
        };
        let mut expression = Expression {
            name: name.clone(),
            ..Expression::default()
        };
        for (member, weight) in members.iter().filter_map(|&(member, weight)| Some((member?, weight))) {
            expression.morphs.extend(
                targets
                    .binary_search(&member)
                    .map(|morph| MorphBind { node, morph, weight }),
            );
            if let Some(Entry::Materials(_, tints)) = entries.get(member) {
                budget.spend::<Tint>(tints.len())?;
                for tint in tints {
                    expression.materials.extend(tint.changes(surfaces, weight, budget)?);
                }
            }
        }
        expressions.push(expression);
    }
    let morphs = entries.into_iter().filter_map(|entry| {
        if let Entry::Vertices(morph) = entry {
            Some(morph)
        } else {
            None
        }
    });
    Ok((morphs.collect(), expressions))
}

fn entry(input: &mut Input, count: usize) -> Result<Entry> {
    let name = input.name()?;
    let [_panel, kind] = input.bytes.array()?;
    let (list, bytes, feature) = match kind {
        0 => return Ok(Entry::Group(name, input.list("member", member)?)),
        1 => {
            let offset = |input: &mut Input| Ok((vertex(input, count)?, input.position()?));
            let (vertices, positions) = input.list("offset", offset)?.into_iter().unzip();
            return Ok(Entry::Vertices(Morph {
                name,
                vertices,
                positions,
                ..Morph::default()
            }));
        }
        2 => (List::Bones, 28, "bone morphs"),
        3 => {
            let offset = |input: &mut Input| Ok((vertex(input, count)?, Vec2::from_slice(&input.floats::<4>()?)));
            let (vertices, uvs): (Vec<_>, _) = input.list("offset", offset)?.into_iter().unzip();
            let positions = vec![Vec3::ZERO; vertices.len()];
            return Ok(Entry::Vertices(Morph {
                name,
                vertices,
                positions,
                uvs,
                ..Morph::default()
            }));
        }
        4..=7 => (List::Vertices, 16, "morphs of further coordinates"),
        8 => return Ok(Entry::Materials(name, input.list("offset", tint)?)),
        9 => (List::Morphs, 4, "flip morphs"),
        10 => (List::Bodies, 25, "impulse morphs"),
        _ => return Err(error!(Damaged, "{kind} is not a kind of morph")),
    };
    input.list("offset", |input| input.index(list).and_then(|_| input.skip(bytes)))?;
    Ok(Entry::Other(feature))
}

fn member(input: &mut Input) -> Result<(Option<usize>, f32)> {
    Ok((input.index(List::Morphs)?, input.floats::<1>()?[0].clamp(-1e3, 1e3)))
}

fn vertex(input: &mut Input, count: usize) -> Result<u32> {
    let vertex = input.index(List::Vertices)?.filter(|&vertex| vertex < count);
    Ok(vertex.ok_or_else(|| error!(Damaged, "it names no vertex"))? as u32)
}

fn tint(input: &mut Input) -> Result<Tint> {
    let material = input.index(List::Materials)?;
    let multiplies = input.bytes.u8()? == 0;
    let [diffuse, _specular, ambient] = Paint::read_surface(input)?;
    let edge = input.floats()?.into();
    let _edge_size_and_tints_of_textures = input.floats::<13>()?;
    Ok(Tint {
        material,
        multiplies,
        paint: Paint([diffuse, ambient, edge]),
    })
}
