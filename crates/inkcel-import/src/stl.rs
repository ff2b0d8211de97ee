//! STL, binary and ASCII. Its facet normals are often wrong, so they are made afresh.

use std::f64::consts::FRAC_PI_2;

use foldhash::{HashMap, HashMapExt};
use glam::{DQuat, DVec3, Vec3};
use inkcel_scene::{
    Model,
    model::{Material, Primitive},
};

use crate::{
    context::Context,
    cursor::Cursor,
    error::{Located, Result},
    geometry,
    limits::TRIANGLES,
    text, tree,
};

const HEADER: usize = 80;
const FACET: usize = 50;

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let mut input = Cursor::new(bytes);
    let count = input.take(HEADER).and_then(|_| input.size());
    // Binary files may begin with "solid" too. Their length tells them apart, or failing that their first facets.
    let fits = count.as_ref().is_ok_and(|&count| count.checked_mul(FACET) == Some(input.rest().len()));
    let start = text::decode(&bytes[..bytes.len().min(512)]);
    let ascii = !fits && start.trim_start().to_ascii_lowercase().starts_with("solid") && !start.contains('\0');
    let (origin, mut primitive) =
        if ascii { read_ascii(&text::decode(bytes))? } else { (DVec3::ZERO, read_binary(count?, input)?) };

    let material = Material { double_sided: !geometry::mend(&mut primitive, &context.budget)?, ..Material::default() };
    let upright = DQuat::from_rotation_x(-FRAC_PI_2);
    let mut model = tree::single(context.stem(), primitive, material, upright * origin);
    (model.upright, model.nodes[0].transform.rotation) = (upright, upright);
    Ok(model)
}

fn read_binary(count: usize, mut input: Cursor) -> Result<Primitive> {
    let facets = input.take(count.saturating_mul(FACET)).at(format_args!("its {count} triangles"))?;
    TRIANGLES.check(count)?;
    let corners =
        |facet: &[u8; FACET]| bytemuck::pod_read_unaligned::<[[u8; 4]; 9]>(&facet[12..48]).map(f32::from_le_bytes);
    Ok(weld(facets.as_chunks().0.iter().map(|facet| bytemuck::cast(corners(facet)))))
}

fn read_ascii(text: &str) -> Result<(DVec3, Primitive)> {
    let (mut corners, mut open) = (Vec::new(), false);
    for (number, line) in text::lines(text) {
        let mut words = line.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                corners.push(DVec3::from(text::numbers(&mut words).at(format_args!("line {number}"))?));
            } else if is("endloop") {
                ensure!(corners.len() % 3 == 0, "line {number}: a facet needs three corners");
            } else if is("facet") || is("endfacet") {
                open = is("facet");
            } else if is("solid") || is("endsolid") {
                open = is("solid");
                break;
            }
        }
    }
    ensure!(!open, "it is cut off after {} triangles", corners.len() / 3);
    TRIANGLES.check(corners.len() / 3)?;
    let (origin, corners) = geometry::recentre(&corners);
    Ok((origin, weld(corners.as_chunks().0.iter().copied())))
}

/// Joins loose triangles at the corners that they share.
fn weld(triangles: impl ExactSizeIterator<Item = [Vec3; 3]>) -> Primitive {
    let (mut positions, mut known) = (Vec::new(), HashMap::with_capacity(triangles.len() / 2));
    let mut vertex = |position: Vec3| {
        *known.entry(geometry::position_key(position)).or_insert_with(|| {
            positions.push(position);
            positions.len() as u32 - 1
        })
    };
    let triangles = triangles.map(|corners| corners.map(&mut vertex)).collect();
    Primitive { triangles, positions, ..Primitive::default() }
}
