//! Matching and suggesting names.

use wildmatch::WildMatch;

/// Whether `pattern` is `name`, or a glob (`*`, `?`) that matches it. Letter case does not matter.
pub fn matches(pattern: &str, name: &str) -> bool {
    WildMatch::new_case_insensitive(pattern).matches(name)
}

/// Where `typed` is among `known`: as it is typed if it can be, or else in any letter case.
pub fn position<'a>(typed: &str, mut known: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    known
        .clone()
        .position(|name| name == typed)
        .or_else(|| known.position(|name| name.eq_ignore_ascii_case(typed)))
}

/// The one of `known` that `typed` was most likely meant to be.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| match typed.len().max(name.len()) {
        // Comparing takes the product of the lengths, and a file may hold a name of any length.
        200.. => 0.0,
        _ if strsim::damerau_levenshtein(&typed, name) <= 1 => 1.0,
        _ => strsim::jaro_winkler(&typed, name),
    };
    let scored = known.into_iter().map(|name| (likeness(&name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The message for a name that is none of `known`, which are each a `noun`.
pub fn unknown<'a>(noun: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 100;
    let known: indexmap::IndexSet<&str> = known.into_iter().filter(|name| !name.is_empty()).collect();
    if known.is_empty() {
        return format!("no {noun} matches {typed:?}: there is none with a name");
    }
    let guess = closest(typed, known.iter().copied()).map(|name| format!(" Did you mean {name:?}?"));
    let mut list: Vec<String> = known
        .iter()
        .take(LISTED)
        .map(|name| name.escape_debug().to_string())
        .collect();
    if known.len() > LISTED {
        list.push(format!("and {} more", known.len() - LISTED));
    }
    format!(
        "no {noun} matches {typed:?}.{} The choices are: {}",
        guess.unwrap_or_default(),
        list.join(", ")
    )
}
