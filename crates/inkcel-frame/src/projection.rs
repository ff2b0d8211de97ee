//! The camera's projection, and fog, which is measured along it.

use glam::{DMat4, DVec2, DVec3, DVec4, Vec2};
use inkcel_scene::{Color, ColorSpace, FogMode, ResolvedFog, framing::Shot};
use inkcel_shading::layout::{self, FOG_EXP, FOG_EXP2, FOG_LINEAR, View};

use crate::Resolution;

/// A shot, with the picture that it makes and the depths between which it has anything to see.
pub(crate) struct Projection {
    pub shot: Shot,
    pub resolution: Resolution,
    pub depths: [f64; 2],
}

impl Projection {
    /// The size of a drawn pixel at `depth`.
    pub fn pixel(&self, depth: f64) -> f64 {
        let reach = if self.shot.orthographic {
            self.shot.distance
        } else {
            depth.max(self.shot.near)
        };
        2.0 * self.shot.slope * reach / f64::from(self.resolution.drawn().y)
    }

    /// The far plane, brought in to what there is to see: without perspective, depth is only as fine as its range.
    fn back(&self) -> f64 {
        let [front, back] = self.depths;
        self.shot
            .far
            .min(back + 8.0 * (back - front) + self.shot.distance)
            .max(self.shot.near)
    }

    pub fn view(&self) -> View {
        let Shot {
            near,
            far,
            distance,
            orthographic,
            ..
        } = self.shot;
        let pixel = self.pixel(distance) / if orthographic { 1.0 } else { distance.max(near) };
        let (nearness, w, unit, near, far) = match orthographic {
            true => (
                DVec4::new(0.0, 0.0, 1.0, self.back()),
                DVec4::W,
                Vec2::X,
                self.back() - near,
                0.0,
            ),
            false => (DVec4::W, DVec4::NEG_Z, Vec2::Y, near.recip(), far.recip()),
        };
        View {
            clip_from_view: DMat4::from_cols(DVec4::X / pixel, DVec4::NEG_Y / pixel, nearness, w)
                .transpose()
                .as_mat4(),
            size: self.resolution.drawn().as_ivec2(),
            pixel: unit * pixel as f32,
            near: near as f32,
            far: far as f32,
            sample_shift: self.resolution.samples.ilog2(),
            first_texel: 0,
        }
    }

    /// Clip depth starts at the near plane, or at a fitted orthographic camera itself, which sees behind it too.
    fn clip_origin(&self) -> (f64, f64) {
        let near = self.shot.near.max(0.0);
        (near, self.shot.far / (self.shot.far - near))
    }

    pub fn clip_depth(&self, depth: f64) -> f64 {
        let (near, scale) = self.clip_origin();
        (depth - near) * scale
    }

    pub fn camera(&self) -> layout::Camera {
        let (near, depth_scale) = self.clip_origin();
        layout::Camera {
            orthographic: self.shot.orthographic.into(),
            back: self.back() as f32,
            target_depth: self.shot.distance as f32,
            near: near as f32,
            depth_scale: depth_scale as f32,
            pixel: self.view().pixel,
            depths: DVec2::from(self.depths).as_vec2(),
            ..layout::Camera::default()
        }
    }

    /// The corners, in view space, of the part of the frustum that has anything in it.
    pub fn frustum(&self) -> [DVec3; 8] {
        let half = self.resolution.drawn().as_dvec2() / 2.0;
        std::array::from_fn(|corner| {
            let depth = self.depths[corner >> 2].max(self.shot.near);
            let side = DVec2::new(
                if corner & 1 == 0 { -1.0 } else { 1.0 },
                if corner & 2 == 0 { -1.0 } else { 1.0 },
            );
            (side * half * self.pixel(depth)).extend(-depth)
        })
    }

    /// `fog`, with what it leaves open fitted to a subject of `radius` at the target.
    pub fn fog(&self, fog: &ResolvedFog, radius: f64, background: Color, space: ColorSpace) -> layout::Fog {
        let mode = match fog.mode {
            FogMode::None => return layout::Fog::default(),
            FogMode::Linear => FOG_LINEAR,
            FogMode::Exp => FOG_EXP,
            FogMode::Exp2 => FOG_EXP2,
        };
        let [front, back] = [-0.5, 0.5].map(|side| self.clip_depth(self.shot.distance + side * radius).max(0.0));
        let start = fog
            .start
            .unwrap_or(fog.end.map_or(front, |end| front.min(end - radius)));
        let halving = if mode == FOG_EXP {
            std::f64::consts::LN_2
        } else {
            std::f64::consts::LN_2.sqrt()
        };
        layout::Fog {
            color: fog
                .color
                .unwrap_or(if background.alpha() > 0.0 {
                    background
                } else {
                    Color::WHITE
                })
                .rgb(space),
            mode,
            start: start as f32,
            end: fog.end.unwrap_or(start + 2.0 * radius) as f32,
            density: fog.density.unwrap_or(halving / back.max(radius)) as f32,
            ..layout::Fog::default()
        }
    }
}
