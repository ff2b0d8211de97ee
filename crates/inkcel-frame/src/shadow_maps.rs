//! Fits a view, or six, to each light that throws shadows.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, Vec2};
use inkcel_shading::layout::{LIGHT_DIRECTIONAL, Light, MAX_VIEWS, View};

/// Shadow texels along a pixel of the picture. With fewer, an edge shows the map's steps.
const DENSITY: f64 = 1.75;
/// The texels of all maps together: 96 MiB.
const BUDGET: f64 = (24 << 20) as f64;
const LONGEST_SIDE: f64 = 8192.0;
/// Texels around a map that its filter may read.
const BORDER: f64 = 8.0;

/// What shadows are fitted to, in view space.
pub struct Casters<'a> {
    /// The corners of boxes that hold all that throws a shadow.
    pub corners: &'a [DVec3],
    /// The corners of a shape that holds all that the camera sees.
    pub seen: [DVec3; 8],
    /// The size of a pixel of the picture at the camera's target.
    pub pixel: f64,
}

/// A map before its resolution is chosen. With an origin it has perspective, and its window is at distance 1.
struct Window {
    /// From view space to the light's axes, where the light shines along -Z.
    rotation: DMat3,
    origin: Option<DVec3>,
    range: [DVec2; 2],
    /// The size of texel wanted.
    texel: f64,
}

fn range_of(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], point| {
        [min.min(point), max.max(point)]
    })
}

fn facing_away_from(back: DVec3) -> DMat3 {
    let (right, up) = back.any_orthonormal_pair();
    DMat3::from_cols(right, up, back).transpose()
}

impl Casters<'_> {
    fn windows(&self, light: &Light, center: DVec3, radius: f64) -> Vec<Window> {
        let place = light.place.as_dvec3();
        let texel = self.pixel / DENSITY;
        if light.kind == LIGHT_DIRECTIONAL {
            let rotation = facing_away_from(place.normalize());
            let [all, seen] =
                [self.corners, &self.seen].map(|points| range_of(points.iter().map(|at| (rotation * *at).truncate())));
            let min = all[0].max(seen[0]);
            return vec![Window {
                rotation,
                origin: None,
                range: [min, all[1].min(seen[1]).max(min)],
                texel,
            }];
        }
        let distance = place.distance(center);
        if distance > 1.1 * radius {
            let rotation = facing_away_from((place - center) / distance);
            let range = range_of(
                self.corners
                    .iter()
                    .map(|at| rotation * (*at - place))
                    .map(|at| at.truncate() / -at.z),
            );
            return vec![Window {
                rotation,
                origin: Some(place),
                range,
                texel: texel / distance,
            }];
        }
        let face = |back: DVec3| Window {
            rotation: facing_away_from(back),
            origin: Some(place),
            range: [DVec2::NEG_ONE, DVec2::ONE],
            texel: texel / (0.6 * radius),
        };
        [DVec3::X, DVec3::Y, DVec3::Z]
            .into_iter()
            .flat_map(|axis| [face(axis), face(-axis)])
            .collect()
    }

    /// Gives maps to the first of `lights` that want them, while views are left.
    pub fn fit(&self, lights: &mut [(Light, bool)]) -> Vec<View> {
        let bounds: inkcel_scene::framing::Bounds = self.corners.iter().copied().collect();
        let center = bounds.center();
        let radius = bounds.radius().max(1e-30);
        let mut windows = Vec::new();
        for (light, _) in lights.iter_mut().filter(|(_, wanted)| *wanted) {
            if windows.len() + 1 == MAX_VIEWS as usize {
                break;
            }
            let own = self.windows(light, center, radius);
            if windows.len() + own.len() < MAX_VIEWS as usize {
                light.first_view = windows.len() as u32 + 1;
                light.view_count = own.len() as u32;
                windows.extend(own);
            }
        }
        for window in &mut windows {
            window.texel = window
                .texel
                .max((window.range[1] - window.range[0]).max_element() / LONGEST_SIDE);
        }
        let wanted: f64 = windows
            .iter()
            .map(|it| ((it.range[1] - it.range[0]) / it.texel).element_product())
            .sum();
        // Many maps share the time of a few, as well as the memory.
        let coarser = (wanted / BUDGET).max(windows.len() as f64 / 3.0).max(1.0).sqrt();
        let mut first_texel = 0;
        let view = |window: &Window| {
            let view = View {
                first_texel,
                ..window.view(window.texel * coarser, center, radius)
            };
            first_texel += view.size.element_product() as u32;
            view
        };
        windows.iter().map(view).collect()
    }
}

impl Window {
    fn view(&self, texel: f64, center: DVec3, radius: f64) -> View {
        // The texels keep their places whatever the window's extent, so the edges of still shadows do not shimmer.
        let size = 2.0 * ((self.range[1] - self.range[0]) / (2.0 * texel) + BORDER).ceil();
        let middle = ((self.range[0] + self.range[1]) / (2.0 * texel)).round() * texel;
        let to_light = DMat4::from_mat3(self.rotation) * DMat4::from_translation(-self.origin.unwrap_or_default());
        // Nearness runs from 1 to 2 over the casters and the ground around them, which makes the most of its bits.
        let reach = 8.0 * radius;
        let (nearness, w, pixel, near, far) = match self.origin {
            None => (
                DVec4::new(0.0, 0.0, 0.5 / reach, 1.5 - (self.rotation * center).z * 0.5 / reach),
                DVec4::W,
                Vec2::X,
                2.0,
                1.0,
            ),
            Some(_) => (DVec4::W, DVec4::NEG_Z, Vec2::Y, (1000.0 / radius) as f32, 0.0),
        };
        let x = (DVec4::X - middle.x * w) / texel;
        let y = (DVec4::Y - middle.y * w) / texel;
        View {
            clip_from_view: (DMat4::from_cols(x, y, nearness, w).transpose() * to_light).as_mat4(),
            size: size.as_ivec2().max(IVec2::splat(2 * BORDER as i32)),
            pixel: pixel * texel as f32,
            near,
            far,
            ..View::default()
        }
    }
}
