//! PLY as a format of tables: a header that names their columns, then their rows as text or bytes.

use crate::{
    cursor::Cursor,
    error::{Located, Result},
    text,
};

/// How a number is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return Err(error!(Damaged, "{name:?} is not a type of number")),
        })
    }
}

/// A column.
pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// For a list, how its length is stored.
    length: Option<Scalar>,
}

/// A table.
pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    /// The first column that has one of `names`.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.properties
            .iter()
            .position(|property| names.contains(&property.name.as_str()))
    }
}

#[derive(Default)]
pub struct Header {
    pub elements: Vec<Element>,
    /// The pictures that MeshLab names in comments.
    pub textures: Vec<Vec<u8>>,
    format: String,
}

impl Header {
    /// The header, and the bytes after it.
    pub fn read(bytes: &[u8]) -> Result<(Self, &[u8])> {
        const END: &[u8] = b"end_header";
        let mut ends = memchr::memmem::find_iter(bytes, END);
        let end = ends.find(|&at| matches!(bytes[..at].last(), Some(b'\n' | b'\r')));
        let (head, rest) = bytes.split_at(end.ok_or_else(|| error!(Damaged, "its header has no `end_header`"))?);
        let mut header = Self::default();
        for (number, line) in text::lines(head) {
            header.statement(line).at(format_args!("line {number}"))?;
        }
        let padding = rest[END.len()..].iter().take_while(|&&byte| byte == b' ').count();
        let rest = &rest[END.len() + padding..];
        // Binary data may begin with any byte, so just one line ending is dropped. A CR alone is one only where the
        // other lines end so too.
        let is_crlf = rest.starts_with(b"\r\n") && !head.ends_with(b"\r");
        Ok((header, rest.get(if is_crlf { 2 } else { 1 }..).unwrap_or_default()))
    }

    fn statement(&mut self, bytes: &[u8]) -> Result<()> {
        let line = text::decode(bytes);
        let (name, scalar, length) = match *line.split_ascii_whitespace().collect::<Vec<_>>() {
            ["property", "list", length, scalar, name] => (name, scalar, Some(Scalar::named(length)?)),
            ["property", scalar, name] => (name, scalar, None),
            ["element", name, count] => {
                let count = count.parse().map_err(|_| error!(Damaged, "{count:?} is not a count"))?;
                self.elements.push(Element {
                    name: name.to_owned(),
                    count,
                    properties: Vec::new(),
                });
                return Ok(());
            }
            ["format", format, ..] => {
                self.format = format.to_owned();
                return Ok(());
            }
            ["comment", "TextureFile", ..] => {
                self.textures
                    .push(text::first_word(text::first_word(bytes).1).1.to_owned());
                return Ok(());
            }
            ["property" | "element", ..] => {
                return Err(error!(Damaged, "{line:?} does not have the words that it needs"));
            }
            _ => return Ok(()),
        };
        let element = self
            .elements
            .last_mut()
            .ok_or_else(|| error!(Damaged, "a property comes before any element"))?;
        element.properties.push(Property {
            name: name.to_owned(),
            scalar: Scalar::named(scalar)?,
            length,
        });
        Ok(())
    }

    /// The reader for `body`, which follows this header.
    pub fn rows<'a>(&self, body: &'a [u8]) -> Result<Rows<'a>> {
        let encoding = match self.format.as_str() {
            "ascii" => Encoding::Text,
            "binary_little_endian" => Encoding::LittleEndian,
            "binary_big_endian" => Encoding::BigEndian,
            other => return Err(error!(Damaged, "{other:?} is not a PLY format")),
        };
        Ok(Rows {
            input: Cursor::new(body),
            encoding,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// The numbers of one row.
#[derive(Default)]
pub struct Row {
    numbers: Vec<f64>,
    /// Where each column starts among the numbers, and then where the last ends.
    starts: Vec<usize>,
}

impl Row {
    pub fn list(&self, column: usize) -> &[f64] {
        &self.numbers[self.starts[column]..self.starts[column + 1]]
    }

    pub fn number(&self, column: usize) -> f64 {
        self.list(column).first().copied().unwrap_or_default()
    }
}

pub struct Rows<'a> {
    input: Cursor<'a>,
    encoding: Encoding,
}

impl Rows<'_> {
    /// Visits the rows of the next table. Nothing is set aside for them in advance, so a count that lies costs nothing.
    pub fn each(&mut self, element: &Element, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut row = Row::default();
        for index in 0..if element.properties.is_empty() {
            0
        } else {
            element.count
        } {
            let read = self.row(element, &mut row).and_then(|()| visit(&row));
            read.at(format_args!("{} {index} of {}", element.name, element.count))?;
        }
        Ok(())
    }

    fn row(&mut self, element: &Element, row: &mut Row) -> Result<()> {
        row.numbers.clear();
        row.starts.clear();
        row.starts.push(0);
        for property in &element.properties {
            let length = property.length.map_or(Ok(1.0), |scalar| self.number(scalar))?;
            crate::limits::LIST_LENGTH.check(length as usize)?;
            for _ in 0..length as usize {
                row.numbers.push(self.number(property.scalar)?);
            }
            row.starts.push(row.numbers.len());
        }
        Ok(())
    }

    fn number(&mut self, scalar: Scalar) -> Result<f64> {
        Ok(match scalar {
            _ if self.encoding == Encoding::Text => self.word()?,
            Scalar::I8 => i8::from_le_bytes(self.bytes()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.bytes()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.bytes()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.bytes()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.bytes()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.bytes()?).into(),
            Scalar::F32 => f32::from_le_bytes(self.bytes()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.bytes()?),
        })
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = self.input.array()?;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    /// A column that is not used, or a normal, may hold "nan". Positions are checked later.
    fn word(&mut self) -> Result<f64> {
        let rest = self.input.rest();
        let word = rest.trim_ascii_start();
        ensure!(!word.is_empty(), "it is cut off");
        let length = word.iter().position(u8::is_ascii_whitespace).unwrap_or(word.len());
        self.input.take(rest.len() - word.len() + length)?;
        fast_float2::parse(&word[..length]).or_else(|_| text::any_number(&word[..length]))
    }
}
