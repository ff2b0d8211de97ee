//! A program as text, in any of the languages.

mod expression;
mod names;

use std::fmt::Write;

use names::Names;

use crate::{
    Program, calls, prune, simplify,
    tree::{Action, Definition, Expr, Function, Item, Kind, Statement, Type},
    types::Types,
};

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// WGSL.
    Wgsl,
    /// GLSL ES 3.00, with `saturate` defined.
    Glsl,
    /// Godot's, with `saturate` defined.
    Godot,
    /// HLSL. A matrix is the transpose of WGSL's, so that an index still gives what WGSL calls a column.
    Hlsl,
}

/// A language, as one host speaks it.
#[derive(Clone, Copy, Debug)]
pub struct Dialect<'a> {
    /// The language.
    pub language: Language,
    /// Items that take another name, since the host has one of theirs.
    pub renamed: &'a [(&'a str, &'a str)],
    /// Constants that the host defines.
    pub given: &'a [&'a str],
    /// A variable that is passed from function to function, since the language has none outside them.
    pub passed: Option<&'a str>,
}

impl Dialect<'_> {
    /// `language`, for a host that asks for nothing.
    pub const fn of(language: Language) -> Self {
        Self {
            language,
            renamed: &[],
            given: &[],
            passed: None,
        }
    }
}

impl Program {
    /// Its text, without what is shared and what the host declares. Each item comes after all that it needs.
    pub fn text(&self, dialect: &Dialect) -> String {
        let mut program = self.clone();
        dialect
            .passed
            .iter()
            .for_each(|variable| calls::pass_along(&mut program, variable));
        let mut text = String::new();
        let mut after_constant = false;
        for name in prune::reached(&program) {
            let item = &program.items[&name];
            let is_hosts = match &item.definition {
                Definition::Function(function) => function.body.is_none(),
                Definition::Variable(_) => true,
                _ => dialect.given.contains(&name.as_str()),
            };
            if !is_hosts && !program.shared.contains(&name) {
                let is_constant = matches!(item.definition, Definition::Constant(_));
                if !(text.is_empty() || is_constant && after_constant) {
                    text.push('\n');
                }
                text += &Writer::item(&program, dialect, &name, item);
                after_constant = is_constant;
            }
        }
        text
    }
}

