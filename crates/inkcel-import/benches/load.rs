//! Load time and peak memory of each format, at a usual size and at ten times that.
//!
//! Each load is a process of its own, so that the time is a cold start's and the peak is that load's alone.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/import/support"]
mod support {
    pub mod document;
    pub mod glb;
    pub mod shapes;
}

use std::{env, fs, path::Path, process::Command, time::Instant};

use support::shapes::Shape;

/// Rings of 100 thousand and of a million triangles.
const SIDES: [u32; 2] = [224, 708];
const RUNS: usize = 5;
const CHILD: &str = "--load";

fn main() {
    if let Some(path) = env::args().skip_while(|argument| argument != CHILD).nth(1) {
        return load(path.as_ref());
    }
    let folder = tempfile::tempdir().unwrap();
    let [usual, large] = SIDES.map(Shape::ring);
    println!(
        "| File | {} triangles: ms | peak MB | {} triangles: ms | peak MB | file MB |",
        usual.triangles.len(),
        large.triangles.len()
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for ((name, usual), (_, large)) in usual.files().zip(large.files()) {
        let [usual_cost, large_cost] = [&usual, &large].map(|bytes| measure(&folder.path().join(name), bytes));
        println!(
            "| {name} | {usual_cost} | {large_cost} | {:.0} |",
            large.len() as f64 / 1e6
        );
    }
}

/// The table cells of the quickest run.
fn measure(path: &Path, bytes: &[u8]) -> String {
    fs::write(path, bytes).unwrap();
    let run = |_| {
        let output = Command::new(env::current_exe().unwrap())
            .arg(CHILD)
            .arg(path)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice::<(f64, Option<f64>)>(&output.stdout).unwrap()
    };
    let (milliseconds, megabytes) = (0..RUNS).map(run).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    format!(
        "{milliseconds:.1} | {}",
        megabytes.map_or("unknown".to_owned(), |megabytes| format!("{megabytes:.0}"))
    )
}

fn load(path: &Path) {
    let start = Instant::now();
    let _loaded = inkcel_import::load_model(path, &Default::default()).unwrap();
    println!(
        "{}",
        serde_json::json!([start.elapsed().as_secs_f64() * 1e3, peak_megabytes()])
    );
}

/// The peak of resident memory, which Linux reports.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .trim_end_matches("kB")
        .trim();
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
