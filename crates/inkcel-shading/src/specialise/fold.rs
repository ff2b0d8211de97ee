//! Takes the branches that a style's whole numbers decide.

use std::collections::HashMap;

use super::syntax::{Arm, Item, Statement, names};

pub struct Known {
    pub features: u32,
    /// By a constant's name, or by a path such as `style.rim.kind`.
    pub numbers: HashMap<String, u32>,
}

/// What is left of a condition.
enum Condition {
    Always(bool),
    Code(String),
}

pub fn literal(code: &str) -> Option<u32> {
    let digits = code.trim_end_matches('u');
    digits
        .strip_prefix("0x")
        .map_or(digits.parse(), |hex| u32::from_str_radix(hex, 16))
        .ok()
}

/// The pieces of `code` between the `separator`s that are outside all brackets.
fn split<'a>(code: &'a str, separator: &str) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (at, letter) in code.char_indices() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if depth == 0 && at >= start && code[at..].starts_with(separator) {
            pieces.push(&code[start..at]);
            start = at + separator.len();
        }
    }
    pieces.push(&code[start..]);
    pieces
}

/// What is between the opening bracket that `code` starts with and its partner.
fn bracketed(code: &str) -> Option<&str> {
    let mut depth = 0;
    let mut closes = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    };
    code.get(1..code.find(&mut closes)?).filter(|_| code.starts_with('('))
}

/// The arguments of `code`, if it is one call of `function`.
fn arguments<'a>(code: &'a str, function: &str) -> Option<Vec<&'a str>> {
    let rest = code.strip_prefix(function)?;
    bracketed(rest)
        .filter(|inner| inner.len() + 2 == rest.len())
        .map(|inner| split(inner, ", "))
}

impl Known {
    /// A part of the style that is passed on keeps its name, so `rim.kind` is `style.rim.kind`.
    fn number(&self, code: &str) -> Option<u32> {
        literal(code).or(self
            .numbers
            .get(code)
            .or(self.numbers.get(&format!("style.{code}")))
            .copied())
    }

    fn test(&self, code: &str) -> Option<bool> {
        if let Some([_, features]) = arguments(code, "uses").as_deref() {
            let bits: Option<Vec<u32>> = features.split(" | ").map(|name| self.number(name)).collect();
            return Some(bits?.iter().any(|bit| self.features & bit != 0));
        }
        if let Some([map]) = arguments(code, "has_map").as_deref() {
            return Some(self.number(&format!("{map}.levels"))? != 0);
        }
        let [left, sign, right] = split(code, " ")[..] else {
            return code.parse().ok();
        };
        let order = self.number(left)?.cmp(&self.number(right)?);
        [
            ("==", order.is_eq()),
            ("!=", order.is_ne()),
            (">", order.is_gt()),
            ("<", order.is_lt()),
        ]
        .into_iter()
        .find_map(|(own, holds)| (own == sign).then_some(holds))
    }

    fn condition(&self, code: &str) -> Condition {
        for (sign, deciding) in [(" | ", true), (" & ", false)] {
            let terms = split(code, sign);
            if terms.len() > 1 {
                return self.joined(&terms, sign, deciding);
            }
        }
        let (prefix, inner, suffix) = match (code.strip_prefix('!'), arguments(code, "")) {
            (Some(negated), _) => ("!", negated, ""),
            (_, Some(inner)) if inner.len() == 1 => ("(", inner[0], ")"),
            _ => {
                return self
                    .test(code)
                    .map_or_else(|| Condition::Code(code.to_owned()), Condition::Always);
            }
        };
        match self.condition(inner) {
            Condition::Always(holds) => Condition::Always(holds != (prefix == "!")),
            Condition::Code(inner) => Condition::Code(format!("{prefix}{inner}{suffix}")),
        }
    }

    /// `terms` with `sign` between them. One that is always `deciding` decides the whole.
    fn joined(&self, terms: &[&str], sign: &str, deciding: bool) -> Condition {
        let mut open = Vec::new();
        for term in terms {
            match self.condition(term) {
                Condition::Always(holds) if holds == deciding => return Condition::Always(deciding),
                Condition::Always(_) => {}
                Condition::Code(code) => open.push(code),
            }
        }
        if open.is_empty() {
            Condition::Always(!deciding)
        } else {
            Condition::Code(open.join(sign))
        }
    }

