//! The rows and folding sections that the inspector is made of.

use eframe::egui::{
    Align, Align2, Button, FontId, Frame, Id, Label, Layout, Margin, Rect, Response, RichText, Role, Sense, Shape,
    Stroke, TextWrapMode, Ui, UiBuilder, Vec2, collapsing_header::CollapsingState, emath::Rot2, vec2,
};

use crate::theme;

/// The distance from the inspector's right edge to where controls begin, as a share of its width.
const CONTROL_SHARE: f32 = 0.66;
/// The space at the end of a row for one symbol.
const END: f32 = 24.0;

/// A label, then a control, then room for a symbol. Gives the label and what `control` gave.
pub fn row<R>(
    ui: &mut Ui,
    label: RichText,
    control: impl FnOnce(&mut Ui) -> R,
    end: impl FnOnce(&mut Ui),
) -> (Response, R) {
    let height = ui.spacing().interact_size.y;
    let controls = (ui.clip_rect().width() * CONTROL_SHARE).round();
    let label_width = (ui.available_width() - controls).max(40.0);
    let cell = |ui: &mut Ui, width: f32| {
        ui.set_width(width);
        ui.set_min_height(height);
    };
    let centered = Layout::left_to_right(Align::Center);
    let row = ui.horizontal_top(|ui| {
        let label = ui.allocate_ui_with_layout(vec2(label_width, height), centered, |ui| {
            cell(ui, label_width);
            ui.add(Label::new(label).truncate().show_tooltip_when_elided(false))
        });
        let width = ui.available_width() - END;
        let given = ui.allocate_ui_with_layout(vec2(width, height), centered, |ui| {
            cell(ui, width);
            control(ui)
        });
        let spot = given.response.rect.right_top() + vec2(END - 20.0, 1.0);
        end(&mut ui.new_child(UiBuilder::new().max_rect(Rect::from_min_size(spot, Vec2::splat(20.0)))));
        (label.inner, given.inner)
    });
    row.inner
}

/// A bar that folds what is under it.
pub struct Section<'a> {
    /// Tells it from all others, to assistive tools too.
    pub name: &'a str,
    pub title: &'a str,
    /// A word on what is inside, shown beside the title.
    pub summary: &'a str,
    pub starts_open: bool,
}

fn section_id(name: &str) -> Id {
    Id::unique(("section", name))
}

/// Has the section `name` unfold and come into view when it is next shown.
pub fn reveal(ui: &Ui, name: &str) {
    ui.data_mut(|data| data.insert_temp(section_id(name), Revealed));
}

#[derive(Clone, Default)]
struct Revealed;

/// A small button that turns something on.
pub fn adder(ui: &mut Ui, name: &str, text: &str) -> Response {
    let button = Button::new(format!("+ {text}"))
        .fill(theme::PANEL)
        .stroke((1.0, theme::CONTROL))
        .corner_radius(11);
    ui.add(button.wrap_mode(TextWrapMode::Extend)).accessible_name(name)
}

impl Section<'_> {
    /// Shows the bar, with `end` at its right. Gives the bar, and the state that shows the body.
    pub fn bar(&self, ui: &mut Ui, end: impl FnOnce(&mut Ui)) -> (Response, CollapsingState) {
        let id = section_id(self.name);
        let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, self.starts_open);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 25.0), Sense::click());
        let response = theme::named(response, Role::DisclosureTriangle, self.name);
        if ui.data_mut(|data| data.remove_temp::<Revealed>(id)).is_some() {
            state.set_open(true);
            response.scroll_to_me(Some(Align::Center));
        } else if response.clicked() {
            state.toggle(ui);
        }
        ui.painter().rect_filled(
            rect,
            4.0,
            if response.hovered() {
                theme::CONTROL
            } else {
                theme::HEADER
            },
        );
        let marker = rect.left_center() + vec2(12.0, 0.0);
        let turn = Rot2::from_angle(state.openness(ui.ctx()) * std::f32::consts::FRAC_PI_2);
        let corners = [vec2(-2.5, -4.0), vec2(4.0, 0.0), vec2(-2.5, 4.0)].map(|corner| marker + turn * corner);
        ui.painter()
            .add(Shape::convex_polygon(corners.into(), theme::WEAK, Stroke::NONE));
        let painter = ui.painter().with_clip_rect(rect.with_max_x(rect.right() - END));
        let write = |at, text, color| painter.text(at, Align2::LEFT_CENTER, text, FontId::proportional(13.5), color);
        let title = write(marker + vec2(12.0, 0.0), self.title, theme::TEXT);
        write(title.right_center() + vec2(8.0, 0.0), self.summary, theme::WEAK);
        end(&mut ui.new_child(
            UiBuilder::new()
                .max_rect(rect)
                .layout(Layout::right_to_left(Align::Center)),
        ));
        (response, state)
    }

    /// Shows a section that has nothing at the end of its bar.
    pub fn show(&self, ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
        let (_, state) = self.bar(ui, |_| ());
        self::body(ui, state, body);
    }
}

/// Shows what is under a bar, as far as it is unfolded.
pub fn body(ui: &mut Ui, mut state: CollapsingState, content: impl FnOnce(&mut Ui)) {
    let margin = Margin {
        left: 10,
        right: 0,
        top: 1,
        bottom: 4,
    };
    state.show_body_unindented(ui, |ui| Frame::NONE.inner_margin(margin).show(ui, content));
}
