//! Morphs. Those that move vertices are morph targets, and groups of them are expressions.

use inkcel_scene::model::{Expression, Morph, MorphBind};

use super::input::{Input, List};
use crate::error::Result;

enum Entry {
    Vertices(Morph),
    /// A name, and other entries with their weights.
    Group(String, Vec<(Option<usize>, f32)>),
    Other,
}

/// The morphs of the mesh that `node` shows, which has this many vertices.
pub fn read(input: &mut Input, node: usize, vertices: usize) -> Result<(Vec<Morph>, Vec<Expression>)> {
    let (mut morphs, mut groups, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    for entry in input.list("morph", |input| entry(input, vertices))? {
        targets.push(matches!(entry, Entry::Vertices(_)).then_some(morphs.len()));
        match entry {
            Entry::Vertices(morph) => morphs.push(morph),
            Entry::Group(name, members) => groups.push((name, members)),
            Entry::Other => {}
        }
    }
    let bind =
        |(entry, weight): (Option<usize>, f32)| Some(MorphBind { node, morph: (*targets.get(entry?)?)?, weight });
    let expression = |(name, members): (String, Vec<_>)| Expression {
        name,
        morphs: members.into_iter().filter_map(bind).collect(),
        ..Expression::default()
    };
    Ok((morphs, groups.into_iter().map(expression).collect()))
}

fn entry(input: &mut Input, count: usize) -> Result<Entry> {
    let name = input.name()?;
    let [_panel, kind] = input.bytes.array()?;
    let (list, bytes) = match kind {
        0 => {
            let members = input
                .list("member", |input| Ok((input.index(List::Morphs)?, input.floats::<1>()?[0].clamp(-1e3, 1e3))));
            return Ok(Entry::Group(name, members?));
        }
        1 => {
            let offsets = input.list("offset", |input| {
                let vertex = input.index(List::Vertices)?.filter(|&vertex| vertex < count);
                Ok((vertex.ok_or_else(|| error!(Damaged, "it names no vertex"))? as u32, input.position()?))
            });
            let (vertices, positions) = offsets?.into_iter().unzip();
            return Ok(Entry::Vertices(Morph { name, vertices, positions, normals: Vec::new() }));
        }
        2 => (List::Bones, 28),
        3..=7 => (List::Vertices, 16),
        8 => (List::Materials, 113),
        9 => (List::Morphs, 4),
        10 => (List::Bodies, 25),
        _ => return Err(error!(Damaged, "{kind} is not a kind of morph")),
    };
    input.list("offset", |input| input.index(list).and_then(|_| input.skip(bytes)))?;
    Ok(Entry::Other)
}
