//! Expressions.

use std::ops::Range;

use naga::{
    Arena, BinaryOperator as Op, Expression, GlobalVariable, Handle, Module, RelationalFunction, ScalarKind as Kind,
    TypeInner, UnaryOperator,
};

use crate::{
    Job, Refusal, Translated,
    code::Scalar,
    function::Body,
    layout::{self, parts},
};

/// What an expression stands for.
#[derive(Clone)]
pub enum Value {
    Data(Vec<Scalar>),
    /// A pointer to these of the function's variable slots.
    Local(Range<usize>),
    /// A pointer to memory that all lanes share, as a Rust place.
    Shared(String, TypeInner),
    /// A pointer into a different element of a storage array in each lane.
    Scattered {
        array: Handle<GlobalVariable>,
        index: Scalar,
        stride: u32,
        offset: u32,
        ty: TypeInner,
    },
}

/// Which of a value's scalars belong to its part `index`.
fn part_range(module: &Module, ty: &TypeInner, index: usize) -> Range<usize> {
    let sizes: Vec<usize> = parts(module, ty)
        .iter()
        .map(|part| layout::scalars(module, &part.ty).len())
        .collect();
    let start = sizes[..index].iter().sum();
    start..start + sizes[index]
}

/// The scalars of a constant expression, which need no code.
pub fn constant(module: &Module, arena: &Arena<Expression>, handle: Handle<Expression>) -> Option<Vec<Scalar>> {
    Some(match arena[handle] {
        Expression::Literal(literal) => vec![Scalar::literal(literal)?],
        Expression::Constant(named) => constant(module, &module.global_expressions, module.constants[named].init)?,
        // Lane code is never specialised, so an override keeps its default.
        Expression::Override(named) => constant(module, &module.global_expressions, module.overrides[named].init?)?,
        Expression::ZeroValue(ty) => {
            let scalars = layout::scalars(module, &module.types[ty].inner);
            scalars
                .iter()
                .map(|scalar| Scalar::constant(scalar.kind(), 0.0))
                .collect()
        }
        Expression::Splat { size, value } => vec![constant(module, arena, value)?.pop()?; size as usize],
        Expression::Compose { ref components, .. } => components
            .iter()
            .map(|&part| constant(module, arena, part))
            .collect::<Option<Vec<_>>>()?
            .concat(),
        _ => return None,
    })
}

impl Body<'_, '_> {
    fn refuse<T>(&self, handle: Handle<Expression>, problem: impl Into<String>) -> Translated<T> {
        Err(Refusal(self.function.expressions.get_span(handle), problem.into()))
    }

    /// The type of an expression, or of what it points to.
    fn type_of(&self, handle: Handle<Expression>) -> TypeInner {
        let types = &self.translator.module.types;
        match *self.info[handle].ty.inner_with(types) {
            TypeInner::Pointer { base, .. } => types[base].inner.clone(),
            TypeInner::ValuePointer {
                size: Some(size),
                scalar,
                ..
            } => TypeInner::Vector { size, scalar },
            ref ty => ty.clone(),
        }
    }

    /// The value of an expression. The first call writes the code for it.
    pub fn value(&mut self, handle: Handle<Expression>) -> Translated<Value> {
        if let Some(value) = self.values.get(&handle) {
            return Ok(value.clone());
        }
        let value = self.evaluate(handle)?;
        self.values.insert(handle, value.clone());
        Ok(value)
    }

    pub fn data(&mut self, handle: Handle<Expression>) -> Translated<Vec<Scalar>> {
        match self.value(handle)? {
            Value::Data(scalars) => Ok(scalars),
            _ => self.refuse(handle, "a pointer cannot be passed around"),
        }
    }

