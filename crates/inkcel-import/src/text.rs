//! Text in files, and text from files in messages.

use std::borrow::Cow;

use crate::error::Result;

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The bytes of a text file whose names may be in any encoding: as they are, unless a byte-order mark says otherwise.
pub fn bytes_of(file: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(file) {
        Some(_) => decode(file).into_owned().into_bytes().into(),
        None => file.into(),
    }
}

/// A name for showing and matching. A byte that is not UTF-8 is written as `\xE0`, so unlike names stay unlike.
pub fn shown(name: &[u8]) -> String {
    name.utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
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
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut rest = text;
    (1..).map_while(move |number| {
        let end = memchr::memchr2(b'\n', b'\r', rest).or((!rest.is_empty()).then_some(rest.len()))?;
        let (line, after) = rest.split_at(end);
        rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
        Some((number, line))
    })
}

/// [`lines`], for text that is already decoded.
pub fn text_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text.as_bytes()).map(|(number, line)| (number, str::from_utf8(line).unwrap_or_default()))
}

/// The words of `line`.
pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// The first word of `line`, and what follows it.
pub fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii();
    let (word, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii_start())
}

/// `name` without the double quotes around it.
pub fn unquoted(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\"")
        .and_then(|name| name.strip_suffix(b"\""))
        .unwrap_or(name)
}

/// The finite number that `word` spells.
pub fn number(word: &[u8]) -> Result<f64> {
    fast_float2::parse(word)
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| {
            let hint = if word.contains(&b',') {
                " (decimals take a point, not a comma)"
            } else {
                ""
            };
            error!(Damaged, "{:?} is not a finite number{hint}", shown(word))
        })
}

/// [`number`], or NaN where `word` is one of the ways in which C libraries print a number that is not finite.
pub fn any_number(word: &[u8]) -> Result<f64> {
    number(word).or_else(|error| {
        let word = word.to_ascii_lowercase();
        let is_special = [&b"nan"[..], b"inf", b".#"]
            .iter()
            .any(|mark| memchr::memmem::find(&word, mark).is_some());
        if is_special { Ok(f64::NAN) } else { Err(error) }
    })
}

/// The next `N` of `words` as numbers.
pub fn numbers<'a, const N: usize>(
    words: &mut impl Iterator<Item = &'a [u8]>,
    number: impl Fn(&[u8]) -> Result<f64>,
) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    for (found, value) in values.iter_mut().enumerate() {
        *value = number(
            words
                .next()
                .ok_or_else(|| error!(Damaged, "it needs {N} numbers, and has {found}"))?,
        )?;
    }
    Ok(values)
}
