//! The shaders of an export, in no language yet.

mod hull;
mod ink;
mod knowledge;
mod pictures;
mod property;
mod surface;

use std::sync::LazyLock;

use indexmap::IndexMap;
use inkcel_scene::{ColorSpace, Fault, look::AlphaMode};
use inkcel_specialise::{Dialect, Language, Program};
use knowledge::Knowledge;
pub use pictures::{Content, Picture, Pictures, encoded, is_jpeg, sampler_of};
pub use property::{Property, Value};
use rayon::prelude::*;

use crate::{
    Target,
    source::{DrawnMaterial, Source},
    template::numbers,
};

/// The look, with the glue that all engines share.
static WHOLE: LazyLock<Program> = LazyLock::new(|| {
    let mut program = Program::default();
    for text in [
        inkcel_shading::LOOK,
        include_str!("../../wgsl/host.wgsl"),
        include_str!("../../wgsl/surface.wgsl"),
        include_str!("../../wgsl/ink.wgsl"),
    ] {
        program.add(text).expect("a test reads all the WGSL");
    }
    program
});

/// What is the same for every look, and so is written once beside them.
const LIBRARY: [&str; 32] = [
    "Coords",
    "Surface",
    "Light",
    "LightBalance",
    "Camera",
    "Placement",
    "Point",
    "Engine",
    "strongest",
    "srgb_from_linear",
    "linear_from_srgb",
    "converted",
    "material_color",
    "from_engine",
    "to_engine",
    "edge",
    "sample_eighths",
    "pixel_size",
    "clip_depth",
    "camera_from",
    "light_of",
    "engine_from",
    "texture_uv",
    "INTO_SHADE",
    "FACING",
    "balance_of_lights",
    "balanced_light",
    "turned_tangent",
    "coords_from",
    "surface_from",
    "WELD_MARK",
    "welded_normal",
];

/// For a host that always works in linear light, and whose textures have v = 0 at the top.
pub const LINEAR_HOST: &str = "
fn materials_are_linear() -> bool { return true; }
fn lights_are_linear() -> bool { return true; }
fn texture_uv(uv: vec2f) -> vec2f { return uv; }";

/// For an engine that gives one light at a time.
const ONE_LIGHT: &str = "
fn light_count() -> u32 { return 1; }
fn listed_light(index: u32) -> Light { return engine.light; }";

/// For one that lists them all. It declares these variables.
const ALL_LIGHTS: &str = "
var<private> listed_count: u32;
var<private> listed: array<Light, 8>;
fn light_count() -> u32 { return listed_count; }
fn listed_light(index: u32) -> Light { return listed[index]; }";

/// What inkcel's rasterisers fill in, as it is in an engine.
const FIXED_FIELDS: [(&str, &str); 4] = [
    ("Light.kind", "0u"),
    ("Surface.to_center", "vec2f(0.0)"),
    ("Surface.mesh_normal", "vec3f(0.0)"),
    ("Camera.target_depth", "style.target_depth"),
];

fn fault(error: inkcel_specialise::Error) -> Fault {
    Fault::new(format!("a shader cannot be made, which is a bug: {error}"))
}

/// How an engine must draw a shader, beyond running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub alpha: AlphaMode,
    pub cull: inkcel_scene::look::Cull,
    pub writes_depth: bool,
    pub casts_shadow: bool,
    pub takes_shadow: bool,
    pub adds_lights: bool,
    /// Whether the screen effect draws lines on it.
    pub takes_ink: bool,
    pub outline: Option<Outline>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline {
    pub is_blended: bool,
    pub is_welded: bool,
}

/// The text that some materials share.
pub struct Shader {
    /// Fit for a file's name.
    pub name: String,
    /// One for each list of entries that was asked for.
    pub programs: Vec<Program>,
    pub drawing: Drawing,
    /// The first material that has it.
    pub material: usize,
}

pub struct Shaders {
    pub library: Program,
    pub all: Vec<Shader>,
    /// For each material: its shader, and its properties, of which a program may not use all.
    pub materials: Vec<(usize, Vec<Property>)>,
    /// The screen effect, if there are lines or a palette.
    pub ink: Option<(Program, Vec<Property>)>,
    pub pictures: Pictures,
}

/// The names that a host calls for a surface, and for its outline.
const SURFACE: [&str; 2] = ["toon_color", "toon_opacity"];
pub const OUTLINE: [&str; 2] = ["outline_position", "toon_outline"];

/// The entries for an engine whose surface and outline share a text.
pub fn in_one_program(drawing: &Drawing) -> Vec<Vec<&'static str>> {
    vec![
        SURFACE
            .into_iter()
            .chain(drawing.outline.iter().flat_map(|_| OUTLINE))
            .collect(),
    ]
}

/// The whole look as `source` has it, and the library of that.
fn prepare(source: &Source, host: &str) -> Result<(Program, Program), inkcel_specialise::Error> {
    let gives_one_light = matches!(source.target, Target::Godot | Target::Unity);
    let mut program = WHOLE.clone();
    program.add(if gives_one_light { ONE_LIGHT } else { ALL_LIGHTS })?;
    program.add(&format!(
        "fn is_linear() -> bool {{ return {}; }}",
        source.space() == ColorSpace::Linear
    ))?;
    program.add(host)?;
    FIXED_FIELDS
        .iter()
        .try_for_each(|(field, value)| program.know(field, value))?;
    let mut shared = LIBRARY.to_vec();
    shared.extend(gives_one_light.then_some("under_one_light"));
    shared.extend(matches!(source.target, Target::Unity | Target::UnityUrp).then_some("inked"));
    let library = program.specialised(&shared)?;
    program.share(&library);
    Ok((program, library))
}

