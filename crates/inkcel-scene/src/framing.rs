//! Fitting the camera to what it must show.

use glam::{DAffine3, DQuat, DVec2, DVec3};

use crate::{Camera, Fit, Side, pose::BodyPart};

/// A box along the axes. It starts empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: DVec3,
    /// Its greatest corner.
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            min: DVec3::INFINITY,
            max: DVec3::NEG_INFINITY,
        }
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), |bounds, point| {
            bounds.union(Self { min: point, max: point })
        })
    }
}

impl Bounds {
    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Its middle.
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// Half its diagonal.
    pub fn radius(&self) -> f64 {
        self.min.distance(self.max) / 2.0
    }

    /// Its extent along each axis.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The distance to the nearest point of `other`, which is 0 if they touch.
    pub fn gap_to(&self, other: &Self) -> f64 {
        (other.min - self.max)
            .max(self.min - other.max)
            .max(DVec3::ZERO)
            .length()
    }

    /// Its eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }
}

/// A camera with nothing left open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// What it looks at, and turns about.
    pub target: DVec3,
    /// Its turn from looking along -Z.
    pub rotation: DQuat,
    /// How far it stands from the target.
    pub distance: f64,
    /// Half the picture's height over the distance, at the target.
    pub slope: f64,
    /// Whether it draws without perspective.
    pub orthographic: bool,
    /// The distance at which it starts to see.
    pub near: f64,
    /// The distance at which it stops seeing.
    pub far: f64,
}

/// What a camera is fitted to.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// Points that must be in the picture.
    pub points: Vec<DVec3>,
    /// Holds the whole of the models, which may be more.
    pub bounds: Bounds,
    /// Holds all that is drawn: the models, their backdrops and any stray scraps.
    pub extent: Bounds,
}

impl Subject {
    /// The subject that is just `points`.
    pub fn of(points: Vec<DVec3>) -> Self {
        let bounds = points.iter().copied().collect();
        Self {
            points,
            bounds,
            extent: bounds,
        }
    }

    /// All of `subjects` at once. Where they hold nothing it is a cube about the origin.
    pub fn union(subjects: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for subject in subjects {
            all.points.extend(subject.points);
            all.bounds = all.bounds.union(subject.bounds);
            all.extent = all.extent.union(subject.extent);
        }
        if all.points.is_empty() {
            return Self::of(vec![DVec3::NEG_ONE, DVec3::ONE]);
        }
        Self {
            points: extremes(all.points.iter().copied().collect(), all.points.into_iter()),
            ..all
        }
    }
}

/// A few of `points` that reach about as far in every direction as they all do: the farthest along each of some
/// 1500 bearings from the middle of `bounds`, which holds them.
pub fn extremes(bounds: Bounds, points: impl Iterator<Item = DVec3>) -> Vec<DVec3> {
    const CELLS: usize = 16;
    let center = bounds.center();
    let scale = (bounds.max - bounds.min).max(DVec3::splat(1e-300)).recip();
    let mut farthest = vec![(-1.0, DVec3::ZERO); 6 * CELLS * CELLS];
    for point in points {
        let offset = (point - center) * scale;
        let axis = offset.abs().max_position();
        let cell =
            |other: usize| (((offset[other % 3] / offset[axis] + 1.0) * 0.5 * CELLS as f64) as usize).min(CELLS - 1);
        let face = 2 * axis + usize::from(offset[axis] < 0.0);
        let best = &mut farthest[(face * CELLS + cell(axis + 1)) * CELLS + cell(axis + 2)];
        if offset.length_squared() > best.0 {
            *best = (offset.length_squared(), point);
        }
    }
    farthest
        .into_iter()
        .filter(|(reach, _)| *reach >= 0.0)
        .map(|(_, point)| point)
        .collect()
}

/// The yaw and pitch that show a box well: a three-quarter view, more from the side of a long one and from above a
/// flat one.
fn flattering_angles(bounds: Bounds) -> (f64, f64) {
    let size = (bounds.max - bounds.min).max(DVec3::splat(1e-300));
    let long = ((size.z / size.x - 1.2) / 1.5).clamp(0.0, 1.0);
    let flat = ((size.x.min(size.z) / size.y - 0.8) / 1.2).clamp(0.0, 1.0);
    (25.0 + 30.0 * long, 12.0 + 23.0 * flat)
}

fn orientation(yaw: f64, pitch: f64) -> DQuat {
    DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch)
}

impl Camera {
    /// Whether [`Shot::fit`] needs more of the subject than its bounds.
    pub fn is_fitted(&self) -> bool {
        self.position.is_none() && self.name.is_none()
    }

