//! The widget for each kind of plain value. Each gives the new value when the user changes it.

use eframe::egui::{
    Button, Checkbox, ComboBox, DragValue, Response, RichText, Slider, SliderClamping, TextEdit, Ui, vec2,
};
use inkcel::{Color, Length};
use inkcel_scene::Fault;
use serde_json::{Value, json};

use super::{picker, words::title};
use crate::{schema::Numbers, viewport::camera::rounded};

const NUMBER_WIDTH: f32 = 52.0;
const UNIT_WIDTH: f32 = 50.0;

/// A button that fills the row and stands for a value that is left to inkcel.
pub fn unset(ui: &mut Ui, name: &str, text: &str) -> bool {
    let button = Button::new(RichText::new(text).weak()).min_size(vec2(ui.available_width(), 0.0));
    ui.add(button).accessible_name(name).clicked()
}

pub fn switch(ui: &mut Ui, name: &str, value: Option<bool>) -> Option<Value> {
    let mut on = value.unwrap_or_default();
    let response = ui.add(Checkbox::without_text(&mut on).indeterminate(value.is_none()));
    response.accessible_name(name).changed().then(|| on.into())
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(
        || {
            if value.is_null() {
                "Auto".to_owned()
            } else {
                value.to_string()
            }
        },
        title,
    )
}

pub fn choice(ui: &mut Ui, name: &str, choices: &[(Value, String)], value: &Value) -> Option<Value> {
    let mut chosen = None;
    let list = ComboBox::from_id_salt(name)
        .width(ui.available_width())
        .selected_text(word(value))
        .show_ui(ui, |ui| {
            for (choice, about) in choices {
                let response = ui.selectable_label(choice == value, word(choice));
                if super::words::explained(response, about).clicked() {
                    chosen = Some(choice.clone());
                }
            }
        });
    list.response.accessible_name(name);
    chosen
}

fn number_value(number: f64, numbers: Numbers) -> Value {
    let number = number.clamp(numbers.low, numbers.high);
    if numbers.whole {
        json!(number.round().min(u32::MAX.into()) as u32)
    } else {
        json!(number)
    }
}

/// A number to drag or to type, `width` points wide, that moves by about `speed` for each point.
fn dragged(ui: &mut Ui, name: &str, number: &mut f64, whole: bool, speed: f64, width: f32) -> bool {
    let speed = if whole { 1.0 } else { speed.max(number.abs() * 0.005) };
    let field = DragValue::new(number)
        .speed(speed)
        .update_while_editing(false)
        .clip_text(true);
    let field = field.custom_formatter(|number, _| rounded(number, 3 - number.abs().log10() as i32).to_string());
    ui.add_sized([width, ui.spacing().interact_size.y], field)
        .accessible_name(name)
        .changed()
        && number.is_finite()
}

fn slid(ui: &mut Ui, name: &str, number: &mut f64, numbers: Numbers, is_wide: bool, spare: f32) -> bool {
    ui.spacing_mut().slider_width = (ui.available_width() - spare - ui.spacing().item_spacing.x).max(30.0);
    let slider = Slider::new(number, numbers.low..=numbers.high)
        .show_value(false)
        .clamping(SliderClamping::Never);
    let slider = slider
        .logarithmic(is_wide)
        .smallest_positive(if numbers.whole { 1.0 } else { 0.05 });
    ui.add(slider).accessible_name(format!("{name} slider")).changed()
}

/// A slider where the range is of a size to slide over, and a number. `usual` is a typical value.
pub fn number(ui: &mut Ui, name: &str, numbers: Numbers, usual: f64, mut number: f64) -> Option<Value> {
    let span = numbers.high - numbers.low;
    let changed = if span <= 1e5 {
        let is_wide = numbers.low >= 0.0 && numbers.high >= 20.0 * usual.max(0.5);
        let speed = if is_wide { 0.01 } else { span / 400.0 };
        // A range that reaches a little beyond 0 and 1 does so for rare cases, which can be typed.
        let is_share = numbers.low < 0.0 && numbers.high > 1.0 && span <= 5.0;
        let travel = if is_share {
            Numbers {
                low: 0.0,
                high: 1.0,
                ..numbers
            }
        } else {
            numbers
        };
        slid(ui, name, &mut number, travel, is_wide, NUMBER_WIDTH)
            | dragged(ui, name, &mut number, numbers.whole, speed, NUMBER_WIDTH)
    } else {
        dragged(ui, name, &mut number, numbers.whole, usual * 0.01, ui.available_width())
    };
    changed.then(|| number_value(number, numbers))
}

