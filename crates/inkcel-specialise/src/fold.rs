//! Works out what can be known of one expression, whose parts have been worked out already.

use crate::{
    tree::{Action, Definition, Expr, Function, Kind, Statement, Type},
    types::{COMPARISONS, Types, swizzle},
};

/// Folds `expr` and all within it.
pub fn expression(types: &Types, expr: &mut Expr) {
    expr.rewrite(&mut |part| {
        if let Some(mut folded) = step(types, part) {
            expression(types, &mut folded);
            *part = folded;
        }
    });
}

fn step(types: &Types, expr: &Expr) -> Option<Expr> {
    if let Some(path) = expr.path() {
        return types.program.facts.get(&path).cloned();
    }
    match expr {
        Expr::Number(..) => None,
        // A whole number chooses a branch. Any other constant reads better by its name.
        Expr::Name(name) => match &types.program.items.get(name)?.definition {
            Definition::Constant(value) if types.of(value) == Type::Scalar(Kind::Uint) => Some(value.clone()),
            _ => None,
        },
        Expr::Field(whole, name) => field(types, whole, name),
        Expr::Index(whole, index) => match types.of(whole) {
            Type::Vector(..) => Some(Expr::Field(
                whole.clone(),
                "xyzw".chars().nth(index.number()? as usize)?.into(),
            )),
            _ => None,
        },
        Expr::Unary("!", inner) => Some(Expr::boolean(inner.number()? == 0.0)),
        Expr::Unary(..) => None,
        Expr::Binary(operator, left, right) => {
            numbers(operator, left, right).or_else(|| identity(types, operator, left, right, types.of(expr)))
        }
        Expr::Call(name, arguments) => match types.program.function(name) {
            Some(function) => inlined(types, function, arguments),
            None => built_in(types, name, arguments),
        },
    }
}

fn field(types: &Types, whole: &Expr, name: &str) -> Option<Expr> {
    let ty = types.of(whole);
    if let Type::Named(owner) = &ty {
        return types.program.facts.get(&format!("{owner}.{name}")).cloned();
    }
    let Expr::Call(maker, arguments) = whole else {
        return None;
    };
    if Type::called(maker) != ty {
        return None;
    }
    let places = swizzle(name);
    let result = Type::of(ty.kind()?, places.len());
    let sizes = Vec::from_iter(arguments.iter().map(|argument| types.of(argument).size()));
    let picked = match sizes[..] {
        [1] if places.len() == 1 => arguments[0].clone(),
        [1] => return Some(Expr::call(result.name(), arguments.clone())),
        [first, _, ..] if places.iter().copied().eq(0..first) => arguments[0].clone(),
        [.., 1] if places == [ty.size() - 1] => arguments.last()?.clone(),
        _ if sizes.len() == ty.size() && places.len() == 1 => arguments[places[0]].clone(),
        _ => return None,
    };
    Some(result.given(picked)).filter(|picked| types.of(picked) == result)
}

fn numbers(operator: &str, left: &Expr, right: &Expr) -> Option<Expr> {
    let (&Expr::Number(a, own), &Expr::Number(b, other)) = (left, right) else {
        return None;
    };
    if let Some(place) = COMPARISONS.iter().position(|sign| *sign == operator) {
        return Some(Expr::boolean([a < b, a > b, a <= b, a >= b, a == b, a != b][place]));
    }
    let kind = if own == Kind::Abstract && !matches!(operator, "<<" | ">>") {
        other
    } else {
        own
    };
    let (x, y) = (a as i64, b as i64);
    let value = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "&" | "&&" => (x & y) as f64,
        "|" | "||" => (x | y) as f64,
        ">>" => (x >> y) as f64,
        _ => return None,
    };
    // A long number says less than the sum that gives it.
    (kind != Kind::Float || value.to_string().len() < 7).then_some(Expr::Number(value, kind))
}

