//! Animations.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use glam::DVec4;
use inkcel_frame::Instance;
use inkcel_scene::{
    Model,
    model::{Clip, Curve, Interpolation, Target as Animated, Transform},
};
use serde_json::{Value, json};

use super::{
    buffer::{Document, append, extremes},
    nodes::{Placed, transform_of},
};
use crate::{Target, names::Unique, source::Source};

/// The keys a second of a motion that is sampled, and the most keys that it gets.
const RATE: f64 = 30.0;
const MOST_KEYS: f64 = 18_000.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Path {
    Translation,
    Rotation,
    Scale,
    Weights,
}

impl Path {
    const OF_NODE: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    fn of(self, transform: &Transform) -> Vec<f64> {
        match self {
            Self::Translation => transform.translation.to_array().into(),
            Self::Rotation => transform.rotation.to_array().into(),
            _ => transform.scale.to_array().into(),
        }
    }
}

/// The curve of each path of each node of the document.
type Tracks = BTreeMap<(usize, Path), Curve>;

fn linear(times: Vec<f64>, values: Vec<f64>) -> Curve {
    let interpolation = Interpolation::Linear;
    Curve {
        interpolation,
        times,
        values,
    }
}

fn even_times(duration: f64) -> Vec<f64> {
    let steps = (duration * RATE).ceil().clamp(1.0, MOST_KEYS);
    (0..=steps as u32)
        .map(|step| duration * f64::from(step) / steps)
        .collect()
}