impl Shaders {
    /// `host` is the engine's own WGSL. `entries` gives, for a shader that is drawn so, those of each of its programs.
    pub fn new(
        source: &Source,
        host: &str,
        entries: impl Fn(&Drawing) -> Vec<Vec<&'static str>> + Sync,
    ) -> Result<Self, Fault> {
        let (whole, library) = prepare(source, host).map_err(fault)?;
        let mut pictures = Pictures::default();
        let mut distinct: IndexMap<String, (Knowledge, Drawing, usize)> = IndexMap::new();
        let mut materials = Vec::new();
        for (index, material) in source.materials.iter().enumerate() {
            let (known, drawing) = surface::knowledge(source, material, &mut pictures);
            let properties = known.properties.clone();
            let entry = distinct.entry(format!("{drawing:?}{}", known.shape()));
            materials.push((entry.index(), properties));
            entry.or_insert((known, drawing, index));
        }
        let shader = |(number, (known, drawing, material)): (usize, &(Knowledge, Drawing, usize))| {
            let program = known.applied_to(&whole)?;
            let programs = entries(drawing)
                .into_iter()
                .map(|entries| program.specialised(&entries));
            Ok(Shader {
                name: match distinct.len() {
                    1 => "toon".to_owned(),
                    _ => format!("toon{}_{}", number + 1, source.materials[*material].stem),
                },
                programs: programs.collect::<Result<_, _>>()?,
                drawing: *drawing,
                material: *material,
            })
        };
        let ink = ink::knowledge(source, &mut pictures);
        let inked = |known: Knowledge| Ok((known.applied_to(&whole)?.specialised(&["ink_at"])?, known.properties));
        let (all, ink) = rayon::join(
            || {
                Vec::from_iter(distinct.values())
                    .into_par_iter()
                    .enumerate()
                    .map(shader)
                    .collect::<Result<_, _>>()
            },
            || ink.map(inked).transpose(),
        );
        Ok(Self {
            all: all.map_err(fault)?,
            ink: ink.map_err(fault)?,
            library,
            materials,
            pictures,
        })
    }

    pub fn has_welded_outline(&self) -> bool {
        self.all
            .iter()
            .any(|shader| shader.drawing.outline.is_some_and(|outline| outline.is_welded))
    }

    /// The properties of material `index` that `program` reads.
    pub fn properties<'a>(&'a self, index: usize, program: &'a Program) -> impl Iterator<Item = &'a Property> + Clone {
        used(&self.materials[index].1, program)
    }
}

/// Where the structs end in the text of the library. A host declares its variables there.
pub fn end_of_structs(library: &str) -> usize {
    library.rfind("\n};\n").map_or(0, |end| end + "\n};\n".len())
}

/// Those of `properties` that `program` reads, or that an engine does.
pub fn used<'a>(properties: &'a [Property], program: &'a Program) -> impl Iterator<Item = &'a Property> + Clone {
    properties
        .iter()
        .filter(|property| property.name == "cutoff" || program.has(&property.name))
}

/// Each material's name, and its look as WGSL.
pub fn wgsl(source: &Source) -> Result<Vec<(String, String)>, Fault> {
    const AMBIENT: &str = "
    var<private> ambient_color: vec3f;
    fn engine_ambient(normal: vec3f) -> vec3f { return ambient_color; }";
    let shaders = Shaders::new(source, &[LINEAR_HOST, AMBIENT].concat(), in_one_program)?;
    let dialect = Dialect::of(Language::Wgsl);
    let library = shaders.library.text(&dialect);
    let text = |(index, material): (usize, &DrawnMaterial)| {
        let program = &shaders.all[shaders.materials[index].0].programs[0];
        let declare = |(place, property): (usize, &Property)| match &property.value {
            Value::Number(value) => format!("const {} = {value:?}f;\n", property.name),
            Value::Vector(values) => format!(
                "const {} = vec{}f({});\n",
                property.name,
                values.len(),
                numbers(values.clone())
            ),
            Value::Color(color) => {
                format!(
                    "const {} = vec4f({});\n",
                    property.name,
                    numbers(color.rgba(ColorSpace::Linear).to_array())
                )
            }
            Value::Picture(_) => format!(
                "@group(0) @binding({}) var {name}: texture_2d<f32>;\n@group(0) @binding({}) var {name}_sampler: sampler;\n",
                2 * place,
                2 * place + 1,
                name = property.name
            ),
        };
        let declared = String::from_iter(shaders.properties(index, program).enumerate().map(declare));
        let variables = "var<private> engine: Engine;\nvar<private> ambient_color: vec3f;\nvar<private> listed_count: u32;\nvar<private> listed: array<Light, 8>;";
        (
            material.name.clone(),
            format!("{declared}\n{variables}\n\n{library}\n{}", program.text(&dialect)),
        )
    };
    Ok(source.materials.iter().enumerate().map(text).collect())
}
