//! FBX, binary and ASCII. ufbx parses it and settles its axes, units and pivots.

mod animation;
mod material;
mod mesh;
mod unread;
mod visibility;

use foldhash::HashMap;
use glam::{DAffine3, DVec3};
use inkcel_scene::{
    Color, LightKind, Model,
    model::{Image, Lamp, Node, NodeCamera, Transform},
};

use crate::{
    Error,
    context::Context,
    error::{Located, Result},
    limits::{DEPTH, NODES},
    tree,
};

/// FBX 2005 and later. Older files keep their meshes in another way.
const OLDEST_VERSION: u32 = 6000;

/// The reading of one file. Each module beside this one adds the methods for its part.
struct Reader<'a> {
    scene: &'a ufbx::Scene,
    context: &'a mut Context,
    model: Model,
    /// The model's node for each of the file's.
    nodes: Vec<usize>,
    /// The model's material for each of the file's and for none, with whether it casts a shadow.
    materials: HashMap<(Option<u32>, bool), usize>,
    /// The model's mesh and its origin, for a mesh of the file with a list of materials.
    meshes: HashMap<(u32, Vec<usize>), (usize, DVec3)>,
    embedded: HashMap<u32, Option<Image>>,
}

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let scene = &*ufbx::load_memory(bytes, options(context)).map_err(failure)?;
    NODES.check(scene.nodes.len())?;
    let generator = &scene.metadata.original_application.name;
    let generator = if generator.is_empty() {
        &scene.metadata.creator
    } else {
        generator
    };
    let mut reader = Reader {
        scene,
        context,
        model: Model {
            credits: vec![("generator", generator.to_string())],
            ..Model::default()
        },
        nodes: vec![0; scene.nodes.len()],
        materials: HashMap::default(),
        meshes: HashMap::default(),
        embedded: HashMap::default(),
    };
    reader.read_nodes()?;
    if scene.metadata.version < OLDEST_VERSION && reader.model.meshes.is_empty() && !reader.context.skeleton_only {
        let version = f64::from(scene.metadata.version) / 1000.0;
        return Err(error!(
            Unsupported,
            "FBX {version} is too old a version. Export it as FBX 2020 or glTF"
        ));
    }
    reader.read_clips()?;
    if !reader.context.skeleton_only {
        unread::note(scene, reader.context);
        reader.mention_textures();
    }
    Ok(reader.model)
}

fn allocator(context: &Context) -> ufbx::AllocatorOpts {
    // To ufbx a limit of 0 means none.
    ufbx::AllocatorOpts {
        memory_limit: context.budget.remaining().clamp(1, 1_500_000_000),
        ..Default::default()
    }
}

fn options(context: &Context) -> ufbx::LoadOpts<'static> {
    let axes = ufbx::CoordinateAxes::right_handed_y_up();
    ufbx::LoadOpts {
        temp_allocator: allocator(context),
        result_allocator: allocator(context),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: context.skeleton_only,
        ignore_embedded: context.skeleton_only,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        node_depth_limit: DEPTH.max as u32,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        target_axes: axes,
        target_camera_axes: axes,
        target_light_axes: axes,
        target_unit_meters: 1.0,
        use_blender_pbr_material: true,
        ..Default::default()
    }
}

fn failure(error: ufbx::Error) -> Error {
    use ufbx::ErrorType;
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            error!(Limit, "its data decodes to more bytes than the limit")
        }
        ErrorType::NodeDepthLimit => error!(Limit, "its nodes are more than {} levels deep", DEPTH.max),
        ErrorType::UnsupportedVersion => {
            error!(
                Unsupported,
                "its version of FBX is not read. Export it as FBX 2020 or glTF"
            )
        }
        ErrorType::TruncatedFile => error!(Damaged, "it is cut off"),
        _ => error!(
            Damaged,
            "it is not valid FBX ({})",
            format!("{} {}", error.description, error.info()).trim()
        ),
    }
}

fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn matrix(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

impl Reader<'_> {
    fn node(&self, node: &ufbx::Node) -> usize {
        self.nodes[node.element.typed_id as usize]
    }

    fn read_nodes(&mut self) -> Result<()> {
        let scene = self.scene;
        let parents: Vec<_> = scene
            .nodes
            .iter()
            .map(|node| Some(node.parent.as_ref()?.element.typed_id as usize))
            .collect();
        let order = tree::parents_first(&parents)?;
        let visibility = visibility::of_nodes(scene, &order);
        for index in order {
            let source = &scene.nodes[index];
            let light = source
                .light
                .as_deref()
                .filter(|light| light.cast_light && visibility[index].ever);
            let light = light.filter(|_| !is_blenders_first_lamp(source));
            let ufbx::Transform {
                translation,
                rotation: turn,
                scale,
            } = source.local_transform;
            let rotation = tree::rotation([turn.x, turn.y, turn.z, turn.w]);
            let node = Node {
                name: source.element.name.to_string(),
                parent: parents[index].map(|parent| self.nodes[parent]),
                transform: Transform {
                    translation: vector(translation),
                    rotation,
                    scale: vector(scale),
                },
                hidden: visibility[index].waits,
                lamp: light.map(lamp),
                camera: source
                    .camera
                    .as_deref()
                    .map(|camera| lens(camera, scene.settings.unit_meters)),
                ..Node::default()
            };
            self.nodes[index] = tree::push(&mut self.model.nodes, node);
        }
        for (node, _) in scene
            .nodes
            .iter()
            .zip(visibility)
            .filter(|(_, visibility)| visibility.ever)
        {
            if let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) {
                self.show(node, mesh)
                    .at(format_args!("mesh {:?}", &*node.element.name))?;
            }
        }
        Ok(())
    }
}

/// Blender's new scene has a lamp behind and to the right, which its exporter includes unasked. Unmoved, it is no
/// one's choice.
fn is_blenders_first_lamp(node: &ufbx::Node) -> bool {
    const METRES_FROM_ORIGIN: f64 = 7.2446;
    let distance = matrix(&node.node_to_world).translation.length();
    matches!(&*node.element.name, "Light" | "Lamp") && (distance - METRES_FROM_ORIGIN).abs() < 1e-3
}

fn lamp(light: &ufbx::Light) -> Lamp {
    let finite = |number: f64| if number.is_finite() { number } else { 0.0 };
    Lamp {
        kind: match light.type_ {
            ufbx::LightType::Directional => LightKind::Directional,
            ufbx::LightType::Spot => LightKind::Spot,
            _ => LightKind::Point,
        },
        color: Color::from_linear(vector(light.color).map(finite).as_vec3().saturate().extend(1.0).into()),
        intensity: finite(light.intensity).max(0.0),
        range: None,
        // FBX gives the angles across the whole cone.
        cone: [light.inner_angle, light.outer_angle].map(|angle| finite(angle / 2.0).clamp(0.0, 90.0)),
    }
}

fn lens(camera: &ufbx::Camera, metres: f64) -> NodeCamera {
    let orthographic = camera.projection_mode == ufbx::ProjectionMode::Orthographic;
    let field_of_view = if orthographic {
        camera.orthographic_size.y * metres / 2.0
    } else {
        camera.field_of_view_deg.y.to_radians()
    };
    // Exporters disagree on the unit of the clipping planes, so they are left to be fitted.
    NodeCamera {
        orthographic,
        field_of_view: if field_of_view.is_normal() {
            field_of_view.abs()
        } else {
            1.0
        },
        near: 0.0,
        far: None,
    }
}
