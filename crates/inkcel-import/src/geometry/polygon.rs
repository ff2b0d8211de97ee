//! Cuts polygons, strips and fans into triangles.

use earcut::Earcut;
use glam::DVec3;

use crate::{
    error::Result,
    limits::{Budget, FACE_CORNERS},
};

/// The triangles of a strip, all facing as the first does.
pub fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let triangles = corners
        .array_windows()
        .enumerate()
        .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] });
    triangles.filter(|[a, b, c]| a != b && b != c && c != a)
}

/// The triangles of a fan about its first corner.
pub fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().skip(1).map(|&[b, c]| [corners[0], b, c])
}

/// Cuts polygons, concave ones too. It keeps its buffers from one to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    cut: Vec<u32>,
}

impl Triangulator {
    /// Adds the triangles of the polygon with these corners to `triangles`, facing as it does.
    pub fn cut(
        &mut self,
        corners: &[u32],
        position: impl Fn(u32) -> DVec3,
        triangles: &mut Vec<[u32; 3]>,
        budget: &Budget,
    ) -> Result<()> {
        if corners.len() <= 3 {
            triangles.extend(<[u32; 3]>::try_from(corners));
            return Ok(());
        }

        let origin = position(corners[0]);
        self.points.clear();
        self.points
            .extend(corners.iter().map(|&corner| position(corner) - origin));
        let areas = self.points.array_windows().map(|[a, b]| a.cross(*b));
        let normal = areas.clone().sum::<DVec3>().normalize_or_zero();
        if normal == DVec3::ZERO || areas.clone().all(|area| area.dot(normal) >= 0.0) {
            triangles.extend(fan(corners));
            return Ok(());
        }
        FACE_CORNERS.check(corners.len())?;
        // A tangled outline takes time as the square of its corners, so that is what it is charged.
        budget.spend::<u8>(corners.len().pow(2))?;
        let (across, up) = normal.any_orthonormal_pair();
        self.earcut.earcut(
            self.points.iter().map(|point| [point.dot(across), point.dot(up)]),
            &[],
            &mut self.cut,
        );
        triangles.extend(self.cut.as_chunks::<3>().0.iter().map(|&[a, b, c]| {
            let [p, q, r] = [a, b, c].map(|corner| self.points[corner as usize]);
            let order = if (q - p).cross(r - p).dot(normal) < 0.0 {
                [a, c, b]
            } else {
                [a, b, c]
            };
            order.map(|corner| corners[corner as usize])
        }));
        Ok(())
    }
}
