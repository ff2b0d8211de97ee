//! Builds the tree of nodes from what files give: any order, and any matrix.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};
use inkcel_scene::{
    Model,
    model::{Constraint, Material, Mesh, Node, Primitive, Transform},
};

use crate::{
    error::{Result, item},
    limits::{DEPTH, NODES},
};

/// The indices of `parents` in an order that puts each after its parent.
pub fn parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>> {
    NODES.check(parents.len())?;
    let mut depths = vec![0; parents.len()];
    let mut order = Vec::with_capacity(parents.len());
    let mut waiting = Vec::new();
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(node) = next.filter(|&node| depths.get(node).is_none_or(|&depth| depth == 0)) {
            ensure!(waiting.len() < parents.len(), "node {node} is its own ancestor");
            next = *item(parents, node, "node")?;
            waiting.push(node);
        }
        while let Some(node) = waiting.pop() {
            depths[node] = parents[node].map_or(0, |parent| depths[parent]) + 1;
            DEPTH.check(depths[node])?;
            order.push(node);
        }
    }
    Ok(order)
}

/// The constraints in the order of their nodes, except that each follows any that turns its source.
pub fn sources_first(mut constraints: Vec<Constraint>) -> Result<Vec<Constraint>> {
    constraints.sort_by_key(|constraint| constraint.node);
    let turning = |node: usize| {
        constraints
            .binary_search_by_key(&node, |constraint| constraint.node)
            .ok()
    };
    let needs: Vec<_> = constraints
        .iter()
        .map(|constraint| turning(constraint.source))
        .collect();
    let order = parents_first(&needs)
        .map_err(|_| error!(Damaged, "they follow each other in a circle, or too long a chain"))?;
    Ok(order.into_iter().map(|index| constraints[index]).collect())
}

/// The model that shows one primitive, with its origin at `translation`.
pub fn single(name: String, primitive: Primitive, material: Material, translation: DVec3) -> Model {
    let transform = Transform {
        translation,
        ..Transform::default()
    };
    Model {
        nodes: vec![Node {
            name: name.clone(),
            transform,
            mesh: Some(0),
            ..Node::default()
        }],
        meshes: vec![Mesh {
            name,
            primitives: vec![primitive],
        }],
        materials: vec![material],
        ..Model::default()
    }
}

/// Adds `node` and gives its index.
pub fn push(nodes: &mut Vec<Node>, node: Node) -> usize {
    nodes.push(node);
    nodes.len() - 1
}

/// Adds `node`, placed by `matrix`. A shear is more than one transform can hold, so it takes a nameless parent too.
pub fn push_with_matrix(nodes: &mut Vec<Node>, node: Node, matrix: DAffine3) -> usize {
    let (columns, rotation) = orthogonalise(matrix.matrix3);
    let transform = without_shear(columns, matrix.translation);
    if rotation == DMat3::IDENTITY {
        return push(nodes, Node { transform, ..node });
    }
    let parent = Some(push(
        nodes,
        Node {
            parent: node.parent,
            transform,
            ..Node::default()
        },
    ));
    let transform = Transform {
        rotation: DQuat::from_mat3(&rotation.transpose()).normalize(),
        ..Transform::default()
    };
    push(
        nodes,
        Node {
            parent,
            transform,
            ..node
        },
    )
}

/// The rotation that a file gives as x, y, z and w, of whatever length.
pub fn rotation(numbers: [f64; 4]) -> DQuat {
    let numbers = DVec4::from(numbers);
    DQuat::from_vec4((numbers / numbers.abs().max_element()).normalize_or(DVec4::W))
}

/// One-sided Jacobi: a rotation `rotation`, and `matrix * turn`, whose columns are at right angles.
fn orthogonalise(mut matrix: DMat3) -> (DMat3, DMat3) {
    /// Numbers that were once single precision leave columns this far from square.
    const SQUARE: f64 = 1e-5;
    let mut rotation = DMat3::IDENTITY;
    for (i, j) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(30) {
        let a = matrix.col(i);
        let b = matrix.col(j);
        if a.dot(b).abs() > SQUARE * a.length() * b.length() {
            let (sin, cos) = ((2.0 * a.dot(b)).atan2(a.length_squared() - b.length_squared()) / 2.0).sin_cos();
            for turned in [&mut matrix, &mut rotation] {
                let a = turned.col(i);
                let b = turned.col(j);
                *turned.col_mut(i) = a * cos + b * sin;
                *turned.col_mut(j) = b * cos - a * sin;
            }
        }
    }
    (matrix, rotation)
}

/// The transform whose matrix has these columns, which are at right angles but may be mirrored or of no length.
fn without_shear(columns: DMat3, translation: DVec3) -> Transform {
    let mut longest = [0, 1, 2];
    longest.sort_by(|&a, &b| {
        columns
            .col(b)
            .length_squared()
            .total_cmp(&columns.col(a).length_squared())
    });
    let [first, second, third] = longest;
    let mut axes = [DVec3::ZERO; 3];
    axes[first] = columns.col(first).normalize_or(DVec3::AXES[first]);
    let across = columns.col(second).reject_from_normalized(axes[first]);
    axes[second] = across.normalize_or(axes[first].any_orthonormal_vector());
    axes[third] = axes[(third + 1) % 3].cross(axes[(third + 2) % 3]);
    let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize();
    Transform {
        translation,
        rotation,
        scale: [0, 1, 2].map(|axis| axes[axis].dot(columns.col(axis))).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_matrix_survives() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..500 {
            let mut matrix = DAffine3::from_cols_array(&std::array::from_fn(|_| random.f64() * 4.0 - 2.0));
            (0..case % 4).for_each(|column| *matrix.matrix3.col_mut(column) = DVec3::ZERO);
            let mut model = Model::default();
            let node = push_with_matrix(&mut model.nodes, Node::default(), matrix);
            assert!(model.rest_matrices()[node].abs_diff_eq(matrix, 1e-4), "{matrix}");
        }
    }

    #[test]
    fn parents_come_first_and_cycles_are_refused() {
        assert_eq!(parents_first(&[Some(2), None, Some(1)]).unwrap(), [1, 2, 0]);
        assert!(parents_first(&[Some(1), Some(0)]).is_err());
        assert!(parents_first(&[Some(7)]).is_err());
    }
}
