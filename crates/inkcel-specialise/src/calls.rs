//! What passes between functions.

use std::collections::{HashMap, HashSet};

use crate::{
    Program, prune,
    tree::{self, Definition, Expr, Function, Item, STYLE},
};

/// The name of the copy of `function` for the paths among `arguments`, if there are any.
fn instance_name(function: &str, arguments: &[Expr]) -> Option<String> {
    let paths = String::from_iter(
        arguments
            .iter()
            .filter_map(Expr::path)
            .map(|path| path[STYLE.len()..].to_owned()),
    );
    (!paths.is_empty()).then(|| function.to_owned() + &paths.replace(['.', '['], "_").replace(']', ""))
}

fn instance(program: &Program, name: &str, arguments: &[Expr]) -> Item {
    let mut item = program.items[name].clone();
    if let Definition::Function(function) = &mut item.definition {
        for (parameter, argument) in std::mem::take(&mut function.parameters).into_iter().zip(arguments) {
            match argument.path() {
                Some(_) => tree::substitute(function.statements_mut(), &parameter.0, argument),
                None => function.parameters.push(parameter),
            }
        }
        function.origin = Some(name.to_owned());
    }
    item
}

/// Whether `expr` is a path that leads to a table or a texture, and has no value of its own that is yet to be put in.
fn is_settled(program: &Program, expr: &Expr) -> bool {
    expr.walk()
        .filter_map(Expr::path)
        .all(|path| !program.facts.contains_key(&path))
}

/// Sends each call that passes a path to a copy of its function for that path. Says whether there was any.
pub fn instantiate(program: &mut Program) -> bool {
    let reached = prune::reached(program);
    let name_of = |program: &Program, expr: &Expr| match expr {
        Expr::Call(name, arguments) if program.function(name).is_some() && is_settled(program, expr) => {
            instance_name(name, arguments)
        }
        _ => None,
    };
    let mut instances = Vec::new();
    for (_, function) in program.functions().filter(|(name, _)| reached.contains(*name)) {
        for call in function.expressions() {
            if let (Some(own), Expr::Call(name, arguments)) = (name_of(program, call), call) {
                instances.push((own, instance(program, name, arguments)));
            }
        }
    }
    let changed = program.change_functions(|program, name, function| {
        if reached.contains(name) {
            function.rewrite(|call| {
                if let (Some(own), Expr::Call(name, arguments)) = (name_of(program, call), call) {
                    *name = own;
                    arguments.retain(|argument| argument.path().is_none());
                }
            });
        }
    });
    for (name, item) in instances {
        program.items.entry(name).or_insert(item);
    }
    changed
}

/// A parameter of `function` that need not be one, with the value that all its callers give it unless it is never read.
fn idle_parameter(program: &Program, name: &str, function: &Function) -> Option<(usize, Option<Expr>)> {
    let calls = Vec::from_iter(program.expressions().filter_map(|expr| match expr {
        Expr::Call(callee, arguments) if callee == name => Some(arguments),
        _ => None,
    }));
    function.parameters.iter().enumerate().find_map(|(place, (own, ty))| {
        if !function
            .expressions()
            .any(|expr| matches!(expr, Expr::Name(read) if read == own))
        {
            return Some((place, None));
        }
        let first = &calls.first()?[place];
        // The look's own numbers stay arguments, so that a formula still reads as a function of them.
        let is_constant = first.uniform().is_some() || first.is_closed() && first.is_simple() && ty.name() == "u32";
        let is_alike = calls.iter().all(|arguments| arguments[place] == *first);
        (is_constant && is_alike).then(|| (place, Some(ty.given(first.clone()))))
    })
}

/// Takes away a parameter of each function that has an idle one, and says whether any had.
pub fn trim_parameters(program: &mut Program) -> bool {
    let open = program.functions().filter(|(name, _)| !program.is_fixed(name));
    let idle: HashMap<String, _> = open
        .filter_map(|(name, function)| Some((name.clone(), idle_parameter(program, name, function)?)))
        .collect();
    program.change_functions(|_, name, function| {
        if let Some((place, value)) = idle.get(name) {
            let (own, _) = function.parameters.remove(*place);
            value
                .iter()
                .for_each(|value| tree::substitute(function.statements_mut(), &own, value));
        }
        function.rewrite(|expr| {
            if let Expr::Call(callee, arguments) = expr
                && let Some((place, _)) = idle.get(callee)
            {
                arguments.remove(*place);
            }
        });
    })
}

/// Gives the only copy of a function that function's name.
pub fn name_sole_instances(program: &mut Program) {
    let origins = Vec::from_iter(
        program
            .functions()
            .filter_map(|(name, it)| Some((name.clone(), it.origin.clone()?))),
    );
    for (name, origin) in &origins {
        let is_sole = origins.iter().filter(|(_, other)| other == origin).count() == 1 && !program.has(origin);
        if let Some(item) = is_sole.then(|| program.items.shift_remove(name)).flatten() {
            program.items.insert(origin.clone(), item);
            program.change_functions(|_, _, function| {
                function.rewrite(|expr| match expr {
                    Expr::Call(callee, _) if callee == name => callee.clone_from(origin),
                    _ => {}
                });
            });
        }
    }
}

/// Passes `variable` to each function that needs it, as its first argument, for a language that has no variables
/// outside functions. Entries take it whether they need it or not, so that their hosts need not know.
pub fn pass_along(program: &mut Program, variable: &str) {
    let Some(Definition::Variable(ty)) = program.items.get(variable).map(|item| item.definition.clone()) else {
        return;
    };
    let mut takers = HashSet::<String>::new();
    let needs = |function: &Function, takers: &HashSet<String>| {
        function.expressions().any(|expr| match expr {
            Expr::Name(name) => name == variable,
            Expr::Call(callee, _) => takers.contains(callee),
            _ => false,
        })
    };
    let is_own_entry = |name: &String| !program.shared.is_empty() && program.entries.contains(name);
    loop {
        let more = program
            .functions()
            .filter(|(name, it)| needs(it, &takers) || is_own_entry(name));
        let more: HashSet<String> = more.map(|(name, _)| name.clone()).collect();
        if more == std::mem::replace(&mut takers, more.clone()) {
            break;
        }
    }
    let local = format!("{variable}#0");
    program.change_functions(|_, name, function| {
        if takers.contains(name) {
            function.parameters.insert(0, (local.clone(), ty.clone()));
        }
        function.rewrite(|expr| match expr {
            Expr::Name(name) if name == variable => name.clone_from(&local),
            Expr::Call(callee, arguments) if takers.contains(callee) => arguments.insert(0, Expr::Name(local.clone())),
            _ => {}
        });
    });
    program.items.shift_remove(variable);
}
