//! Names from users' files, made fit for other places.

use std::collections::HashSet;

const LONGEST: usize = 60;
/// Windows keeps these for devices, whatever follows the dot.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// `name` with nothing in it that a file system, a URL or a quoted string would take for more than text.
pub fn file_stem(name: &str) -> String {
    let safe = |letter: char| {
        if letter.is_alphanumeric() || " -.()".contains(letter) {
            letter
        } else {
            '_'
        }
    };
    let stem = String::from_iter(name.chars().take(LONGEST).map(safe));
    let stem = stem.trim_matches([' ', '.']);
    let first = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = first.len() <= 4 && DEVICES.contains(&first.trim_end_matches(|it: char| it.is_ascii_digit()));
    match stem {
        "" => "model".to_owned(),
        _ if is_device => format!("_{stem}"),
        _ => stem.to_owned(),
    }
}

/// `rim_width` as `RimWidth`, with `between` between the words. Anything but ASCII letters and digits parts words.
pub fn capitalised(name: &str, between: &str) -> String {
    let words = name
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    Vec::from_iter(words.map(|word| word[..1].to_ascii_uppercase() + &word[1..])).join(between)
}

/// Gives out names that differ in more than letter case.
#[derive(Default)]
pub struct Unique {
    taken: HashSet<String>,
    /// The numbers that have been added so far. Counting on from there keeps many copies of one name quick.
    added: usize,
}

impl Unique {
    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.to_lowercase()) {
            self.added += 1;
            name = format!("{wanted}_{}", self.added + 1);
        }
        name
    }
}
