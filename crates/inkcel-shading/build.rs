//! Joins the WGSL for the GPU, and translates it for the CPU.

use std::{env, error::Error, fs, path::Path};

use inkcel_lanes::{Export, Job};

/// The shading that both back ends share, in the order of the pipeline.
const SHARED: [&str; 16] = [
    "frame",
    "style",
    "color",
    "texture",
    "vertex",
    "coverage",
    "surface",
    "shadow",
    "light",
    "shade",
    "highlight",
    "screen",
    "fragment",
    "edges",
    "ink",
    "finish",
];

const fn export(name: &'static str, uniform: &'static [&'static str]) -> Export<'static> {
    Export { name, uniform }
}

/// What the CPU back end calls, and which arguments are the same in all lanes.
const EXPORTS: &[Export] = &[
    export("project", &["view", "draw"]),
    export("inside_plane", &["view", "plane"]),
    export("cut_edge", &[]),
    export("snap", &["view"]),
    export("sample_eighths", &["sample_shift"]),
    export("set_up", &["draw"]),
    export("covers", &["a", "b", "c"]),
    export("is_small", &[]),
    export("small_edge", &[]),
    export("nearness_at", &["nearness", "slope"]),
    export("corners_of", &[]),
    export("is_drawn", &["draw"]),
    export("is_solid", &["view", "draw"]),
    export("shadow_texel", &[]),
    export("shade_fragment", &["draw"]),
    export("layer_order", &["draw"]),
    export("takes_lines", &[]),
    export("over", &[]),
    export("with_hard_lines", &[]),
    export("resolve", &[]),
    export("may_have_edge", &[]),
    export("seed_of", &[]),
    export("dab_of", &[]),
    export("ink_of", &["dab"]),
    export("with_ink", &[]),
    export("with_palette", &[]),
];

const READ_IN_RUNS: &[&str] = &["vertices", "extras", "colors", "nearnesses", "normals", "tags"];

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let out = Path::new(&out);
    println!("cargo::rerun-if-changed=wgsl");
    let names: Vec<String> = SHARED.iter().chain(&["cpu"]).map(|name| format!("wgsl/{name}.wgsl")).collect();
    let texts = names.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<(&str, &str)> =
        names.iter().zip(&texts).map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let job = Job { files: &files, exports: EXPORTS, read_in_runs: READ_IN_RUNS, sliding: &["shadows"] };
    let output = inkcel_lanes::translate(job).unwrap_or_else(|error| panic!("{error}"));
    fs::write(out.join("shared.wgsl"), texts[..SHARED.len()].join("\n"))?;
    fs::write(out.join("layout.rs"), output.layout)?;
    fs::write(out.join("functions.rs"), output.functions)?;

    // The test of the translator against wgpu needs its own WGSL translated too.
    println!("cargo::rerun-if-changed=tests/conformance.wgsl");
    let files = [("tests/conformance.wgsl", include_str!("tests/conformance.wgsl"))];
    let job = Job { files: &files, exports: &[export("answer", &["question"])], ..Job::default() };
    let output = inkcel_lanes::translate(job).unwrap_or_else(|error| panic!("{error}"));
    fs::write(out.join("conformance.rs"), output.layout + &output.functions)?;
    Ok(())
}