    /// Yaw and pitch in degrees, where `defaults` are those of a camera that names no view.
    fn angles(&self, defaults: (f64, f64)) -> (f64, f64) {
        let (yaw, pitch) = self.view.map_or(defaults, |view| match view {
            Side::Front => (0.0, 0.0),
            Side::Side => (-90.0, 0.0),
            Side::Back => (180.0, 0.0),
            Side::TopDown => (0.0, 50.0),
            Side::Top => (0.0, 90.0),
            Side::Isometric => (45.0, 30.0),
        });
        (self.yaw.unwrap_or(yaw), self.pitch.unwrap_or(pitch))
    }

    /// The camera that keeps `subject` in the picture as it orbits the vertical through `axis`, with nothing left to
    /// fit. A point on that axis stays on one pixel from every side.
    pub fn fixed_about(&self, axis: DVec3, aspect: f64, subject: &Subject) -> Self {
        if !self.is_fitted() {
            return self.clone();
        }
        let (yaw, pitch) = self.angles(flattering_angles(subject.bounds));
        let mut shot = Shot::fit(self, aspect, subject);
        let slopes = self.slopes(aspect, self.margin());
        let on_axis = |height: f64| Shot {
            target: axis.with_y(height),
            ..shot
        };
        let middle = subject.bounds.center().y;
        let radius = subject.bounds.radius();
        // Where the width sets the distance, this still centres the height.
        let tall =
            |height: f64| on_axis(height).distances(&subject.points, slopes, true).y + 1e-6 * (height - middle).abs();
        shot.target = self.target.map_or_else(
            || axis.with_y(least(middle - radius, middle + radius, tall)),
            DVec3::from,
        );
        let distance = shot
            .distances(&subject.points, slopes, true)
            .max_element()
            .max(radius * 1e-3);
        Self {
            position: Some((shot.target + DVec3::Z * distance).into()),
            target: Some(shot.target.into()),
            yaw: Some(yaw),
            pitch: Some(pitch),
            orthographic: Some(shot.orthographic),
            view: None,
            ..self.clone()
        }
    }

    /// Half the width and height, over the distance, of the picture within `margin`.
    fn slopes(&self, aspect: f64, margin: f64) -> DVec2 {
        DVec2::new(aspect, 1.0) * (self.fov().to_radians() / 2.0).tan() * (1.0 - 2.0 * margin)
    }
}

/// Where a convex `cost` is least between `low` and `high`.
fn least(mut low: f64, mut high: f64, cost: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..14 {
        let middle = (low + high) / 2.0;
        let step = (high - low) * 0.01;
        if cost(middle - step) < cost(middle + step) {
            high = middle + step
        } else {
            low = middle - step
        }
    }
    (low + high) / 2.0
}

impl Shot {
    /// Fills in what `camera` leaves open, for a picture `aspect` times as wide as it is high.
    pub fn fit(camera: &Camera, aspect: f64, subject: &Subject) -> Self {
        let radius = subject.bounds.radius().max(1e-30);
        let framed: Bounds = subject.points.iter().copied().collect();
        let mut shot = Self {
            target: camera.target.map_or(framed.center(), DVec3::from),
            rotation: DQuat::IDENTITY,
            distance: radius,
            slope: camera.slopes(aspect, 0.0).y / camera.zoom(),
            orthographic: camera.orthographic.unwrap_or(camera.view.is_some()),
            near: 0.0,
            far: 0.0,
        };
        if let Some(position) = camera.position.map(DVec3::from) {
            if position == shot.target {
                shot.target -= DVec3::Z * radius;
            }
            let back = position - shot.target;
            let (yaw, pitch) = camera.angles((0.0, 0.0));
            shot.rotation = orientation(
                back.x.atan2(back.z) + yaw.to_radians(),
                back.y.atan2(back.x.hypot(back.z)) + pitch.to_radians(),
            );
            shot.distance = back.length();
        } else {
            let is_portrait = camera.frame.is_some_and(|part| part != BodyPart::Full);
            let (yaw, pitch) = camera.angles(if is_portrait {
                (18.0, 3.0)
            } else {
                flattering_angles(subject.bounds)
            });
            shot.rotation = orientation(yaw.to_radians(), pitch.to_radians());
            shot.frame(
                camera,
                aspect,
                &subject.points,
                framed.radius(),
                camera.fit() == Fit::Orbit && !is_portrait,
            );
            shot.distance = shot.distance.max(radius * 1e-3);
        }
        // Hulls and ground shadows reach beyond the bounds. Depth is a float, so a generous range costs no precision.
        let reach = shot.target.distance(subject.bounds.center()) + 8.0 * radius;
        let mut far_reach = reach.max(shot.target.distance(subject.extent.center()) + 1.1 * subject.extent.radius());
        if shot.orthographic && camera.is_fitted() {
            // Without perspective, depth is only as fine as its range.
            far_reach = far_reach.min(16.0 * reach);
        }
        let far = camera
            .far
            .unwrap_or((shot.distance + far_reach).max(2.0 * camera.near.unwrap_or(0.0)));
        let near = if shot.orthographic && camera.is_fitted() {
            shot.distance - reach
        } else {
            shot.distance.min(radius) * 0.01
        };
        Self {
            near: camera.near.unwrap_or(near.min(far / 2.0)),
            far,
            ..shot
        }
    }

