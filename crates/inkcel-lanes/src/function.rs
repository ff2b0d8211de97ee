//! Functions and statements: which variables vary, and the masks under which they change.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use naga::{
    BinaryOperator as Op, Block, Expression, Function, Handle, LocalVariable, ScalarKind as Kind, Span, Statement,
    valid::FunctionInfo,
};

use crate::{
    Export, Instance, Refusal, Translated, Translator,
    code::{Code, Scalar, type_name},
    expression::{Value, constant},
    layout,
};

/// A longer function is left for the compiler to inline or not, which keeps the build quick.
const ALWAYS_INLINE_LINES: usize = 250;

/// What an attempt at a function has found out. It starts hopeful, and the function is redone until it holds.
#[derive(Clone, Default, PartialEq)]
struct Findings {
    varying_slots: BTreeSet<usize>,
    /// Some lanes return before others.
    returns_by_lane: bool,
}

/// One scalar of a local variable or of the result.
struct Slot {
    kind: Kind,
    /// Where its variable is declared in the text.
    declared: usize,
}

/// The lanes that take a branch, and where that branch starts in the text.
struct Branch {
    mask: Scalar,
    start: usize,
}

/// A function being translated.
pub struct Body<'t, 'm> {
    pub translator: &'t mut Translator<'m>,
    pub function: &'m Function,
    pub info: &'m FunctionInfo,
    pub arguments: Vec<Vec<Scalar>>,
    pub values: HashMap<Handle<Expression>, Value>,
    pub variables: HashMap<Handle<LocalVariable>, Range<usize>>,
    pub code: Code,
    slots: Vec<Slot>,
    result: Range<usize>,
    findings: Findings,
    branches: Vec<Branch>,
    /// How many branches were open when the innermost loop began.
    loop_depth: usize,
    callee_lines: usize,
}

fn start_of(span: Span) -> usize {
    span.to_range().unwrap_or_default().start
}

fn tuple(items: impl IntoIterator<Item = String>) -> String {
    format!("({})", items.into_iter().collect::<Vec<_>>().join(", "))
}

fn is_many_words(mut kinds: impl ExactSizeIterator<Item = Kind>) -> bool {
    kinds.len() > 8 && kinds.all(|kind| kind == Kind::Uint)
}

impl Translator<'_> {
    /// Writes the public function for `export`. It takes and returns flattened scalars, and many words as an array.
    pub fn export(&mut self, export: &Export) -> Translated<()> {
        let module = self.module;
        let found = module
            .functions
            .iter()
            .find(|(_, function)| function.name.as_deref() == Some(export.name));
        let (handle, function) =
            found.ok_or_else(|| Refusal(Span::default(), format!("no function {}", export.name)))?;
        let mut parameters = Vec::new();
        let mut declared = String::new();
        for argument in &function.arguments {
            let name = argument.name.as_deref().unwrap_or_default();
            let varying = !export.uniform.contains(&name);
            let leaves = layout::scalars(module, &module.types[argument.ty].inner);
            let is_array = is_many_words(leaves.iter().map(layout::Part::kind));
            if is_array {
                declared += &format!(", {name}: [{}; {}]", type_name(Kind::Uint, varying), leaves.len());
            }
            for (index, leaf) in leaves.iter().enumerate() {
                let mut code = format!("{name}[{index}]");
                if !is_array {
                    code = format!("{name}{}", leaf.suffix.replace(['.', '['], "_").replace(']', ""));
                    declared += &format!(", {code}: {}", type_name(leaf.kind(), varying));
                }
                parameters.push(Scalar {
                    code,
                    kind: leaf.kind(),
                    varying,
                });
            }
        }
        let varying = parameters.iter().any(|parameter| parameter.varying);
        let mut code = Code::default();
        let (results, _) = self.call(&mut code, handle, &parameters)?;
        let mut result_type = tuple(results.iter().map(|result| type_name(result.kind, varying).to_owned()));
        let values = Vec::from_iter(results.iter().map(|result| result.spread(varying)));
        let mut value = tuple(values.clone());
        if is_many_words(results.iter().map(|result| result.kind)) {
            result_type = format!("[{}; {}]", type_name(Kind::Uint, varying), results.len());
            value = format!("[{}]", values.join(", "));
        }
        self.functions += &format!(
            "#[inline(always)]\npub fn {}<S: Simd>(s: S, g: &Globals{declared}) -> {result_type} {{\n{}    {value}\n}}\n",
            export.name, code.text,
        );
        Ok(())
    }

    /// Writes a call, and gives its results and the lines that inlining it adds.
    fn call(
        &mut self,
        code: &mut Code,
        handle: Handle<Function>,
        arguments: &[Scalar],
    ) -> Translated<(Vec<Scalar>, usize)> {
        let key = (
            handle,
            arguments.iter().map(|argument| argument.varying).collect::<Vec<_>>(),
        );
        if !self.instances.contains_key(&key) {
            let instance = self.instantiate(handle, &key.1)?;
            self.instances.insert(key.clone(), instance);
        }
        let instance = &self.instances[&key];
        let name = code.fresh();
        let result = self.module.functions[handle].result.as_ref();
        let leaves = result.map(|result| layout::scalars(self.module, &self.module.types[result.ty].inner));
        let results: Vec<Scalar> = (leaves.iter().flatten().zip(&instance.varying).enumerate())
            .map(|(i, (leaf, &varying))| Scalar {
                code: format!("{name}_{i}"),
                kind: leaf.kind(),
                varying,
            })
            .collect();
        let list: String = arguments
            .iter()
            .map(|argument| format!(", {}", argument.code))
            .collect();
        let names = tuple(results.iter().map(|result| result.code.clone()));
        code.line(format_args!("let {names} = {}(s, g{list});", instance.name));
        Ok((results, instance.inlined_lines))
    }

    fn instantiate(&mut self, handle: Handle<Function>, varying: &[bool]) -> Translated<Instance> {
        let mut findings = Findings::default();
        let body = loop {
            let mut body = Body::new(self, handle, varying, findings.clone())?;
            body.block(&body.function.body)?;
            body.return_results();
            if body.findings == findings {
                break body;
            }
            findings = body.findings;
        };
        let results: Vec<Scalar> = body.result.clone().map(|slot| body.slot(slot)).collect();
        let own_name = body.function.name.as_deref().unwrap_or_default();
        let name = format!("{own_name}_{}", body.translator.instances.len());
        let is_inlined = body.translator.job.inlined.contains(&own_name);
        let lines = body.code.lines + body.callee_lines;
        let (open, close, inlined_lines) = if is_inlined || lines <= ALWAYS_INLINE_LINES {
            ("", "", lines)
        } else {
            ("s.vectorize(#[inline(always)] || {\n", "})\n", 1)
        };
        let text = format!(
            "#[inline(always)]\nfn {name}{} -> {} {{\n{open}{}{close}}}\n",
            signature(&body.arguments.concat()),
            tuple(
                results
                    .iter()
                    .map(|result| type_name(result.kind, result.varying).to_owned())
            ),
            body.code.text,
        );
        self.functions += &text;
        Ok(Instance {
            name,
            varying: results.iter().map(|result| result.varying).collect(),
            inlined_lines,
        })
    }
}

