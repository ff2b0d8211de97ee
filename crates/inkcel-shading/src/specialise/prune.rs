//! Leaves out the functions, constants, structs and fields of the style that nothing uses.

use std::collections::HashSet;

use super::syntax::{Item, ItemKind, Statement, names};

/// The name and the type of a field.
fn field(statement: &Statement) -> (&str, &str) {
    let (name, ty) = statement.arms[0].code.split_once(": ").unwrap_or_default();
    (name, names(ty.trim_start_matches("array<")).next().unwrap_or_default())
}

fn find<'a>(items: &'a [Item], name: &str) -> Option<&'a Item> {
    items.iter().find(|item| item.name == name)
}

/// The names of the items that `roots` lead to, through those that `follows` accepts.
fn closure(items: &[Item], roots: &[&str], follows: impl Fn(&Item) -> bool) -> HashSet<String> {
    let mut found = HashSet::new();
    let mut waiting = roots.to_vec();
    while let Some(name) = waiting.pop() {
        if let Some(item) = find(items, name).filter(|item| follows(item))
            && found.insert(name.to_owned())
        {
            waiting.extend(item.statement.code().into_iter().flat_map(free_names));
        }
    }
    found
}

/// The names in `code` that do not follow a dot.
fn free_names(code: &str) -> impl Iterator<Item = &str> {
    code.split('.')
        .enumerate()
        .flat_map(|(index, piece)| names(piece).skip(usize::from(index > 0)))
}

/// Each `whole.part` in `code`. An element of an array counts as its array.
fn accesses(code: &str) -> Vec<(String, String)> {
    let pieces: Vec<&str> = code.split('.').collect();
    let access = |pair: &[&str]| {
        let whole = pair[0]
            .rsplit_once('[')
            .filter(|_| pair[0].ends_with(']'))
            .map_or(pair[0], |(array, _)| array);
        Some((names(whole).last()?.to_owned(), names(pair[1]).next()?.to_owned()))
    };
    pieces.windows(2).filter_map(access).collect()
}

/// `items`, without all that `entries` do not need.
pub fn reachable(mut items: Vec<Item>, entries: &[&str]) -> Vec<Item> {
    let called = closure(&items, entries, |item| item.kind == ItemKind::Function);
    let code = items
        .iter()
        .filter(|item| called.contains(&item.name))
        .flat_map(|item| item.statement.code());
    let read: HashSet<(String, String)> = code.flat_map(accesses).collect();
    // A value of one of these is named after its type, as `rim` is.
    let of_style = closure(&items, &["Style"], |item| item.kind == ItemKind::Struct);
    for item in items.iter_mut().filter(|item| of_style.contains(&item.name)) {
        let whole = item.name.to_lowercase();
        // The entries take these parts directly.
        let is_passed = |name: &str| whole == "style" && name == "flow" && called.contains("flowed");
        item.body_mut()
            .retain(|it| is_passed(field(it).0) || read.contains(&(whole.clone(), field(it).0.to_owned())));
    }
    let needed = closure(&items, entries, |_| true);
    items.retain(|item| needed.contains(&item.name));
    items
}

/// Whether the style in `items` still has the number at `path`. Of a texture, which is the host's own type,
/// only `levels` is kept: it is 0 where there is no picture.
pub fn has_field(items: &[Item], path: &str) -> bool {
    let mut ty = "Style";
    for step in path.split('.').filter_map(|step| names(step).next()) {
        let Some(item) = find(items, ty) else {
            return ty != "Texture" || step == "levels";
        };
        let Some((_, inner)) = item.body().iter().map(field).find(|(name, _)| *name == step) else {
            return false;
        };
        ty = inner;
    }
    true
}
