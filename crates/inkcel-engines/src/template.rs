//! Fills in the files of `templates`.

/// The text of a file of `templates`.
macro_rules! template {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $path))
    };
}
pub(crate) use template;

/// `template`, with each `{{name}}` replaced by its value. A value is never looked into, and an empty one takes its line
/// with it.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut text = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once("{{") {
        let (name, after) = after.split_once("}}").expect("a template closes its braces");
        let (_, value) = values
            .iter()
            .find(|(own, _)| *own == name)
            .expect("a template is given all its values");
        text += before;
        rest = after;
        let line_start = text.rfind('\n').map_or(0, |end| end + 1);
        let indent = text[line_start..].to_owned();
        match (indent.trim().is_empty(), value.trim_end()) {
            (true, "") => {
                text.truncate(line_start);
                rest = rest.trim_start_matches('\r').strip_prefix('\n').unwrap_or(rest);
            }
            (true, lines) => text += &lines.replace('\n', &format!("\n{indent}")),
            (false, _) => text += value,
        }
    }
    text + rest
}

/// A number as short as it can be for what a picture shows, with a point in it.
pub fn number(value: impl Into<f64>) -> String {
    let rounded: f32 = format!("{:.5e}", value.into()).parse().unwrap_or_default();
    let text = (rounded.clamp(f32::MIN, f32::MAX) + 0.0).to_string();
    if text.contains('.') { text } else { text + ".0" }
}

/// Numbers, with commas between.
pub fn numbers<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(values.into_iter().map(number)).join(", ")
}