fn signature(parameters: &[Scalar]) -> String {
    let list: String = parameters
        .iter()
        .map(|it| format!(", {}: {}", it.code, type_name(it.kind, it.varying)))
        .collect();
    format!("<S: Simd>(s: S, g: &Globals{list})")
}

impl<'t, 'm> Body<'t, 'm> {
    /// Starts a function: names its arguments and declares its variables.
    fn new(
        translator: &'t mut Translator<'m>,
        handle: Handle<Function>,
        varying: &[bool],
        findings: Findings,
    ) -> Translated<Self> {
        let module = translator.module;
        let info = &translator.info[handle];
        let function = &module.functions[handle];
        let kinds = |ty: Handle<naga::Type>| {
            layout::scalars(module, &module.types[ty].inner)
                .into_iter()
                .map(|leaf| leaf.kind())
        };
        let mut numbered = varying.iter().enumerate();
        let mut name = |(kind, (i, &varying)): (Kind, (usize, &bool))| Scalar {
            code: format!("a{i}"),
            kind,
            varying,
        };
        let arguments = function
            .arguments
            .iter()
            .map(|it| kinds(it.ty).zip(&mut numbered).map(&mut name).collect())
            .collect();
        let mut body = Self {
            translator,
            function,
            info,
            arguments,
            values: HashMap::new(),
            variables: HashMap::new(),
            code: Code::default(),
            slots: Vec::new(),
            result: 0..0,
            findings,
            branches: Vec::new(),
            loop_depth: 0,
            callee_lines: 0,
        };
        let zeros = |ty| kinds(ty).map(|kind| Scalar::constant(kind, 0.0)).collect::<Vec<_>>();
        body.result = body.declare(function.result.iter().flat_map(|result| zeros(result.ty)).collect(), 0);
        for (variable, local) in function.local_variables.iter() {
            let span = function.local_variables.get_span(variable);
            let initial = local.init.map_or_else(
                || Some(zeros(local.ty)),
                |init| constant(module, &function.expressions, init),
            );
            let initial = initial.ok_or_else(|| Refusal(span, "this initial value is not supported".into()))?;
            let slots = body.declare(initial, start_of(span));
            body.variables.insert(variable, slots);
        }
        if body.findings.returns_by_lane {
            body.code.line("let mut returned = <Mask<S>>::splat(s, false);");
        }
        Ok(body)
    }

    fn declare(&mut self, initial: Vec<Scalar>, declared: usize) -> Range<usize> {
        let first = self.slots.len();
        for value in initial {
            self.slots.push(Slot {
                kind: value.kind,
                declared,
            });
            let slot = self.slot(self.slots.len() - 1);
            self.code
                .line(format_args!("let mut {} = {};", slot.code, value.spread(slot.varying)));
        }
        first..self.slots.len()
    }

