//! Cuts WGSL down to what one look uses, and writes it in the shading languages of game engines.
//!
//! It works on a tree of its own, and not on naga's, because the result is for people to edit: names, comments, loops
//! and the order of terms all stay as they were written.
//!
//! The subset is pure functions of 32-bit values, structs, constants and variables that only the host writes; and
//! `let`, `var`, assignment, `if`, `for` and `return`. Two things are not WGSL. A function may end in `;`, and is then
//! the host's to write. And `style` is no value but the root of *paths*, such as `style.rim.kind`, whose values are
//! [facts](Program::know).
//!
//! ```
//! use inkcel_specialise::{Dialect, Language, Program};
//!
//! let mut program = Program::default();
//! program.add("fn tinted(style: Style, c: vec3f) -> vec3f { if style.on { return c * style.tint; } return c; }")?;
//! program.add("var<private> tint: f32; fn main(c: vec3f) -> vec3f { return tinted(style, c) + 1; }")?;
//! program.know("style.on", "true")?;
//! program.know("style.tint", "tint")?;
//! let text = program.specialised(&["main"])?.text(&Dialect::of(Language::Hlsl));
//! assert!(text.contains("float3 tinted(float3 c) {\n    return c * tint;\n}") && text.contains("tinted(c) + 1.0"));
//! # Ok::<(), inkcel_specialise::Error>(())
//! ```

mod calls;
mod fold;
mod parse;
mod prune;
mod simplify;
mod tokens;
mod tree;
mod types;
mod write;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use tree::{Definition, Expr, Function, Item};
pub use write::{Dialect, Language};

/// WGSL that is outside the subset, or a path that nothing is known of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Functions, structs, constants and variables, with what is known of them.
#[derive(Clone, Debug, Default)]
pub struct Program {
    items: IndexMap<String, Item>,
    /// By a path, or by a struct's name and a field's.
    facts: HashMap<String, Expr>,
    /// What is written elsewhere, and so must not change.
    shared: HashSet<String>,
    /// What the host calls.
    entries: Vec<String>,
}

impl Program {
    /// Adds the items of `wgsl`. Each takes the place of an earlier one of its name.
    ///
    /// A call of `f` with the path `style.a.b` goes to `f_a_b`, without that argument, if there is such a function.
    pub fn add(&mut self, wgsl: &str) -> Result<(), Error> {
        self.items.extend(parse::items(wgsl)?);
        Ok(())
    }

    /// Adds a variable of the type `ty` that the host writes, unless its name is a function's.
    pub fn declare(&mut self, name: &str, ty: &str) -> Result<(), Error> {
        if self.function(name).is_some() {
            return Err(Error(format!("{name} is both a variable and a function")));
        }
        self.add(&format!("var<private> {name}: {ty};"))
    }

    /// Gives the value, as a WGSL expression, of a path such as `style.rim.kind` or of a field such as `Light.kind`.
    pub fn know(&mut self, subject: &str, value: &str) -> Result<(), Error> {
        self.facts.insert(subject.to_owned(), parse::expression(value)?);
        Ok(())
    }

    /// Takes the items of `library`, whose text comes before its own.
    pub fn share(&mut self, library: &Self) {
        self.shared.extend(library.items.keys().cloned());
        self.items.extend(library.items.clone());
    }

    /// What `entries` need, with all that the facts decide decided. Structs that are among them keep every field.
    pub fn specialised(&self, entries: &[&str]) -> Result<Self, Error> {
        let mut program = Self {
            entries: entries.iter().map(|&name| name.to_owned()).collect(),
            ..self.clone()
        };
        // Paths go first: until they have, what a function needs cannot be told.
        while calls::instantiate(&mut program) | simplify::all(&mut program) {}
        prune::unreached(&mut program);
        if let Some(path) = program.expressions().find_map(Expr::path) {
            return Err(Error(format!("nothing is known of {path}")));
        }
        while prune::fields(&mut program) | calls::trim_parameters(&mut program) | simplify::all(&mut program) {
            prune::unreached(&mut program);
        }
        calls::name_sole_instances(&mut program);
        Ok(program)
    }

    /// Whether it has the item `name`.
    pub fn has(&self, name: &str) -> bool {
        self.items.contains_key(name)
    }

    fn function(&self, name: &str) -> Option<&Function> {
        match &self.items.get(name)?.definition {
            Definition::Function(function) => Some(function),
            _ => None,
        }
    }

    fn functions(&self) -> impl Iterator<Item = (&String, &Function)> {
        self.items.keys().filter_map(|name| Some((name, self.function(name)?)))
    }

    fn set_function(&mut self, name: &str, function: Function) {
        self.items[name].definition = Definition::Function(function);
    }

    /// Every expression of every function, and all within those.
    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.functions().flat_map(|(_, function)| function.expressions())
    }

    /// Whether the parameters or the fields of `name` must stay as they are.
    fn is_fixed(&self, name: &str) -> bool {
        self.shared.contains(name)
            || self.entries.iter().any(|entry| entry == name)
            || self.function(name).is_some_and(|function| function.body.is_none())
    }

    /// Changes each function in turn by `change`, which sees the program as it was. Says whether any has changed.
    fn change_functions(&mut self, change: impl Fn(&Self, &str, &mut Function)) -> bool {
        let mut changed = Vec::new();
        for (name, function) in self.functions() {
            let mut new = function.clone();
            change(self, name, &mut new);
            changed.extend((new != *function).then(|| (name.clone(), new)));
        }
        let any = !changed.is_empty();
        changed
            .into_iter()
            .for_each(|(name, function)| self.set_function(&name, function));
        any
    }
}
