//! Buffers and their views, each read when it is first needed.

use std::{borrow::Cow, cell::OnceCell};

use base64::{
    Engine,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use percent_encoding::percent_decode_str;

use super::schema::Document;
use crate::{
    context::Context,
    error::{Located, Result, item},
};

/// The bytes of a data URI, or nothing for any other kind.
pub fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (kind, data) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(if kind.ends_with(";base64") {
        BASE64
            .decode(data)
            .map_err(|error| error!(Damaged, "its embedded data is not base64: {error}"))
    } else {
        Ok(percent_decode_str(data).collect())
    })
}

/// The path in a URI. Some exporters do not escape it, so it is kept as it is if a file has that name.
pub fn path<'a>(uri: &'a str, context: &mut Context) -> Cow<'a, str> {
    match percent_decode_str(uri).decode_utf8_lossy() {
        Cow::Owned(plain) if context.find(uri, None).is_err() => plain.into(),
        _ => uri.into(),
    }
}

pub struct Buffers<'a> {
    document: &'a Document,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// For each view that is compressed, its plain bytes.
    expanded: Vec<OnceCell<Vec<u8>>>,
}

fn once(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| cell.get_or_init(|| bytes).as_slice()),
    }
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary: Option<&'a [u8]>) -> Self {
        let cells = |count: usize| vec![OnceCell::new(); count];
        Self {
            document,
            binary,
            buffers: cells(document.buffers.len()),
            expanded: cells(document.buffer_views.len()),
        }
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: usize, context: &mut Context) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            None => self.range(view.buffer, view.byte_offset, view.byte_length, context),
            Some(packed) => once(&self.expanded[index], || {
                let bytes = self.range(packed.buffer, packed.byte_offset, packed.byte_length, context)?;
                expand(bytes, packed, &context.budget)
            }),
        };
        bytes.at(format_args!("buffer view {index}"))
    }

    fn range(&self, buffer: usize, start: usize, length: usize, context: &mut Context) -> Result<&[u8]> {
        let bytes = match &item(&self.document.buffers, buffer, "buffer")?.uri {
            None => self
                .binary
                .ok_or_else(|| error!(Damaged, "buffer {buffer} has no data"))?,
            Some(uri) => once(&self.buffers[buffer], || {
                embedded(uri).unwrap_or_else(|| {
                    let path = path(uri, context);
                    let bytes = context.find(&*path, None).and_then(|path| context.read(&path));
                    let checked = bytes.and_then(|bytes| crate::format::reject_pointer(&bytes).map(|()| bytes));
                    checked.at(format_args!("\"{path}\""))
                })
            })?,
        };
        bytes.get(start..start.saturating_add(length)).ok_or_else(|| {
            error!(
                Damaged,
                "it needs {length} bytes from byte {start} of buffer {buffer}, which has {}",
                bytes.len()
            )
        })
    }
}

#[cfg(feature = "meshopt")]
use super::meshopt::expand;

#[cfg(not(feature = "meshopt"))]
fn expand(_: &[u8], _: &super::schema::Meshopt, _: &crate::limits::Budget) -> Result<Vec<u8>> {
    Err(crate::error::needs_feature("meshopt"))
}
