//! A whole sheet as a Godot 4 `SpriteFrames` resource, in its text format.

use super::{Sheet, Strip, layout::Cell};

/// `page_names` are the pages' files, which lie beside the resource.
pub fn describe(sheet: &Sheet, page_names: &[String]) -> String {
    let mut sections = vec![r#"[gd_resource type="SpriteFrames" format=3]"#.to_owned()];
    for (page, name) in page_names.iter().enumerate() {
        sections.push(format!(
            r#"[ext_resource type="Texture2D" path={} id="page_{page}"]"#,
            quoted(name)
        ));
    }
    for (number, page) in sheet.pages.iter().enumerate() {
        sections.extend(page.cells.iter().map(|cell| atlas_texture(sheet, number, cell)));
    }
    let animations: Vec<String> = sheet.strips.iter().enumerate().map(animation).collect();
    let [x, y] = sheet.pivot;
    sections.push(format!(
        "[resource]\nanimations = [{}]\nmetadata/pivot = Vector2({x}, {y})\n",
        animations.join(", ")
    ));
    sections.join("\n\n")
}

/// The margin gives a trimmed frame its full size back.
fn atlas_texture(
    sheet: &Sheet,
    page: usize,
    &Cell {
        strip,
        frame,
        source,
        place,
    }: &Cell,
) -> String {
    let [width, height] = sheet.frame_size;
    [
        format!(
            r#"[sub_resource type="AtlasTexture" id="{}"]"#,
            texture_id(strip, frame)
        ),
        format!(r#"atlas = ExtResource("page_{page}")"#),
        format!(
            "region = Rect2({}, {}, {}, {})",
            place.x, place.y, place.width, place.height
        ),
        format!(
            "margin = Rect2({}, {}, {}, {})",
            source.x,
            source.y,
            width - source.width,
            height - source.height
        ),
    ]
    .join("\n")
}

fn animation((index, strip): (usize, &Strip)) -> String {
    let frame = |frame| {
        format!(
            r#"{{"duration": 1.0, "texture": SubResource("{}")}}"#,
            texture_id(index, frame)
        )
    };
    let frames = (0..strip.frames.len()).map(frame).collect::<Vec<_>>().join(",\n");
    let name = quoted(&strip.tag());
    let speed = strip.fps;
    format!("{{\n\"frames\": [{frames}],\n\"loop\": true,\n\"name\": &{name},\n\"speed\": {speed:?}\n}}")
}

fn texture_id(strip: usize, frame: usize) -> String {
    format!("frame_{strip}_{frame}")
}

/// Godot's strings have the escapes of JSON's.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
