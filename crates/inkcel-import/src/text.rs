//! Text in files, and text from files in messages.

use std::borrow::Cow;

use crate::error::Result;

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `text` with control and direction characters written as escapes, and with the middle of a very long one left out.
pub fn printable(text: &str) -> String {
    const KEPT: usize = 400;
    let length = text.chars().count();
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if (KEPT..length.saturating_sub(KEPT)).contains(&index) {
            shown.extend((index == KEPT).then_some('…'));
        } else if letter.is_control()
            || matches!(letter, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// The lines of `text`, each with its number from 1, whichever of LF, CRLF and CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    (1..).map_while(move |number| {
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).or((!rest.is_empty()).then_some(rest.len()))?;
        let (line, after) = rest.split_at(end);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        Some((number, line))
    })
}

/// The first word of `line`, and what follows it.
pub fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim_ascii();
    let (word, rest) = line.split_at(line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len()));
    (word, rest.trim_ascii_start())
}

/// The finite number that `word` spells.
pub fn number(word: &str) -> Result<f64> {
    fast_float2::parse(word).ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
        let hint = if word.contains(',') { " (decimals take a point, not a comma)" } else { "" };
        error!(Damaged, "{word:?} is not a finite number{hint}")
    })
}

/// The next `N` of `words` as numbers.
pub fn numbers<'a, const N: usize>(words: &mut impl Iterator<Item = &'a str>) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    for (found, value) in values.iter_mut().enumerate() {
        *value = number(words.next().ok_or_else(|| error!(Damaged, "it needs {N} numbers, and has {found}"))?)?;
    }
    Ok(values)
}