    fn evaluate(&mut self, handle: Handle<Expression>) -> Translated<Value> {
        let module = self.translator.module;
        let function = self.function;
        if let Some(scalars) = constant(module, &function.expressions, handle) {
            return Ok(Value::Data(scalars));
        }
        Ok(Value::Data(match function.expressions[handle] {
            Expression::LocalVariable(variable) => return Ok(Value::Local(self.variables[&variable].clone())),
            Expression::GlobalVariable(variable) => {
                let name = module.global_variables[variable].name.as_deref().unwrap_or_default();
                return Ok(Value::Shared(format!("g.{name}"), self.type_of(handle)));
            }
            Expression::AccessIndex { base, index }
                if !matches!(
                    self.type_of(base),
                    TypeInner::Array {
                        size: naga::ArraySize::Dynamic,
                        ..
                    }
                ) =>
            {
                return self.part(base, index as usize);
            }
            Expression::AccessIndex { base, index } => {
                return self.element(handle, base, Scalar::constant(Kind::Uint, index as f32));
            }
            Expression::Access { base, index } => {
                let index = self.data(index)?.remove(0);
                return self.element(handle, base, index);
            }
            Expression::FunctionArgument(index) => self.arguments[index as usize].clone(),
            Expression::Load { pointer } => self.load(pointer)?,
            Expression::Compose { ref components, .. } => components
                .iter()
                .map(|&part| self.data(part))
                .collect::<Translated<Vec<_>>>()?
                .concat(),
            Expression::Splat { size, value } => vec![self.data(value)?.remove(0); size as usize],
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.data(vector)?;
                pattern[..size as usize]
                    .iter()
                    .map(|&axis| vector[axis as usize].clone())
                    .collect()
            }
            Expression::Unary {
                op: UnaryOperator::Negate,
                expr,
            } => self.data(expr)?.iter().map(|a| self.code.negate(a)).collect(),
            Expression::Unary { expr, .. } => self.data(expr)?.iter().map(|a| self.code.not(a)).collect(),
            Expression::Binary { op, left, right } => self.binary(handle, op, left, right)?,
            Expression::Select {
                condition,
                accept,
                reject,
            } => {
                let condition = self.data(condition)?;
                let accept = self.data(accept)?;
                let reject = self.data(reject)?;
                let choices = condition.iter().cycle().zip(accept.iter().zip(&reject));
                choices
                    .map(|(condition, (accept, reject))| self.code.select(condition, accept, reject))
                    .collect()
            }
            Expression::Relational {
                fun: fun @ (RelationalFunction::All | RelationalFunction::Any),
                argument,
            } => {
                let op = if fun == RelationalFunction::All {
                    Op::And
                } else {
                    Op::InclusiveOr
                };
                self.data(argument)?
                    .into_iter()
                    .reduce(|a, b| self.code.op(&a, op, &b))
                    .into_iter()
                    .collect()
            }
            Expression::Math {
                fun,
                arg,
                arg1,
                arg2,
                arg3,
            } => {
                let arguments = [Some(arg), arg1, arg2, arg3]
                    .into_iter()
                    .flatten()
                    .map(|argument| self.data(argument));
                let arguments = arguments.collect::<Translated<Vec<_>>>()?;
                match self.code.builtin(fun, &arguments) {
                    Some(result) => result,
                    None => return self.refuse(handle, format!("the built-in {fun:?} is not supported")),
                }
            }
            Expression::As {
                expr,
                kind,
                convert: None,
            } => self.data(expr)?.iter().map(|a| self.code.bitcast(a, kind)).collect(),
            Expression::As { expr, kind, .. } => self.data(expr)?.iter().map(|a| self.code.convert(a, kind)).collect(),
            _ => return self.refuse(handle, "this kind of expression is not supported"),
        }))
    }

    fn binary(
        &mut self,
        handle: Handle<Expression>,
        op: Op,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Translated<Vec<Scalar>> {
        let a = self.data(left)?;
        let b = self.data(right)?;
        match (op, self.type_of(left), self.type_of(right)) {
            (
                Op::Multiply,
                TypeInner::Matrix { columns, rows, .. },
                TypeInner::Vector { .. } | TypeInner::Matrix { .. },
            ) => {
                let row = |i: usize| a.iter().skip(i).step_by(rows as usize).cloned().collect::<Vec<_>>();
                let cells = b
                    .chunks(columns as usize)
                    .flat_map(|column| (0..rows as usize).map(move |i| (i, column)));
                Ok(cells.map(|(i, column)| self.code.dot(&row(i), column)).collect())
            }
            (Op::Multiply, TypeInner::Vector { .. }, TypeInner::Matrix { .. }) => {
                Ok(b.chunks(a.len()).map(|column| self.code.dot(&a, column)).collect())
            }
            _ => {
                let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
                let results: Result<_, String> = pairs.map(|(a, b)| self.code.binary(op, a, b)).collect();
                results.or_else(|problem| self.refuse(handle, problem))
            }
        }
    }

    /// The part of `base` at a constant index.
    fn part(&mut self, base: Handle<Expression>, index: usize) -> Translated<Value> {
        let module = self.translator.module;
        let whole = self.type_of(base);
        let range = part_range(module, &whole, index);
        let part = parts(module, &whole).swap_remove(index);
        Ok(match self.value(base)? {
            Value::Data(scalars) => Value::Data(scalars[range].to_vec()),
            Value::Local(slots) => Value::Local(slots.start + range.start..slots.start + range.end),
            Value::Shared(place, _) => Value::Shared(place + &part.suffix, part.ty),
            Value::Scattered {
                array,
                index,
                stride,
                offset,
                ..
            } => Value::Scattered {
                array,
                index,
                stride,
                offset: offset + part.offset,
                ty: part.ty,
            },
        })
    }

    /// The part of `base` at a computed index.
    fn element(&mut self, handle: Handle<Expression>, base: Handle<Expression>, index: Scalar) -> Translated<Value> {
        let module = self.translator.module;
        let whole = self.type_of(base);
        let element = match whole {
            TypeInner::Array { base, .. } => module.types[base].inner.clone(),
            _ => parts(module, &whole).swap_remove(0).ty,
        };
        match (self.value(base)?, &self.function.expressions[base], &whole) {
            (Value::Data(scalars), ..) => {
                let mut choices = scalars.chunks(layout::scalars(module, &element).len()).zip(0_u16..);
                let mut chosen = choices.next().map(|(first, _)| first.to_vec()).unwrap_or_default();
                for (choice, number) in choices {
                    let hit = self
                        .code
                        .op(&index, Op::Equal, &Scalar::constant(index.kind, number.into()));
                    chosen = choice
                        .iter()
                        .zip(&chosen)
                        .map(|(new, old)| self.code.select(&hit, new, old))
                        .collect();
                }
                Ok(Value::Data(chosen))
            }
            (Value::Shared(place, _), ..) if !index.varying => {
                let name = self.code.fresh();
                self.code
                    .line(format_args!("let {name} = &{place}[{} as usize];", index.code));
                Ok(Value::Shared(format!("(*{name})"), element))
            }
            (_, &Expression::GlobalVariable(array), &TypeInner::Array { stride, .. }) => {
                let index = self.code.convert(&index, Kind::Uint);
                Ok(Value::Scattered {
                    array,
                    index,
                    stride,
                    offset: 0,
                    ty: element,
                })
            }
            _ => self.refuse(
                handle,
                "only a value or a whole storage array can be indexed by lane; copy this with `let`",
            ),
        }
    }

    fn load(&mut self, pointer: Handle<Expression>) -> Translated<Vec<Scalar>> {
        let module = self.translator.module;
        Ok(match self.value(pointer)? {
            Value::Data(_) => return self.refuse(pointer, "a pointer cannot be passed around"),
            Value::Local(slots) => {
                let current: Vec<Scalar> = slots.map(|slot| self.slot(slot)).collect();
                current
                    .into_iter()
                    .map(|slot| self.code.bind(slot.kind, slot.varying, slot.code))
                    .collect()
            }
            Value::Shared(place, ty) => {
                let scalars = layout::scalars(module, &ty);
                scalars
                    .iter()
                    .map(|leaf| Scalar::uniform(place.clone() + &leaf.suffix, leaf.kind()))
                    .collect()
            }
            Value::Scattered {
                array,
                index,
                stride,
                offset,
                ty,
            } => {
                let name = module.global_variables[array].name.as_deref().unwrap_or_default();
                let leaves = layout::scalars(module, &ty);
                let words = stride / 4;
                let record = self.code.fresh();
                let whole = leaves.len() == words as usize && matches!(words, 1 | 2 | 4 | 8);
                if whole {
                    let Job {
                        read_in_runs, sliding, ..
                    } = self.translator.job;
                    let how = [(read_in_runs, "read_run"), (sliding, "read_sliding")]
                        .into_iter()
                        .find(|(arrays, _)| arrays.contains(&name));
                    let how = how.map_or("read_records", |(_, how)| how);
                    self.code.line(format_args!(
                        "let {record} = {how}::<S, _, {words}>(s, g.{name}, {});",
                        index.code
                    ));
                }
                let read = |leaf: &layout::Part| {
                    let word = (offset + leaf.offset) / 4;
                    let bits = if whole {
                        format!("{record}[{word}]")
                    } else {
                        format!("read_word(s, g.{name}, {}, {word})", index.code)
                    };
                    self.code.bind(leaf.kind(), true, bits + ".bitcast()")
                };
                leaves.iter().map(read).collect()
            }
        })
    }
}
