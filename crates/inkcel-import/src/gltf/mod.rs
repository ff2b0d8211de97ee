//! glTF 2.0, as JSON or GLB, and the VRM formats built on it.

mod accessor;
mod animation;
mod buffer;
#[cfg(feature = "draco")]
mod draco;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod node;
mod schema;
mod unread;
mod vrm;

use foldhash::HashMap;
use inkcel_scene::{Model, model::Image};
use schema::{Document, Loose};

use crate::{
    context::Context,
    cursor::Cursor,
    error::{Located, Result},
    text,
};

/// Extensions that a file may require. Those of materials are all accepted besides: the worst that comes of passing
/// over one is a plainer surface.
const EXTENSIONS: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

/// The reading of one file. Each module beside this one adds the methods for its part.
struct Reader<'a> {
    document: &'a Document,
    context: &'a mut Context,
    buffers: buffer::Buffers<'a>,
    model: Model,
    /// The model's node for each of the file's.
    nodes: Vec<usize>,
    /// The model's mesh for each of the file's that is shown.
    meshes: HashMap<usize, usize>,
    images: HashMap<usize, Option<Image>>,
    /// For each material, which of the file's sets of texture coordinates its two sets are.
    uv_sets: Vec<material::UvSets>,
}

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let (json, binary) = if bytes.starts_with(b"glTF") {
        chunks(bytes)?
    } else {
        (bytes, None)
    };
    context.budget.spend::<u8>(parsed_size(json)).at("its JSON")?;
    let document = &parse(json)?;
    let mut reader = Reader {
        document,
        context,
        buffers: buffer::Buffers::new(document, binary),
        model: Model {
            credits: credits(document),
            ..Model::default()
        },
        nodes: Vec::new(),
        meshes: HashMap::default(),
        images: HashMap::default(),
        uv_sets: Vec::new(),
    };
    unread::mention_files(document, reader.context);
    if !reader.context.skeleton_only {
        unread::name_features(document, reader.context);
        reader.read_materials()?;
    }
    reader.read_nodes()?;
    reader.read_skins()?;
    for (index, animation) in document.animations.iter().enumerate() {
        let clip = reader.clip(animation).at(format_args!("animation {index}"))?;
        reader.model.clips.push(clip);
    }
    reader.read_vrm()?;
    Ok(reader.model)
}

/// The JSON of a GLB file, and its buffer.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let mut input = Cursor::new(bytes);
    input.take(4)?;
    check_version(&input.size()?.to_string())?;
    let length = input.size()?;
    ensure!(
        length <= bytes.len(),
        "it is cut off: its header promises {length} bytes, and it has {}",
        bytes.len()
    );
    let mut chunk = |kind: &[u8; 4]| {
        let length = input.size()?;
        ensure!(
            input.array()? == *kind,
            "its {} chunk is missing",
            kind.trim_ascii_end().escape_ascii()
        );
        input.take(length)
    };
    Ok((chunk(b"JSON")?, chunk(b"BIN\0").ok()))
}

fn check_version(version: &str) -> Result<()> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        Some("") => Err(error!(
            Unsupported,
            "it is JSON but not glTF, which has `asset.version`. Export it as glTF 2.0"
        )),
        _ => Err(error!(Unsupported, "it is glTF {version}. Export it as glTF 2.0")),
    }
}

/// Roughly the most bytes that `json` takes once parsed. `{}` may become a whole node, and `[0]` room for four values.
fn parsed_size(json: &[u8]) -> usize {
    const VALUE: usize = size_of::<serde_json::Value>();
    let costs = [(b'{', size_of::<schema::Node>()), (b'[', 4 * VALUE), (b',', VALUE)];
    costs
        .map(|(mark, cost)| memchr::memchr_iter(mark, json).count().saturating_mul(cost))
        .into_iter()
        .fold(0, usize::saturating_add)
}

fn parse(json: &[u8]) -> Result<Document> {
    let json = text::decode(json);
    let json = json.trim_end_matches('\0');
    // Tracking the path slows parsing, so it is done only to explain a failure.
    let document: Document = serde_json::from_str(json).or_else(|plain| {
        #[derive(serde::Deserialize)]
        struct Header {
            asset: schema::Asset,
        }
        if let Ok(Header { asset }) = serde_json::from_str(json) {
            check_version(&asset.version)?;
        }
        let traced = serde_path_to_error::deserialize::<_, Document>(&mut serde_json::Deserializer::from_str(json));
        Err(error!(
            Damaged,
            "its JSON is not valid glTF: {}",
            traced.err().map_or(plain.to_string(), |error| error.to_string())
        ))
    })?;
    check_version(&document.asset.version)?;
    let known =
        |name: &str| EXTENSIONS.contains(&name) || name.starts_with("KHR_materials_") || name.starts_with("VRM");
    match document.extensions_required.iter().find(|name| !known(name)) {
        Some(name) => Err(error!(
            Unsupported,
            "it requires the extension {name}, which inkcel does not read. Export it without"
        )),
        None => Ok(document),
    }
}

fn credits(document: &Document) -> Vec<(&'static str, String)> {
    let asset = &document.asset;
    let credits = [
        ("title", &asset.extras["title"]),
        ("author", &asset.extras["author"]),
        ("licence", &asset.extras["license"]),
        ("copyright", &asset.copyright),
        ("generator", &asset.generator),
    ];
    credits
        .iter()
        .map(|(label, value)| (*label, value.text().to_owned()))
        .filter(|(_, text)| !text.is_empty())
        .collect()
}
