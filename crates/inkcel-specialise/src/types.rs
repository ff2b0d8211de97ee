//! The type of any expression.

use std::collections::HashMap;

use crate::{
    Program,
    tree::{Action, Definition, Expr, Field, Function, Kind, Type, actions},
};

const SCALARS: [(&str, char, Kind); 4] = [
    ("f32", 'f', Kind::Float),
    ("i32", 'i', Kind::Int),
    ("u32", 'u', Kind::Uint),
    ("bool", 'b', Kind::Bool),
];

pub const COMPARISONS: [&str; 6] = ["<", ">", "<=", ">=", "==", "!="];

impl Type {
    /// The type that WGSL calls `name`.
    pub fn called(name: &str) -> Self {
        let kind = |letter: char| SCALARS.iter().find(|scalar| scalar.1 == letter).map(|scalar| scalar.2);
        let size = |digit: char| digit.to_digit(5).map(|size| size as usize);
        let built_in = match Vec::from_iter(name.chars())[..] {
            ['v', 'e', 'c', count, letter] => kind(letter)
                .zip(size(count))
                .map(|(kind, size)| Self::Vector(kind, size)),
            ['m', 'a', 't', columns, 'x', rows, 'f'] => size(columns).zip(size(rows)).map(|(c, r)| Self::Matrix(c, r)),
            _ => SCALARS
                .iter()
                .find(|scalar| scalar.0 == name)
                .map(|scalar| Self::Scalar(scalar.2)),
        };
        built_in.unwrap_or_else(|| Self::Named(name.to_owned()))
    }

    /// What WGSL calls it.
    pub fn name(&self) -> String {
        let scalar = |kind: &Kind| SCALARS.iter().find(|scalar| scalar.2 == *kind).unwrap_or(&SCALARS[1]);
        match self {
            Self::Scalar(kind) => scalar(kind).0.to_owned(),
            Self::Vector(kind, size) => format!("vec{size}{}", scalar(kind).1),
            Self::Matrix(columns, rows) => format!("mat{columns}x{rows}f"),
            Self::Array(element, length) => format!("array<{}, {length}>", element.name()),
            Self::Named(name) => name.clone(),
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Scalar(kind) | Self::Vector(kind, _) => Some(*kind),
            Self::Matrix(..) => Some(Kind::Float),
            _ => None,
        }
    }

    /// A scalar or a vector.
    pub fn of(kind: Kind, size: usize) -> Self {
        if size == 1 {
            Self::Scalar(kind)
        } else {
            Self::Vector(kind, size)
        }
    }

    pub fn size(&self) -> usize {
        if let Self::Vector(_, size) = self { *size } else { 1 }
    }

    /// The scalar or the vector with `value` in every place. Of any other type it is zero.
    pub fn filled(&self, value: f64) -> Expr {
        match *self {
            Self::Scalar(kind) => Expr::Number(value, kind),
            Self::Vector(kind, _) => Expr::call(self.name(), [Expr::Number(value, kind)]),
            _ => Expr::call(self.name(), []),
        }
    }

    /// `value`, where this type is expected.
    pub fn given(&self, value: Expr) -> Expr {
        match (self, value) {
            (Self::Scalar(kind), Expr::Number(value, Kind::Abstract)) => Expr::Number(value, *kind),
            (_, value) => value,
        }
    }
}

/// The places of a vector that a swizzle takes.
pub fn swizzle(letters: &str) -> Vec<usize> {
    letters
        .chars()
        .filter_map(|letter| Some("xyzwrgba".find(letter)? % 4))
        .collect()
}

/// Knows the types within one function.
pub struct Types<'a> {
    pub program: &'a Program,
    locals: HashMap<String, Type>,
}

impl<'a> Types<'a> {
    pub fn outside(program: &'a Program) -> Self {
        let locals = HashMap::new();
        Self { program, locals }
    }

    pub fn within(program: &'a Program, function: &Function) -> Self {
        let locals = function.parameters.iter().cloned().collect();
        let mut types = Self { program, locals };
        for action in actions(function.statements()) {
            match action {
                Action::Declare(name, value) => types.declare(name, value),
                Action::For(each) => types.declare(&each.counter, &each.start),
                _ => {}
            }
        }
        types
    }

