//! Which model plays which clip, where a job leaves that open.

use inkcel_render::{Loader, Result};
use inkcel_scene::{Scene, model::Clip, names, pose::ClipName};

use crate::{Changes, changes::placements};

/// For each model of `scene`, how many clips of its own it has.
fn clip_counts(scene: &mut Scene, loader: &mut Loader) -> Result<Vec<usize>> {
    placements(scene)
        .iter()
        .map(|placement| Ok(loader.model(placement)?.clips.len()))
        .collect()
}

/// The positions of the models that have clips to play, their own or a motion file's.
pub fn players(scene: &mut Scene, loader: &mut Loader) -> Result<Vec<usize>> {
    let counts = clip_counts(scene, loader)?;
    Ok((0..counts.len())
        .filter(|&index| counts[index] > 0 || placements(scene)[index].motion.is_some())
        .collect())
}

/// Takes the clip that `changes` gave every model away from those that have none, if any other has.
pub fn spare_props(changes: &Changes, scene: &mut Scene, loader: &mut Loader) -> Result<()> {
    if changes.placement.clip.is_some() {
        let players = players(scene, loader)?;
        let props = placements(scene)
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| !players.contains(index));
        props
            .filter(|_| !players.is_empty())
            .for_each(|(_, prop)| prop.clip = None);
    }
    Ok(())
}

/// Where no clip is named, lets each model play its first. Gives a remark if there was a choice.
pub fn play_something(scene: &mut Scene, loader: &mut Loader) -> Result<Option<String>> {
    if placements(scene)
        .iter()
        .any(|placement| placement.clip.is_some() || placement.motion.is_some())
    {
        return Ok(None);
    }
    let counts = clip_counts(scene, loader)?;
    let players = placements(scene)
        .iter_mut()
        .zip(&counts)
        .filter(|(_, count)| **count > 0);
    players.for_each(|(player, _)| player.clip = Some(ClipName::Index(0)));
    let most = counts.into_iter().max().filter(|&most| most > 1);
    Ok(most.map(|most| format!("no clip is named, so the first of its {most} plays. Choose one with --clip")))
}

/// The positions among `clips` of those that `patterns` ask for, in that order and each once.
///
/// A pattern is a name, a number, a glob, or several of those with commas between.
pub fn matching(patterns: &[String], clips: &[Clip]) -> Result<Vec<usize>> {
    let one = |pattern: &str| match ClipName::from(pattern).find(clips) {
        Ok(index) => Ok(vec![index]),
        Err(problem) => {
            let fits = |name: &str| {
                [name, short_name(name)]
                    .iter()
                    .any(|name| names::matches(pattern, name))
            };
            let found: Vec<usize> = (0..clips.len()).filter(|&index| fits(&clips[index].name)).collect();
            if found.is_empty() {
                Err(problem.under("clip"))
            } else {
                Ok(found)
            }
        }
    };
    let mut chosen = Vec::new();
    for pattern in patterns {
        let listed = |_| {
            pattern
                .split(',')
                .map(|part| one(part.trim()))
                .collect::<Result<Vec<_>, _>>()
        };
        for index in one(pattern).map(|found| vec![found]).or_else(listed)?.concat() {
            if !chosen.contains(&index) {
                chosen.push(index);
            }
        }
    }
    Ok(chosen)
}

fn short_name(name: &str) -> &str {
    name.rsplit('|').next().unwrap_or(name)
}

/// What a sheet calls clip `index`: its name without the rig's, and its number where that alone is not unique.
pub fn tag(clips: &[Clip], index: usize) -> String {
    match short_name(&clips[index].name) {
        "" => format!("clip{index}"),
        name if clips.iter().filter(|clip| short_name(&clip.name) == name).count() > 1 => format!("{name}.{index}"),
        name => name.into(),
    }
}
