//! Many inputs, and jobs that are stopped.

use crate::folder::*;

#[test]
fn a_bad_file_does_not_stop_the_rest() {
    let folder = Folder::new();
    ["models/a.gltf", "models/deep/Z.GLTF", "models/.hidden/x.gltf"]
        .iter()
        .for_each(|name| folder.write(name, FIGURE));
    ["models/broken.glb", "models/notes.txt"]
        .iter()
        .for_each(|name| folder.write(name, "not a model"));
    let ended = folder.attempt("render models figure.gltf --size 48 -o out/{model}.png");
    ended
        .exits(1)
        .says(&["broken.glb: ", "wrote 3 files", "1 of 4 inputs failed"]);
    let alone = folder.run("render figure.gltf --size 48 -o -").out;
    assert!(folder.contents("out") == ["Z.png", "a.png", "figure.png"].map(|name| (name.into(), alone.clone())));
}

#[test]
fn inputs_that_would_share_an_output_are_refused_before_any_work() {
    let folder = Folder::new();
    ["a.gltf", "z/figure.gltf"]
        .iter()
        .for_each(|name| folder.write(name, FIGURE));
    folder.refuses(
        2,
        "render a.gltf figure.gltf -o out.png",
        &["a.gltf and figure.gltf", "{model}"],
    );
    folder.refuses(2, "render a.gltf figure.gltf -o -", &["standard output"]);
    folder.refuses(
        2,
        "render a.gltf figure.gltf z -o out/{model}.png",
        &["out/figure.png", "Rename"],
    );
    folder.refuses(2, "sprites a.gltf figure.gltf -o sheet.png", &["sheet.png"]);
}

#[test]
fn frames_that_run_into_another_name_are_refused_too() {
    let folder = Folder::new();
    ["a.gltf", "a1.gltf"].iter().for_each(|name| folder.write(name, FIGURE));
    folder.refuses(
        2,
        "render a.gltf a1.gltf --size 8 --turntable 11 -o {model}#.png",
        &["a11.png"],
    );
}

#[test]
fn no_input_replaces_what_another_reads() {
    let folder = Folder::new();
    folder.write_card("zebra", "figure.png");
    folder.write_texture("figure.png");
    let texture = folder.read("figure.png");
    let ended = folder.attempt("render figure.gltf zebra.obj --size 16 -o {model}.png");
    ended.exits(1).says(&["figure.png would overwrite", "wrote zebra.png"]);
    assert_eq!(folder.read("figure.png"), texture);
}

#[cfg(unix)]
#[test]
fn a_name_cannot_steer_the_output() {
    let folder = Folder::new();
    ["...gltf", "##{pass}.gltf"]
        .iter()
        .for_each(|name| folder.write(name, FIGURE));
    folder.run("render ...gltf ./##{pass}.gltf --size 8 -o out/{model}/a.png");
    assert_eq!(folder.files("out"), ["##{pass}/a.png", "__/a.png"]);
}

#[test]
fn skipping_leaves_what_exists_and_does_not_read_its_model() {
    let folder = Folder::new();
    folder.write("done.glb", "no longer a model");
    folder.write("out/done.png", "kept");
    folder
        .run("render done.glb figure.gltf --size 16 --skip-existing -o out/{model}.png")
        .says(&["skipped 1"]);
    assert_eq!(
        (folder.read("out/done.png"), folder.picture("out/figure.png").width()),
        (b"kept".into(), 16)
    );
}

#[cfg(unix)]
#[test]
fn a_killed_job_leaves_whole_files_and_resumes() {
    let folder = Folder::new();
    let job = "render figure.gltf --clip Walk --size 256";
    folder.run(&format!("{job} -o whole/##.png"));
    // Nobody reads this pipe, so the job cannot end before it is killed.
    folder.shell("mkdir killed; mkfifo killed/09.png").exits(0);
    let mut child = folder.command(&format!("{job} -o killed/##.png")).spawn().unwrap();
    while !folder.path("killed/05.png").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    std::fs::remove_file(folder.path("killed/09.png")).unwrap();

    let visible = || {
        folder
            .contents("killed")
            .into_iter()
            .filter(|(name, _)| !name.starts_with('.'))
            .collect::<Vec<_>>()
    };
    let left = visible();
    let whole = folder.contents("whole");
    assert!(left.len() < whole.len() && left.iter().all(|file| whole.contains(file)));
    folder
        .run(&format!("{job} --skip-existing -o killed/##.png"))
        .says(&[&format!("skipped {} ", left.len())]);
    assert!(visible() == whole);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = Folder::new();
    for name in ["out/a.png", "out/a.gif", "out/a.psd"] {
        folder.write(name, "old");
        let frames = if name.ends_with("gif") { 8 } else { 1 };
        let script = format!("trap '' XFSZ; ulimit -f 1; inkcel render --size 256 --turntable {frames} -o {name}");
        folder.shell(&script).exits(1).says(&["cannot write", name]);
    }
    assert_eq!(
        folder.contents("out"),
        ["a.gif", "a.png", "a.psd"].map(|name| (name.into(), b"old".into()))
    );
}
