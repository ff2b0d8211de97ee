//! The kinds of value that a PMX file is made of.

use glam::Vec3;

use crate::{
    cursor::Cursor,
    error::{Located, Result},
};

/// A unit of MikuMikuDance in metres, by custom.
const METRES: f32 = 0.08;

/// A list that the file refers to by index. Each has a width of index of its own.
#[derive(Clone, Copy)]
pub enum List {
    Vertices = 2,
    Textures,
    Materials,
    Bones,
    Morphs,
    Bodies,
}

pub struct Input<'a> {
    pub bytes: Cursor<'a>,
    /// The header's settings: the encoding, the count of extra coordinates, and the width of each kind of index.
    settings: &'a [u8],
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut bytes = Cursor::new(bytes);
        ensure!(bytes.array()? == *b"PMX ", "it does not begin as a PMX file does");
        let version = f32::from_le_bytes(bytes.array()?);
        if !(2.0..2.2).contains(&version) {
            return Err(error!(
                Unsupported,
                "it is PMX {version}. Save it as PMX 2.0 in PMXEditor"
            ));
        }
        let count = bytes.u8()?;
        let settings = bytes.take(count.into())?;
        let widths = settings
            .get(2..8)
            .is_some_and(|widths| widths.iter().all(|width| matches!(width, 1 | 2 | 4)));
        ensure!(
            widths && settings[0] <= 1 && settings[1] <= 4,
            "its header has settings that PMX does not"
        );
        Ok(Self { bytes, settings })
    }

    /// The four-number coordinates that each vertex has besides its first.
    pub fn extra_uvs(&self) -> usize {
        self.settings[1].into()
    }

    pub fn skip(&mut self, bytes: usize) -> Result<()> {
        self.bytes.take(bytes).map(drop)
    }

    pub fn text(&mut self) -> Result<String> {
        let length = self.bytes.size()?;
        let encoding = if self.settings[0] == 0 {
            encoding_rs::UTF_16LE
        } else {
            encoding_rs::UTF_8
        };
        Ok(encoding.decode(self.bytes.take(length)?).0.into_owned())
    }

    /// A name in Japanese or, failing that, the one in English that follows it.
    pub fn name(&mut self) -> Result<String> {
        let local = self.text()?;
        let english = self.text()?;
        Ok(if local.is_empty() { english } else { local })
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let numbers = self.any_floats()?;
        ensure!(
            numbers.iter().all(|number| number.is_finite()),
            "a number is not finite"
        );
        Ok(numbers)
    }

    pub fn any_floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let bytes = self.bytes.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|at| f32::from_le_bytes(bytes[at])))
    }

    /// A direction, from the file's left-handed axes. Editors leave NaN in some normals, which are then made afresh.
    pub fn direction(&mut self) -> Result<Vec3> {
        self.any_floats().map(|[x, y, z]| Vec3::new(x, y, -z))
    }

    /// A position or a movement, in metres.
    pub fn position(&mut self) -> Result<Vec3> {
        Ok(self.direction()? * METRES)
    }

    /// An index, or nothing where it is negative. Narrow ones of vertices have no sign.
    pub fn index(&mut self, list: List) -> Result<Option<usize>> {
        let bytes = self.bytes.take(self.settings[list as usize].into())?;
        let negative = bytes[bytes.len() - 1] >= 128 && (bytes.len() == 4 || !matches!(list, List::Vertices));
        Ok((!negative).then(|| {
            bytes
                .iter()
                .rev()
                .fold(0, |index, &byte| index << 8 | usize::from(byte))
        }))
    }

    /// A count and then that many of `noun`. Nothing is set aside in advance, so a count that lies costs nothing.
    pub fn list<T>(&mut self, noun: &str, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.bytes.size()?;
        (0..count)
            .map(|index| read(self).at(format_args!("{noun} {index} of {count}")))
            .collect()
    }
}
