use glam::{DQuat, DVec3, DVec4};

use super::Model;

/// An animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// Its name, which may be empty.
    pub name: String,
    /// What it changes.
    pub channels: Vec<Channel>,
}

impl Clip {
    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.channels
            .iter()
            .filter_map(|channel| channel.curve.times.last().copied())
            .fold(0.0, f64::max)
    }
}

/// Clips from another file than the model that plays them.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    /// The clips, with the skeleton that they were made for. It has at least one clip.
    pub rig: Model,
}

/// One changing value.
#[derive(Clone, Debug)]
pub struct Channel {
    /// Which value.
    pub target: Target,
    /// How it changes.
    pub curve: Curve,
}

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A node's translation: three numbers.
    Translation(usize),
    /// A node's rotation: a quaternion.
    Rotation(usize),
    /// A node's scale: three numbers.
    Scale(usize),
    /// The weight of one morph target of a node.
    Weight {
        /// The node.
        node: usize,
        /// The morph target.
        morph: usize,
    },
    /// Whether a node is shown: one number, which is 0 to hide it.
    Visibility(usize),
    /// A value of one of the model's materials.
    Material(usize, MaterialValue),
    /// The [opening](super::NodeCamera::field_of_view) of a node's camera.
    FieldOfView(usize),
    /// The weight of one of the model's expressions.
    Expression(usize),
    /// The turn of the gaze from straight ahead: a quaternion.
    Gaze,
}

/// A value of a material that a clip can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialValue {
    /// Its colour in linear light, and its opacity.
    Color,
    /// Its emission, in linear light.
    Emission,
    /// What multiplies the emission.
    EmissionStrength,
    /// The opacity below which it is cut away.
    Cutoff,
    /// The offset of a texture: two numbers.
    UvOffset(TextureSlot),
    /// The scale of a texture: two numbers.
    UvScale(TextureSlot),
    /// The rotation of a texture in radians, as in `KHR_texture_transform`.
    UvRotation(TextureSlot),
}

/// One of a material's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureSlot {
    /// That of its colour.
    Color,
    /// That of its emission.
    Emission,
    /// Its normal map.
    Normal,
}

/// What happens between two keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier one holds.
    Step,
    /// A straight line, or for rotations the shorter arc.
    Linear,
    /// A Hermite spline.
    Cubic,
}

/// Up to four numbers that change with time. It holds still before its first key and after its last.
#[derive(Clone, Debug)]
pub struct Curve {
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// The seconds of its keys, in rising order. There is at least one.
    pub times: Vec<f64>,
    /// The numbers of each key in turn. A cubic key has three sets: slope in, value and slope out.
    pub values: Vec<f64>,
}

impl Curve {
    /// Whether it has the same value at all times.
    pub fn is_constant(&self) -> bool {
        let width = self.values.len() / self.times.len();
        let same = |(value, first): (&f64, &f64)| (value - first).abs() <= 1e-6 * first.abs().max(1.0);
        self.interpolation != Interpolation::Cubic
            && self.values.iter().zip(self.values[..width].iter().cycle()).all(same)
    }

    /// Its first number at `time`.
    pub fn scalar(&self, time: f64) -> f64 {
        self.sample(time, DVec4::lerp).x
    }

    /// Its first three numbers at `time`.
    pub fn vector(&self, time: f64) -> DVec3 {
        self.sample(time, DVec4::lerp).truncate()
    }

    /// All its numbers at `time`.
    pub fn numbers(&self, time: f64) -> DVec4 {
        self.sample(time, DVec4::lerp)
    }

    /// Its unit quaternion at `time`.
    pub fn rotation(&self, time: f64) -> DQuat {
        let unit = |numbers: DVec4| DQuat::from_vec4(numbers.normalize_or(DVec4::W));
        unit(self.sample(time, |from, to, share| unit(from).slerp(unit(to), share).into()))
    }

    fn sample(&self, time: f64, blend: impl Fn(DVec4, DVec4, f64) -> DVec4) -> DVec4 {
        let sets = if self.interpolation == Interpolation::Cubic {
            3
        } else {
            1
        };
        let width = self.values.len() / (self.times.len() * sets);
        let set = |index: usize| {
            let mut numbers = [0.0; 4];
            numbers[..width].copy_from_slice(&self.values[index * width..][..width]);
            DVec4::from(numbers)
        };
        let value = |key: usize| set(key * sets + sets / 2);
        // Files keep times in single precision. Comparing them so puts a frame that falls on a key at that key.
        let next = self.times.partition_point(|&key| key as f32 <= time as f32);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let key = next - 1;
        let span = self.times[next] - self.times[next - 1];
        let t = ((time - self.times[key]) / span).clamp(0.0, 1.0);
        match self.interpolation {
            Interpolation::Step => value(key),
            Interpolation::Linear => blend(value(key), value(next), t),
            Interpolation::Cubic => {
                let slopes = set(3 * key + 2) * (1.0 - t) - set(3 * next) * t;
                value(key).lerp(value(next), t * t * (3.0 - 2.0 * t)) + slopes * (span * t * (1.0 - t))
            }
        }
    }
}
