//! Which files a model finds, and which it may not read.

use inkcel_import::{ErrorKind, Options, load_model, load_model_bytes};
use serde_json::json;

use crate::support::{document::Document, *};

fn strict() -> Options {
    Options {
        strict: true,
        ..Options::default()
    }
}

#[test]
fn textures_are_found_as_people_really_save_them() {
    let cases = [
        ("models/one/Maps/Wood.PNG", r"maps\wood.png"),
        ("models/one/wood.png", r"C:\Users\someone\Desktop\wood.png"),
        ("models/one/textures/wood.png", "/home/someone/art/wood.png"),
        ("models/Textures/wood.png", "../Textures/wood.png"),
        ("models/Textures/wood.png", "wood.png"),
        ("models/one/wood.png", "wood.psd"),
        ("models/one/か\u{3099}み の 毛.png", "がみ の 毛.png"),
    ];
    for (file, reference) in cases {
        let folder = Folder::new();
        let path = folder.write(file, red_png());
        let loaded = folder
            .load_with_material(&format!("map_Kd {reference}"), &strict())
            .unwrap();
        assert_eq!(first_texel(&loaded.model.materials[0].texture), RED);
        assert_eq!(loaded.sources.len(), 3);
        assert_eq!(loaded.sources[2], path.canonicalize().unwrap());
    }
}

#[test]
fn an_obj_with_no_library_takes_the_picture_named_as_its_texture() {
    let folder = Folder::new();
    let model = folder.write("cow_low.obj", shapes::Shape::ring(3).obj(true));
    let texture = || load_model(&model, &strict()).unwrap().model.materials.remove(0).texture;
    folder.write("cow_low.png", red_png());
    assert_eq!(texture(), None);
    folder.write("Cow_Texture.png", red_png());
    assert_eq!(first_texel(&texture()), RED);
}

#[test]
fn a_missing_or_broken_file_is_a_warning_unless_strict() {
    let folder = Folder::new();
    folder.write("models/one/pointer.png", "version https://git-lfs.github.com/spec/v1\n");
    for (name, words) in [
        ("gone.png", "\"gone.png\": it was not found"),
        ("pointer.png", "Git LFS"),
    ] {
        let loaded = folder
            .load_with_material(&format!("map_Kd {name}"), &Options::default())
            .unwrap();
        assert_says(loaded.warnings.concat(), words);
        assert_says(
            folder
                .load_with_material(&format!("map_Kd {name}"), &strict())
                .unwrap_err(),
            words,
        );
    }
    std::fs::remove_file(folder.path("models/one/model.mtl")).unwrap();
    assert_says(
        load_model(&folder.path("models/one/model.obj"), &Options::default())
            .unwrap()
            .warnings
            .concat(),
        "model.mtl",
    );
}

#[test]
fn files_elsewhere_need_assets_and_the_answer_does_not_show_whether_they_exist() {
    let folder = Folder::new();
    let private = folder.path("models/two/private.png");
    for reference in ["../two/private.png", private.to_str().unwrap()] {
        let load = |options: &Options| folder.load_with_material(&format!("map_Kd {reference}"), options);
        let absent = load(&strict()).unwrap_err();
        folder.write("models/two/private.png", red_png());
        assert_eq!(load(&strict()).unwrap_err().to_string(), absent.to_string());
        assert_says(absent, "--assets DIR");
        let widened = load(&Options {
            assets: vec![folder.path("models/two")],
            strict: true,
        })
        .unwrap();
        assert_eq!(first_texel(&widened.model.materials[0].texture), RED);
        std::fs::remove_file(&private).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn symbolic_links_do_not_lead_out() {
    let folder = Folder::new();
    folder.write("models/one/keep", "");
    std::os::unix::fs::symlink(
        folder.write("private/a.png", red_png()),
        folder.path("models/one/link.png"),
    )
    .unwrap();
    std::os::unix::fs::symlink(folder.path("private"), folder.path("models/textures")).unwrap();
    for reference in ["link.png", "../textures/a.png", "a.png"] {
        let error = folder
            .load_with_material(&format!("map_Kd {reference}"), &strict())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Forbidden, "{error}");
    }
}

#[test]
fn a_buffer_is_read_from_beside_the_file_but_not_from_memory_or_an_address() {
    let folder = Folder::new();
    let mut document = Document::triangle();
    folder.write("my data.bin", &document.buffer);
    document.json["buffers"] = json!([{ "uri": "my%20data.bin" }]);
    let path = folder.write("a.gltf", document.json.to_string());
    assert_eq!(load_model(&path, &strict()).unwrap().sources.len(), 2);
    let options = Options {
        assets: vec![folder.path("")],
        strict: false,
    };
    let in_memory = load_model_bytes(document.json.to_string().as_bytes(), path.to_str().unwrap(), &options);
    assert_eq!(in_memory.unwrap_err().kind(), ErrorKind::Forbidden);
    document.json["buffers"] = json!([{ "uri": "https://example.invalid/other.bin" }]);
    assert_says(
        load_model(&folder.write("a.gltf", document.json.to_string()), &strict()).unwrap_err(),
        "nothing is fetched",
    );
}
