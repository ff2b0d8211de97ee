//! How WGSL's types lie in memory, and their Rust declarations.

use std::{collections::BTreeSet, fmt::Write};

use naga::{AddressSpace, ArraySize, Expression, Handle, Module, ScalarKind as Kind, Type, TypeInner, VectorSize};

use crate::{
    Refusal, Translated,
    code::{Scalar, type_name},
};

/// A component of a vector, a column of a matrix, a member of a struct or an element of an array.
pub struct Part {
    /// What Rust writes after the whole to reach it.
    pub suffix: String,
    /// Bytes from the start of the whole.
    pub offset: u32,
    pub ty: TypeInner,
}

/// The parts of `ty`. A scalar has none.
pub fn parts(module: &Module, ty: &TypeInner) -> Vec<Part> {
    let axes = |count: VectorSize| (0..count as u32).zip(["x", "y", "z", "w"]);
    match *ty {
        TypeInner::Vector { size, scalar } => axes(size)
            .map(|(i, axis)| Part {
                suffix: format!(".{axis}"),
                offset: 4 * i,
                ty: TypeInner::Scalar(scalar),
            })
            .collect(),
        TypeInner::Matrix { columns, rows, scalar } => axes(columns)
            .map(|(i, axis)| Part {
                suffix: format!(".{axis}_axis"),
                offset: 4 * i * (rows as u32).next_power_of_two(),
                ty: TypeInner::Vector { size: rows, scalar },
            })
            .collect(),
        TypeInner::Struct { ref members, .. } => members
            .iter()
            .map(|member| Part {
                suffix: format!(".{}", member.name.as_deref().unwrap_or_default()),
                offset: member.offset,
                ty: module.types[member.ty].inner.clone(),
            })
            .collect(),
        TypeInner::Array {
            base,
            size: ArraySize::Constant(count),
            stride,
        } => (0..count.get())
            .map(|i| Part {
                suffix: format!("[{i}]"),
                offset: i * stride,
                ty: module.types[base].inner.clone(),
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// The scalars of `ty`, in order.
pub fn scalars(module: &Module, ty: &TypeInner) -> Vec<Part> {
    if let TypeInner::Scalar(_) = ty {
        return vec![Part {
            suffix: String::new(),
            offset: 0,
            ty: ty.clone(),
        }];
    }
    let within = |part: Part| {
        let inner = scalars(module, &part.ty).into_iter();
        inner.map(move |leaf| Part {
            suffix: part.suffix.clone() + &leaf.suffix,
            offset: part.offset + leaf.offset,
            ..leaf
        })
    };
    parts(module, ty).into_iter().flat_map(within).collect()
}

impl Part {
    /// The kind of a part that is a scalar.
    pub fn kind(&self) -> Kind {
        self.ty.scalar_kind().expect("only asked of scalars")
    }
}

/// The Rust type with the layout of `ty`. The structs that it needs are added to `structs`.
fn rust_type(module: &Module, ty: Handle<Type>, structs: &mut BTreeSet<Handle<Type>>) -> Translated<String> {
    Ok(match module.types[ty].inner {
        TypeInner::Scalar(scalar) if scalar.width == 4 => type_name(scalar.kind, false).to_owned(),
        TypeInner::Vector {
            size,
            scalar: naga::Scalar::F32,
        } => format!("glam::Vec{}", size as u32),
        TypeInner::Vector {
            size,
            scalar: naga::Scalar::I32,
        } => format!("glam::IVec{}", size as u32),
        TypeInner::Vector {
            size,
            scalar: naga::Scalar::U32,
        } => format!("glam::UVec{}", size as u32),
        TypeInner::Matrix {
            columns: VectorSize::Tri,
            rows: VectorSize::Tri,
            ..
        } => "glam::Mat3A".to_owned(),
        TypeInner::Matrix {
            columns: VectorSize::Quad,
            rows: VectorSize::Quad,
            ..
        } => "glam::Mat4".to_owned(),
        TypeInner::Array { base, size, stride } if stride == module.types[base].inner.size(module.to_ctx()) => {
            let element = rust_type(module, base, structs)?;
            match size {
                ArraySize::Constant(count) => format!("[{element}; {count}]"),
                _ => format!("[{element}]"),
            }
        }
        TypeInner::Struct { ref members, .. } => {
            members
                .iter()
                .try_for_each(|member| rust_type(module, member.ty, structs).map(drop))?;
            structs.insert(ty);
            module.types[ty].name.clone().unwrap_or_default()
        }
        _ => {
            return Err(Refusal(
                module.types.get_span(ty),
                "this type has no Rust layout".into(),
            ));
        }
    })
}

fn declare_struct(module: &Module, ty: Handle<Type>) -> Translated<String> {
    let Type {
        name: Some(name),
        inner: TypeInner::Struct { members, span },
    } = &module.types[ty]
    else {
        unreachable!("WGSL's structs have names");
    };
    let ends = members.iter().skip(1).map(|member| member.offset).chain([*span]);
    let mut fields = String::new();
    for (member, end) in members.iter().zip(ends) {
        let field = member.name.as_deref().unwrap_or_default();
        fields += &format!(
            "    pub {field}: {},\n",
            rust_type(module, member.ty, &mut BTreeSet::new())?
        );
        let padding = end - member.offset - module.types[member.ty].inner.size(module.to_ctx());
        if padding > 0 {
            fields += &format!("    #[doc(hidden)]\n    pub _after_{field}: [u32; {}],\n", padding / 4);
        }
    }
    Ok(format!(
        "#[repr(C)]\n#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]\n\
         pub struct {name} {{\n{fields}}}\n\
         impl Default for {name} {{ fn default() -> Self {{ bytemuck::Zeroable::zeroed() }} }}\n\
         const _: () = assert!(size_of::<{name}>() == {span});\n"
    ))
}

/// The name, group, binding and access of each variable.
fn list_bindings(module: &Module) -> String {
    let row = |(_, global): (_, &naga::GlobalVariable)| {
        let access = match global.space {
            AddressSpace::Uniform => "uniform",
            AddressSpace::Storage {
                access: naga::StorageAccess::LOAD,
            } => "read",
            AddressSpace::Storage { .. } => "read_write",
            _ => "texture",
        };
        let naga::ResourceBinding { group, binding } = global.binding?;
        Some(format!(
            "({:?}, {group}, {binding}, {access:?}),",
            global.name.as_deref()?
        ))
    };
    let rows: String = module.global_variables.iter().filter_map(row).collect();
    format!("pub const BINDINGS: &[(&str, u32, u32, &str)] = &[{rows}];\n")
}

/// The module's scalar constants, the structs that its variables hold, and its bindings.
pub fn declarations(module: &Module) -> Translated<String> {
    let mut text = String::new();
    for (_, constant) in module.constants.iter() {
        if let (Some(name), &Expression::Literal(literal)) = (&constant.name, &module.global_expressions[constant.init])
            && let Some(value) = Scalar::literal(literal)
        {
            let _ = writeln!(
                text,
                "pub const {name}: {} = {};",
                type_name(value.kind, false),
                value.code
            );
        }
    }
    let mut structs = BTreeSet::new();
    for (_, global) in module
        .global_variables
        .iter()
        .filter(|(_, global)| global.space != AddressSpace::Handle)
    {
        rust_type(module, global.ty, &mut structs)?;
    }
    for ty in structs {
        text += &declare_struct(module, ty)?;
    }
    Ok(text + &list_bindings(module))
}

/// `Globals`, which borrows every variable.
pub fn globals(module: &Module, sliding: &[&str]) -> Translated<String> {
    let mut structs = BTreeSet::new();
    let mut text = "#[derive(Clone, Copy)]\npub struct Globals<'a> {\n".to_owned();
    for (handle, global) in module.global_variables.iter() {
        if !matches!(
            global.space,
            AddressSpace::Uniform
                | AddressSpace::Storage {
                    access: naga::StorageAccess::LOAD
                }
        ) {
            let problem = "only uniform and read-only storage variables are supported";
            return Err(Refusal(module.global_variables.get_span(handle), problem.into()));
        }
        let name = global.name.as_deref().unwrap_or_default();
        let ty = if sliding.contains(&name) {
            "[u32]".to_owned()
        } else {
            rust_type(module, global.ty, &mut structs)?
        };
        let _ = writeln!(text, "    pub {name}: &'a {ty},");
    }
    Ok(text + "}\n")
}
