//! The `inkcel render` command that draws what is on screen.

use inkcel::Pass;
use serde_json::Value;

use super::{Document, text, tidy};
use crate::key::{Key, entries, items};

fn is_plain(word: &str, signs: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || signs.contains(letter))
}

/// `word` as one word of the system's shell: PowerShell on Windows, and a POSIX shell elsewhere.
fn quoted(word: &str) -> String {
    if is_plain(word, "_-./=:") && (cfg!(unix) || !word.contains('=')) {
        word.to_owned()
    } else if cfg!(windows) {
        // PowerShell ends a quotation at curly quotes too.
        let doubled = |letter| vec![letter; 1 + usize::from("'‘’‚‛".contains(letter))];
        format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Adds a `--set` for each value under `key`. A table with a name that `--set` cannot spell is given whole.
fn settings(key: &Key, value: &Value, words: &mut Vec<String>) {
    let spellable = entries(value).all(|(name, _)| is_plain(name, "_-"));
    if items(value).first().is_some_and(Value::is_object) {
        items(value)
            .iter()
            .enumerate()
            .for_each(|(index, table)| settings(&key.at(index), table, words));
    } else if spellable && entries(value).next().is_some() {
        entries(value).for_each(|(name, inner)| settings(&key.at(name), inner, words));
    } else {
        words.extend(["--set".to_owned(), format!("{key}={}", text::inline(value))]);
    }
}

/// The command for `pass` of `document`, `time` seconds in.
pub fn command_line(document: &Document, pass: Pass, time: f64) -> String {
    let mut words = vec!["inkcel".to_owned(), "render".to_owned()];
    if let Some(file) = document.scene_file().filter(|_| !document.is_unsaved()) {
        words.push(file.to_string_lossy().into_owned());
    } else {
        let mut tree = document.tree().clone();
        Key::new("image.time").set(&mut tree, Value::Null);
        for (flag, key) in [
            (None, Key::new("model.0.path")),
            (Some("--look"), Key::new("look.preset")),
        ] {
            if let Some(word) = key.get(&tree).as_str() {
                words.extend(flag.into_iter().chain([word]).map(str::to_owned));
                key.set(&mut tree, Value::Null);
            }
        }
        entries(&tidy(tree)).for_each(|(name, value)| settings(&Key::new(name), value, &mut words));
    }
    if time != 0.0 || document.scene().image().time.is_some() {
        words.extend(["--time".to_owned(), time.to_string()]);
    }
    if pass != Pass::Picture {
        words.extend(["--pass".to_owned(), pass.to_string()]);
    }
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}