    pub fn slot(&self, slot: usize) -> Scalar {
        Scalar {
            code: format!("x{slot}"),
            kind: self.slots[slot].kind,
            varying: self.findings.varying_slots.contains(&slot),
        }
    }

    fn block(&mut self, block: &Block) -> Translated<()> {
        block
            .span_iter()
            .try_for_each(|(statement, &span)| self.statement(statement, span))
    }

    fn statement(&mut self, statement: &Statement, span: Span) -> Translated<()> {
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.value(handle).map(drop))?,
            Statement::Block(ref block) => self.block(block)?,
            Statement::If {
                condition,
                ref accept,
                ref reject,
            } => {
                let condition = self.data(condition)?.remove(0);
                let opposite = self.code.not(&condition);
                self.branch(&condition, accept, span)?;
                self.branch(&opposite, reject, span)?;
            }
            Statement::Loop {
                ref body,
                ref continuing,
                break_if: None,
            } => {
                let outer = std::mem::replace(&mut self.loop_depth, self.branches.len());
                self.code.line("loop {");
                self.block(body)?;
                self.block(continuing)?;
                self.code.line("}");
                self.loop_depth = outer;
            }
            Statement::Break if self.branches.len() == self.loop_depth => self.code.line("break;"),
            Statement::Break => return Err(Refusal(span, "all lanes must leave a loop together".into())),
            Statement::Return { value: Some(value) } => {
                let values = self.data(value)?;
                self.return_values(values);
            }
            Statement::Return { value: None } => {}
            Statement::Store { pointer, value } => {
                let Value::Local(slots) = self.value(pointer)? else {
                    return Err(Refusal(span, "only local variables can be written".into()));
                };
                for (slot, value) in slots.zip(self.data(value)?) {
                    // A variable declared within the branch is dead in the other lanes, so it needs no mask.
                    let branch = self
                        .branches
                        .last()
                        .filter(|branch| self.slots[slot].declared <= branch.start);
                    self.assign(slot, value, branch.map(|branch| branch.mask.clone()).as_ref());
                }
            }
            Statement::Call {
                function,
                ref arguments,
                result: Some(result),
            } => {
                let arguments = arguments
                    .iter()
                    .map(|&it| self.data(it))
                    .collect::<Translated<Vec<_>>>()?
                    .concat();
                let (results, lines) = self.translator.call(&mut self.code, function, &arguments)?;
                self.callee_lines += lines;
                self.values.insert(result, Value::Data(results));
            }
            _ => return Err(Refusal(span, "this kind of statement is not supported".into())),
        }
        Ok(())
    }

    fn branch(&mut self, condition: &Scalar, block: &Block, span: Span) -> Translated<()> {
        if block.is_empty() {
            return Ok(());
        }
        let depth = self.branches.len();
        if condition.varying {
            let open = self.branches.last().map(|branch| branch.mask.clone());
            let limits = open.into_iter().chain(self.running()).collect::<Vec<_>>();
            let mask = limits
                .iter()
                .fold(condition.clone(), |mask, limit| self.code.op(&mask, Op::And, limit));
            self.code.line(format_args!("if {}.any_true() {{", mask.code));
            self.branches.push(Branch {
                mask,
                start: start_of(span),
            });
        } else {
            self.code.line(format_args!("if {} {{", condition.code));
        }
        self.block(block)?;
        self.branches.truncate(depth);
        self.code.line("}");
        Ok(())
    }

    /// The lanes that have not returned, if some may have.
    fn running(&self) -> Option<Scalar> {
        self.findings.returns_by_lane.then(|| Scalar {
            code: "(!returned)".into(),
            kind: Kind::Bool,
            varying: true,
        })
    }

    fn assign(&mut self, slot: usize, value: Scalar, mask: Option<&Scalar>) {
        let value = match mask {
            Some(mask) => self.code.select(mask, &value, &self.slot(slot)),
            None => value,
        };
        if value.varying {
            self.findings.varying_slots.insert(slot);
        }
        let slot = self.slot(slot);
        self.code
            .line(format_args!("{} = {};", slot.code, value.spread(slot.varying)));
    }

    /// Functions are pure, so lanes that have returned can run on harmlessly: only their result is kept safe.
    fn return_values(&mut self, values: Vec<Scalar>) {
        let branch = self.branches.last().map(|branch| branch.mask.clone());
        self.findings.returns_by_lane |= branch.is_some();
        let limits = branch.iter().cloned().chain(self.running()).collect::<Vec<_>>();
        let mask = limits.into_iter().reduce(|a, b| self.code.op(&a, Op::And, &b));
        self.result
            .clone()
            .zip(values)
            .for_each(|(slot, value)| self.assign(slot, value, mask.as_ref()));
        if let Some(branch) = &branch {
            self.code.line(format_args!("returned |= {};", branch.code));
        }
        self.code.line(if branch.is_some() {
            "if returned.all_true() {"
        } else {
            "{"
        });
        self.return_results();
        self.code.line("}");
    }

    fn return_results(&mut self) {
        let results = tuple(self.result.clone().map(|slot| self.slot(slot).code));
        self.code.line(format_args!("return {results};"));
    }
}
