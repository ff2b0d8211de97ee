//! The names that a text has: those that were written, unless a language has another use for them.

use super::{Dialect, Language};
use crate::{Program, tree::written};

/// Keywords and built-in functions of GLSL, Godot's language or HLSL, which WGSL lets anything be called.
const TAKEN: [&str; 27] = [
    "active", "centroid", "common", "cross", "distance", "dot", "filter", "flat", "half", "input", "instance",
    "length", "line", "linear", "matrix", "noise", "output", "point", "sample", "shared", "sign", "smooth", "step",
    "texture", "triangle", "vector", "vertex",
];

pub struct Names<'a> {
    program: &'a Program,
    dialect: &'a Dialect<'a>,
    /// The locals that can be seen, each as it is known and as the text has it.
    locals: Vec<(String, String)>,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program, dialect: &'a Dialect) -> Self {
        let locals = Vec::new();
        Self {
            program,
            dialect,
            locals,
        }
    }

    pub fn field(&self, name: &str) -> String {
        let is_taken = self.dialect.language != Language::Wgsl && TAKEN.contains(&name);
        if is_taken { format!("{name}_") } else { name.to_owned() }
    }

    pub fn of(&self, name: &str) -> String {
        let local = self
            .locals
            .iter()
            .rfind(|(known, _)| known == name)
            .map(|(_, own)| own.as_str());
        let renamed = self
            .dialect
            .renamed
            .iter()
            .find(|(old, _)| *old == name)
            .map(|(_, new)| *new);
        local.or(renamed).map_or_else(|| self.field(name), str::to_owned)
    }

    /// Names a local. Godot lets none hide another, or anything outside the function.
    pub fn declare(&mut self, known: &str) -> String {
        let first = self.field(written(known));
        let is_free = |name: &String| !self.program.has(name) && self.locals.iter().all(|(_, own)| own != name);
        let numbered = (2..).map(|number| format!("{first}{number}"));
        let name = std::iter::once(first.clone())
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default();
        self.locals.push((known.to_owned(), name.clone()));
        name
    }

    pub fn seen(&self) -> usize {
        self.locals.len()
    }

    pub fn forget_after(&mut self, seen: usize) {
        self.locals.truncate(seen);
    }
}
