//! Takes the branches that are decided, unrolls the loops that must be, and drops the variables that nothing needs.

use std::collections::HashSet;

use crate::{
    Program, fold, prune,
    tree::{self, Action, Expr, Function, Loop, STYLE, Statement, Type, actions},
    types::Types,
};

/// Simplifies each function that is reached, and says whether any has changed.
pub fn all(program: &mut Program) -> bool {
    let reached = prune::reached(program);
    program.change_functions(|program, name, function| {
        if reached.contains(name) && !program.shared.contains(name) {
            simplify(program, function);
        }
    })
}

/// The names that `block` assigns to.
pub fn assigned(block: &[Statement]) -> HashSet<String> {
    let target = |action: &Action| match action {
        Action::Assign(target, ..) => target.root().map(str::to_owned),
        Action::For(each) => Some(each.counter.clone()),
        _ => None,
    };
    actions(block).into_iter().filter_map(target).collect()
}

fn simplify(program: &Program, function: &mut Function) {
    let mut simplifier = Simplifier {
        types: Types::within(program, function),
        assigned: assigned(function.statements()),
    };
    if let Some(body) = &mut function.body {
        *body = simplifier.block(std::mem::take(body));
        drop_unread(body);
    }
}

struct Simplifier<'a> {
    types: Types<'a>,
    assigned: HashSet<String>,
}

impl Simplifier<'_> {
    /// Whether a name for `value` adds nothing.
    fn needs_no_name(&self, value: &Expr) -> bool {
        let is_steady = value.root().is_none_or(|root| !self.assigned.contains(root));
        value.path().is_some() || is_steady && (value.uniform().is_some() || matches!(value, Expr::Name(_)))
    }

    fn block(&mut self, mut waiting: Vec<Statement>) -> Vec<Statement> {
        let mut kept: Vec<Statement> = Vec::new();
        while !waiting.is_empty() {
            let mut statement = waiting.remove(0);
            let (expressions, _) = statement.action.parts_mut();
            expressions
                .into_iter()
                .for_each(|expr| fold::expression(&self.types, expr));
            match &mut statement.action {
                Action::Declare(name, value) if !self.assigned.contains(name) && self.needs_no_name(value) => {
                    tree::substitute(&mut waiting, name, value);
                    continue;
                }
                Action::Declare(name, value) => self.types.declare(name, value),
                Action::Assign(target, operator, value) => match (*operator, value.uniform()) {
                    (Some("*" | "/"), Some(1.0)) | (Some("+" | "-"), Some(0.0)) => continue,
                    (None, _) if target == value => continue,
                    _ => {}
                },
                Action::If(Expr::Number(holds, _), then, otherwise) => {
                    waiting.splice(..0, std::mem::take(if *holds == 0.0 { otherwise } else { then }));
                    continue;
                }
                Action::If(_, then, otherwise) => {
                    *then = self.block(std::mem::take(then));
                    *otherwise = self.block(std::mem::take(otherwise));
                    if then.is_empty() && otherwise.is_empty() {
                        continue;
                    }
                }
                Action::For(each) => {
                    self.types.declare(&each.counter, &each.start);
                    if let Some(rounds) = self.unrolled(each) {
                        waiting.splice(..0, rounds);
                        continue;
                    }
                    each.body = self.block(std::mem::take(&mut each.body));
                    if each.body.is_empty() {
                        continue;
                    }
                }
                Action::Return(_) => waiting.clear(),
            }
            kept.push(statement);
            self.join_last_two(&mut kept);
        }
        kept
    }

    /// Makes one statement of a value that is named or stored only to be returned, added to zero or stored again.
    fn join_last_two(&self, kept: &mut Vec<Statement>) {
        let [.., before, last] = &kept[..] else { return };
        let is = |expr: &Expr, name: &String| matches!(expr, Expr::Name(own) if own == name);
        let joined = match (&before.action, &last.action) {
            (Action::Declare(name, value), Action::Return(result)) if is(result, name) => Action::Return(value.clone()),
            (Action::Assign(target, None, value), Action::Return(result)) if target == result => {
                Action::Return(value.clone())
            }
            (Action::Declare(name, first), Action::Assign(target, operator, value)) if is(target, name) => {
                let replaces = operator.is_none() || *operator == Some("+") && first.uniform() == Some(0.0);
                if !replaces || self.types.of(first) != self.types.of(value) || value.names(name) && !first.is_simple()
                {
                    return;
                }
                let mut joined = [Action::Declare(name.clone(), value.clone()).into()];
                tree::substitute(&mut joined, name, first);
                let [Statement { action, .. }] = joined;
                action
            }
            _ => return,
        };
        let comment = [&before.comment[..], &last.comment].concat();
        kept.truncate(kept.len() - 2);
        kept.push(Statement {
            comment,
            action: joined,
        });
    }

    /// The rounds of a loop that runs once at most, or that counts through a path.
    fn unrolled(&mut self, each: &Loop) -> Option<Vec<Statement>> {
        let Expr::Binary("<", _, end) = &each.condition else {
            return None;
        };
        let start = each.start.number()?;
        // A loop whose one step reaches its end has something to count: a host has at least one light.
        let end = if **end == each.step {
            start + 1.0
        } else {
            end.number().filter(|_| each.step.number() == Some(1.0))?
        };
        let indexes_path = |part: &Expr| matches!(part, Expr::Index(..)) && part.root() == Some(STYLE);
        let mut parts = actions(&each.body)
            .into_iter()
            .flat_map(|action| action.parts().0)
            .flat_map(Expr::walk);
        if end > start + 1.0 && !parts.any(indexes_path) {
            return None;
        }
        let Type::Scalar(kind) = self.types.of(&each.start) else {
            return None;
        };
        let mut rounds = Vec::new();
        for count in start as i64..end as i64 {
            let mut round = each.body.clone();
            tree::substitute(&mut round, &each.counter, &Expr::Number(count as f64, kind));
            self.rename_locals(&mut round, count);
            rounds.extend(round);
        }
        Some(rounds)
    }

    /// Keeps the names of one round apart from those of another.
    fn rename_locals(&mut self, round: &mut [Statement], count: i64) {
        for index in 0..round.len() {
            if let Action::Declare(name, _) = &mut round[index].action {
                let old = name.clone();
                *name = format!("{old}.{count}");
                let new = name.clone();
                if self.assigned.contains(&old) {
                    self.assigned.insert(new.clone());
                }
                tree::substitute(round, &old, &Expr::Name(new));
            }
            round[index]
                .action
                .parts_mut()
                .1
                .into_iter()
                .for_each(|inner| self.rename_locals(inner, count));
        }
    }
}

/// Functions are pure, so a variable that only its own assignments read need not be there.
fn drop_unread(body: &mut Vec<Statement>) {
    let mut read = HashSet::new();
    for action in actions(body) {
        let own = if let Action::Assign(target, ..) = action {
            target.root()
        } else {
            None
        };
        for part in action.parts().0.into_iter().flat_map(Expr::walk) {
            if let Expr::Name(name) = part
                && own != Some(name)
            {
                read.insert(name.clone());
            }
        }
    }
    tree::retain(body, &|action| match action {
        Action::Declare(name, _) => read.contains(name),
        Action::Assign(target, ..) => target.root().is_none_or(|root| read.contains(root)),
        _ => true,
    });
}
