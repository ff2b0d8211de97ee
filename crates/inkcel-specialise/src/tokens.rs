//! The words, numbers, signs and comments of WGSL.

use crate::{Error, tree::Kind};

/// The longer first.
const SIGNS: [&str; 38] = [
    "->", "++", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "|=", "&=", "+", "-", "*", "/",
    "%", "&", "|", "^", "!", "~", "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ";", ":",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Number(f64, Kind),
    Sign(&'static str),
}

pub struct Placed<'a> {
    pub token: Token<'a>,
    /// Its whole line, for messages.
    pub line: &'a str,
    /// The lines of comment just above it.
    pub comment: Vec<String>,
}

/// The number that `code` starts with, and its length.
fn number(code: &str) -> Option<(Token<'static>, usize)> {
    let is_hex = code.starts_with("0x");
    let goes_on = |(at, letter): &(usize, char)| {
        letter.is_ascii_alphanumeric() || *letter == '.' || !is_hex && *letter == '-' && code[..*at].ends_with('e')
    };
    let length = code.char_indices().take_while(goes_on).count();
    let (digits, kind) = match code[..length].split_at(length - 1) {
        (digits, "u") => (digits, Kind::Uint),
        (digits, "i") => (digits, Kind::Int),
        _ if !is_hex && code[..length].contains(['.', 'e']) => (&code[..length], Kind::Float),
        _ => (&code[..length], Kind::Abstract),
    };
    let value = match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok()?.into(),
        None => digits.parse().ok()?,
    };
    Some((Token::Number(value, kind), length))
}

/// The token that `code` starts with, and its length.
fn first(code: &str) -> Option<(Token<'_>, usize)> {
    if code.starts_with(|letter: char| letter.is_ascii_digit()) {
        return number(code);
    }
    let length = code
        .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .unwrap_or(code.len());
    if length > 0 {
        return Some((Token::Word(&code[..length]), length));
    }
    let sign = SIGNS.into_iter().chain(["."]).find(|sign| code.starts_with(sign))?;
    Some((Token::Sign(sign), sign.len()))
}

pub fn read(text: &str) -> Result<Vec<Placed<'_>>, Error> {
    let mut tokens = Vec::new();
    let mut comment = Vec::new();
    for line in text.lines().map(str::trim) {
        if line.is_empty() {
            comment.clear();
        } else if line.starts_with("//") {
            comment.push(line.to_owned());
            continue;
        }
        let mut rest = line;
        while !rest.is_empty() {
            let (token, length) = first(rest).ok_or_else(|| Error(format!("cannot read `{rest}`")))?;
            let comment = std::mem::take(&mut comment);
            tokens.push(Placed { token, line, comment });
            rest = rest[length..].trim_start();
        }
    }
    Ok(tokens)
}
