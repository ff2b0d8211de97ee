use std::{fs, path::Path};

use inkcel_export::*;
use serde_json::{Value, json};

use crate::{decode, toon};

fn strip(clip: &str, direction: &str, frames: u32) -> Strip {
    let frames: Vec<_> = (0..frames)
        .map(|frame| toon::frame([40, 24], frame + clip.len() as u32, [0; 4]))
        .collect();
    let normal = |frame: &Bitmap| Bitmap::from_fn(40, 24, |x, y| [x as u8, y as u8, 255, frame.at(x, y)[3]]);
    Strip {
        clip: clip.into(),
        direction: direction.into(),
        fps: 12.0,
        normals: frames.iter().map(normal).collect(),
        frames,
    }
}

/// Writes `sheet.png` and checks that the folder holds just the files that were announced.
fn write(folder: &Path, strips: &[Strip], options: SheetOptions) {
    let (sheet, destination) = (
        Sheet::new(strips, [20.0, 18.0], options).unwrap(),
        Destination::new(folder.join("sheet.png")),
    );
    sheet.save(&destination).unwrap();
    let outputs = sheet.files(&destination).unwrap().all();
    assert!(outputs.iter().all(|output| output.path().unwrap().is_file()));
    assert_eq!(fs::read_dir(folder).unwrap().count(), outputs.len());
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn rect(value: &Value) -> [u32; 4] {
    ["x", "y", "w", "h"].map(|key| value[key].as_u64().unwrap() as u32)
}

/// Every page's frames as an engine would show them, each with its tag. `picture` is the key that names the file.
fn play(folder: &Path, picture: &str, max_size: u32) -> Vec<(String, Bitmap)> {
    let names = (1..).map(|page| {
        if page == 1 {
            "sheet.json".into()
        } else {
            format!("sheet-{page}.json")
        }
    });
    let mut played = Vec::new();
    for json in names
        .map(|name| folder.join(name))
        .take_while(|path| path.exists())
        .map(|path| read_json(&path))
    {
        let page = decode::png(&fs::read(folder.join(json["meta"][picture].as_str().unwrap())).unwrap());
        assert!(page.width <= max_size && page.height <= max_size);
        for tag in json["meta"]["frameTags"].as_array().unwrap() {
            for index in tag["from"].as_u64().unwrap()..=tag["to"].as_u64().unwrap() {
                let frame = &json["frames"][index.to_string()];
                let [x, y, width, height] = rect(&frame["frame"]);
                let [left, top, ..] = rect(&frame["spriteSourceSize"]);
                let mut shown = Bitmap::from_fn(40, 24, |_, _| [0; 4]);
                decode::paste(
                    &mut shown,
                    &Bitmap::from_fn(width, height, |u, v| page.at(x + u, y + v)),
                    left,
                    top,
                );
                played.push((tag["name"].as_str().unwrap().into(), visible(&shown)));
            }
        }
    }
    played
}

fn visible(picture: &Bitmap) -> Bitmap {
    Bitmap::from_fn(picture.width, picture.height, |x, y| {
        if picture.at(x, y)[3] == 0 {
            [0; 4]
        } else {
            picture.at(x, y)
        }
    })
}

#[test]
fn every_frame_comes_back_under_its_tag() {
    let mut strips = [strip("walk", "n", 5), strip("walk", "s", 14), strip("sit", "n", 2)];
    strips[2].frames[1].pixels.fill([0; 4]);
    strips[2].normals[1].pixels.fill([0; 4]);
    let expected = |pictures: fn(&Strip) -> &Vec<Bitmap>| -> Vec<_> {
        let tagged = |strip: &Strip, frame| (format!("{}_{}", strip.clip, strip.direction), visible(frame));
        strips
            .iter()
            .flat_map(|strip| pictures(strip).iter().map(move |frame| tagged(strip, frame)))
            .collect()
    };
    for layout in [Layout::Grid, Layout::Packed] {
        for (padding, bleed, max_size) in [(0, 0, 4096), (3, 2, 4096), (1, 1, 100), (5, 0, 40)] {
            let folder = tempfile::tempdir().unwrap();
            write(
                folder.path(),
                &strips,
                SheetOptions {
                    layout,
                    padding,
                    bleed,
                    max_size,
                    godot: true,
                },
            );
            assert_eq!(play(folder.path(), "image", max_size), expected(|strip| &strip.frames));
            assert_eq!(
                play(folder.path(), "normalMap", max_size),
                expected(|strip| &strip.normals)
            );
        }
    }
}

#[test]
fn a_grid_has_a_row_a_strip_and_pages_end_with_strips() {
    let folder = tempfile::tempdir().unwrap();
    let strips = ["a", "b", "c", "d", "e"].map(|clip| strip(clip, "", 3));
    write(
        folder.path(),
        &strips,
        SheetOptions {
            padding: 2,
            max_size: 124,
            ..SheetOptions::default()
        },
    );
    let json = read_json(&folder.path().join("sheet.json"));
    assert_eq!(json["meta"]["size"], json!({ "w": 124, "h": 102 }));
    assert_eq!(rect(&json["frames"]["4"]["frame"]), [42, 26, 40, 24]);
    assert_eq!(
        ["0", "1", "2"].map(|frame| json["frames"][frame]["duration"].clone()),
        [83, 84, 83]
    );
    assert_eq!(json["frames"]["0"]["pivot"], json!({ "x": 0.5, "y": 0.75 }));
    assert_eq!(
        json["meta"]["slices"][0]["keys"][0]["pivot"],
        json!({ "x": 20, "y": 18 })
    );
    assert_eq!(
        read_json(&folder.path().join("sheet-2.json"))["meta"]["frameTags"][0]["name"],
        "e"
    );
}

#[test]
fn bleed_repeats_edges_and_colours_clear_pixels() {
    let folder = tempfile::tempdir().unwrap();
    let red = [200, 0, 0, 255];
    let clear_red = [200, 0, 0, 0];
    let frames = vec![Bitmap {
        width: 3,
        height: 1,
        pixels: vec![red, [0; 4], [0; 4]],
    }];
    let strips = [Strip {
        frames,
        normals: Vec::new(),
        ..strip("dot", "", 0)
    }];
    write(
        folder.path(),
        &strips,
        SheetOptions {
            bleed: 1,
            ..SheetOptions::default()
        },
    );
    let page = decode::png(&fs::read(folder.path().join("sheet.png")).unwrap());
    assert_eq!(page.pixels, [red, red, clear_red, [0; 4], [0; 4]].repeat(3));
}

#[test]
fn names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let name = "a\"}]\n[resource]\\歩";
    write(
        folder.path(),
        &[strip(name, "", 1)],
        SheetOptions {
            godot: true,
            ..SheetOptions::default()
        },
    );
    assert_eq!(
        read_json(&folder.path().join("sheet.json"))["meta"]["frameTags"][0]["name"],
        name
    );
    let resource = fs::read_to_string(folder.path().join("sheet.tres")).unwrap();
    assert!(resource.contains(r#""name": &"a\"}]\n[resource]\\歩","#), "{resource}");
    assert!(resource.contains(r#"path="sheet.png""#) && resource.contains("region = Rect2(0, 0, 40, 24)"));
}

#[test]
fn impossible_sheets_are_refused() {
    let refusal = |strips: &[Strip], options| Sheet::new(strips, [0.0; 2], options).unwrap_err().to_string();
    let walk = || strip("walk", "n", 2);
    let options = SheetOptions::default();
    assert!(refusal(&[], options).contains("at least one frame"));
    assert!(refusal(&[walk(), strip("sit", "n", 0)], options).contains("at least one frame"));
    assert!(refusal(&[walk(), walk()], options).contains("two animations"));
    assert!(
        refusal(
            &[
                walk(),
                Strip {
                    normals: Vec::new(),
                    ..strip("sit", "", 1)
                }
            ],
            options
        )
        .contains("normal map")
    );
    assert!(
        refusal(
            &[walk()],
            SheetOptions {
                max_size: 39,
                ..options
            }
        )
        .contains("40x24 does not fit")
    );
    assert!(
        refusal(
            &[walk()],
            SheetOptions {
                bleed: u32::MAX,
                ..options
            }
        )
        .contains("bleed")
    );
    assert!(
        Sheet::new(&[walk()], [0.0; 2], options)
            .unwrap()
            .save(&Destination::Stdout)
            .is_err()
    );
}