    pub fn declare(&mut self, name: &str, value: &Expr) {
        self.locals.insert(name.to_owned(), self.of(value));
    }

    pub fn fields(&self, name: &str) -> Option<&'a [Field]> {
        match &self.program.items.get(name)?.definition {
            Definition::Struct(fields) => Some(fields),
            _ => None,
        }
    }

    /// What cannot be told yet, since it depends on a path, has a name that no struct has.
    pub fn of(&self, expr: &Expr) -> Type {
        self.find(expr).unwrap_or_else(|| Type::Named(String::new()))
    }

    fn find(&self, expr: &Expr) -> Option<Type> {
        Some(match expr {
            Expr::Number(_, kind) => Type::Scalar(*kind),
            Expr::Name(name) if name.contains('#') => self.locals.get(name)?.clone(),
            Expr::Name(name) => match &self.program.items.get(name)?.definition {
                Definition::Constant(value) => self.find(value)?,
                Definition::Variable(ty) => ty.clone(),
                _ => return None,
            },
            Expr::Field(whole, name) => match self.find(whole)? {
                Type::Named(ty) => self.fields(&ty)?.iter().find(|field| field.name == *name)?.ty.clone(),
                vector => Type::of(vector.kind()?, name.len()),
            },
            Expr::Index(whole, _) => match self.find(whole)? {
                Type::Array(element, _) => *element,
                Type::Matrix(_, rows) => Type::Vector(Kind::Float, rows),
                vector => Type::Scalar(vector.kind()?),
            },
            Expr::Unary(_, inner) => self.find(inner)?,
            Expr::Binary(operator, left, right) => self.binary(operator, left, right)?,
            Expr::Call(name, arguments) => self.call(name, arguments)?,
        })
    }

    /// The type that operands of one kind have together: the largest.
    pub fn common(&self, operands: &[&Expr]) -> Option<Type> {
        let types = operands
            .iter()
            .map(|operand| self.find(operand))
            .collect::<Option<Vec<_>>>()?;
        if let Some(other) = types
            .iter()
            .find(|ty| !matches!(ty, Type::Scalar(_) | Type::Vector(..)))
        {
            return Some(other.clone());
        }
        let kind = types.iter().filter_map(Type::kind).find(|kind| *kind != Kind::Abstract);
        Some(Type::of(
            kind.unwrap_or(Kind::Abstract),
            types.iter().map(Type::size).max()?,
        ))
    }

    fn binary(&self, operator: &str, left: &Expr, right: &Expr) -> Option<Type> {
        Some(match (operator, self.find(left)?, self.find(right)?) {
            ("<<" | ">>", shifted, _) => shifted,
            ("*", Type::Matrix(_, rows), Type::Vector(..)) => Type::Vector(Kind::Float, rows),
            ("*", Type::Vector(..), Type::Matrix(columns, _)) => Type::Vector(Kind::Float, columns),
            ("*", Type::Matrix(_, rows), Type::Matrix(columns, _)) => Type::Matrix(columns, rows),
            (_, ty, _) if COMPARISONS.contains(&operator) => Type::of(Kind::Bool, ty.size()),
            _ => self.common(&[left, right])?,
        })
    }

    fn call(&self, name: &str, arguments: &[Expr]) -> Option<Type> {
        if let Some(function) = self.program.function(name) {
            return Some(function.result.clone());
        }
        let ty = Type::called(name);
        if ty.kind().is_some() || self.fields(name).is_some() {
            return Some(ty);
        }
        let all = Vec::from_iter(arguments);
        Some(match name {
            "dot" | "length" | "distance" => Type::Scalar(Kind::Float),
            "any" | "all" => Type::Scalar(Kind::Bool),
            "select" => self.common(all.get(..2)?)?,
            _ if name.starts_with("texture") => Type::Vector(Kind::Float, 4),
            _ => self.common(&all)?,
        })
    }
}
