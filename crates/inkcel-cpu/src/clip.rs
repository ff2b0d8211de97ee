//! Clipping, for the few triangles that cross the near plane or the guard band.

use inkcel_shading::{
    lanes::*,
    layout::{CLIP_PLANES, Globals},
    shader,
};

use crate::cluster::{Corner, project};

/// What is left of the triangle with these vertices, as the corners of a convex polygon (Sutherland and Hodgman).
/// All lanes do the same work.
#[inline(always)]
pub fn clip<S: Simd>(s: S, g: &Globals, draw: u32, vertices: [u32; 3]) -> Vec<[u32; 4]> {
    let mut polygon = Vec::new();
    for vertex in vertices {
        polygon.push(project(s, g, draw, U::<S>::splat(s, vertex)));
    }
    for plane in 0..CLIP_PLANES {
        let mut points = Vec::with_capacity(polygon.len());
        for [x, y, z, w] in polygon.drain(..) {
            points.push((
                [x, y, z, w],
                shader::inside_plane(s, g, g.viewport.view, plane, x, y, z, w),
            ));
        }
        for (index, &point) in points.iter().enumerate() {
            let next = points[(index + 1) % points.len()];
            let inside = point.1[0] >= 0.0;
            if inside {
                polygon.push(point.0);
            }
            if inside != (next.1[0] >= 0.0) {
                let ((a, inner), (b, outer)) = if inside { (point, next) } else { (next, point) };
                polygon
                    .push(shader::cut_edge(s, g, a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], inner, outer).into());
            }
        }
    }
    let mut corners = Vec::with_capacity(polygon.len());
    for point in polygon {
        let [x, y, nearness, _] = Corner::snap(s, g, point).words();
        corners.push([x[0], y[0], nearness[0], 0]);
    }
    corners
}

/// Three corners from [`clip`], in every lane.
#[inline(always)]
pub fn spread<S: Simd>(s: S, corners: &[[u32; 4]; 3]) -> [Corner<S>; 3] {
    let mut words = [[U::<S>::splat(s, 0); 4]; 3];
    for (lanes, &word) in words.as_flattened_mut().iter_mut().zip(corners.as_flattened()) {
        *lanes = U::<S>::splat(s, word);
    }
    [
        Corner::from_words(words[0]),
        Corner::from_words(words[1]),
        Corner::from_words(words[2]),
    ]
}
