//! Accessors: interleaved, quantised and sparse. Every range is checked before it is read.

use super::{Reader, schema};
use crate::error::{Located, Result, item};

/// How one number is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(error!(Damaged, "{code} is not a component type")),
        })
    }

    fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4][self as usize]
    }
}

/// What an accessor's numbers are read as.
pub trait Number: Copy {
    const ZERO: Self;
    const ONE: Self;
    /// Whether only unsigned integers can be read as this.
    const INDEX: bool;

    fn from_float(value: f32) -> Self;
    /// `full` is the integer that stands for 1, if they are normalised.
    fn from_integer(value: i64, full: Option<f32>) -> Self;
}

impl Number for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INDEX: bool = false;

    fn from_float(value: f32) -> Self {
        value
    }

    fn from_integer(value: i64, full: Option<f32>) -> Self {
        full.map_or(value as f32, |full| (value as f32 / full).max(-1.0))
    }
}

impl Number for u32 {
    const ZERO: Self = 0;
    const ONE: Self = 1;
    const INDEX: bool = true;

    fn from_float(value: f32) -> Self {
        value as u32
    }

    fn from_integer(value: i64, _: Option<f32>) -> Self {
        value as u32
    }
}

/// How a list of elements lies in memory.
#[derive(Clone, Copy)]
pub struct Elements {
    pub component: Component,
    pub normalized: bool,
    /// Numbers in an element.
    pub width: usize,
    /// Bytes from one element to the next, or 0 where they are packed.
    pub stride: usize,
    pub count: usize,
}

impl Elements {
    /// Elements of `N` numbers. Three may be read as four, as colours are, and the fourth is then 1.
    pub fn read<T: Number, const N: usize>(self, bytes: &[u8]) -> Result<Vec<[T; N]>> {
        let Self {
            component,
            width,
            count,
            ..
        } = self;
        ensure!(
            width == N || (width, N) == (3, 4),
            "its elements have {width} numbers, where {N} belong"
        );
        ensure!(
            !T::INDEX || matches!(component, Component::U8 | Component::U16 | Component::U32),
            "indices must be unsigned integers"
        );
        let size = width * component.size();
        let stride = if self.stride == 0 { size } else { self.stride };
        ensure!(
            stride >= size,
            "its elements are {size} bytes long and only {stride} apart"
        );
        let needed = count
            .checked_sub(1)
            .map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(size));
        ensure!(
            needed <= bytes.len(),
            "its {count} elements need {needed} bytes, and its buffer view has {}",
            bytes.len()
        );
        let layout = Self { stride, ..self };
        let integer = |value: i64, full: f32| T::from_integer(value, self.normalized.then_some(full));
        Ok(match component {
            Component::I8 => layout.convert(bytes, |raw| integer(i8::from_le_bytes(raw).into(), 127.0)),
            Component::U8 => layout.convert(bytes, |raw| integer(u8::from_le_bytes(raw).into(), 255.0)),
            Component::I16 => layout.convert(bytes, |raw| integer(i16::from_le_bytes(raw).into(), 32767.0)),
            Component::U16 => layout.convert(bytes, |raw| integer(u16::from_le_bytes(raw).into(), 65535.0)),
            Component::U32 => layout.convert(bytes, |raw| integer(u32::from_le_bytes(raw).into(), u32::MAX as f32)),
            Component::F32 => layout.convert(bytes, |raw| T::from_float(f32::from_le_bytes(raw))),
        })
    }

    fn convert<T: Number, const N: usize, const SIZE: usize>(
        self,
        bytes: &[u8],
        number: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<[T; N]> {
        let element = |index: usize| {
            let raw = bytes[index * self.stride..][..self.width * SIZE].as_chunks().0;
            std::array::from_fn(|at| raw.get(at).map_or(T::ONE, |&raw| number(raw)))
        };
        (0..self.count).map(element).collect()
    }
}

impl Reader<'_> {
    /// The elements of an accessor.
    pub fn accessor<T: Number, const N: usize>(&mut self, index: usize) -> Result<Vec<[T; N]>> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        self.read_accessor(accessor).at(format_args!("accessor {index}"))
    }

    fn read_accessor<T: Number, const N: usize>(&mut self, accessor: &schema::Accessor) -> Result<Vec<[T; N]>> {
        let &schema::Accessor { count, normalized, .. } = accessor;
        let component = Component::from_code(accessor.component_type)?;
        let layout = Elements {
            component,
            normalized,
            width: accessor.shape.width(),
            stride: 0,
            count,
        };
        let mut values = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset, layout)?,
            None => {
                self.context.budget.spend::<[T; N]>(count)?;
                vec![[T::ZERO; N]; count]
            }
        };
        if let Some(schema::Sparse {
            count,
            indices,
            values: changes,
        }) = accessor.sparse.as_deref()
        {
            let layout = Elements {
                count: *count,
                ..layout
            };
            let places = Elements {
                component: Component::from_code(indices.component_type)?,
                width: 1,
                ..layout
            };
            let places: Vec<[u32; 1]> = self.elements(indices.buffer_view, indices.byte_offset, places)?;
            for ([place], value) in
                places
                    .into_iter()
                    .zip(self.elements(changes.buffer_view, changes.byte_offset, layout)?)
            {
                ensure!(
                    (place as usize) < values.len(),
                    "its sparse part changes element {place} of {}",
                    values.len()
                );
                values[place as usize] = value;
            }
        }
        Ok(values)
    }

    fn elements<T: Number, const N: usize>(
        &mut self,
        view: usize,
        offset: usize,
        layout: Elements,
    ) -> Result<Vec<[T; N]>> {
        let bytes = self.buffers.view(view, self.context)?.get(offset..).unwrap_or_default();
        // A count beyond the bytes is a lie, which `read` reports as one.
        self.context.budget.spend::<[T; N]>(layout.count.min(bytes.len()))?;
        Elements {
            stride: self.document.buffer_views[view].byte_stride,
            ..layout
        }
        .read(bytes)
    }
}