    /// Centres `points` as seen from this side, and steps back until they fit: within the margin from here, and with
    /// `orbit` just inside the picture from every other side.
    fn frame(&mut self, camera: &Camera, aspect: f64, points: &[DVec3], radius: f64, orbit: bool) {
        let slopes = camera.slopes(aspect, camera.margin());
        let outer = camera.slopes(aspect, camera.margin() / 4.0);
        if camera.target.is_none() {
            self.center_on(points, slopes);
        }
        if camera.target.is_none() && orbit {
            // Sliding the target along the view moves the orbit's axis, and leaves this picture as it is.
            let slid = |by: f64| Self {
                target: self.target + self.rotation * DVec3::Z * by,
                ..*self
            };
            let from_here = |by: f64| if self.orthographic { 1e-3 * by.abs() } else { 0.5 * by };
            *self = slid(least(-radius, radius, |by| {
                slid(by).distances(points, outer, true).max_element() + from_here(by)
            }));
        }
        for round in 0..3 {
            if round > 0 && camera.target.is_none() && !self.orthographic {
                // From further back than it was centred for, perspective shifts the picture a little.
                let view = self.view();
                let seen: Bounds = points
                    .iter()
                    .map(|at| view.transform_point3(*at))
                    .map(|at| at / -at.z.min(-1e-300))
                    .collect();
                self.target += self.rotation * (seen.center().with_z(0.0) * self.distance).clamp_length_max(radius);
            }
            self.distance = self
                .distances(points, slopes, false)
                .max(self.distances(points, outer, orbit))
                .max_element();
        }
    }

    /// How far out the frustum's planes must lie at the target: right and top, then left and bottom.
    fn planes(&self, points: &[DVec3], slopes: DVec2, orbit: bool) -> [DVec2; 2] {
        let lean = if self.orthographic { DVec2::ZERO } else { slopes };
        let plane = |normal: DVec3| {
            let normal = self.rotation * normal;
            let level = normal.with_y(0.0).length();
            // In an orbit each point sweeps a circle, whose farthest place is along the level part of the normal.
            let reach = |at: DVec3| {
                if orbit {
                    at.with_y(0.0).length() * level + at.y * normal.y
                } else {
                    at.dot(normal)
                }
            };
            points
                .iter()
                .map(|point| reach(*point - self.target))
                .fold(f64::MIN, f64::max)
        };
        [1.0, -1.0].map(|side| {
            DVec2::new(
                plane(DVec3::new(side, 0.0, lean.x)),
                plane(DVec3::new(0.0, side, lean.y)),
            )
        })
    }

    /// Slides the target until `points` have equal space on opposite sides.
    fn center_on(&mut self, points: &[DVec3], slopes: DVec2) {
        for _ in 0..3 {
            // The axis with room to spare is centred with a frustum narrowed to touch the points.
            let [high, low] = self.planes(points, slopes, false);
            let needs = (high + low) / slopes;
            let [high, low] = self.planes(
                points,
                slopes * (needs / needs.max_element().max(1e-300)).max(DVec2::ZERO),
                false,
            );
            self.target += self.rotation * ((high - low) / 2.0).extend(0.0);
        }
    }

    /// How far back the camera must stand for the width of `points` to fit, and for their height.
    fn distances(&self, points: &[DVec3], slopes: DVec2, orbit: bool) -> DVec2 {
        let [high, low] = self.planes(points, slopes, orbit);
        high.max(low) / slopes
    }

    /// The shot after `turn` of a circle about the vertical through its target.
    pub fn turned(&self, turn: f64) -> Self {
        Self {
            rotation: DQuat::from_rotation_y(turn * std::f64::consts::TAU) * self.rotation,
            ..*self
        }
    }

    /// Where the camera stands.
    pub fn position(&self) -> DVec3 {
        self.target + self.rotation * DVec3::Z * self.distance
    }

    /// The matrix from the world to view space, where the camera looks along -Z with Y up.
    pub fn view(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position()).inverse()
    }
}
