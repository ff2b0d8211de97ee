//! Reading binary files without running off their end.

use crate::error::Result;

/// A place in a binary file. Numbers are little-endian.
#[derive(Clone)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            rest: bytes,
            length: bytes.len(),
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| {
            let at = self.length - self.rest.len();
            let left = self.rest.len();
            error!(
                Damaged,
                "it is cut off: {count} bytes should follow byte {at}, and only {left} do"
            )
        })
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(bytemuck::pod_read_unaligned)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    /// A 32-bit size or count.
    pub fn size(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }
}