/// glTF has one curve for all the morph targets of a node. Those with no curve here keep their weight at `rest`.
fn joined(curves: &HashMap<usize, &Curve>, rest: &[f32]) -> Curve {
    let mut times = Vec::from_iter(curves.values().flat_map(|curve| curve.times.iter().copied()));
    let is_stepped = curves.values().all(|curve| curve.interpolation == Interpolation::Step);
    if !is_stepped
        && curves
            .values()
            .any(|curve| curve.interpolation != Interpolation::Linear)
    {
        times.extend(even_times(times.iter().copied().fold(0.0, f64::max)));
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    let weight = |time: f64, morph: usize| {
        curves
            .get(&morph)
            .map_or(rest[morph].into(), |curve| curve.scalar(time))
    };
    Curve {
        interpolation: if is_stepped {
            Interpolation::Step
        } else {
            Interpolation::Linear
        },
        values: times
            .iter()
            .flat_map(|&time| (0..rest.len()).map(move |morph| weight(time, morph)))
            .collect(),
        times,
    }
}

/// A clip of the model's own.
fn own_tracks(model: &Model, clip: &Clip, placed: &Placed) -> Tracks {
    let mut tracks = Tracks::new();
    // The file stands in a pose. What a clip leaves alone must go back to rest.
    for (index, (node, local)) in model.nodes.iter().zip(&placed.locals).enumerate() {
        for path in Path::OF_NODE
            .into_iter()
            .filter(|path| path.of(local) != path.of(&node.transform))
        {
            tracks.insert((placed.node(index), path), linear(vec![0.0], path.of(&node.transform)));
        }
    }
    let mut morphs = BTreeMap::<usize, HashMap<usize, &Curve>>::new();
    for channel in &clip.channels {
        let (node, path) = match channel.target {
            Animated::Translation(node) => (node, Path::Translation),
            Animated::Rotation(node) => (node, Path::Rotation),
            Animated::Scale(node) => (node, Path::Scale),
            Animated::Weight { node, morph } => {
                morphs.entry(node).or_default().insert(morph, &channel.curve);
                continue;
            }
            _ => continue,
        };
        tracks.insert((placed.node(node), path), channel.curve.clone());
    }
    for (node, curves) in morphs {
        tracks.extend(
            placed
                .weights
                .get(&node)
                .map(|rest| ((placed.node(node), Path::Weights), joined(&curves, rest))),
        );
    }
    tracks
}

/// All that `instance` does over `times`: its motion file, its springs, its constraints and its face.
fn sampled_tracks(instance: &Instance, placed: &Placed, times: &[f64], moves_root: bool) -> Tracks {
    let model = &instance.model;
    let mut values = BTreeMap::<(usize, Path), Vec<f64>>::new();
    for &time in times {
        let (root, locals) = instance.player.joints(model, time);
        for (node, local) in (placed.root..).zip([transform_of(root)].iter().chain(&locals)) {
            Path::OF_NODE
                .into_iter()
                .for_each(|path| values.entry((node, path)).or_default().extend(path.of(local)));
        }
        let pose = (!placed.weights.is_empty()).then(|| instance.player.pose(model, time));
        for ((&node, rest), pose) in placed.weights.iter().zip(pose.iter().cycle()) {
            let weights = (0..rest.len()).map(|morph| f64::from(pose.weights[node].get(morph).copied().unwrap_or(0.0)));
            values
                .entry((placed.node(node), Path::Weights))
                .or_default()
                .extend(weights);
        }
    }
    let standing = |(node, path): (usize, Path)| match (node.checked_sub(placed.node(0)), path) {
        (Some(own), Path::Weights) => placed.weights[&own].iter().map(|&weight| weight.into()).collect(),
        (Some(own), _) => path.of(&placed.locals[own]),
        (None, _) => path.of(&placed.root_transform),
    };
    let moves = |(track, values): &((usize, Path), Vec<f64>)| {
        let differs = values
            .iter()
            .zip(standing(*track).iter().cycle())
            .any(|(a, b)| (a - b).abs() > 1e-7 * b.abs().max(1.0));
        differs && (moves_root || track.0 != placed.root)
    };
    values
        .into_iter()
        .filter(moves)
        .map(|(track, values)| (track, linear(times.into(), values)))
        .collect()
}

/// Times that many curves share are written once.
type KnownTimes = HashMap<Vec<u32>, usize>;

fn sampler(curve: &Curve, path: Path, known: &mut KnownTimes, document: &mut Document) -> Value {
    // glTF's times rise, from 0 on, in single precision.
    let mut last = None;
    let rising = |time: &f64| *last.insert((*time as f32).max(last.map_or(0.0, f32::next_up)));
    let times = Vec::from_iter(curve.times.iter().map(rising));
    let input = *known.entry(bytemuck::cast_slice(&times).to_vec()).or_insert_with(|| {
        let input = document.floats(&times, 1);
        document.bound(input, extremes(&times, 1));
        input
    });
    let mut values = curve.values.clone();
    let mut interpolation = curve.interpolation;
    if interpolation == Interpolation::Cubic && times.len() == 1 {
        values = values[values.len() / 3..2 * values.len() / 3].into();
        interpolation = Interpolation::Step;
    }
    if path == Path::Rotation {
        let (first, step) = if interpolation == Interpolation::Cubic {
            (1, 3)
        } else {
            (0, 1)
        };
        let keys = values.as_chunks_mut::<4>().0.iter_mut().skip(first).step_by(step);
        keys.for_each(|key| *key = DVec4::from(*key).normalize_or(DVec4::W).into());
    }
    let output = document.floats(
        &Vec::from_iter(values.iter().map(|&value| value as f32)),
        [3, 4, 3, 1][path as usize],
    );
    json!({ "input": input, "output": output, "interpolation": (["STEP", "LINEAR", "CUBICSPLINE"][interpolation as usize]) })
}

fn add(name: &str, tracks: &Tracks, known: &mut KnownTimes, document: &mut Document) -> Option<String> {
    let mut json = json!({ "name": name });
    for (&(node, path), curve) in tracks {
        let sampler = append(&mut json["samplers"], sampler(curve, path, known, document));
        let path = ["translation", "rotation", "scale", "weights"][path as usize];
        append(
            &mut json["channels"],
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }
    (!tracks.is_empty())
        .then(|| document.push("animations", json))
        .map(|_| name.to_owned())
}

/// Writes the models' clips, and gives the name of the one that plays what the scene does.
pub fn write(source: &Source, all: &[Placed], document: &mut Document) -> Option<String> {
    let instances = source.prepared.instances();
    let is_avatar = source.target == Target::Vrm;
    let mut names = Unique::default();
    let mut known = KnownTimes::new();
    let mut seen = HashSet::new();
    let mut playing = None;
    for (Instance { model, placement, .. }, placed) in instances
        .iter()
        .zip(all)
        .filter(|(it, _)| seen.insert(Arc::as_ptr(&it.model)))
    {
        let chosen = placement
            .clip
            .as_ref()
            .filter(|_| placement.motion.is_none())
            .and_then(|it| it.find(&model.clips).ok());
        for (index, clip) in model.clips.iter().enumerate() {
            // Godot gives these signs a meaning in the name of a clip.
            let name = clip
                .name
                .replace(|sign| source.target == Target::Godot && "/:,[".contains(sign), "_");
            let name = names.take(if name.is_empty() { "clip" } else { &name });
            let written = add(&name, &own_tracks(model, clip, placed), &mut known, document);
            playing = written.filter(|_| chosen == Some(index)).or(playing);
        }
    }
    let duration = instances
        .iter()
        .map(|instance| instance.player.duration())
        .fold(0.0, f64::max);
    // A VRM viewer swings the springs and follows the constraints by itself.
    let does_more = |Instance { model, placement, .. }: &Instance| {
        let is_live = !model.springs.joints.is_empty() || !model.constraints.is_empty();
        placement.motion.is_some() || !is_avatar && (placement.in_place() || is_live)
    };
    if duration > 0.0 && (instances.len() > 1 || instances.iter().any(does_more)) {
        let times = even_times(duration);
        let moving = instances
            .iter()
            .zip(all)
            .filter(|(instance, _)| instance.player.duration() > 0.0);
        let tracks = moving
            .flat_map(|(instance, placed)| sampled_tracks(instance, placed, &times, !is_avatar))
            .collect();
        playing = add(&names.take("scene"), &tracks, &mut known, document);
    }
    playing.filter(|_| !source.is_held)
}