    /// `code` with each `select` that is decided replaced by its choice, and each map that is absent by white.
    fn expression(&self, code: &str) -> String {
        let mut folded = code.to_owned();
        for function in ["select", "sample_map"] {
            let starts: Vec<usize> = folded
                .rmatch_indices(&format!("{function}("))
                .map(|(at, _)| at)
                .collect();
            for start in starts {
                let Some(inner) = bracketed(&folded[start + function.len()..]) else {
                    continue;
                };
                let end = start + function.len() + inner.len() + 2;
                if let Some(value) = self.call(function, &split(inner, ", ")) {
                    let stands_alone = folded[..start].ends_with("= ") && folded[end..].starts_with(';');
                    let is_one_term = split(&value, " ").len() == 1;
                    folded.replace_range(
                        start..end,
                        &if stands_alone || is_one_term {
                            value
                        } else {
                            format!("({value})")
                        },
                    );
                }
            }
        }
        folded
    }

    fn call(&self, function: &str, arguments: &[&str]) -> Option<String> {
        match (function, arguments) {
            ("select", [otherwise, then, condition]) => match self.condition(condition) {
                Condition::Always(holds) => Some(if holds { *then } else { *otherwise }.to_owned()),
                Condition::Code(_) => None,
            },
            ("sample_map", [map, _]) => (self.number(&format!("{map}.levels"))? == 0).then(|| "vec4f(1.0)".to_owned()),
            _ => None,
        }
    }

    /// The statements that take the place of an `if`.
    fn branch(&self, statement: Statement) -> Vec<Statement> {
        let mut arms: Vec<Arm> = Vec::new();
        for arm in statement.arms {
            let condition = arm.code.trim_start_matches("else").trim_start().strip_prefix("if ");
            let keyword = if arms.is_empty() { "if" } else { "else if" };
            let body = self.block(arm.body.unwrap_or_default());
            match condition.map_or(Condition::Always(true), |code| self.condition(code)) {
                Condition::Always(false) => {}
                Condition::Always(true) if arms.is_empty() => return body,
                Condition::Always(true) => {
                    arms.push(Arm {
                        code: "else".into(),
                        body: Some(body),
                    });
                    break;
                }
                Condition::Code(code) => arms.push(Arm {
                    code: format!("{keyword} {code}"),
                    body: Some(body),
                }),
            }
        }
        Vec::from_iter((!arms.is_empty()).then_some(Statement { arms, ..statement }))
    }

    fn block(&self, statements: Vec<Statement>) -> Vec<Statement> {
        let mut kept: Vec<Statement> = Vec::new();
        for mut statement in statements {
            if statement.arms[0].code.starts_with("if ") {
                let declared: Vec<&str> = kept.iter().filter_map(declared_name).collect();
                let taken = self.branch(statement);
                let clashes = taken
                    .iter()
                    .filter_map(declared_name)
                    .any(|name| declared.contains(&name));
                kept.extend(if clashes { vec![scope(taken)] } else { taken });
            } else {
                let arm = &mut statement.arms[0];
                arm.code = self.expression(&arm.code);
                arm.body = arm.body.take().map(|body| self.block(body));
                kept.push(statement);
            }
            if kept.last().is_some_and(|last| last.arms[0].code.starts_with("return ")) {
                break;
            }
        }
        kept
    }
}

fn scope(body: Vec<Statement>) -> Statement {
    Statement {
        arms: vec![Arm {
            code: "if true".into(),
            body: Some(body),
        }],
        ..Statement::default()
    }
}

fn declared_name(statement: &Statement) -> Option<&str> {
    let code = &statement.arms[0].code;
    names(code.strip_prefix("let ").or(code.strip_prefix("var "))?).next()
}

/// Functions are pure, so a value that nothing after it names need not be worked out.
fn drop_unused(statements: &mut Vec<Statement>) {
    for index in (0..statements.len()).rev() {
        statements[index]
            .arms
            .iter_mut()
            .filter_map(|arm| arm.body.as_mut())
            .for_each(drop_unused);
        let mut later = statements[index + 1..].iter().flat_map(Statement::code).flat_map(names);
        if declared_name(&statements[index]).is_some_and(|own| !later.any(|name| name == own)) {
            drop(later);
            statements.remove(index);
        }
    }
}

pub fn function(item: &mut Item, known: &Known) {
    let mut body = known.block(std::mem::take(item.body_mut()));
    drop_unused(&mut body);
    *item.body_mut() = body;
}
