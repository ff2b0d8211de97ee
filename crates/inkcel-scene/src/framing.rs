//! Fitting the camera to what it must show.

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};

use crate::{Camera, Fit};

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
        Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY }
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}

impl Bounds {
    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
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
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Points that must be in the picture. There is at least one.
    pub points: &'a [DVec3],
    /// Holds all that is drawn, which may be more.
    pub bounds: Bounds,
}

/// A few of `points` that reach about as far in every direction as they all do: the farthest along each of some
/// 1500 bearings from the middle of `bounds`, which holds them.
pub fn extremes(bounds: Bounds, points: impl Iterator<Item = DVec3>) -> Vec<DVec3> {
    const CELLS: usize = 16;
    let (center, scale) = (bounds.center(), (bounds.max - bounds.min).max(DVec3::splat(1e-300)).recip());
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
    farthest.into_iter().filter(|(reach, _)| *reach >= 0.0).map(|(_, point)| point).collect()
}

/// The yaw and pitch that show a box well: a three-quarter view, more from the side of a long one and from above a
/// flat one.
fn flattering_angles(bounds: Bounds) -> (f64, f64) {
    let size = (bounds.max - bounds.min).max(DVec3::splat(1e-300));
    let long = ((size.z / size.x - 1.2) / 1.5).clamp(0.0, 1.0);
    let flat = ((size.x.min(size.z) / size.y - 0.5) / 1.2).clamp(0.0, 1.0);
    (25.0 + 30.0 * long, 12.0 + 23.0 * flat)
}

/// Points to keep in the picture, from one side or from all round.
#[derive(Clone, Copy)]
struct Framed<'a> {
    points: &'a [DVec3],
    orbit: bool,
}

fn orientation(yaw: f64, pitch: f64) -> DQuat {
    DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch)
}

impl Camera {
    /// Whether [`Shot::fit`] needs more of the subject than its bounds.
    pub fn is_fitted(&self) -> bool {
        self.position.is_none()
    }
}

impl Shot {
    /// Fills in what `camera` leaves open, for a picture `aspect` times as wide as it is high.
    pub fn fit(camera: &Camera, aspect: f64, subject: Subject) -> Self {
        let slope = (camera.fov().to_radians() / 2.0).tan();
        let radius = subject.bounds.radius().max(1e-30);
        let mut shot = Self {
            target: camera
                .target
                .map_or_else(|| Bounds::from_iter(subject.points.iter().copied()).center(), DVec3::from),
            rotation: DQuat::IDENTITY,
            distance: radius,
            slope,
            orthographic: camera.orthographic(),
            near: 0.0,
            far: 0.0,
        };
        let turn = |degrees: Option<f64>, default: f64| degrees.unwrap_or(default).to_radians();
        if let Some(position) = camera.position.map(DVec3::from) {
            if position == shot.target {
                shot.target -= DVec3::Z * radius;
            }
            let back = position - shot.target;
            let (yaw, pitch) = (back.x.atan2(back.z), back.y.atan2(back.x.hypot(back.z)));
            shot.rotation = orientation(yaw + turn(camera.yaw, 0.0), pitch + turn(camera.pitch, 0.0));
            shot.distance = back.length();
        } else {
            let (yaw, pitch) = flattering_angles(subject.bounds);
            shot.rotation = orientation(turn(camera.yaw, yaw), turn(camera.pitch, pitch));
            let subject = Framed { points: subject.points, orbit: camera.fit() == Fit::Orbit };
            let slopes = DVec2::new(aspect, 1.0) * slope * (1.0 - 2.0 * camera.margin());
            if camera.target.is_none() {
                shot.center_on(subject, slopes);
            }
            shot.distance = shot.distance_to_show(subject, slopes).max(radius * 1e-3);
        }
        shot.slope /= camera.zoom();
        // Hulls and ground shadows reach beyond the bounds. Depth is a float, so a generous range costs no precision.
        let reach = shot.target.distance(subject.bounds.center()) + 8.0 * radius;
        let far = camera.far.unwrap_or((shot.distance + reach).max(2.0 * camera.near.unwrap_or(0.0)));
        let fitted_near = if shot.orthographic && camera.is_fitted() {
            shot.distance - reach
        } else {
            shot.distance.min(radius) * 0.01
        };
        Self { near: camera.near.unwrap_or(fitted_near.min(far / 2.0)), far, ..shot }
    }

    /// Every way that the camera will face.
    fn rotations(&self, subject: Framed) -> Vec<DMat3> {
        let count = if subject.orbit { 48 } else { 1 };
        (0..count).map(|step| DMat3::from_quat(self.turned(f64::from(step) / f64::from(count)).rotation)).collect()
    }

    /// For each side of the picture (right, top, left, bottom), how far out the frustum's plane must lie at the target.
    fn planes(&self, subject: Framed, slopes: DVec2) -> (DVec2, DVec2) {
        let lean = if self.orthographic { DVec2::ZERO } else { slopes };
        let mut planes = (DVec2::NEG_INFINITY, DVec2::NEG_INFINITY);
        for to_view in self.rotations(subject).iter().map(DMat3::transpose) {
            for point in subject.points {
                let seen = to_view * (*point - self.target);
                planes = (planes.0.max(lean * seen.z + seen.truncate()), planes.1.max(lean * seen.z - seen.truncate()));
            }
        }
        planes
    }

    /// Slides the target until the subject has equal space on opposite sides. An orbit's target stays on its axis.
    fn center_on(&mut self, subject: Framed, slopes: DVec2) {
        for _ in 0..3 {
            // The axis with room to spare is centred with a frustum narrowed to touch the subject.
            let (high, low) = self.planes(subject, slopes);
            let needs = (high + low) / slopes;
            let (high, low) = self.planes(subject, slopes * (needs / needs.max_element().max(1e-300)).max(DVec2::ZERO));
            let shift = (high - low) / 2.0;
            self.target += if subject.orbit {
                DVec3::Y * shift.y * (self.rotation * DVec3::Y).y
            } else {
                self.rotation * shift.extend(0.0)
            };
        }
    }

    fn distance_to_show(&self, subject: Framed, slopes: DVec2) -> f64 {
        let (high, low) = self.planes(subject, slopes);
        (high.max(low) / slopes).max_element()
    }

    /// The shot after `turn` of a circle about the vertical through its target.
    pub fn turned(&self, turn: f64) -> Self {
        Self { rotation: DQuat::from_rotation_y(turn * std::f64::consts::TAU) * self.rotation, ..*self }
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
