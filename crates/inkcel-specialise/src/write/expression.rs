//! Expressions as text, with the brackets that they need and no others.

use super::{Language, Writer};
use crate::{
    parse::LEVELS,
    tree::{Expr, Kind, Type},
    types::COMPARISONS,
};

/// Text, and how tightly it holds together: 0 for a choice, then one more than a binary operator's level.
type Code = (String, usize);

const UNARY: usize = LEVELS.len() + 1;
const WHOLE: usize = UNARY + 1;
/// The least that needs no brackets beside any operator of bits or of logic.
const ARITHMETIC: usize = LEVELS.len() - 1;

/// A function of WGSL, of GLSL and of HLSL, where they differ.
const BUILT_INS: [[&str; 3]; 6] = [
    ["mix", "mix", "lerp"],
    ["fract", "fract", "frac"],
    ["inverseSqrt", "inversesqrt", "rsqrt"],
    ["atan2", "atan", "atan2"],
    ["dpdx", "dFdx", "ddx"],
    ["dpdy", "dFdy", "ddy"],
];

/// What GLSL calls each of [`COMPARISONS`] for vectors.
const VECTOR_COMPARISONS: [&str; 6] = [
    "lessThan",
    "greaterThan",
    "lessThanEqual",
    "greaterThanEqual",
    "equal",
    "notEqual",
];

fn number(value: f64, kind: Kind) -> Code {
    let text = match kind {
        Kind::Bool => (value != 0.0).to_string(),
        Kind::Float => format!("{value:?}"),
        Kind::Uint if value > 4096.0 => format!("{:#x}u", value as u32),
        Kind::Uint => format!("{value}u"),
        Kind::Int | Kind::Abstract => value.to_string(),
    };
    (text, if value < 0.0 { UNARY } else { WHOLE })
}

fn call(name: &str, arguments: &[String]) -> Code {
    (format!("{name}({})", arguments.join(", ")), WHOLE)
}

