//! The look's WGSL as items and statements. It relies on the layout that those files keep: an item starts in the first
//! column, a block's brace ends its line, and each level is indented by four spaces.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Function,
    Struct,
    Constant,
}

/// A function, a struct or a constant, with the comment above it.
pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    pub statement: Statement,
}

/// A line of code, or of a struct, with the comment above it and the blocks that follow it.
#[derive(Clone, Default)]
pub struct Statement {
    pub comment: Vec<String>,
    /// One for a plain statement, whose body is absent. An `if` has another for each `else`.
    pub arms: Vec<Arm>,
}

#[derive(Clone)]
pub struct Arm {
    /// Without its braces.
    pub code: String,
    pub body: Option<Vec<Statement>>,
}

const INDENT: &str = "    ";

/// The names in `code`.
pub fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|name| !name.is_empty())
}

pub fn parse(text: &str) -> Vec<Item> {
    let item = |statement: Statement| {
        let mut words = names(&statement.arms[0].code);
        let kind = match words.next() {
            Some("fn") => ItemKind::Function,
            Some("struct") => ItemKind::Struct,
            _ => ItemKind::Constant,
        };
        let name = words.next().unwrap_or_default().to_owned();
        drop(words);
        Item { kind, name, statement }
    };
    block(&mut text.lines()).0.into_iter().map(item).collect()
}

/// The statements up to a closing brace, and what follows that on its line.
fn block<'a>(lines: &mut impl Iterator<Item = &'a str>) -> (Vec<Statement>, &'a str) {
    let mut statements = Vec::new();
    let mut comment = Vec::new();
    while let Some(line) = lines.next().map(str::trim) {
        if let Some(rest) = line.strip_prefix('}') {
            return (statements, rest.trim_start());
        } else if line.is_empty() {
            comment.clear();
        } else if line.starts_with("//") {
            comment.push(line.to_owned());
        } else {
            statements.push(Statement {
                comment: std::mem::take(&mut comment),
                arms: arms(line, lines),
            });
        }
    }
    (statements, "")
}

fn arms<'a>(first: &str, lines: &mut impl Iterator<Item = &'a str>) -> Vec<Arm> {
    let is_whole =
        |code: &str| code.ends_with([';', ',', '{']) && code.matches('(').count() == code.matches(')').count();
    let mut code = first.to_owned();
    while !is_whole(&code)
        && let Some(line) = lines.next()
    {
        code = format!("{code}\n{line}");
    }
    let Some(head) = code.strip_suffix(" {") else {
        return vec![Arm { code, body: None }];
    };
    let (body, rest) = block(lines);
    let mut all = vec![Arm {
        code: head.to_owned(),
        body: Some(body),
    }];
    if !rest.is_empty() {
        all.extend(arms(rest, lines));
    }
    all
}

impl Statement {
    /// Its code and that of all within it, without comments.
    pub fn code(&self) -> Vec<&str> {
        let mut pieces = Vec::new();
        for arm in &self.arms {
            pieces.push(arm.code.as_str());
            pieces.extend(arm.body.iter().flatten().flat_map(Self::code));
        }
        pieces
    }

    fn write(&self, depth: usize, text: &mut String) {
        let indent = INDENT.repeat(depth);
        self.comment.iter().for_each(|line| text.extend([&indent, line, "\n"]));
        text.push_str(&indent);
        for (index, arm) in self.arms.iter().enumerate() {
            text.extend([if index > 0 { " " } else { "" }, &arm.code]);
            if let Some(body) = &arm.body {
                text.push_str(" {\n");
                body.iter().for_each(|statement| statement.write(depth + 1, text));
                text.extend([&indent, "}"]);
            }
        }
        text.push('\n');
    }
}

impl Item {
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.statement.write(0, &mut text);
        text.trim_end().to_owned()
    }

    /// The statements of a function, or the fields of a struct.
    pub fn body(&self) -> &[Statement] {
        self.statement.arms[0].body.as_deref().unwrap_or_default()
    }

    pub fn body_mut(&mut self) -> &mut Vec<Statement> {
        self.statement.arms[0].body.get_or_insert_default()
    }
}
