//! Takes a look to Godot, three.js and Unity, and a model to glTF and VRM.
//!
//! No formula is written here. An engine's shaders are the look's own WGSL, with the glue in `wgsl`, cut down to what
//! each material uses and written in the engine's language. The files in `templates` only hand the engine's lights and
//! vertices to that.

mod gltf;
mod godot;
mod limits;
mod names;
mod set;
mod shader;
mod source;
mod template;
mod three;
mod unity;

use inkcel_frame::PreparedScene;
use inkcel_scene::Fault;
use source::Source;

/// Where a look or a model goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A Godot 4 project.
    Godot,
    /// An ES module for three.js, and a page.
    Three,
    /// Assets for Unity's Universal Render Pipeline.
    UnityUrp,
    /// Assets for Unity's built-in pipeline.
    Unity,
    /// One glTF file, with MToon materials.
    Glb,
    /// One VRM 1.0 avatar.
    Vrm,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 6] = [
        Self::Godot,
        Self::Three,
        Self::UnityUrp,
        Self::Unity,
        Self::Glb,
        Self::Vrm,
    ];

    /// What `--to` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Godot => "godot",
            Self::Three => "three",
            Self::UnityUrp => "unity-urp",
            Self::Unity => "unity",
            Self::Glb => "glb",
            Self::Vrm => "vrm",
        }
    }

    /// Whether it is one file, and not a folder.
    pub fn is_file(self) -> bool {
        matches!(self, Self::Glb | Self::Vrm)
    }

    /// The name that an export of the model `stem` has by default.
    pub fn default_name(self, stem: &str) -> String {
        format!("{stem}{}{}", if self.is_file() { ".toon." } else { "-" }, self.name())
    }
}

impl std::str::FromStr for Target {
    type Err = Fault;

    fn from_str(name: &str) -> Result<Self, Fault> {
        let known = Self::ALL.map(Self::name);
        let found = inkcel_scene::names::position(name, known.into_iter());
        found
            .map(|index| Self::ALL[index])
            .ok_or_else(|| inkcel_scene::names::unknown("target", name, known).into())
    }
}

/// The files of an export, in memory.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// Each file's path within the folder, with `/` between its parts, and its bytes. A target that
    /// [is a file](Target::is_file) has one.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the target cannot do of what the scene asks, each starting with its key.
    pub warnings: Vec<String>,
}

impl Bundle {
    fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.into(), bytes.into()));
    }
}

/// `scene` for `target`, under the name `name`. With `held` the models stand as they do at that second. Without, they
/// play their clips.
pub fn bundle(scene: &PreparedScene, target: Target, name: &str, held: Option<f64>) -> Result<Bundle, Fault> {
    let source = Source::new(scene, target, name, held);
    let mut bundle = Bundle {
        files: Vec::new(),
        warnings: limits::of(&source),
    };
    match target {
        Target::Godot => godot::write(&source, &mut bundle),
        Target::Three => three::write(&source, &mut bundle),
        Target::UnityUrp | Target::Unity => unity::write(&source, &mut bundle),
        Target::Glb | Target::Vrm => gltf::write(&source, &mut bundle),
    }?;
    Ok(bundle)
}

/// The look of each material that is drawn, by the material's name, as WGSL with only the stages that it uses and the
/// material's values as constants. Its host calls `toon_color`.
pub fn wgsl(scene: &PreparedScene) -> Result<Vec<(String, String)>, Fault> {
    shader::wgsl(&Source::new(scene, Target::Three, "", Some(scene.scene().time)))
}
