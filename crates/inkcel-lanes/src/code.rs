//! Scalars, and the Rust statements that compute them.

use std::fmt::Write;

use naga::{BinaryOperator as Op, Literal, ScalarKind as Kind};

/// A Rust expression with no side effects for one scalar of a WGSL value.
#[derive(Clone, Debug)]
pub struct Scalar {
    pub code: String,
    pub kind: Kind,
    pub varying: bool,
}

/// The Rust type of a scalar.
pub fn type_name(kind: Kind, varying: bool) -> &'static str {
    let (plain, lanes) = match kind {
        Kind::Sint => ("i32", "I<S>"),
        Kind::Uint => ("u32", "U<S>"),
        Kind::Bool => ("bool", "Mask<S>"),
        _ => ("f32", "F<S>"),
    };
    if varying { lanes } else { plain }
}

impl Scalar {
    pub fn uniform(code: String, kind: Kind) -> Self {
        Self {
            code,
            kind,
            varying: false,
        }
    }

    pub fn literal(literal: Literal) -> Option<Self> {
        let (code, kind) = match literal {
            Literal::F32(value) => (format!("({value:?}_f32)"), Kind::Float),
            Literal::I32(value) => (format!("({value}_i32)"), Kind::Sint),
            Literal::U32(value) => (format!("{value}_u32"), Kind::Uint),
            Literal::Bool(value) => (value.to_string(), Kind::Bool),
            _ => return None,
        };
        Some(Self::uniform(code, kind))
    }

    /// `value` as a constant of any kind.
    pub fn constant(kind: Kind, value: f32) -> Self {
        let literal = match kind {
            Kind::Sint => Literal::I32(value as i32),
            Kind::Uint => Literal::U32(value as u32),
            Kind::Bool => Literal::Bool(value != 0.0),
            _ => Literal::F32(value),
        };
        Self::literal(literal).expect("these are the supported kinds")
    }

    pub fn float(value: f32) -> Self {
        Self::constant(Kind::Float, value)
    }

    /// Its code, spread over the lanes if `varying`.
    pub fn spread(&self, varying: bool) -> String {
        if varying && !self.varying {
            format!("<{}>::splat(s, {})", type_name(self.kind, true), self.code)
        } else {
            self.code.clone()
        }
    }

    pub fn lanes(&self) -> String {
        self.spread(true)
    }
}

/// The body of a function being written.
#[derive(Default)]
pub struct Code {
    pub text: String,
    pub lines: usize,
}

