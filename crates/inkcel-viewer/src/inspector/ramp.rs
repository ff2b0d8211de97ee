//! The gradient editor.

use eframe::egui::{Button, Color32, CursorIcon, Mesh, Rect, Role, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use inkcel::{Color, scene::Ramp};
use serde_json::{Value, json};

use super::controls;
use crate::{
    app::{Action, Errand},
    theme,
    viewport::camera::rounded,
};

/// Positions from 0 to 1 in rising order, each with its colour.
type Stops = Vec<(f64, Color)>;

const HANDLE: f32 = 13.0;
const EXPORTED_SIZE: [u32; 2] = [1024, 16];

fn opaque(color: Color) -> Color32 {
    let [r, g, b, _] = color.to_bytes();
    Color32::from_rgb(r, g, b)
}

fn paint_gradient(ui: &Ui, bar: Rect, stops: &Stops) {
    let ends = [0.0, 1.0].map(|position| (position, Ramp::color_at(stops, 2.0 * position - 0.5)));
    let mut mesh = Mesh::default();
    for (index, (position, color)) in (0..).zip([&ends[..1], stops, &ends[1..]].concat()) {
        for y in [bar.top(), bar.bottom()] {
            mesh.colored_vertex(pos2(bar.left() + bar.width() * position as f32, y), opaque(color));
        }
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter()
        .rect_stroke(bar, 0.0, (1.0, theme::BACKDROP), StrokeKind::Outside);
}

/// What the editor remembers between frames.
#[derive(Clone, Default)]
struct Selection {
    stop: usize,
    /// The stops that the current drag moves.
    held: std::ops::Range<usize>,
}

/// The stops at the same position as the one at `index`. Two of them make a hard edge.
fn twins(stops: &Stops, index: usize) -> std::ops::Range<usize> {
    stops.partition_point(|(at, _)| *at < stops[index].0)..stops.partition_point(|(at, _)| *at <= stops[index].0)
}

fn position_on(bar: Rect, x: f32) -> f64 {
    rounded(f64::from((x - bar.left()) / bar.width()).clamp(0.0, 1.0), 3)
}

fn handle(ui: &mut Ui, name: &str, bar: Rect, stops: &mut Stops, index: usize, selection: &mut Selection) {
    let group = twins(stops, index);
    let offset = ((index - group.start) as f32 - group.len() as f32 / 2.0) * HANDLE;
    let x = bar.left() + bar.width() * stops[index].0 as f32;
    let rect = Rect::from_min_size(pos2(x + offset, bar.bottom() + 5.0), vec2(HANDLE, HANDLE + 2.0));
    let response = ui.interact(rect, ui.scope_id().with((name, index)), Sense::click_and_drag());
    let response = theme::named(response, Role::Button, &format!("{name} stop {index}"))
        .on_hover_cursor(CursorIcon::ResizeHorizontal)
        .on_hover_text("Drag to move. With Alt, a hard edge comes apart");
    if response.clicked() || response.drag_started() {
        let held = if ui.input(|input| input.modifiers.alt) {
            index..index + 1
        } else {
            group
        };
        *selection = Selection { stop: index, held };
    }
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let low = selection
            .held
            .start
            .checked_sub(1)
            .map_or(0.0, |before| stops[before].0);
        let high = stops.get(selection.held.end).map_or(1.0, |after| after.0);
        let position = position_on(bar, pointer.x).max(low).min(high);
        stops
            .get_mut(selection.held.clone())
            .into_iter()
            .flatten()
            .for_each(|stop| stop.0 = position);
    }
    let rim = if selection.stop == index {
        Stroke::new(2.0, theme::ACCENT)
    } else {
        Stroke::new(1.0, theme::WEAK)
    };
    ui.painter().vline(x, bar.bottom()..=rect.top(), rim);
    ui.painter()
        .rect(rect, 2.0, opaque(stops[index].1), rim, StrokeKind::Inside);
}

/// The buttons under the gradient, which work on the stop at `selected`.
fn tools(ui: &mut Ui, stops: &mut Stops, selected: usize, actions: &mut Vec<Action>) {
    let can_split = twins(stops, selected).len() == 1;
    let split = ui.add_enabled(can_split, Button::new("Hard edge"));
    if split
        .on_hover_text("Gives the stop a second colour, for its right side")
        .clicked()
    {
        let (position, color) = stops[selected];
        stops.insert(
            selected + 1,
            (position, stops.get(selected + 1).map_or(color, |next| next.1)),
        );
    }
    if ui.add_enabled(stops.len() > 1, Button::new("Remove stop")).clicked() {
        stops.remove(selected);
    }
    if ui
        .button("Export PNG…")
        .on_hover_text("Saves the ramp as a texture for a game engine")
        .clicked()
    {
        actions.push(Action::Ask(Errand::SaveRamp(Ramp::picture(stops, EXPORTED_SIZE))));
    }
}

/// The gradient `value` with its stops to drag. Gives the new value when it changes.
pub fn editor(ui: &mut Ui, name: &str, value: &Value, actions: &mut Vec<Action>) -> Option<Value> {
    let before: Stops = serde_json::from_value(value.clone())
        .ok()
        .filter(|stops: &Stops| !stops.is_empty())?;
    let id = ui.scope_id().with(name);
    let mut stops = before.clone();
    let mut selection: Selection = ui.data_mut(|data| data.get_temp(id)).unwrap_or_default();
    let (space, _) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::hover());
    let bar = Rect::from_min_max(space.min + vec2(HANDLE, 0.0), space.right_top() + vec2(-24.0, 26.0));
    let response = theme::named(
        ui.interact(bar, id, Sense::click()),
        Role::Button,
        &format!("{name} gradient"),
    );
    let response = response.on_hover_text("From dark to light. Click to add a stop");
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let position = position_on(bar, pointer.x);
        selection.stop = stops.partition_point(|(at, _)| *at <= position);
        stops.insert(selection.stop, (position, Ramp::color_at(&stops, position)));
    }
    selection.stop = selection.stop.min(stops.len() - 1);
    paint_gradient(ui, bar, &stops);
    (0..stops.len()).for_each(|index| handle(ui, name, bar, &mut stops, index, &mut selection));
    let color = |ui: &mut Ui| controls::color(ui, &format!("{name} color"), stops[selection.stop].1);
    match super::layout::row(ui, "Stop color".into(), color, |_| ()).1 {
        Some(Ok(color)) => stops[selection.stop].1 = color,
        Some(Err(problem)) => actions.push(Action::Complain(problem.to_string())),
        None => {}
    }
    ui.horizontal(|ui| tools(ui, &mut stops, selection.stop, actions));
    ui.data_mut(|data| data.insert_temp(id, selection));
    (stops != before).then(|| json!(stops))
}

/// A button that puts stops in the place of a ramp's picture.
pub fn back_to_stops(ui: &mut Ui, name: &str) -> Option<Value> {
    let button = ui.button("Stops").accessible_name(format!("{name} stops"));
    let clicked = button
        .on_hover_text("Edit a gradient in place of this picture")
        .clicked();
    clicked.then(|| json!([[0.5, "#808080"], [0.5, "#ffffff"]]))
}
