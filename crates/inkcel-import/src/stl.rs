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
    limits::{Budget, TRIANGLES},
    text, tree,
};

const HEADER: usize = 80;
const FACET: usize = 50;

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let mut input = Cursor::new(bytes);
    let count = input.take(HEADER).and_then(|_| input.size());
    // Binary files may begin with "solid" too. Their length tells them apart, or failing that their first facets.
    let fits = count
        .as_ref()
        .is_ok_and(|&count| count.checked_mul(FACET) == Some(input.rest().len()));
    let start = text::decode(&bytes[..bytes.len().min(512)]);
    let ascii = !fits && start.trim_start().to_ascii_lowercase().starts_with("solid") && !start.contains('\0');
    let (origin, mut primitive) = if ascii {
        read_ascii(&text::bytes_of(bytes))?
    } else {
        (DVec3::ZERO, read_binary(count?, bytes, &context.budget)?)
    };

    let is_closed = geometry::mend(&mut primitive, &[], &context.budget)?.is_closed;
    let material = Material {
        double_sided: !is_closed,
        ..Material::default()
    };
    let upright = DQuat::from_rotation_x(-FRAC_PI_2);
    let mut model = tree::single(context.stem(), primitive, material, upright * origin);
    model.upright = upright;
    model.nodes[0].transform.rotation = upright;
    Ok(model)
}

fn read_binary(count: usize, file: &[u8], budget: &Budget) -> Result<Primitive> {
    let (header, body) = file.split_at(HEADER);
    let facets = Cursor::new(&body[4..])
        .take(count.saturating_mul(FACET))
        .at(format_args!("its {count} triangles"))?;
    let facets = facets.as_chunks::<FACET>().0;
    TRIANGLES.check(count)?;
    let corners =
        |facet: &[u8; FACET]| bytemuck::pod_read_unaligned::<[[u8; 4]; 9]>(&facet[12..48]).map(f32::from_le_bytes);
    let mut primitive = weld(facets.iter().map(|facet| bytemuck::cast(corners(facet))));
    if let Some(colors) = facet_colors(header, facets) {
        primitive.colors = geometry::split(&mut primitive, [255; 4], budget, |corner, _| colors[corner / 3])?;
    }
    Ok(primitive)
}

/// The colour of each facet, if the file has any. Two customs keep five bits a channel in a facet's last two bytes.
fn facet_colors(header: &[u8], facets: &[[u8; FACET]]) -> Option<Vec<[u8; 4]>> {
    const FLAG: u16 = 0x8000;
    let bits = |facet: &[u8; FACET]| u16::from_le_bytes([facet[48], facet[49]]);
    let channels = |bits: u16| [0, 5, 10].map(|shift| (u32::from(bits >> shift & 31) * 255 / 31) as u8);
    let whole = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
    let is_painted = |bits: u16| if whole.is_some() { bits != 0 } else { bits & FLAG != 0 };
    let color = |bits: u16| {
        let [low, middle, high] = channels(bits);
        match whole {
            // Materialise: the flag means the header's colour.
            Some(&[r, g, b]) if bits & FLAG != 0 => [r, g, b, 255],
            Some(_) => [low, middle, high, 255],
            // VisCAM and SolidView: the flag means that the facet has a colour.
            None if bits & FLAG != 0 => [high, middle, low, 255],
            None => [255; 4],
        }
    };
    facets
        .iter()
        .map(bits)
        .any(is_painted)
        .then(|| facets.iter().map(bits).map(color).collect())
}

fn read_ascii(text: &[u8]) -> Result<(DVec3, Primitive)> {
    let mut corners = Vec::new();
    let mut is_in_solid = false;
    for (number, line) in text::lines(text) {
        let mut words = text::words(line);
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            if is("vertex") {
                corners.push(DVec3::from(
                    text::numbers(&mut words, text::number).at(format_args!("line {number}"))?,
                ));
            } else if is("endloop") {
                ensure!(corners.len() % 3 == 0, "line {number}: a facet needs three corners");
            } else if is("facet") {
                is_in_solid = true;
            } else if is("solid") || is("endsolid") || is("end") {
                is_in_solid = is("solid");
                break;
            }
        }
    }
    ensure!(
        !is_in_solid,
        "it is cut off after {} triangles, with no `endsolid`",
        corners.len() / 3
    );
    TRIANGLES.check(corners.len() / 3)?;
    let (origin, corners) = geometry::recentre(&corners);
    Ok((origin, weld(corners.as_chunks().0.iter().copied())))
}

/// Joins loose triangles at the corners that they share.
fn weld(triangles: impl ExactSizeIterator<Item = [Vec3; 3]>) -> Primitive {
    let mut positions = Vec::new();
    let mut known = HashMap::with_capacity(triangles.len() / 2);
    let mut vertex = |position: Vec3| {
        *known.entry(geometry::position_key(position)).or_insert_with(|| {
            positions.push(position);
            positions.len() as u32 - 1
        })
    };
    let triangles = triangles.map(|corners| corners.map(&mut vertex)).collect();
    Primitive {
        triangles,
        positions,
        ..Primitive::default()
    }
}