/// One item being written.
struct Writer<'a> {
    language: Language,
    types: Types<'a>,
    names: Names<'a>,
    text: String,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn item(program: &'a Program, dialect: &'a Dialect, name: &str, item: &Item) -> String {
        let mut writer = Self {
            language: dialect.language,
            types: Types::outside(program),
            names: Names::new(program, dialect),
            text: String::new(),
            depth: 0,
        };
        writer.comment(&item.comment);
        let name = writer.names.of(name);
        let is_wgsl = writer.language == Language::Wgsl;
        match &item.definition {
            Definition::Function(function) => writer.function(&name, function),
            Definition::Struct(fields) => {
                writer.open(&format!("struct {name}"));
                for field in fields {
                    writer.comment(&field.comment);
                    let declared = writer.declared(&writer.names.field(&field.name), &field.ty);
                    writer.line(&format!("{declared}{}", if is_wgsl { ',' } else { ';' }));
                }
                writer.close(if is_wgsl { "" } else { ";" });
            }
            Definition::Constant(value) => {
                let keyword = if writer.language == Language::Hlsl {
                    "static const"
                } else {
                    "const"
                };
                let declared = writer.declared(&name, &writer.types.of(value));
                let value = writer.expression(value, None);
                writer.line(&format!("{keyword} {declared} = {value};"));
            }
            Definition::Variable(_) => {}
        }
        writer.text
    }

    fn line(&mut self, line: &str) {
        _ = writeln!(self.text, "{}{line}", "    ".repeat(self.depth));
    }

    fn comment(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| self.line(line));
    }

    fn open(&mut self, head: &str) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
    }

    fn close(&mut self, tail: &str) {
        self.depth -= 1;
        self.line(&format!("}}{tail}"));
    }

    fn type_name(&self, ty: &Type) -> String {
        let scalar = |kind: &Kind| match kind {
            Kind::Bool => "bool",
            Kind::Float => "float",
            Kind::Int | Kind::Abstract => "int",
            Kind::Uint => "uint",
        };
        match (self.language, ty) {
            (_, Type::Named(name)) => self.names.of(name),
            (Language::Wgsl, _) => ty.name(),
            (_, Type::Scalar(kind)) => scalar(kind).to_owned(),
            (_, Type::Array(element, _)) => self.type_name(element),
            (Language::Hlsl, Type::Vector(kind, size)) => format!("{}{size}", scalar(kind)),
            (Language::Hlsl, Type::Matrix(columns, rows)) => format!("float{columns}x{rows}"),
            (_, Type::Vector(Kind::Float, size)) => format!("vec{size}"),
            (_, Type::Vector(kind, size)) => format!("{}vec{size}", &scalar(kind)[..1]),
            (Language::Glsl, Type::Matrix(columns, rows)) if columns != rows => format!("mat{columns}x{rows}"),
            // Godot has only square matrices. Columns that are not given are zero.
            (_, Type::Matrix(_, rows)) => format!("mat{rows}"),
        }
    }

    fn declared(&self, name: &str, ty: &Type) -> String {
        match (self.language, ty) {
            (Language::Wgsl, _) => format!("{name}: {}", self.type_name(ty)),
            (_, Type::Array(_, length)) => format!("{} {name}[{length}]", self.type_name(ty)),
            _ => format!("{} {name}", self.type_name(ty)),
        }
    }

    fn function(&mut self, name: &str, function: &Function) {
        self.types = Types::within(self.types.program, function);
        let mut parameters = Vec::new();
        for (own, ty) in &function.parameters {
            let own = self.names.declare(own);
            parameters.push(self.declared(&own, ty));
        }
        let result = self.type_name(&function.result);
        self.open(&match self.language {
            Language::Wgsl => format!("fn {name}({}) -> {result}", parameters.join(", ")),
            _ => format!("{result} {name}({})", parameters.join(", ")),
        });
        self.block(function.statements(), function);
        self.close("");
    }

    fn block(&mut self, statements: &[Statement], function: &Function) {
        let seen = self.names.seen();
        for statement in statements {
            self.comment(&statement.comment);
            self.action(&statement.action, function);
        }
        self.names.forget_after(seen);
    }

    fn declaration(&mut self, name: &str, value: &Expr, is_variable: bool) -> String {
        let ty = self.types.of(value);
        let value = self.initial_value(value);
        let name = self.names.declare(name);
        match self.language {
            Language::Wgsl => format!("{} {name} = {value}", if is_variable { "var" } else { "let" }),
            _ => format!("{} = {value}", self.declared(&name, &ty)),
        }
    }

    fn condition(&mut self, condition: &Expr) -> String {
        let condition = self.expression(condition, None);
        if self.language == Language::Wgsl {
            format!("if {condition}")
        } else {
            format!("if ({condition})")
        }
    }

    fn action(&mut self, action: &Action, function: &Function) {
        let line = match action {
            Action::Declare(name, value) => {
                self.declaration(name, value, simplify::assigned(function.statements()).contains(name))
            }
            Action::Assign(target, operator, value) => {
                let kind = self.types.of(target).kind();
                let value = self.expression(value, kind);
                format!(
                    "{} {}= {value}",
                    self.expression(target, None),
                    operator.unwrap_or_default()
                )
            }
            Action::Return(value) => format!("return {}", self.expression(value, function.result.kind())),
            Action::If(condition, then, otherwise) => {
                let head = self.condition(condition);
                self.open(&head);
                return self.branches(then, otherwise, function);
            }
            Action::For(each) => {
                let seen = self.names.seen();
                let start = self.declaration(&each.counter, &each.start, true);
                let condition = self.expression(&each.condition, None);
                let step = match each.step.number() {
                    Some(1.0) => "++".to_owned(),
                    _ => format!(" += {}", self.expression(&each.step, self.types.of(&each.start).kind())),
                };
                self.open(&format!(
                    "for ({start}; {condition}; {}{step})",
                    self.names.of(&each.counter)
                ));
                self.block(&each.body, function);
                self.names.forget_after(seen);
                return self.close("");
            }
        };
        self.line(&format!("{line};"));
    }

    /// All of an `if` that follows its first brace.
    fn branches(&mut self, then: &[Statement], otherwise: &[Statement], function: &Function) {
        self.block(then, function);
        if otherwise.is_empty() {
            return self.close("");
        }
        self.depth -= 1;
        if let [
            Statement {
                action: Action::If(condition, then, otherwise),
                ..
            },
        ] = otherwise
        {
            let head = self.condition(condition);
            self.open(&format!("}} else {head}"));
            return self.branches(then, otherwise, function);
        }
        self.open("} else");
        self.branches(otherwise, &[], function);
    }
}
