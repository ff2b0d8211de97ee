//! A scene whose files are all in memory.

use inkcel::{Loader, Moment, Picture, export::encode_png, import::Memory};

use crate::support::*;

/// One node, which a clip of one second moves one unit along x.
const SLIDE: &str = r#"{
    "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "sail" }],
    "buffers": [{ "uri": "slide.bin", "byteLength": 32 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
    "accessors": [
        { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1] },
        { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" }
    ],
    "animations": [{
        "samplers": [{ "input": 0, "output": 1 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]
    }]
}"#;

#[test]
fn a_model_in_memory_has_its_texture_its_motion_and_its_look() {
    let square = "mtllib sail.mtl\no sail\nusemtl cloth\nv -.4 -.4 0\nv .4 -.4 0\nv .4 .4 0\nv -.4 .4 0\nvt 0 0\nf 1/1 2/1 3/1 4/1";
    let flat = |pixel: Pixel| encode_png(&Picture::from_fn(2, 2, |_, _| pixel)).unwrap();
    let keys = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    let files = Memory::from_iter([
        (
            "ship/scene.toml",
            format!("{FRONT}\n[[model]]\npath = 'sail.obj'\nmotion = 'slide.gltf'").into_bytes(),
        ),
        ("ship/sail.obj", square.into()),
        ("ship/sail.mtl", "newmtl cloth\nKd 1 1 1\nmap_Kd cloth.png".into()),
        ("ship/cloth.png", flat([255, 0, 0, 255])),
        ("ship/slide.gltf", SLIDE.into()),
        ("ship/slide.bin", bytemuck::bytes_of(&keys).into()),
        (
            "looks/glow.toml",
            "[look]\npreset = 'none'\nemission.texture = 'glow.png'".into(),
        ),
        ("looks/glow.png", flat([0, 0, 255, 255])),
    ]);
    let mut loader = Loader::with_assets(files, Default::default());
    let mut scene = loader.open("ship/scene.toml").unwrap();
    scene.look = Some(loader.look("looks/glow.toml").unwrap());
    let stage = loader.stage(&scene).unwrap();
    let picture = CPU.render(&stage, Moment { time: 0.5, turn: 0.0 }).unwrap();
    assert_color(picture.at(170, 100), [255, 0, 255], 0);
    assert_eq!(picture.at(100, 100), WHITE);
    assert_eq!(stage.warnings(), [""; 0]);
}
