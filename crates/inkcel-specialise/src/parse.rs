//! From WGSL to the tree.

use crate::{
    Error,
    tokens::{self, Placed, Token},
    tree::{Action, Definition, Expr, Field, Function, Item, Kind, Loop, STYLE, Statement, Type},
};

type Result<T> = std::result::Result<T, Error>;

/// The binary operators, from the loosest to the tightest.
pub const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

struct Parser<'a> {
    tokens: Vec<Placed<'a>>,
    at: usize,
    /// The locals that can be seen, each as it is written and as it is known.
    locals: Vec<(&'a str, String)>,
    declared: usize,
}

pub fn items(text: &str) -> Result<Vec<(String, Item)>> {
    let mut parser = Parser::new(text)?;
    std::iter::from_fn(|| parser.peek().map(|_| parser.item())).collect()
}

pub fn expression(text: &str) -> Result<Expr> {
    Parser::new(text)?.expression()
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self> {
        Ok(Self {
            tokens: tokens::read(text)?,
            at: 0,
            locals: Vec::new(),
            declared: 0,
        })
    }

    fn peek(&self) -> Option<Token<'a>> {
        self.tokens.get(self.at).map(|placed| placed.token)
    }

    fn comment(&self) -> Vec<String> {
        self.tokens
            .get(self.at)
            .map(|placed| placed.comment.clone())
            .unwrap_or_default()
    }

    fn wanted<T>(&self, what: &str) -> Result<T> {
        let line = self
            .tokens
            .get(self.at)
            .or(self.tokens.last())
            .map_or("", |placed| placed.line);
        Err(Error(format!("expected {what} in `{line}`")))
    }

    fn takes(&mut self, text: &str) -> bool {
        let is_next = matches!(self.peek(), Some(Token::Word(own) | Token::Sign(own)) if own == text);
        self.at += usize::from(is_next);
        is_next
    }

    fn needs(&mut self, text: &str) -> Result<()> {
        if self.takes(text) {
            Ok(())
        } else {
            self.wanted(&format!("`{text}`"))
        }
    }

    fn word(&mut self) -> Result<&'a str> {
        let Some(Token::Word(word)) = self.peek() else {
            return self.wanted("a name");
        };
        self.at += 1;
        Ok(word)
    }

    /// What `one` reads, with commas between, up to `close`.
    fn list<T>(&mut self, close: &str, mut one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while !self.takes(close) {
            all.push(one(self)?);
            self.takes(",");
        }
        Ok(all)
    }

    fn declare(&mut self, name: &'a str) -> String {
        self.declared += 1;
        self.locals.push((name, format!("{name}#{}", self.declared)));
        self.locals[self.locals.len() - 1].1.clone()
    }

    fn ty(&mut self) -> Result<Type> {
        let name = self.word()?;
        if !self.takes("<") {
            return Ok(Type::called(name));
        }
        let element = self.ty()?;
        let length = if self.takes(",") { self.unary()?.number() } else { None };
        self.needs(">")?;
        Ok(match name {
            "array" => Type::Array(Box::new(element), length.unwrap_or_default() as usize),
            _ => Type::Named(name.to_owned()),
        })
    }

    /// `name: Type`.
    fn typed(&mut self) -> Result<(&'a str, Type)> {
        let name = self.word()?;
        self.needs(":")?;
        Ok((name, self.ty()?))
    }

    fn item(&mut self) -> Result<(String, Item)> {
        let comment = self.comment();
        let (name, definition) = match self.word()? {
            "fn" => (self.word()?, Definition::Function(self.function()?)),
            "struct" => {
                let name = self.word()?;
                self.needs("{")?;
                (name, Definition::Struct(self.list("}", Self::field)?))
            }
            "const" | "override" => {
                let name = self.word()?;
                (name, Definition::Constant(self.initial_value()?))
            }
            "var" => {
                if self.takes("<") {
                    self.list(">", Self::word)?;
                }
                let (name, ty) = self.typed()?;
                self.needs(";")?;
                (name, Definition::Variable(ty))
            }
            _ => return self.wanted("`fn`, `struct`, `const` or `var`"),
        };
        Ok((name.to_owned(), Item { comment, definition }))
    }

    fn field(&mut self) -> Result<Field> {
        let comment = self.comment();
        let (name, ty) = self.typed()?;
        let name = name.to_owned();
        Ok(Field { comment, name, ty })
    }

    /// What follows the name in a declaration.
    fn initial_value(&mut self) -> Result<Expr> {
        let ty = self.takes(":").then(|| self.ty()).transpose()?;
        let value = match (self.takes("="), ty) {
            (true, Some(ty)) => ty.given(self.expression()?),
            (true, None) => self.expression()?,
            (false, Some(ty)) => ty.filled(0.0),
            (false, None) => return self.wanted("a type or a value"),
        };
        self.needs(";")?;
        Ok(value)
    }

    fn function(&mut self) -> Result<Function> {
        (self.locals, self.declared) = (Vec::new(), 0);
        self.needs("(")?;
        let parameters = self.list(")", Self::typed)?;
        let parameters = parameters.into_iter().filter(|(name, _)| *name != STYLE);
        let parameters = parameters.map(|(name, ty)| (self.declare(name), ty)).collect();
        self.needs("->")?;
        Ok(Function {
            parameters,
            result: self.ty()?,
            body: (!self.takes(";")).then(|| self.block()).transpose()?,
            origin: None,
        })
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        let seen = self.locals.len();
        self.needs("{")?;
        let statements = self.list("}", Self::statement)?;
        self.locals.truncate(seen);
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement> {
        let comment = self.comment();
        let action = if self.takes("let") || self.takes("var") {
            let (name, value) = self.declaration()?;
            Action::Declare(name, value)
        } else if self.takes("if") {
            let condition = self.expression()?;
            let then = self.block()?;
            let otherwise = match self.takes("else") {
                true if self.peek() == Some(Token::Word("if")) => vec![self.statement()?],
                true => self.block()?,
                false => Vec::new(),
            };
            Action::If(condition, then, otherwise)
        } else if self.takes("for") {
            Action::For(Box::new(self.counted_loop()?))
        } else {
            let action = if self.takes("return") {
                Action::Return(self.expression()?)
            } else {
                self.assignment()?
            };
            self.needs(";")?;
            action
        };
        Ok(Statement { comment, action })
    }

    fn declaration(&mut self) -> Result<(String, Expr)> {
        let name = self.word()?;
        let value = Type::Scalar(Kind::Int).given(self.initial_value()?);
        Ok((self.declare(name), value))
    }

    fn assignment(&mut self) -> Result<Action> {
        let target = self.unary()?;
        if self.takes("++") {
            return Ok(Action::Assign(target, Some("+"), Expr::Number(1.0, Kind::Abstract)));
        }
        let Some(Token::Sign(sign)) = self.peek() else {
            return self.wanted("`=`");
        };
        let Some(operator) = sign.strip_suffix('=') else {
            return self.wanted("`=`");
        };
        self.at += 1;
        Ok(Action::Assign(
            target,
            Some(operator).filter(|it| !it.is_empty()),
            self.expression()?,
        ))
    }

    fn counted_loop(&mut self) -> Result<Loop> {
        let seen = self.locals.len();
        self.needs("(")?;
        self.needs("var")?;
        let (counter, start) = self.declaration()?;
        let condition = self.expression()?;
        self.needs(";")?;
        let Action::Assign(_, Some("+"), step) = self.assignment()? else {
            return self.wanted("`++` or `+=`");
        };
        self.needs(")")?;
        let body = self.block()?;
        self.locals.truncate(seen);
        Ok(Loop {
            counter,
            start,
            condition,
            step,
            body,
        })
    }

    fn expression(&mut self) -> Result<Expr> {
        self.binary(0)
    }

    fn binary(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = LEVELS.get(level) else {
            return self.unary();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.takes(operator)) {
            left = Expr::Binary(operator, Box::new(left), Box::new(self.binary(level + 1)?));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        if let Some(operator) = ["-", "!", "~"].into_iter().find(|operator| self.takes(operator)) {
            return Ok(match (operator, self.unary()?) {
                ("-", Expr::Number(value, kind)) => Expr::Number(-value, kind),
                (_, inner) => Expr::Unary(operator, Box::new(inner)),
            });
        }
        let mut whole = self.primary()?;
        loop {
            if self.takes(".") {
                whole = Expr::Field(Box::new(whole), self.word()?.to_owned());
            } else if self.takes("[") {
                whole = Expr::Index(Box::new(whole), Box::new(self.expression()?));
                self.needs("]")?;
            } else {
                return Ok(whole);
            }
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        if let Some(Token::Number(value, kind)) = self.peek() {
            self.at += 1;
            return Ok(Expr::Number(value, kind));
        }
        if self.takes("(") {
            let inner = self.expression()?;
            return self.needs(")").map(|()| inner);
        }
        let word = self.word()?;
        if let Ok(value) = word.parse() {
            return Ok(Expr::boolean(value));
        }
        if !self.takes("(") {
            let local = self.locals.iter().rfind(|(written, _)| *written == word);
            return Ok(Expr::Name(local.map_or(word, |(_, known)| known).to_owned()));
        }
        let mut arguments = self.list(")", Self::expression)?;
        if arguments.is_empty() && word.starts_with("vec") {
            return Ok(Type::called(word).filled(0.0));
        }
        // There is one style, so it need not be passed.
        arguments.retain(|argument| !matches!(argument, Expr::Name(name) if name == STYLE));
        Ok(Expr::call(word, arguments))
    }
}
