//! Turns the triangles of scans and prints to face one way.

use inkcel_scene::model::Primitive;

use super::topology::Topology;

/// Makes each connected piece face outwards if it is closed, and otherwise as most of it does. Says whether any
/// triangle was turned.
pub fn unify(primitive: &mut Primitive, topology: &Topology) -> bool {
    // Whether each triangle faces the other way from the first of its piece.
    let mut contrary: Vec<Option<bool>> = vec![None; primitive.triangles.len()];
    let mut piece = Vec::new();
    let mut changed = false;
    for first in 0..contrary.len() {
        if contrary[first].is_some() {
            continue;
        }
        let closed = flood(first, topology, &mut contrary, &mut piece);
        let sign = |triangle: usize| if contrary[triangle] == Some(true) { -1.0 } else { 1.0 };
        let corners =
            |triangle: usize| primitive.triangles[triangle].map(|at| primitive.positions[at as usize].as_dvec3());
        let apex = corners(first)[0];
        let volume = |triangle: usize| {
            let [a, b, c] = corners(triangle).map(|corner| corner - apex);
            a.dot(b.cross(c))
        };
        let vote: f64 = piece
            .iter()
            .map(|&triangle| sign(triangle) * if closed { volume(triangle) } else { 1.0 })
            .sum();
        for &triangle in piece
            .iter()
            .filter(|&&triangle| contrary[triangle] == Some(vote >= 0.0))
        {
            primitive.triangles[triangle].swap(1, 2);
            changed = true;
        }
    }
    changed
}

/// Gathers the triangles connected to `first` in `piece`, and says whether they are closed.
fn flood(first: usize, topology: &Topology, contrary: &mut [Option<bool>], piece: &mut Vec<usize>) -> bool {
    piece.clear();
    piece.push(first);
    contrary[first] = Some(false);
    let mut closed = true;
    let mut done = 0;
    while let Some(&triangle) = piece.get(done) {
        for edge in 3 * triangle..3 * triangle + 3 {
            match topology.twin(edge) {
                Some(twin) if contrary[twin / 3].is_none() => {
                    contrary[twin / 3] = contrary[triangle].map(|own| own == topology.agree(edge, twin));
                    piece.push(twin / 3);
                }
                Some(_) => {}
                None => closed = false,
            }
        }
        done += 1;
    }
    closed
}
