//! WGSL's built-in functions, by the formulas of its specification. No multiplication is fused with an addition, so
//! every instruction set gets the same bits.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E};

use naga::{
    BinaryOperator::{
        Add, And, Divide, Greater, InclusiveOr, Less, LessEqual, Multiply, ShiftLeft, ShiftRight, Subtract,
    },
    MathFunction as Math, ScalarKind as Kind,
};

use crate::code::{Code, Scalar};

impl Code {
    /// `function` of `arguments`, or nothing where it is not supported.
    pub fn builtin(&mut self, function: Math, arguments: &[Vec<Scalar>]) -> Option<Vec<Scalar>> {
        let a = &arguments[0];
        let b = arguments.last()?;
        Some(match function {
            Math::Dot => vec![self.dot(a, b)],
            Math::Length => vec![self.length(a)],
            Math::Distance => {
                let difference: Vec<_> = a.iter().zip(b).map(|(a, b)| self.op(a, Subtract, b)).collect();
                vec![self.length(&difference)]
            }
            Math::Normalize => {
                let length = self.length(a);
                let scale = self.op(&Scalar::float(1.0), Divide, &length);
                a.iter().map(|a| self.op(a, Multiply, &scale)).collect()
            }
            Math::Cross => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| {
                    let plus = self.op(&a[i], Multiply, &b[j]);
                    let minus = self.op(&a[j], Multiply, &b[i]);
                    self.op(&plus, Subtract, &minus)
                })
                .into(),
            Math::Reflect => {
                let dot = self.dot(a, b);
                let twice = self.op(&dot, Multiply, &Scalar::float(-2.0));
                a.iter().zip(b).map(|(a, b)| self.multiply_add(b, &twice, a)).collect()
            }
            Math::Unpack4x8unorm => (0..4).map(|byte| self.unpack_byte(&a[0], byte)).collect(),
            Math::Pack4x8unorm => {
                let bytes: Vec<_> = a
                    .iter()
                    .zip(0..)
                    .map(|(value, byte)| self.pack_byte(value, byte))
                    .collect();
                vec![
                    bytes
                        .into_iter()
                        .reduce(|word, byte| self.op(&word, InclusiveOr, &byte))?,
                ]
            }
            _ => {
                // `mix` may have a scalar beside vectors.
                let component = |i: usize| {
                    arguments
                        .iter()
                        .map(|value| &value[i % value.len()])
                        .collect::<Vec<_>>()
                };
                (0..a.len())
                    .map(|i| self.component(function, &component(i)))
                    .collect::<Option<_>>()?
            }
        })
    }

    fn component(&mut self, function: Math, arguments: &[&Scalar]) -> Option<Scalar> {
        let [zero, one] = [0.0, 1.0].map(|value| Scalar::constant(arguments[0].kind, value));
        Some(match (function, arguments) {
            (Math::Abs, [x]) if x.kind == Kind::Float => self.method(x, "abs", "abs"),
            (Math::Abs, [x]) if x.kind == Kind::Sint => self.method(x, "wrapping_abs", "abs"),
            (Math::Floor, [x]) => self.method(x, "floor", "floor"),
            (Math::Ceil, [x]) => self.method(x, "ceil", "ceil"),
            (Math::Round, [x]) => self.method(x, "round_ties_even", "round_ties_even"),
            (Math::Sqrt, [x]) => self.method(x, "sqrt", "sqrt"),
            (Math::InverseSqrt, [x]) => {
                let root = self.method(x, "sqrt", "sqrt");
                self.op(&one, Divide, &root)
            }
            (Math::Fract, [x]) => {
                let whole = self.method(x, "floor", "floor");
                self.op(x, Subtract, &whole)
            }
            (Math::Min, [a, b]) => self.extreme(a, b, false),
            (Math::Max, [a, b]) => self.extreme(a, b, true),
            (Math::Clamp, [x, low, high]) => self.clamp(x, low, high),
            (Math::Saturate, [x]) => self.clamp(x, &zero, &one),
            (Math::Mix, [a, b, t]) => {
                let rest = self.op(&one, Subtract, t);
                self.dot(&[(*a).clone(), (*b).clone()], &[rest, (*t).clone()])
            }
            (Math::Step, [edge, x]) => {
                let reached = self.op(edge, LessEqual, x);
                self.select(&reached, &one, &zero)
            }
            (Math::SmoothStep, [low, high, x]) => {
                let along = self.op(x, Subtract, low);
                let span = self.op(high, Subtract, low);
                let t = self.op(&along, Divide, &span);
                let t = self.clamp(&t, &zero, &one);
                let square = self.op(&t, Multiply, &t);
                let rest = self.multiply_add(&t, &Scalar::float(-2.0), &Scalar::float(3.0));
                self.op(&square, Multiply, &rest)
            }
            (Math::Exp2, [x]) => self.call("exp2", &[x]),
            (Math::Log2, [x]) => self.call("log2", &[x]),
            (Math::Exp, [x]) => {
                let exponent = self.op(x, Multiply, &Scalar::float(LOG2_E));
                self.call("exp2", &[&exponent])
            }
            (Math::Log, [x]) => {
                let logarithm = self.call("log2", &[x]);
                self.op(&logarithm, Multiply, &Scalar::float(LN_2))
            }
            (Math::Pow, [x, y]) => {
                let logarithm = self.call("log2", &[x]);
                let exponent = self.op(&logarithm, Multiply, y);
                self.call("exp2", &[&exponent])
            }
            (Math::Sin, [x]) => self.call("sin", &[x]),
            (Math::Cos, [x]) => {
                let ahead = self.op(x, Add, &Scalar::float(FRAC_PI_2));
                self.call("sin", &[&ahead])
            }
            (Math::Atan2, [y, x]) => self.call("atan2", &[y, x]),
            _ => return None,
        })
    }

    pub fn dot(&mut self, a: &[Scalar], b: &[Scalar]) -> Scalar {
        let first = self.op(&a[0], Multiply, &b[0]);
        a.iter()
            .zip(b)
            .skip(1)
            .fold(first, |sum, (a, b)| self.multiply_add(a, b, &sum))
    }

    fn length(&mut self, a: &[Scalar]) -> Scalar {
        let square = self.dot(a, a);
        self.method(&square, "sqrt", "sqrt")
    }

    fn multiply_add(&mut self, a: &Scalar, b: &Scalar, c: &Scalar) -> Scalar {
        let product = self.op(a, Multiply, b);
        self.op(c, Add, &product)
    }

    /// The greater or the lesser. Where `a` is NaN it is `b`, so clamping a NaN gives the lower limit.
    fn extreme(&mut self, a: &Scalar, b: &Scalar, greater: bool) -> Scalar {
        let name = if greater { "max" } else { "min" };
        if !a.varying && !b.varying {
            let wins = self.op(a, if greater { Greater } else { Less }, b);
            self.select(&wins, a, b)
        } else if a.kind == Kind::Float {
            self.call(name, &[a, b])
        } else {
            self.bind(a.kind, true, format!("{}.{name}({})", a.lanes(), b.lanes()))
        }
    }

    fn clamp(&mut self, x: &Scalar, low: &Scalar, high: &Scalar) -> Scalar {
        let raised = self.extreme(x, low, true);
        self.extreme(&raised, high, false)
    }

    // Both go through i32, which most instruction sets convert far faster than u32.
    fn unpack_byte(&mut self, word: &Scalar, byte: u8) -> Scalar {
        let shifted = self.op(word, ShiftRight, &Scalar::constant(Kind::Uint, f32::from(8 * byte)));
        let bits = self.op(&shifted, And, &Scalar::constant(Kind::Uint, 255.0));
        let signed = self.bitcast(&bits, Kind::Sint);
        let value = self.convert(&signed, Kind::Float);
        self.op(&value, Multiply, &Scalar::float(1.0 / 255.0))
    }

    fn pack_byte(&mut self, value: &Scalar, byte: u8) -> Scalar {
        let unit = self.clamp(value, &Scalar::float(0.0), &Scalar::float(1.0));
        let scaled = self.multiply_add(&unit, &Scalar::float(255.0), &Scalar::float(0.5));
        let signed = self.convert(&scaled, Kind::Sint);
        let bits = self.bitcast(&signed, Kind::Uint);
        self.op(&bits, ShiftLeft, &Scalar::constant(Kind::Uint, f32::from(8 * byte)))
    }
}
