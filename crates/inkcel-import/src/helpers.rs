//! Meshes that a game model carries for its engine, and not to be seen: collision shapes and coarser copies.

use foldhash::HashSet;
use inkcel_scene::Model;

/// How Unreal knows a collision shape.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];
/// How Godot does.
const COLLISION_SUFFIXES: [&str; 2] = ["-colonly", "-convcolonly"];

/// The name before `_LOD` and a number, in lower case, and that number.
fn level_of_detail(name: &str) -> Option<(String, u32)> {
    let name = name.to_lowercase();
    let (family, level) = name
        .rsplit_once("_lod")
        .or_else(|| Some(("", name.strip_prefix("lod")?)))?;
    Some((family.to_owned(), level.trim_start_matches('_').parse().ok()?))
}

/// Takes those meshes off their nodes, unless the model has no others.
pub fn remove(model: &mut Model) {
    let levels: Vec<_> = model.nodes.iter().map(|node| level_of_detail(&node.name)).collect();
    let with_finest: HashSet<&str> = levels
        .iter()
        .flatten()
        .filter(|it| it.1 == 0)
        .map(|it| it.0.as_str())
        .collect();
    let mut is_helper: Vec<bool> = Vec::with_capacity(model.nodes.len());
    for (node, level) in model.nodes.iter().zip(&levels) {
        let is_coarse = level
            .as_ref()
            .is_some_and(|(family, level)| *level > 0 && with_finest.contains(family.as_str()));
        let is_collision = COLLISION_PREFIXES.iter().any(|prefix| node.name.starts_with(prefix))
            || COLLISION_SUFFIXES.iter().any(|suffix| node.name.ends_with(suffix));
        is_helper.push(is_coarse || is_collision || node.parent.is_some_and(|parent| is_helper[parent]));
    }
    if model
        .nodes
        .iter()
        .zip(&is_helper)
        .any(|(node, is_helper)| node.mesh.is_some() && !is_helper)
    {
        model
            .nodes
            .iter_mut()
            .zip(is_helper)
            .filter(|(_, is_helper)| *is_helper)
            .for_each(|(node, _)| node.mesh = None);
    }
}