/// Several numbers side by side.
pub fn vector(ui: &mut Ui, name: &str, numbers: Numbers, usual: f64, parts: &[Value]) -> Option<Value> {
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = ((ui.available_width() + 3.0) / parts.len() as f32 - 3.0).floor();
    let mut changed = None;
    for (index, part) in parts.iter().enumerate() {
        let mut number = part.as_f64().unwrap_or_default();
        if dragged(
            ui,
            &format!("{name}.{index}"),
            &mut number,
            numbers.whole,
            usual * 0.01,
            width,
        ) {
            changed.get_or_insert_with(|| parts.to_vec())[index] = number_value(number, numbers);
        }
    }
    changed.map(Value::Array)
}

/// A unit of [`Length`].
struct Unit {
    sign: &'static str,
    about: &'static str,
    make: fn(f64) -> Length,
    pixels: f64,
}

/// The pixels in one of each unit that is not itself a pixel.
#[derive(Clone, Copy)]
pub struct Scale {
    pub percent: f64,
    pub world: f64,
}

/// A width with its unit. Changing the unit keeps the width.
pub fn length(ui: &mut Ui, name: &str, scale: Scale, length: Length) -> Option<Value> {
    let units = [
        Unit {
            sign: "px",
            about: "Pixels",
            make: Length::Pixels,
            pixels: 1.0,
        },
        Unit {
            sign: "%",
            about: "Hundredths of the picture's height",
            make: Length::Percent,
            pixels: scale.percent,
        },
        Unit {
            sign: "m",
            about: "World units",
            make: Length::World,
            pixels: scale.world,
        },
        Unit {
            sign: "–",
            about: "Pixels, or a classic outline's own unit",
            make: Length::Bare,
            pixels: 1.0,
        },
    ];
    let mut amount = length.amount();
    let unit = units.iter().find(|unit| (unit.make)(amount) == length)?;
    let numbers = Numbers {
        whole: false,
        low: 0.0,
        high: 2.5 * scale.percent / unit.pixels,
    };
    let spare = NUMBER_WIDTH + UNIT_WIDTH + ui.spacing().item_spacing.x;
    let moved = slid(ui, name, &mut amount, numbers, false, spare)
        | dragged(ui, name, &mut amount, false, numbers.high / 400.0, NUMBER_WIDTH);
    let mut changed = moved.then(|| (unit.make)(amount.max(0.0)));
    ui.spacing_mut().button_padding.x = 5.0;
    let list = ComboBox::from_id_salt(name)
        .width(UNIT_WIDTH)
        .selected_text(unit.sign)
        .show_ui(ui, |ui| {
            for other in &units {
                if ui
                    .selectable_label(other.sign == unit.sign, format!("{}   {}", other.sign, other.about))
                    .clicked()
                {
                    let amount = amount * unit.pixels / other.pixels;
                    changed = Some((other.make)(rounded(amount, 3 - amount.max(1e-9).log10() as i32)));
                }
            }
        });
    list.response.accessible_name(format!("{name} unit"));
    changed.map(|length| json!(length))
}

/// A line of text, whose new content is given when the user leaves it.
pub fn text(ui: &mut Ui, name: &str, text: &str) -> Option<String> {
    let id = ui.scope_id().with(name);
    let mut typed = ui.data_mut(|data| data.get_temp(id)).unwrap_or_else(|| text.to_owned());
    let field = TextEdit::singleline(&mut typed)
        .id(id)
        .margin(vec2(6.0, 3.0))
        .desired_width(ui.available_width());
    let response: Response = ui.add(field).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (response.lost_focus() && typed != text).then_some(typed)
}

/// A swatch that opens a picker, and the colour as text. Text that is no colour gives the reason.
pub fn color(ui: &mut Ui, name: &str, color: Color) -> Option<Result<Color, Fault>> {
    let size = vec2((ui.available_width() - 96.0).max(30.0), ui.spacing().interact_size.y);
    let picked = picker::swatch(ui, name, size, color);
    text(ui, name, &color.to_string())
        .map(|typed| typed.parse())
        .or(picked.map(Ok))
}