impl Writer<'_> {
    /// `expr`, where a number of no kind of its own is to be of `kind`.
    pub(super) fn expression(&mut self, expr: &Expr, kind: Option<Kind>) -> String {
        self.code(expr, kind).0
    }

    /// HLSL has no way to make a struct but a list in its declaration.
    pub(super) fn initial_value(&mut self, value: &Expr) -> String {
        match value {
            Expr::Call(name, arguments) if self.language == Language::Hlsl && !arguments.is_empty() => {
                match self.types.fields(name) {
                    Some(_) => format!("{{ {} }}", self.arguments(name, arguments, None).join(", ")),
                    None => self.expression(value, None),
                }
            }
            _ => self.expression(value, None),
        }
    }

    fn operand(&mut self, expr: &Expr, kind: Option<Kind>, least: usize) -> String {
        let (text, tightness) = self.code(expr, kind);
        if tightness < least { format!("({text})") } else { text }
    }

    fn code(&mut self, expr: &Expr, kind: Option<Kind>) -> Code {
        match expr {
            Expr::Number(value, Kind::Abstract) => number(*value, kind.unwrap_or(Kind::Int)),
            Expr::Number(value, own) => number(*value, *own),
            Expr::Name(name) => (self.names.of(name), WHOLE),
            Expr::Field(whole, name) => (
                format!("{}.{}", self.operand(whole, None, WHOLE), self.names.field(name)),
                WHOLE,
            ),
            Expr::Index(whole, index) => {
                let whole = self.operand(whole, None, WHOLE);
                let index = index
                    .number()
                    .map_or_else(|| self.expression(index, None), |place| place.to_string());
                (format!("{whole}[{index}]"), WHOLE)
            }
            Expr::Unary(operator, inner) => (format!("{operator}{}", self.operand(inner, kind, WHOLE)), UNARY),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right, kind),
            Expr::Call(name, arguments) => match Type::called(name) {
                Type::Named(_) if self.types.fields(name).is_some() => self.make_struct(name, arguments),
                Type::Named(_) if self.types.program.has(name) => {
                    call(&self.names.of(name), &self.arguments(name, arguments, None))
                }
                Type::Named(_) => self.built_in(name, arguments, kind),
                ty => self.make(&ty, arguments),
            },
        }
    }

    /// The kind that `operands` share, or else `kind`.
    fn kind_of(&self, operands: &[&Expr], kind: Option<Kind>) -> Option<Kind> {
        self.types
            .common(operands)
            .and_then(|ty| ty.kind())
            .filter(|own| *own != Kind::Abstract)
            .or(kind)
    }

    fn binary(&mut self, operator: &str, left: &Expr, right: &Expr, kind: Option<Kind>) -> Code {
        let types = [left, right].map(|side| self.types.of(side));
        let comparison = COMPARISONS.iter().position(|sign| *sign == operator);
        let shifts = matches!(operator, "<<" | ">>");
        let kind = self.kind_of(
            &[left, right][..if shifts { 1 } else { 2 }],
            kind.filter(|_| comparison.is_none()),
        );
        let operator = match (operator, kind) {
            ("&", Some(Kind::Bool)) => "&&",
            ("|", Some(Kind::Bool)) => "||",
            _ => operator,
        };
        let is_matrix = |ty: &Type| matches!(ty, Type::Matrix(..));
        let is_product = operator == "*" && types.iter().any(is_matrix) && !types.contains(&Type::Scalar(Kind::Float));
        match (self.language, comparison) {
            (Language::Hlsl, _) if is_product => {
                return call("mul", &[right, left].map(|side| self.expression(side, kind)));
            }
            (Language::Glsl | Language::Godot, Some(place)) if types[0].size() > 1 => {
                return call(
                    VECTOR_COMPARISONS[place],
                    &[left, right].map(|side| self.expression(side, kind)),
                );
            }
            _ => {}
        }
        let tightness = 1 + LEVELS
            .iter()
            .position(|level| level.contains(&operator))
            .unwrap_or_default();
        // Few readers know how operators of bits and of logic rank among themselves, and WGSL refuses to say.
        let least = match operator {
            "&&" | "||" => {
                1 + LEVELS
                    .iter()
                    .position(|level| level.contains(&"=="))
                    .unwrap_or_default()
            }
            "&" | "|" | "^" | "<<" | ">>" => UNARY,
            _ if comparison.is_some() => ARITHMETIC,
            _ => tightness,
        };
        let (text, own) = self.code(left, kind);
        let left = if own < least && (own != tightness || shifts || comparison.is_some()) {
            format!("({text})")
        } else {
            text
        };
        let right_kind = if shifts && self.language == Language::Wgsl {
            Some(Kind::Uint)
        } else {
            kind
        };
        let right = self.operand(right, right_kind, least.max(tightness + 1));
        (format!("{left} {operator} {right}"), tightness)
    }

    /// Those of a function or a struct take the kinds of its parameters or fields, and any others `kind`.
    fn arguments(&mut self, name: &str, arguments: &[Expr], kind: Option<Kind>) -> Vec<String> {
        let parameters = self
            .types
            .program
            .function(name)
            .map(|it| Vec::from_iter(it.parameters.iter().map(|it| &it.1)));
        let expected = parameters.or_else(|| Some(self.types.fields(name)?.iter().map(|field| &field.ty).collect()));
        let kind_at = |place: usize| expected.as_ref().map_or(kind, |types| types[place].kind());
        arguments
            .iter()
            .enumerate()
            .map(|(place, argument)| self.expression(argument, kind_at(place)))
            .collect()
    }

    fn make_struct(&mut self, name: &str, arguments: &[Expr]) -> Code {
        let own = self.names.of(name);
        match self.language {
            Language::Hlsl if arguments.is_empty() => (format!("({own})0"), UNARY),
            Language::Hlsl => {
                let value = self.initial_value(&Expr::call(name, arguments.to_vec()));
                let local = self.names.declare(&format!("made_{}#", name.to_lowercase()));
                self.line(&format!("{own} {local} = {value};"));
                (local, WHOLE)
            }
            Language::Glsl | Language::Godot if arguments.is_empty() => {
                let fields = self.types.fields(name).unwrap_or_default();
                self.make_struct(name, &Vec::from_iter(fields.iter().map(|field| field.ty.filled(0.0))))
            }
            _ => call(&own, &self.arguments(name, arguments, None)),
        }
    }

    /// A scalar, a vector or a matrix.
    fn make(&mut self, ty: &Type, arguments: &[Expr]) -> Code {
        let name = self.type_name(ty);
        let is_spread = matches!(arguments, [only] if ty.size() > 1 && self.types.of(only).size() == 1);
        let mut texts = self.arguments("", arguments, ty.kind());
        match (self.language, ty) {
            (Language::Hlsl, _) if arguments.is_empty() => return (format!("({name})0"), UNARY),
            (Language::Hlsl, _) if is_spread && arguments[0].number().is_some() => {
                texts = vec![texts[0].clone(); ty.size()]
            }
            (Language::Hlsl, _) if is_spread => {
                return (
                    format!("({name}){}", self.operand(&arguments[0], ty.kind(), WHOLE)),
                    UNARY,
                );
            }
            (Language::Glsl | Language::Godot, _) if arguments.is_empty() => texts.push("0.0".into()),
            (Language::Godot, Type::Matrix(_, rows)) => texts.resize(*rows, format!("vec{rows}(0.0)")),
            _ => {}
        }
        call(&name, &texts)
    }

    fn built_in(&mut self, name: &str, arguments: &[Expr], kind: Option<Kind>) -> Code {
        let operands = Vec::from_iter(
            arguments
                .iter()
                .take(if name == "select" { 2 } else { arguments.len() }),
        );
        let kind = if name.starts_with("texture") {
            Some(Kind::Float)
        } else {
            self.kind_of(&operands, kind)
        };
        match (self.language, name, arguments) {
            (Language::Wgsl, ..) => call(name, &self.arguments("", arguments, kind)),
            (_, "select", [otherwise, then, condition]) if self.types.of(condition).size() == 1 => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|part| self.operand(part, kind, 1));
                (format!("{condition} ? {then} : {otherwise}"), 0)
            }
            (Language::Hlsl, "select", [otherwise, then, condition]) => {
                let share = Expr::call(self.types.of(then).name(), [condition.clone()]);
                call(
                    "lerp",
                    &[otherwise, then, &share].map(|part| self.expression(part, kind)),
                )
            }
            (_, "select", _) => call("mix", &self.arguments("", arguments, kind)),
            // The second argument is the sampler, which HLSL names after its texture and GLSL makes part of it.
            (_, "textureSample" | "textureSampleGrad" | "textureSampleLevel", [texture, _, rest @ ..]) => {
                let texture = self.expression(texture, None);
                let mut texts = self.arguments("", rest, kind);
                let is_hlsl = self.language == Language::Hlsl;
                texts.insert(
                    0,
                    if is_hlsl {
                        format!("sampler{texture}")
                    } else {
                        texture.clone()
                    },
                );
                match &name["texture".len()..] {
                    method if is_hlsl => call(&format!("{texture}.{method}"), &texts),
                    "Sample" => call("texture", &texts),
                    "SampleGrad" => call("textureGrad", &texts),
                    _ => call("textureLod", &texts),
                }
            }
            _ => {
                let names = BUILT_INS.iter().find(|names| names[0] == name);
                let name = names.map_or(name, |names| names[if self.language == Language::Hlsl { 2 } else { 1 }]);
                call(name, &self.arguments("", arguments, kind))
            }
        }
    }
}
