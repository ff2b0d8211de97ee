//! Leaves out the items and the fields that nothing needs.

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::{
    Program,
    tree::{self, Action, Definition, Expr, Function, Type, actions},
    types::Types,
};

fn named_by(ty: &Type) -> String {
    match ty {
        Type::Array(element, _) => named_by(element),
        _ => ty.name(),
    }
}

fn names_in<'a>(parts: impl Iterator<Item = &'a Expr>) -> impl Iterator<Item = String> {
    parts.filter_map(|part| match part {
        Expr::Name(name) | Expr::Call(name, _) => Some(name.clone()),
        _ => None,
    })
}

/// The names that the entries lead to, each after all that it needs.
pub fn reached(program: &Program) -> IndexSet<String> {
    fn visit(program: &Program, name: &str, found: &mut IndexSet<String>) {
        let Some(item) = program.items.get(name).filter(|_| !found.contains(name)) else {
            return;
        };
        let needed: Vec<String> = match &item.definition {
            Definition::Function(function) => {
                let types = function.parameters.iter().map(|(_, ty)| ty).chain([&function.result]);
                types.map(named_by).chain(names_in(function.expressions())).collect()
            }
            Definition::Struct(fields) => fields.iter().map(|field| named_by(&field.ty)).collect(),
            Definition::Constant(value) => names_in(value.walk()).collect(),
            Definition::Variable(ty) => vec![named_by(ty)],
        };
        // A constant stands just above the function that uses it, as it did where it was written.
        let is_constant = |name: &&String| {
            program
                .items
                .get(*name)
                .is_some_and(|item| matches!(item.definition, Definition::Constant(_)))
        };
        let (mut constants, others): (Vec<_>, Vec<_>) = needed.iter().partition(is_constant);
        constants.sort_by_key(|name| program.items.get_index_of(*name));
        others
            .into_iter()
            .chain(constants)
            .for_each(|name| visit(program, name, found));
        found.insert(name.to_owned());
    }
    let mut found = IndexSet::new();
    program
        .entries
        .iter()
        .for_each(|entry| visit(program, entry, &mut found));
    found
}

pub fn unreached(program: &mut Program) {
    let reached = reached(program);
    program.items.retain(|name, _| reached.contains(name));
}

/// A struct's name and a field's.
type Member = (String, String);

fn member(types: &Types, expr: &Expr) -> Option<Member> {
    match expr {
        Expr::Field(whole, field) => match types.of(whole) {
            Type::Named(owner) => Some((owner, field.clone())),
            _ => None,
        },
        _ => None,
    }
}

/// The members that `target` is, or is a part of.
fn stored_in(types: &Types, target: &Expr) -> Vec<Member> {
    target.walk().filter_map(|part| member(types, part)).collect()
}

/// Adds the members that `expr` reads, apart from any that it only helps to fill.
fn find_reads(types: &Types, expr: &Expr, filling: &[Member], read: &mut HashSet<Member>) {
    read.extend(member(types, expr).filter(|member| !filling.contains(member)));
    match expr {
        Expr::Call(name, arguments) => {
            for (place, argument) in arguments.iter().enumerate() {
                let field = types
                    .fields(name)
                    .map(|fields| (name.clone(), fields[place].name.clone()));
                find_reads(types, argument, &[filling, field.as_slice()].concat(), read);
            }
        }
        Expr::Field(inner, _) | Expr::Unary(_, inner) => find_reads(types, inner, filling, read),
        Expr::Index(left, right) | Expr::Binary(_, left, right) => {
            find_reads(types, left, filling, read);
            find_reads(types, right, filling, read);
        }
        Expr::Number(..) | Expr::Name(_) => {}
    }
}

fn members_read(program: &Program) -> HashSet<Member> {
    let mut read = HashSet::new();
    for (_, function) in program.functions() {
        let types = Types::within(program, function);
        for action in actions(function.statements()) {
            match action {
                Action::Assign(target, _, value) => find_reads(&types, value, &stored_in(&types, target), &mut read),
                _ => action
                    .parts()
                    .0
                    .into_iter()
                    .for_each(|expr| find_reads(&types, expr, &[], &mut read)),
            }
        }
    }
    read
}

fn drop_member(program: &Program, function: &mut Function, dropped: &Member, place: usize) {
    let types = Types::within(program, function);
    if let Some(body) = &mut function.body {
        let fills =
            |action: &Action| matches!(action, Action::Assign(to, ..) if stored_in(&types, to).contains(dropped));
        tree::retain(body, &|action| !fills(action));
    }
    function.rewrite(|expr| match expr {
        Expr::Call(name, arguments) if *name == dropped.0 && !arguments.is_empty() => _ = arguments.remove(place),
        _ => {}
    });
}

/// Puts `inner`, the type of the only field of the struct `name`, in the struct's place.
fn unwrap(program: &Program, function: &mut Function, name: &str, inner: &Type) {
    fn strip(types: &Types, expr: &mut Expr, name: &str, inner: &Type) {
        let is_member = member(types, expr).is_some_and(|(owner, _)| owner == name);
        expr.children_mut()
            .into_iter()
            .for_each(|child| strip(types, child, name, inner));
        match expr {
            Expr::Field(whole, _) if is_member => *expr = (**whole).clone(),
            Expr::Call(own, arguments) if own == name => *expr = arguments.pop().unwrap_or_else(|| inner.filled(0.0)),
            _ => {}
        }
    }
    let types = Types::within(program, function);
    tree::each_expression(function.statements_mut(), &mut |expr| strip(&types, expr, name, inner));
    let declared = function
        .parameters
        .iter_mut()
        .map(|(_, ty)| ty)
        .chain([&mut function.result]);
    declared
        .filter(|ty| ty.name() == name)
        .for_each(|ty| *ty = inner.clone());
}

/// Drops one field that nothing reads, or else one struct that has only one left. Says whether there was either.
pub fn fields(program: &mut Program) -> bool {
    let read = members_read(program);
    let open = Vec::from_iter(program.items.iter().filter_map(|(name, item)| match &item.definition {
        Definition::Struct(fields) if !program.is_fixed(name) => Some((name.clone(), fields.clone())),
        _ => None,
    }));
    for (name, mut fields) in open.clone().into_iter().filter(|(_, fields)| fields.len() > 1) {
        if let Some(place) = fields
            .iter()
            .position(|field| !read.contains(&(name.clone(), field.name.clone())))
        {
            let field = fields.remove(place);
            let dropped = (name.clone(), field.name);
            program.change_functions(|program, _, function| drop_member(program, function, &dropped, place));
            program.items[&name].definition = Definition::Struct(fields);
            return true;
        }
    }
    let Some((name, fields)) = open.iter().find(|(_, fields)| fields.len() == 1) else {
        return false;
    };
    program.change_functions(|program, _, function| unwrap(program, function, name, &fields[0].ty));
    program.items.shift_remove(name);
    for item in program.items.values_mut() {
        if let Definition::Struct(others) = &mut item.definition {
            others
                .iter_mut()
                .filter(|field| field.ty.name() == *name)
                .for_each(|field| field.ty = fields[0].ty.clone());
        }
    }
    true
}