impl Code {
    pub fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "    {line}").expect("a string takes any text");
        self.lines += 1;
    }

    /// A name that no other line has.
    pub fn fresh(&self) -> String {
        format!("v{}", self.lines)
    }

    /// Computes `code` here and names the result.
    pub fn bind(&mut self, kind: Kind, varying: bool, code: String) -> Scalar {
        let name = self.fresh();
        self.line(format_args!("let {name}: {} = {code};", type_name(kind, varying)));
        Scalar {
            code: name,
            kind,
            varying,
        }
    }

    pub fn binary(&mut self, op: Op, a: &Scalar, b: &Scalar) -> Result<Scalar, String> {
        let varying = a.varying || b.varying;
        let left = a.spread(varying);
        let right = b.spread(varying);
        let whole = a.kind != Kind::Float;
        let (sign, method) = match op {
            Op::Add => ("+", "wrapping_add"),
            Op::Subtract => ("-", "wrapping_sub"),
            Op::Multiply => ("*", "wrapping_mul"),
            Op::Divide if !whole => ("/", ""),
            Op::Divide | Op::Modulo => return Err("lanes have no integer division and no remainder".into()),
            Op::And | Op::LogicalAnd => ("&", ""),
            Op::InclusiveOr | Op::LogicalOr => ("|", ""),
            Op::ExclusiveOr => ("^", ""),
            Op::ShiftLeft => ("<<", ""),
            Op::ShiftRight => (">>", ""),
            Op::Equal => ("==", "simd_eq"),
            Op::NotEqual => ("!=", "simd_ne"),
            Op::Less => ("<", "simd_lt"),
            Op::LessEqual => ("<=", "simd_le"),
            Op::Greater => (">", "simd_gt"),
            Op::GreaterEqual => (">=", "simd_ge"),
        };
        let compares = method.starts_with("simd");
        let code = match op {
            Op::ShiftLeft | Op::ShiftRight if b.varying => {
                format!("{left} {sign} ({right} & 31).bitcast::<{}>()", type_name(a.kind, true))
            }
            Op::ShiftLeft | Op::ShiftRight => format!("{left} {sign} ({} & 31)", b.code),
            _ if (compares && varying) || (method.starts_with("wrapping") && whole && !varying) => {
                format!("{left}.{method}({right})")
            }
            _ => format!("{left} {sign} {right}"),
        };
        Ok(self.bind(if compares { Kind::Bool } else { a.kind }, varying, code))
    }

    /// [`Self::binary`], for operands on which `op` is supported.
    pub fn op(&mut self, a: &Scalar, op: Op, b: &Scalar) -> Scalar {
        self.binary(op, a, b)
            .expect("the translator only builds on supported operations")
    }

    pub fn not(&mut self, a: &Scalar) -> Scalar {
        self.bind(a.kind, a.varying, format!("!{}", a.code))
    }

    pub fn negate(&mut self, a: &Scalar) -> Scalar {
        match a.kind {
            Kind::Float => self.bind(a.kind, a.varying, format!("-{}", a.code)),
            kind => self.op(&Scalar::constant(kind, 0.0), Op::Subtract, a),
        }
    }

    pub fn select(&mut self, condition: &Scalar, accept: &Scalar, reject: &Scalar) -> Scalar {
        let varying = condition.varying || accept.varying || reject.varying;
        let yes = accept.spread(varying);
        let no = reject.spread(varying);
        let code = if condition.varying {
            format!("{}.select({yes}, {no})", condition.code)
        } else {
            format!("if {} {{ {yes} }} else {{ {no} }}", condition.code)
        };
        self.bind(accept.kind, varying, code)
    }

    /// A method that a number and a vector both have, under these names.
    pub fn method(&mut self, a: &Scalar, plain: &str, lanes: &str) -> Scalar {
        self.bind(
            a.kind,
            a.varying,
            format!("{}.{}()", a.code, if a.varying { lanes } else { plain }),
        )
    }

    /// A function of the lanes module. Uniform arguments go through it too, so that both get the same bits.
    pub fn call(&mut self, function: &str, arguments: &[&Scalar]) -> Scalar {
        let varying = arguments.iter().any(|argument| argument.varying);
        let list: Vec<String> = arguments.iter().map(|argument| argument.lanes()).collect();
        let first = if varying { "" } else { "[0]" };
        self.bind(
            Kind::Float,
            varying,
            format!("{function}(s, {}){first}", list.join(", ")),
        )
    }

    /// The same number as another kind. Floats saturate, and NaN becomes 0.
    pub fn convert(&mut self, a: &Scalar, kind: Kind) -> Scalar {
        let to = type_name(kind, a.varying);
        let code = match (a.kind, kind) {
            (from, to) if from == to => return a.clone(),
            (Kind::Bool, _) => return self.select(a, &Scalar::constant(kind, 1.0), &Scalar::constant(kind, 0.0)),
            (from, Kind::Bool) => return self.op(a, Op::NotEqual, &Scalar::constant(from, 0.0)),
            _ if !a.varying => format!("{} as {to}", a.code),
            (Kind::Float, _) => format!("{}.to_int_precise::<{to}>()", a.code),
            (_, Kind::Float) => format!("{}.to_float::<{to}>()", a.code),
            _ => return self.bitcast(a, kind),
        };
        self.bind(kind, a.varying, code)
    }

    /// The same bits as another kind.
    pub fn bitcast(&mut self, a: &Scalar, kind: Kind) -> Scalar {
        let code = if a.varying {
            format!("{}.bitcast()", a.code)
        } else {
            format!("bytemuck::cast({})", a.code)
        };
        self.bind(kind, a.varying, code)
    }
}
