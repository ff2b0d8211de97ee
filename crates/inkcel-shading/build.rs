//! Joins the WGSL for the GPU, and translates it for the CPU.

use std::{env, error::Error, fs, path::Path};

use inkcel_lanes::{Export, Job};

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
    export("layer_shows", &[]),
    export("blend", &[]),
    export("film_over", &[]),
    export("develop", &[]),
    export("over", &[]),
    export("hard_line", &[]),
    export("resolve", &[]),
    export("may_have_edge", &[]),
    export("seed_of", &[]),
    export("dab_of", &[]),
    export("ink_of", &["dab"]),
    export("with_ink_in", &["plane"]),
    export("with_hard_lines_in", &["plane"]),
    export("planes_with_palette", &[]),
    export("with_palette", &[]),
    export("fitted_light", &[]),
    export("unpack_wide", &[]),
    export("unpack_normal", &[]),
    export("ambient_light", &["normal", "evenness"]),
    export("light_balance_at", &["middle"]),
    export("balanced_at", &["index", "middle"]),
    export("swatch", &["style", "h", "to_light"]),
    export("ink_swatch", &["own", "under", "tint"]),
];

/// The path that most fragments take. A call passes every vector through memory, and the compiler's own choice of what
/// to inline changes with any edit nearby.
const INLINED: &[&str] = &[
    "surface_at",
    "attributes_at",
    "lit_surface",
    "merged_light",
    "light_from",
    "shade_classic",
    "classic_light",
    "sample_ramp",
    "shade_cel",
    "tone_color",
    "finished_surface",
    "with_specular",
    "with_rim",
];

const READ_IN_RUNS: &[&str] = &["vertices", "extras", "colors", "nearnesses", "normals", "tags"];

/// The name and the text of each file in a folder of `wgsl`, in the order of their names.
fn read_folder(folder: &str) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new("wgsl").join(folder))? {
        let path = entry?.path();
        files.push((path.display().to_string(), fs::read_to_string(path)?));
    }
    files.sort();
    Ok(files)
}

/// A look takes its `Style` by value. WGSL has no reference into a buffer, and a copy of one is over a kilobyte, so the
/// rasterisers pass its index in its place.
fn with_styles_by_index(text: &str) -> String {
    text.replace("style: Style", "style: u32")
        .replace(
            "-> Style {\n    return styles[draws[draw].style];",
            "-> u32 {\n    return draws[draw].style;",
        )
        .replace("style.", "styles[style].")
}

fn joined(files: &[(String, String)]) -> String {
    Vec::from_iter(files.iter().map(|(_, text)| text.as_str())).join("\n")
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let out = Path::new(&out);
    println!("cargo::rerun-if-changed=wgsl");
    let look = read_folder("look")?;
    fs::write(out.join("look.wgsl"), joined(&look))?;

    let mut shared = [look, read_folder("host")?, read_folder("raster")?].concat();
    shared
        .iter_mut()
        .for_each(|(_, text)| *text = with_styles_by_index(&text.replace('\r', "")));
    fs::write(out.join("shared.wgsl"), joined(&shared))?;

    let cpu = ("wgsl/cpu.wgsl", include_str!("wgsl/cpu.wgsl"));
    let files = Vec::from_iter(
        shared
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
            .chain([cpu]),
    );
    let job = Job {
        files: &files,
        exports: EXPORTS,
        read_in_runs: READ_IN_RUNS,
        sliding: &["shadows"],
        inlined: INLINED,
    };
    let output = inkcel_lanes::translate(job).unwrap_or_else(|error| panic!("{error}"));
    fs::write(out.join("layout.rs"), output.layout)?;
    fs::write(out.join("functions.rs"), output.functions)?;

    // The test of the translator against wgpu needs its own WGSL translated too.
    println!("cargo::rerun-if-changed=tests/conformance.wgsl");
    let files = [("tests/conformance.wgsl", include_str!("tests/conformance.wgsl"))];
    let job = Job {
        files: &files,
        exports: &[export("answer", &["question"])],
        ..Job::default()
    };
    let output = inkcel_lanes::translate(job).unwrap_or_else(|error| panic!("{error}"));
    fs::write(out.join("conformance.rs"), output.layout + &output.functions)?;
    Ok(())
}
