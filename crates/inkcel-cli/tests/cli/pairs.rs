//! Features in pairs: a seeded sweep in which each value of each flag meets each value of every other.

use std::collections::HashSet;

use crate::folder::*;

/// Each factor's values, as arguments.
type Factors = Vec<Vec<String>>;

fn shared_factors() -> Factors {
    let looks = inkcel::presets::ALL
        .iter()
        .map(|preset| format!("--look {}", preset.name));
    let others: [&[&str]; 4] = [
        &[
            "",
            "--clip Walk",
            "--motion figure.gltf",
            "--motion figure.gltf --in-place --step 2",
            "--time 0.3",
        ],
        &[
            "",
            "--set ground.show=true",
            "--set fog.mode=exp",
            "--set look.palette.count=4",
            "--set look.color=#ffffff80",
        ],
        &["", "--frame bust", "--view isometric", "--samples 16"],
        &[
            "",
            "--background transparent",
            "--set light.0.position=1,2,3 --set light.1.from=0,0,-1",
        ],
    ];
    [looks.collect()].into_iter().chain(others.map(words)).collect()
}

fn words(values: &[&str]) -> Vec<String> {
    values.iter().map(|value| (*value).to_owned()).collect()
}

/// Rows of one value a factor, which together hold every pair.
fn covering(factors: &Factors) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(11);
    let pairs =
        |row: &[usize]| Vec::from_iter((0..row.len()).flat_map(|a| (0..a).map(move |b| [a, row[a], b, row[b]])));
    let total: usize = (0..factors.len())
        .flat_map(|a| (0..a).map(move |b| factors[a].len() * factors[b].len()))
        .sum();
    let mut met = HashSet::new();
    let mut rows = Vec::new();
    while met.len() < total {
        let candidates = (0..200).map(|_| Vec::from_iter(factors.iter().map(|values| random.usize(..values.len()))));
        let best = candidates
            .max_by_key(|row| pairs(row).iter().filter(|pair| !met.contains(*pair)).count())
            .unwrap();
        met.extend(pairs(&best));
        rows.push(Vec::from_iter(best.iter().zip(factors).map(|(&value, values)| values[value].as_str())).join(" "));
    }
    rows
}

fn sweep(command: &str, own: &[&[&str]]) {
    let factors = shared_factors()
        .into_iter()
        .chain(own.iter().copied().map(words))
        .collect();
    for row in covering(&factors) {
        let folder = Folder::new();
        let ended = folder.attempt(&format!("{command} figure.gltf --size 24 --fps 4 --backend cpu {row}"));
        assert!(
            ended.status == Some(0) && !ended.messages.contains("nothing shows"),
            "{row}: {}",
            ended.messages
        );
        let files = folder.contents("out");
        assert!(
            !files.is_empty() && files.iter().all(|(_, bytes)| !bytes.is_empty()),
            "{row}"
        );
    }
}

#[test]
fn render_takes_every_pair() {
    let formats = ["png", "jpg", "webp", "exr", "psd", "gif", "apng"].map(|format| format!("-o out/{{pass}}.{format}"));
    let formats = Vec::from_iter(
        formats
            .iter()
            .map(String::as_str)
            .chain(["--turntable 2 -o out/{pass}.##.png"]),
    );
    sweep(
        "render",
        &[&formats, &["", "--pass all", "--pass shade,depth", "--pass lines"]],
    );
}

#[test]
fn sprites_take_every_pair() {
    sweep(
        "sprites --directions 2",
        &[
            &["-o out/a.png", "-o out/a.webp"],
            &["", "--normals", "--pack --bleed 2", "--godot --max-size 48"],
        ],
    );
}
