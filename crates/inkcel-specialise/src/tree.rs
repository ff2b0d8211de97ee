//! A program as a tree.
//!
//! Each parameter and local variable has a name that is unique in its function: its own, `#` and a number.

/// What a number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Float,
    Int,
    Uint,
    /// A whole number that takes the kind of what it meets.
    Abstract,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Kind),
    Vector(Kind, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(Box<Type>, usize),
    /// A struct, a texture or a path.
    Named(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A boolean is 0 or 1.
    Number(f64, Kind),
    Name(String),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// Of a function or a type.
    Call(String, Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub comment: Vec<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// `let` or `var`. One with no value in its text is given a call of its type, which is zero.
    Declare(String, Expr),
    /// With the operator before the `=`, if there is one.
    Assign(Expr, Option<&'static str>, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(Box<Loop>),
    Return(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub counter: String,
    pub start: Expr,
    pub condition: Expr,
    pub step: Expr,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
    /// The host writes one that has none.
    pub body: Option<Vec<Statement>>,
    /// The function that this was copied from, for some paths.
    pub origin: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub comment: Vec<String>,
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Definition {
    Function(Function),
    Struct(Vec<Field>),
    Constant(Expr),
    /// The host declares it.
    Variable(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub comment: Vec<String>,
    pub definition: Definition,
}

/// The root of all paths.
pub const STYLE: &str = "style";

/// A local's name as it was written.
pub fn written(name: &str) -> &str {
    name.split('#').next().unwrap_or(name)
}

impl Expr {
    pub fn call(name: impl Into<String>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(name.into(), arguments.into_iter().collect())
    }

    pub fn boolean(value: bool) -> Self {
        Self::Number(value.into(), Kind::Bool)
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(value, _) => Some(*value),
            _ => None,
        }
    }

    /// What fills a vector that is made of one value.
    pub fn splat(&self) -> Option<&Self> {
        match self {
            Self::Call(name, arguments) if name.starts_with("vec") && arguments.len() == 1 => Some(&arguments[0]),
            _ => None,
        }
    }

    /// The number that it is, or that it has in every place.
    pub fn uniform(&self) -> Option<f64> {
        self.splat().unwrap_or(self).number()
    }

    /// Its text, if it is a path.
    pub fn path(&self) -> Option<String> {
        match self {
            Self::Name(name) if name == STYLE => Some(name.clone()),
            Self::Field(whole, field) => Some(format!("{}.{field}", whole.path()?)),
            Self::Index(whole, index) => Some(format!("{}[{}]", whole.path()?, index.number()?)),
            _ => None,
        }
    }

    /// The name that it is a part of.
    pub fn root(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Field(whole, _) | Self::Index(whole, _) => whole.root(),
            _ => None,
        }
    }

    /// Whether it takes no work, and reads as well in two places as a name for it would.
    pub fn is_simple(&self) -> bool {
        match self {
            Self::Field(whole, _) => whole.is_simple(),
            Self::Index(whole, index) => whole.is_simple() && index.is_simple(),
            Self::Name(_) => true,
            _ => self.uniform().is_some(),
        }
    }

    /// Whether it is the same in every function.
    pub fn is_closed(&self) -> bool {
        self.walk()
            .all(|part| !matches!(part, Self::Name(name) if name.contains('#')))
    }

    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Number(..) | Self::Name(_) => Vec::new(),
            Self::Field(inner, _) | Self::Unary(_, inner) => vec![inner],
            Self::Index(left, right) | Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, arguments) => arguments.iter().collect(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Number(..) | Self::Name(_) => Vec::new(),
            Self::Field(inner, _) | Self::Unary(_, inner) => vec![inner],
            Self::Index(left, right) | Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, arguments) => arguments.iter_mut().collect(),
        }
    }

    /// It, and all within it, outermost first.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// Changes all within it, and then it.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(change));
        change(self);
    }

    pub fn names(&self, name: &str) -> bool {
        self.walk().any(|part| matches!(part, Self::Name(own) if own == name))
    }
}

impl From<Action> for Statement {
    fn from(action: Action) -> Self {
        Self {
            comment: Vec::new(),
            action,
        }
    }
}

impl Action {
    /// Its own expressions, and its blocks.
    pub fn parts(&self) -> (Vec<&Expr>, Vec<&Vec<Statement>>) {
        match self {
            Self::Declare(_, value) | Self::Return(value) => (vec![value], Vec::new()),
            Self::Assign(target, _, value) => (vec![target, value], Vec::new()),
            Self::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            Self::For(each) => (vec![&each.start, &each.condition, &each.step], vec![&each.body]),
        }
    }

    pub fn parts_mut(&mut self) -> (Vec<&mut Expr>, Vec<&mut Vec<Statement>>) {
        match self {
            Self::Declare(_, value) | Self::Return(value) => (vec![value], Vec::new()),
            Self::Assign(target, _, value) => (vec![target, value], Vec::new()),
            Self::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            Self::For(each) => (
                vec![&mut each.start, &mut each.condition, &mut each.step],
                vec![&mut each.body],
            ),
        }
    }
}

/// The actions of `block` and of all blocks within it, in the order of the text.
pub fn actions(block: &[Statement]) -> Vec<&Action> {
    let mut all = Vec::new();
    for Statement { action, .. } in block {
        all.push(action);
        all.extend(action.parts().1.into_iter().flat_map(|inner| actions(inner)));
    }
    all
}

/// Changes each outermost expression of `block`.
pub fn each_expression(block: &mut [Statement], change: &mut impl FnMut(&mut Expr)) {
    for statement in block {
        let (expressions, blocks) = statement.action.parts_mut();
        expressions.into_iter().for_each(&mut *change);
        blocks.into_iter().for_each(|inner| each_expression(inner, change));
    }
}

/// Puts `value` wherever `block` has `name`.
pub fn substitute(block: &mut [Statement], name: &str, value: &Expr) {
    each_expression(block, &mut |expr| {
        expr.rewrite(&mut |part| {
            if matches!(part, Expr::Name(own) if own == name) {
                *part = value.clone();
            }
        });
    });
}

/// Keeps the statements of `block`, at any depth, whose action `keeps` accepts.
pub fn retain(block: &mut Vec<Statement>, keeps: &impl Fn(&Action) -> bool) {
    block.retain(|statement| keeps(&statement.action));
    for statement in block {
        statement
            .action
            .parts_mut()
            .1
            .into_iter()
            .for_each(|inner| retain(inner, keeps));
    }
}

impl Function {
    pub fn statements(&self) -> &[Statement] {
        self.body.as_deref().unwrap_or_default()
    }

    pub fn statements_mut(&mut self) -> &mut [Statement] {
        self.body.as_deref_mut().unwrap_or_default()
    }

    /// Every expression in it, and all within those.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        actions(self.statements())
            .into_iter()
            .flat_map(|action| action.parts().0)
            .flat_map(Expr::walk)
    }

    /// Changes every expression in it, innermost first.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Expr)) {
        each_expression(self.statements_mut(), &mut |expr| expr.rewrite(&mut change));
    }
}
