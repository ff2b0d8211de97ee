//! Render passes as files.

use image::{Rgba, RgbaImage};

use crate::folder::*;

const FRONT: &str = "render figure.gltf --size 96 --view front";

#[test]
fn the_layer_passes_stack_to_the_picture() {
    let folder = Folder::new();
    folder.run("render --size 160 --background '#c0d0e0' --pass all -o out/{pass}.png");
    assert_eq!(folder.files("out").len(), 9);
    let [picture, flat, shade, highlight, lines] =
        ["picture", "flat", "shade", "highlight", "lines"].map(|pass| folder.picture(&format!("out/{pass}.png")));
    type Blend = fn(f32, f32) -> f32;
    let layers: [(_, Blend); 4] = [
        (flat, |_, top| top),
        (shade, |a, b| a * b / 255.0),
        (highlight, |a, b| (a + b).min(255.0)),
        (lines, |_, top| top),
    ];
    let stack = RgbaImage::from_fn(160, 160, |x, y| {
        let channel = |(index, background): (usize, f32)| {
            let lay = |under: f32, (layer, blend): &(RgbaImage, Blend)| {
                let Rgba(top) = layer[(x, y)];
                under + (blend(under, top[index].into()) - under) * f32::from(top[3]) / 255.0
            };
            layers.iter().fold(background, lay).round() as u8
        };
        let [red, green, blue] = [(0, 192.0), (1, 208.0), (2, 224.0)].map(channel);
        Rgba([red, green, blue, 255])
    });
    assert!(difference(&stack, &picture) < 0.2, "{}", difference(&stack, &picture));
    assert!(picture == folder.draw("--size 160 --background '#c0d0e0'"));
}

#[test]
fn data_passes_describe_the_surface() {
    let folder = Folder::new();
    folder.run(&format!(
        "{FRONT} --look none --pass picture,normal --pass depth,id,mask -o {{pass}}.png"
    ));
    let [left, top, right, bottom] = extent(&folder.picture("picture.png"), is_nose).unwrap();
    let nose = ((left + right) / 2, (top + bottom) / 2);
    let body = ((left + right) / 2, 70);
    let nothing = (0, 0);

    let depth = image::load_from_memory(&folder.read("depth.png")).unwrap();
    let depth = depth.as_luma16().expect("16-bit grey");
    assert!(depth[nose][0] > depth[body][0] && depth[body][0] > 0 && depth[nothing][0] == 0);
    let [normal, id, mask] = ["normal.png", "id.png", "mask.png"].map(|name| folder.picture(name));
    assert!(
        normal[body]
            .0
            .iter()
            .zip([128, 128, 255, 255])
            .all(|(got, wanted)| got.abs_diff(wanted) <= 1)
    );
    assert!(id[nose] != id[body] && id[nothing][3] == 0);
    assert_eq!((mask[body].0, mask[nothing].0), ([255; 4], [0, 0, 0, 255]));
}

#[test]
fn an_exr_holds_normals_as_vectors() {
    let folder = Folder::new();
    folder.run(&format!("{FRONT} --look none --hide Sword --pass normal -o normal.exr"));
    let normals = image::load_from_memory(&folder.read("normal.exr"))
        .unwrap()
        .into_rgba32f();
    let [x, y, z, alpha] = normals[(48, 70)].0;
    assert!(
        x.abs() < 0.01 && y.abs() < 0.01 && z == 1.0 && alpha == 1.0,
        "{x} {y} {z}"
    );
    assert_eq!(normals[(0, 0)].0, [0.0; 4]);
}

#[test]
fn each_pass_may_be_an_animation() {
    let folder = Folder::new();
    folder.run(&format!("{FRONT} --turntable 3 --pass lines,depth -o {{pass}}.apng"));
    assert!(folder.picture("lines.apng") == folder.draw("figure.gltf --size 96 --view front --pass lines"));
    let depth = folder.picture("depth.apng");
    assert!(depth[(0, 0)].0 == [0, 0, 0, 255] && depth[(48, 70)][0] > 100);
}
