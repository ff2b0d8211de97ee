//! Which nodes show: by their own switch, their parents', their display layer and their level of detail.

use foldhash::HashSet;

/// The property that hides a node at 0.
pub const PROPERTY: &str = "Visibility";

#[derive(Clone, Copy, Default)]
pub struct Visibility {
    /// Whether it shows at rest or in some take.
    pub ever: bool,
    /// Whether it is hidden until a take shows it.
    pub waits: bool,
}

/// The visibility of each node. `order` has parents before their children.
pub fn of_nodes(scene: &ufbx::Scene, order: &[usize]) -> Vec<Visibility> {
    let shown_by_take = shown_by_take(scene);
    let left_out = left_out(scene);
    let mut all = vec![Visibility::default(); scene.nodes.len()];
    for &index in order {
        let node = &scene.nodes[index];
        let id = node.element.element_id;
        let waits = !node.visible && shown_by_take.contains(&id);
        let parent = node.parent.as_ref().filter(|_| inherits(node));
        let parent_shows = parent.is_none_or(|parent| all[parent.element.typed_id as usize].ever);
        let is_helper = node.is_geometry_transform_helper || node.is_scale_helper;
        let shows = (is_helper || node.visible || waits) && !left_out.contains(&id);
        all[index] = Visibility {
            ever: shows && parent_shows,
            waits,
        };
    }
    all
}

fn inherits(node: &ufbx::Node) -> bool {
    ufbx::find_prop(&node.element.props, "Visibility Inheritance").is_none_or(|switch| switch.value_int != 0)
}

fn shown_by_take(scene: &ufbx::Scene) -> HashSet<u32> {
    let turns_on = |value: &ufbx::AnimValue| {
        value.curves[0]
            .as_ref()
            .is_some_and(|curve| curve.keyframes.iter().any(|key| key.value != 0.0))
    };
    let animated = scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    let switches = animated.filter(|animated| animated.prop_name == PROPERTY && turns_on(&animated.anim_value));
    switches.map(|switch| switch.element.element_id).collect()
}

/// The nodes of hidden layers, and each child of a level-of-detail group but the first, which is the finest.
fn left_out(scene: &ufbx::Scene) -> HashSet<u32> {
    let in_layers = scene
        .display_layers
        .iter()
        .filter(|layer| !layer.visible)
        .flat_map(|layer| layer.nodes.iter());
    let groups = scene.lod_groups.iter().flat_map(|group| group.element.instances.iter());
    let coarse = groups.flat_map(|group| group.children.iter().skip(1));
    in_layers.chain(coarse).map(|node| node.element.element_id).collect()
}
