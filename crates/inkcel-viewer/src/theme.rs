//! Colours, spacing and the few drawn symbols. The greys are near neutral, so that they do not tint a look.

use eframe::egui::{
    Align, Align2, Button, Color32, Context, CornerRadius, FontData, FontFamily, FontId, Frame, Id, Layout, Modal,
    Pos2, Rect, Response, RichText, Role, Sense, Shape, Stroke, TextStyle, Theme, Ui, Vec2, WidgetInfo,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    style::{HandleShape, ScrollStyle},
    vec2,
};

pub const BACKDROP: Color32 = Color32::from_rgb(0x17, 0x18, 0x1c);
pub const PANEL: Color32 = Color32::from_rgb(0x23, 0x24, 0x29);
pub const HEADER: Color32 = Color32::from_rgb(0x2d, 0x2f, 0x35);
pub const CONTROL: Color32 = Color32::from_rgb(0x3a, 0x3c, 0x43);
pub const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe5, 0xe9);
pub const WEAK: Color32 = Color32::from_rgb(0x93, 0x96, 0xa0);
pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x8a, 0x80);

/// Where systems keep a font for Japanese, in which the parts of many avatars are named.
const FALLBACK_FONTS: [&str; 6] = [
    "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
    "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
    "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
    "/System/Library/Fonts/Hiragino Sans GB.ttc",
    "C:/Windows/Fonts/YuGothR.ttc",
    "C:/Windows/Fonts/msgothic.ttc",
];

fn add_fallback_font(window: &Context) {
    let Some(bytes) = FALLBACK_FONTS.iter().find_map(|path| std::fs::read(path).ok()) else {
        return;
    };
    let families = [FontFamily::Proportional, FontFamily::Monospace];
    let families = families.map(|family| InsertFontFamily {
        family,
        priority: FontPriority::Lowest,
    });
    window.add_font(FontInsert::new(
        "fallback",
        FontData::from_owned(bytes),
        families.into(),
    ));
}

pub fn apply(window: &Context) {
    add_fallback_font(window);
    window.set_theme(Theme::Dark);
    window.global_style_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 11.5),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(6.0, 5.0);
        spacing.button_padding = vec2(8.0, 3.0);
        spacing.interact_size.y = 22.0;
        spacing.slider_rail_height = 4.0;
        spacing.indent = 14.0;
        spacing.tooltip_width = 320.0;
        spacing.combo_height = 440.0;
        spacing.scroll = ScrollStyle {
            bar_width: 6.0,
            ..ScrollStyle::thin()
        };
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = HEADER;
        visuals.extreme_bg_color = BACKDROP;
        visuals.weak_text_color = Some(WEAK);
        visuals.error_fg_color = ERROR;
        visuals.warn_fg_color = ACCENT;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.5 };
        visuals.selection.bg_fill = Color32::from_rgb(0x7a, 0x58, 0x24);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(0xff, 0xe6, 0xbf));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x38, 0x3a, 0x41);
        widgets.noninteractive.fg_stroke.color = TEXT;
        let states = [
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
            &mut widgets.open,
        ];
        for (state, grey) in states.into_iter().zip([0x3a, 0x48, 0x54, 0x48]) {
            let fill = Color32::from_rgb(grey, grey + 2, grey + 9);
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = TEXT;
            state.corner_radius = CornerRadius::same(4);
            state.expansion = 0.0;
        }
    });
}

/// The button that a dialog or a bar is there for.
pub fn main_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(BACKDROP)).fill(ACCENT)
}

/// Paints `text` on a dark plate, so that it reads over any picture.
pub fn tag(ui: &Ui, at: Pos2, anchor: Align2, text: &str) {
    let galley = ui
        .painter()
        .layout_no_wrap(text.to_owned(), FontId::proportional(13.5), TEXT);
    let plate = anchor.anchor_size(at, galley.size() + vec2(16.0, 8.0));
    ui.painter().rect_filled(plate, 4.0, PANEL);
    ui.painter().galley(plate.min + vec2(8.0, 4.0), galley, TEXT);
}

/// A symbol that is drawn from lines, since the built-in font has few.
#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Plus,
    Cross,
    Revert,
}

impl Icon {
    fn paint(self, ui: &Ui, center: Pos2, color: Color32) {
        let at = |x: f32, y: f32| center + vec2(x, y);
        let line = |points: &[(f32, f32)]| Shape::line(points.iter().map(|&(x, y)| at(x, y)).collect(), (1.4, color));
        let bar = |x: f32| Shape::rect_filled(Rect::from_center_size(at(x, 0.0), vec2(3.5, 12.0)), 1.0, color);
        ui.painter().extend(match self {
            Self::Play => {
                vec![Shape::convex_polygon(
                    vec![at(-4.0, -6.5), at(7.0, 0.0), at(-4.0, 6.5)],
                    color,
                    Stroke::NONE,
                )]
            }
            Self::Pause => vec![bar(-3.0), bar(3.0)],
            Self::Plus => vec![line(&[(-5.0, 0.0), (5.0, 0.0)]), line(&[(0.0, -5.0), (0.0, 5.0)])],
            Self::Cross => vec![line(&[(-4.0, -4.0), (4.0, 4.0)]), line(&[(-4.0, 4.0), (4.0, -4.0)])],
            Self::Revert => {
                let arc = (0..=12).map(|step| 4.5 * Vec2::angled(-2.6 + step as f32 * 0.42));
                let arc: Vec<_> = arc.map(|point| (point.x, point.y)).collect();
                vec![line(&arc), line(&[(-4.6, -5.6), (-4.4, -1.6), (-0.6, -1.8)])]
            }
        });
    }

    /// The symbol as a button called `name`.
    pub fn button(self, ui: &mut Ui, name: &str) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(20.0), Sense::click());
        if response.hovered() || response.has_focus() {
            ui.painter()
                .rect_filled(rect, 4.0, ui.visuals().widgets.hovered.bg_fill);
        }
        let color = if matches!(self, Self::Revert) { ACCENT } else { TEXT };
        self.paint(ui, rect.center(), color);
        named(response, Role::Button, name)
    }
}

/// Tells assistive tools and tests what a hand-painted widget is.
pub fn named(response: Response, role: Role, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(role, true, name));
    response
}

/// What came of a frame of a dialog.
pub struct Dialog<T> {
    answer: Option<T>,
    is_dismissed: bool,
}

impl<T> Dialog<T> {
    /// The answer, if there is one yet. Escape, or a click beside the dialog, gives `cancel`.
    pub fn or_cancel(self, cancel: T) -> Option<T> {
        self.answer.or(self.is_dismissed.then_some(cancel))
    }
}

/// Shows a dialog over the whole window.
pub fn dialog<T>(window: &Context, title: &str, width: f32, body: impl FnOnce(&mut Ui) -> Option<T>) -> Dialog<T> {
    let frame = Frame::popup(&window.global_style()).inner_margin(18).corner_radius(8);
    let modal = Modal::new(Id::unique(title)).frame(frame).show(window, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(8.0);
        body(ui)
    });
    Dialog {
        is_dismissed: modal.should_close(),
        answer: modal.inner,
    }
}

/// The row of buttons at the foot of a dialog, from the right.
pub fn buttons<T>(ui: &mut Ui, row: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(10.0);
    ui.spacing_mut().button_padding = vec2(14.0, 5.0);
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner)
        .inner
}
