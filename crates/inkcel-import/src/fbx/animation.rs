//! Takes. ufbx bakes their layers, pivots and Euler curves into keys that are blended in straight lines.

use foldhash::HashMap;
use inkcel_scene::model::{Channel, Clip, Curve, Interpolation, Target};

use super::{Reader, allocator, failure, mesh::blend_channels, vector, visibility};
use crate::error::{Located, Result};

/// Keys a second along a curve that is not straight.
const SAMPLE_RATE: f64 = 60.0;

impl Reader<'_> {
    pub(super) fn read_clips(&mut self) -> Result<()> {
        let mut morphs = HashMap::<u32, Vec<Target>>::default();
        for (source, mesh) in self
            .scene
            .nodes
            .iter()
            .filter_map(|node| Some((node, node.mesh.as_ref()?)))
        {
            for (morph, channel) in blend_channels(mesh).enumerate() {
                self.context.budget.spend::<Target>(1)?;
                morphs
                    .entry(channel.element.element_id)
                    .or_default()
                    .push(Target::Weight {
                        node: self.node(source),
                        morph,
                    });
            }
        }
        for stack in &self.scene.anim_stacks {
            let name = stack.element.name.to_string();
            let channels = self.bake(stack, &morphs).at(format_args!("take {name:?}"))?;
            if !channels.is_empty() {
                self.model.clips.push(Clip { name, channels });
            }
        }
        Ok(())
    }

    fn bake(&mut self, stack: &ufbx::AnimStack, morphs: &HashMap<u32, Vec<Target>>) -> Result<Vec<Channel>> {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(self.context),
            result_allocator: allocator(self.context),
            trim_start_time: true,
            resample_rate: SAMPLE_RATE,
            max_keyframe_segments: 256,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(self.scene, &stack.anim, options).map_err(failure)?;
        let mut take = Take {
            channels: Vec::new(),
            duration: baked.playback_duration,
            budget: &self.context.budget,
        };
        for keys in &baked.nodes {
            let node = self.nodes[keys.typed_id as usize];
            let numbers = |key: &ufbx::BakedVec3| (key.time, vector(key.value).to_array());
            take.add(Target::Translation(node), &keys.translation_keys, numbers)?;
            take.add(Target::Scale(node), &keys.scale_keys, numbers)?;
            take.add(Target::Rotation(node), &keys.rotation_keys, |key| {
                (key.time, [key.value.x, key.value.y, key.value.z, key.value.w])
            })?;
        }
        for (element, prop) in baked
            .elements
            .iter()
            .flat_map(|element| element.props.iter().map(|prop| (element.element_id, prop)))
        {
            for &target in morphs
                .get(&element)
                .into_iter()
                .flatten()
                .filter(|_| prop.name == "DeformPercent")
            {
                take.add(target, &prop.keys, |key| (key.time, [key.value.x / 100.0]))?;
            }
            if let Some(node) = ufbx::as_node(&self.scene.elements[element as usize])
                && prop.name == visibility::PROPERTY
            {
                take.add_switch(Target::Visibility(self.node(node)), &prop.keys)?;
            }
            let Some(camera) = ufbx::as_camera(&self.scene.elements[element as usize]) else {
                continue;
            };
            for node in &camera.element.instances {
                if let Some(field_of_view) = field_of_view(camera, &prop.name) {
                    let target = Target::FieldOfView(self.nodes[node.element.typed_id as usize]);
                    take.add(target, &prop.keys, |key| (key.time, [field_of_view(key.value.x)]))?;
                }
            }
        }
        Ok(take.channels)
    }
}

/// The vertical field of view for each value of `property`, if that is the one which zooms this camera.
fn field_of_view(camera: &ufbx::Camera, property: &str) -> Option<impl Fn(f64) -> f64> {
    let (zooming, slope): (_, fn(f64) -> f64) = match camera.aperture_mode {
        ufbx::ApertureMode::FocalLength => ("FocalLength", f64::recip),
        ufbx::ApertureMode::HorizontalAndVertical => ("FieldOfViewY", |degrees| (degrees.to_radians() / 2.0).tan()),
        _ => ("FieldOfView", |degrees| (degrees.to_radians() / 2.0).tan()),
    };
    let scale = camera.field_of_view_tan.y / slope(ufbx::find_prop(&camera.element.props, zooming)?.value_vec4.x);
    let applies =
        property == zooming && scale.is_normal() && camera.projection_mode == ufbx::ProjectionMode::Perspective;
    applies.then_some(move |value| 2.0 * (scale * slope(value)).atan())
}

struct Take<'a> {
    channels: Vec<Channel>,
    duration: f64,
    budget: &'a crate::limits::Budget,
}

impl Take<'_> {
    /// A curve that jumps between 0 and 1.
    fn add_switch(&mut self, target: Target, keys: &[ufbx::BakedVec3]) -> Result<()> {
        let before = self.channels.len();
        self.add(target, keys, |key| (key.time, [f64::from(key.value.x != 0.0)]))?;
        self.channels[before..]
            .iter_mut()
            .for_each(|channel| channel.curve.interpolation = Interpolation::Step);
        Ok(())
    }
    /// Takes are often stretches of one long timeline. A curve that runs on is ended where the take ends.
    fn add<K, const N: usize>(
        &mut self,
        target: Target,
        keys: &[K],
        read: impl Fn(&K) -> (f64, [f64; N]),
    ) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        self.budget.spend::<(f64, [f64; N])>(keys.len())?;
        let (times, values): (Vec<f64>, Vec<[f64; N]>) = keys.iter().map(read).unzip();
        let mut curve = Curve {
            interpolation: Interpolation::Linear,
            times,
            values: values.into_flattened(),
        };
        if self.duration > 0.0 && curve.times[keys.len() - 1] > self.duration {
            let last = if N == 4 {
                curve.rotation(self.duration).to_array()
            } else {
                curve.vector(self.duration).extend(0.0).into()
            };
            let kept = curve.times.partition_point(|&time| time < self.duration);
            curve.times.splice(kept.., [self.duration]);
            curve.values.splice(kept * N.., last.into_iter().take(N));
        }
        self.channels.push(Channel { target, curve });
        Ok(())
    }
}
