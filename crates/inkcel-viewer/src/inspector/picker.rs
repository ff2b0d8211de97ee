//! A colour picker in the hue, saturation and brightness of encoded values, as paint programs have it.

use eframe::egui::{
    Color32, Mesh, Popup, PopupCloseBehavior, Role, Sense, StrokeKind, Ui, Vec2,
    color_picker::show_color_at,
    ecolor::{hsv_from_rgb, rgb_from_hsv},
    vec2,
};
use inkcel::Color;

use crate::theme;

const WIDTH: f32 = 220.0;
/// The cells along each side of a shaded area. A multiple of six, so that hues are exact.
const CELLS: u32 = 12;

/// Hue, saturation, brightness and opacity, each from 0 to 1.
type Mix = [f32; 4];

fn mixed([hue, saturation, brightness, opacity]: Mix) -> Color {
    let [r, g, b] = rgb_from_hsv((hue, saturation, brightness));
    Color::from_bytes(Color([r, g, b, opacity]).to_bytes())
}

fn shown(color: Color) -> Color32 {
    let [r, g, b, a] = color.to_bytes();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// An area shaded by `mix_at`, with a ring `at` a place in it. Gives the mix that the pointer is pressed on.
fn area(ui: &mut Ui, name: &str, height: f32, at: Vec2, mix_at: impl Fn(Vec2) -> Mix) -> Option<Mix> {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::click_and_drag());
    let mut mesh = Mesh::default();
    for index in 0..(CELLS + 1).pow(2) {
        let column = index % (CELLS + 1);
        let row = index / (CELLS + 1);
        let place = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(place), shown(mixed(mix_at(place))));
        if column > 0 && row > 0 {
            mesh.add_triangle(index, index - 1, index - CELLS - 1);
            mesh.add_triangle(index - 1, index - CELLS - 1, index - CELLS - 2);
        }
    }
    ui.painter().add(mesh);
    ui.painter()
        .circle_stroke(rect.lerp_inside(at), 6.0, (3.5, Color32::BLACK));
    ui.painter()
        .circle_stroke(rect.lerp_inside(at), 6.5, (2.0, Color32::WHITE));
    let pointer = theme::named(response, Role::ColorWell, name).interact_pointer_pos()?;
    Some(mix_at((rect.clamp(pointer) - rect.min) / rect.size()))
}

fn picker(ui: &mut Ui, [hue, saturation, brightness, opacity]: Mix) -> Option<Mix> {
    ui.spacing_mut().item_spacing.y = 8.0;
    // Nobody picks a colour in order not to see it.
    let seen = if opacity == 0.0 { 1.0 } else { opacity };
    let tone = area(ui, "Tone", 170.0, vec2(saturation, 1.0 - brightness), |at| {
        [hue, at.x, 1.0 - at.y, 1.0]
    });
    let turn = area(ui, "Hue", 16.0, vec2(hue, 0.5), |at| [at.x, 1.0, 1.0, 1.0]);
    let fade = area(ui, "Opacity", 16.0, vec2(opacity, 0.5), |at| {
        [hue, saturation, brightness, at.x]
    });
    let tone = tone.map(|[hue, saturation, brightness, _]| [hue, saturation, brightness, seen]);
    tone.or(turn.map(|[hue, ..]| [hue, saturation, brightness, seen]))
        .or(fade)
}

/// A swatch of `size` that opens the picker. Gives the colour that is picked.
pub fn swatch(ui: &mut Ui, name: &str, size: Vec2, color: Color) -> Option<Color> {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let response = theme::named(response, Role::ColorWell, &format!("{name} swatch"));
    show_color_at(ui.painter(), shown(color), rect.shrink(1.0));
    ui.painter()
        .rect_stroke(rect, 2.0, (1.0, theme::WEAK), StrokeKind::Inside);
    // A grey has no hue, so the last mix is kept for as long as it gives this colour.
    let id = response.id.with("mix");
    let kept = ui
        .data_mut(|data| data.get_temp::<Mix>(id))
        .filter(|mix| mixed(*mix) == color);
    let [r, g, b, opacity] = color.0;
    let (hue, saturation, brightness) = hsv_from_rgb([r, g, b]);
    let popup = Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let mix = popup
        .show(|ui| picker(ui, kept.unwrap_or([hue, saturation, brightness, opacity])))?
        .inner?;
    ui.data_mut(|data| data.insert_temp(id, mix));
    Some(mixed(mix))
}