/// What `operator` gives where one side is 0 or 1. The result is of type `ty`.
fn identity(types: &Types, operator: &'static str, left: &Expr, right: &Expr, ty: Type) -> Option<Expr> {
    for (known, other, is_right) in [(right, left, true), (left, right, false)] {
        let is_boolean = types.of(known) == Type::Scalar(Kind::Bool);
        let kept = match (operator, known.uniform()) {
            ("&" | "&&", Some(0.0)) | ("|" | "||", Some(1.0)) if is_boolean => return Some(known.clone()),
            ("&" | "&&", Some(1.0)) | ("|" | "||", Some(0.0)) if is_boolean => return Some(other.clone()),
            ("*", Some(0.0)) if ty.kind().is_some() => return Some(ty.filled(0.0)),
            ("*", Some(1.0)) | ("+", Some(0.0)) => true,
            ("/", Some(1.0)) | ("-", Some(0.0)) => is_right,
            _ => false,
        };
        let other_type = types.of(other);
        match other_type {
            Type::Scalar(_) | Type::Vector(..) if kept && other_type == ty => return Some(other.clone()),
            Type::Scalar(_) if kept && ty.size() > 1 => return Some(Expr::call(ty.name(), [other.clone()])),
            _ => {}
        }
        // Beside a vector, a scalar needs no spreading.
        let scalar = known
            .splat()
            .filter(|inner| types.of(inner) == Type::Scalar(Kind::Float));
        if let Some(scalar) = scalar.filter(|_| other_type == ty && ty.size() > 1 && "+-*/".contains(operator)) {
            let (left, right) = if is_right { (other, scalar) } else { (scalar, other) };
            return Some(Expr::Binary(operator, Box::new(left.clone()), Box::new(right.clone())));
        }
    }
    None
}

fn built_in(types: &Types, name: &str, arguments: &[Expr]) -> Option<Expr> {
    let whole = |value: &Expr| {
        let ty = types.of(&Expr::call(name, arguments.to_vec()));
        ty.given(value.clone())
    };
    match (name, arguments) {
        ("select", [otherwise, then, condition]) if otherwise == then || condition.number().is_some() => {
            Some(whole(if condition.number() == Some(0.0) {
                otherwise
            } else {
                then
            }))
        }
        ("mix", [from, _, share]) if share.uniform() == Some(0.0) => Some(whole(from)),
        ("mix", [_, to, share]) if share.uniform() == Some(1.0) => Some(whole(to)),
        ("dot", [_, other]) if other.uniform() == Some(0.0) => Some(Expr::Number(0.0, Kind::Float)),
        ("max", [a @ Expr::Number(x, _), b @ Expr::Number(y, _)]) => Some(whole(if x > y { a } else { b })),
        ("f32" | "i32" | "u32", [Expr::Number(value, _)]) if value.fract() == 0.0 => {
            Some(Type::called(name).filled(*value))
        }
        _ => None,
    }
}

/// The value of a call, where that reads at least as well as the call does.
fn inlined(types: &Types, function: &Function, arguments: &[Expr]) -> Option<Expr> {
    let [
        Statement {
            action: Action::Return(result),
            ..
        },
    ] = function.statements()
    else {
        return None;
    };
    let has_path = |expr: &Expr| expr.walk().any(|part| part.path().is_some());
    if arguments.len() != function.parameters.len() || arguments.iter().any(has_path) {
        return None;
    }
    let mut value = function.result.given(result.clone());
    value.rewrite(&mut |part| {
        let given = function
            .parameters
            .iter()
            .zip(arguments)
            .find(|((name, _), _)| *part == Expr::Name(name.clone()));
        if let Some(((_, ty), argument)) = given {
            *part = ty.given(argument.clone());
        }
    });
    let only_passes_on = match result {
        Expr::Call(callee, passed) => types.program.function(callee).is_some() && passed.iter().all(Expr::is_simple),
        _ => result.is_simple(),
    };
    if only_passes_on {
        return Some(value);
    }
    let are_numbers = arguments.iter().all(|argument| argument.number().is_some());
    are_numbers.then(|| expression(types, &mut value))?;
    value.uniform().is_some().then_some(value)
}
