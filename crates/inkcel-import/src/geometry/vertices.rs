//! Copies, splits and shares out vertices, with all their values.

use foldhash::HashMap;
use inkcel_scene::model::{Morph, Primitive};

use super::Buckets;
use crate::{error::Result, limits::Budget};

/// For each list of vertices of `from`, a primitive of just those, with no triangles yet.
pub fn copy(from: &Primitive, lists: &[Vec<u32>]) -> Vec<Primitive> {
    fn pick<T: Copy>(values: &[T], list: &[u32]) -> Vec<T> {
        if values.is_empty() {
            Vec::new()
        } else {
            list.iter().map(|&at| values[at as usize]).collect()
        }
    }
    let empty = |morph: &Morph| Morph {
        name: morph.name.clone(),
        ..Morph::default()
    };
    let copy = |list: &Vec<u32>| Primitive {
        triangles: Vec::new(),
        material: from.material,
        positions: pick(&from.positions, list),
        normals: pick(&from.normals, list),
        uvs: [pick(&from.uvs[0], list), pick(&from.uvs[1], list)],
        tangents: pick(&from.tangents, list),
        colors: pick(&from.colors, list),
        influences: pick(&from.influences, list),
        morphs: from.morphs.iter().map(empty).collect(),
    };
    let mut copies: Vec<Primitive> = lists.iter().map(copy).collect();
    if !from.morphs.is_empty() {
        copy_morphs(from, lists, &mut copies);
    }
    copies
}

fn copy_morphs(from: &Primitive, lists: &[Vec<u32>], copies: &mut [Primitive]) {
    let places = lists
        .iter()
        .zip(0u32..)
        .flat_map(|(list, part)| list.iter().zip(0u32..).map(move |(&old, new)| (old, (part, new))));
    let mut places = Buckets::new(from.positions.len(), places);
    for (index, morph) in from.morphs.iter().enumerate() {
        for (entry, &old) in morph.vertices.iter().enumerate() {
            for &(part, new) in &*places.get(old as usize) {
                let copy = &mut copies[part as usize].morphs[index];
                copy.vertices.push(new);
                copy.positions.push(morph.positions[entry]);
                copy.normals.extend(morph.normals.get(entry));
                copy.uvs.extend(morph.uvs.get(entry));
            }
        }
    }
}

/// Accounts for copies of the listed vertices, before [`copy`] makes them.
pub fn spend_on_copies(from: &Primitive, lists: &[Vec<u32>], budget: &Budget) -> Result<()> {
    const MORPH_ENTRY: usize = 36;
    let dense = size_of_val(&*from.positions)
        + size_of_val(&*from.normals)
        + size_of_val(&*from.tangents)
        + size_of_val(&*from.uvs[0])
        + size_of_val(&*from.uvs[1])
        + size_of_val(&*from.colors)
        + size_of_val(&*from.influences);
    let mut sizes = vec![dense / from.positions.len().max(1); from.positions.len()];
    from.morphs
        .iter()
        .flat_map(|morph| &morph.vertices)
        .for_each(|&vertex| sizes[vertex as usize] += MORPH_ENTRY);
    let each = size_of::<Primitive>()
        + from
            .morphs
            .iter()
            .map(|morph| size_of::<Morph>() + morph.name.len())
            .sum::<usize>();
    budget.spend::<u8>(each.saturating_mul(lists.len()))?;
    budget.spend::<u8>(lists.iter().flatten().map(|&vertex| sizes[vertex as usize]).sum())
}

/// A primitive for each material and its triangles, holding only the vertices of `pool` that those use.
pub fn partition(pool: Primitive, mut parts: Vec<(usize, Vec<[u32; 3]>)>, budget: &Budget) -> Result<Vec<Primitive>> {
    let count = pool.positions.len();
    for (_, triangles) in &parts {
        if let Some(&last) = triangles.as_flattened().iter().max() {
            ensure!(
                (last as usize) < count,
                "a triangle uses vertex {last}, and there are only {count}"
            );
        }
    }
    if let [(material, triangles)] = parts.as_mut_slice() {
        let mut used = vec![false; count];
        triangles
            .as_flattened()
            .iter()
            .for_each(|&vertex| used[vertex as usize] = true);
        if !used.contains(&false) {
            return Ok(vec![Primitive {
                material: *material,
                triangles: std::mem::take(triangles),
                ..pool
            }]);
        }
    }
    // The part that last took each vertex, and its number there.
    let mut taken = vec![(u32::MAX, 0); count];
    let mut lists = vec![Vec::new(); parts.len()];
    for (((_, triangles), list), part) in parts.iter_mut().zip(&mut lists).zip(0..) {
        for vertex in triangles.as_flattened_mut() {
            let slot = &mut taken[*vertex as usize];
            if slot.0 != part {
                *slot = (part, list.len() as u32);
                list.push(*vertex);
            }
            *vertex = slot.1;
        }
    }
    spend_on_copies(&pool, &lists, budget)?;
    let pieces = copy(&pool, &lists).into_iter().zip(parts);
    Ok(pieces
        .map(|(vertices, (material, triangles))| Primitive {
            material,
            triangles,
            ..vertices
        })
        .collect())
}

/// A value for each vertex, given one for each corner and its vertex. A vertex whose corners differ is split.
pub fn split<T: bytemuck::Pod + PartialEq>(
    primitive: &mut Primitive,
    unused: T,
    budget: &Budget,
    value_at: impl Fn(usize, usize) -> T,
) -> Result<Vec<T>> {
    let count = primitive.positions.len();
    let mut values = vec![unused; count];
    let mut set = vec![false; count];
    let mut sources: Vec<u32> = (0..count as u32).collect();
    let mut doubles = HashMap::default();
    for (corner, vertex) in primitive.triangles.as_flattened_mut().iter_mut().enumerate() {
        let old = *vertex as usize;
        let value = value_at(corner, old);
        if !set[old] {
            values[old] = value;
            set[old] = true;
        } else if values[old] != value {
            let mut bits = [0u8; 16];
            bits[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
            *vertex = *doubles.entry((*vertex, bits)).or_insert_with(|| {
                sources.push(old as u32);
                values.push(value);
                sources.len() as u32 - 1
            });
        }
    }
    if sources.len() > count {
        let lists = [sources];
        spend_on_copies(primitive, &lists, budget)?;
        let vertices = copy(primitive, &lists).remove(0);
        *primitive = Primitive {
            triangles: std::mem::take(&mut primitive.triangles),
            ..vertices
        };
    }
    Ok(values)
}
