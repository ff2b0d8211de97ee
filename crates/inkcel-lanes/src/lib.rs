//! Translates pure WGSL functions to Rust over SIMD lanes. It runs in a build script.
//!
//! Every value is taken apart into scalars. Each scalar is either *uniform*, a plain `f32`, `i32`, `u32` or `bool`, or
//! *varying*, with one value in each lane. A function is translated once for each mix of uniform and varying arguments
//! that it is called with. A branch on a varying value runs under a mask, and is skipped when no lane takes it.
//!
//! The subset is 32-bit scalars, vectors, matrices, structs and arrays; read-only uniform and storage variables; `if`,
//! `return`, and loops that all lanes leave together; and the built-ins in `builtins.rs`. Anything else is an
//! [`Error`] with its line. The output expects the contents of `inkcel_shading::lanes` in scope.

mod builtins;
mod code;
mod expression;
mod function;
mod layout;

use std::{collections::HashMap, fmt};

use naga::{Handle, Module, Span, valid};

/// A function that Rust code calls.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// Its name, in WGSL and in Rust.
    pub name: &'a str,
    /// The parameters that are the same in all lanes. If all are, so is its result.
    pub uniform: &'a [&'a str],
}

/// What to translate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Job<'a> {
    /// The name and text of each WGSL file. They are joined in order.
    pub files: &'a [(&'a str, &'a str)],
    /// The functions to translate, along with those that they call.
    pub exports: &'a [Export<'a>],
    /// Storage arrays that lanes mostly read side by side, so that it pays to check for that.
    pub read_in_runs: &'a [&'a str],
    /// Storage arrays whose elements overlap: element i is the words from i on, and Rust supplies plain words.
    pub sliding: &'a [&'a str],
    /// Functions that are part of each caller however long they are, so that its constant arguments decide their branches.
    pub inlined: &'a [&'a str],
}

/// The translation.
#[derive(Clone, Debug)]
pub struct Output {
    /// The scalar constants, the structs that variables hold, `BINDINGS`, and `Globals`, which borrows every variable.
    pub layout: String,
    /// The functions.
    pub functions: String,
}

/// WGSL that is wrong, or outside the subset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file.
    pub file: String,
    /// The line in it, from 1.
    pub line: usize,
    /// What is wrong.
    pub problem: String,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.problem)
    }
}

impl std::error::Error for Error {}

/// A problem at a place in the joined text.
struct Refusal(Span, String);

type Translated<T> = Result<T, Refusal>;

/// A function translated for one mix of arguments.
#[derive(Clone)]
struct Instance {
    name: String,
    /// Which scalars of its result vary.
    varying: Vec<bool>,
    /// The lines that a call to it adds to the caller.
    inlined_lines: usize,
}

struct Translator<'a> {
    module: &'a Module,
    info: &'a valid::ModuleInfo,
    job: Job<'a>,
    instances: HashMap<(Handle<naga::Function>, Vec<bool>), Instance>,
    functions: String,
}

/// Translates `job`.
pub fn translate(job: Job) -> Result<Output, Error> {
    with_text(job.files, |text| translate_text(text, job))
}

/// The scalar constants of `files`, the structs that their variables hold, and `BINDINGS`. They may be any WGSL.
pub fn layouts(files: &[(&str, &str)]) -> Result<String, Error> {
    with_text(files, |text| layout::declarations(&parse(text)?))
}

fn parse(text: &str) -> Translated<Module> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let span = error.labels().next().map(|(span, _)| span).unwrap_or_default();
        Refusal(span, error.emit_to_string(text))
    })
}

/// Runs `work` on `files` joined, and finds the file and the line of its refusal.
fn with_text<T>(files: &[(&str, &str)], work: impl FnOnce(&str) -> Translated<T>) -> Result<T, Error> {
    let text: String = files.iter().flat_map(|(_, text)| [*text, "\n"]).collect();
    work(&text).map_err(|Refusal(span, problem)| {
        let mut offset = span.to_range().unwrap_or_default().start;
        for (file, text) in files {
            if offset <= text.len() {
                return Error {
                    file: file.to_string(),
                    line: text[..offset].matches('\n').count() + 1,
                    problem,
                };
            }
            offset -= text.len() + 1;
        }
        Error {
            file: String::new(),
            line: 0,
            problem,
        }
    })
}

fn translate_text(text: &str, job: Job) -> Translated<Output> {
    let module = parse(text)?;
    let mut validator = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default());
    let info = validator.validate(&module).map_err(|error| {
        Refusal(
            error.spans().last().map(|(span, _)| *span).unwrap_or_default(),
            error.emit_to_string(text),
        )
    })?;
    let mut translator = Translator {
        module: &module,
        info: &info,
        job,
        instances: HashMap::new(),
        functions: String::new(),
    };
    job.exports.iter().try_for_each(|export| translator.export(export))?;
    let layout = layout::globals(&module, job.sliding)? + &layout::declarations(&module)?;
    Ok(Output {
        layout,
        functions: translator.functions,
    })
}
