//! A page's description, in the JSON that Aseprite exports.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{
    Sheet, by_strip,
    files::{PageFiles, file_name},
    layout::{Cell, Page},
};
use crate::picture::Rect;

/// Page `index`. The first page lists the sheet's other files, so that a later sheet knows which to replace.
pub(super) fn describe(sheet: &Sheet, index: usize, page_files: &[PageFiles], godot: Option<&Path>) -> String {
    let page = &sheet.pages[index];
    let files = &page_files[index];
    // Phaser finds a tag's frames by these keys, so they must be the frames' numbers.
    let frames: Map<_, _> = page
        .cells
        .iter()
        .enumerate()
        .map(|(index, cell)| (index.to_string(), frame(sheet, cell)))
        .collect();
    let mut meta = json!({
        "app": "inkcel",
        "version": env!("CARGO_PKG_VERSION"),
        "image": file_name(&files.picture),
        "format": "RGBA8888",
        "size": size(page.size),
        "scale": "1",
        "frameTags": tags(sheet, page),
        "layers": [],
        "slices": [pivot_slice(sheet)],
    });
    if let Some(normals) = &files.normals {
        meta["normalMap"] = file_name(normals).into();
    }
    if index > 0 {
        meta["firstPage"] = file_name(&page_files[0].json).into();
    } else {
        // TexturePacker's name for them, which PixiJS follows.
        meta["related_multi_packs"] = page_files[1..].iter().map(|files| file_name(&files.json)).collect();
    }
    if let Some(godot) = godot.filter(|_| index == 0) {
        meta["godot"] = file_name(godot).into();
    }
    format!("{:#}\n", json!({ "frames": frames, "meta": meta }))
}

fn frame(sheet: &Sheet, cell: &Cell) -> Value {
    let [x, y] = [0, 1].map(|axis| f64::from(sheet.pivot[axis]) / f64::from(sheet.frame_size[axis]));
    json!({
        "frame": rect(cell.place),
        "rotated": false,
        "trimmed": cell.source.size() != sheet.frame_size,
        "spriteSourceSize": rect(cell.source),
        "sourceSize": size(sheet.frame_size),
        "duration": sheet.strips[cell.strip].timeline().ticks(cell.frame as u32, 1000),
        "pivot": { "x": x, "y": y },
    })
}

fn tags(sheet: &Sheet, page: &Page) -> Vec<Value> {
    let mut end = 0;
    let tag = |cells: &[Cell]| {
        let from = end;
        end += cells.len();
        let name = sheet.strips[cells[0].strip].tag();
        json!({ "name": name, "from": from, "to": end - 1, "direction": "forward", "color": "#000000ff" })
    };
    by_strip(&page.cells).map(tag).collect()
}

/// Aseprite keeps a pivot in a slice, in whole pixels.
fn pivot_slice(sheet: &Sheet) -> Value {
    let [x, y] = sheet.pivot.map(|value| value.round() as i32);
    let key = json!({ "frame": 0, "bounds": rect(Rect::sized(sheet.frame_size)), "pivot": { "x": x, "y": y } });
    json!({ "name": "pivot", "color": "#0000ffff", "keys": [key] })
}

fn rect(rect: Rect) -> Value {
    json!({ "x": rect.x, "y": rect.y, "w": rect.width, "h": rect.height })
}

fn size([width, height]: [u32; 2]) -> Value {
    json!({ "w": width, "h": height })
}
