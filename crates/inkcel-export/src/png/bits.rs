//! Deflate's bit stream, which fills each byte from its lowest bit.

/// The most bits that one [`BitWriter::put`] takes, since up to 7 are already waiting in a word of 64.
pub const MAX_BITS: u32 = 56;

/// A short string of bits.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    pub value: u64,
    pub count: u32,
}

impl Bits {
    pub const fn new(value: u64, count: u32) -> Self {
        Self { value, count }
    }

    /// These bits and then `next`. The value is only meaningful while the count stays within 64.
    #[inline(always)]
    pub fn then(self, next: Self) -> Self {
        Self {
            value: self.value | next.value.wrapping_shl(self.count),
            count: self.count + next.count,
        }
    }
}

/// A growing stream of bits.
#[derive(Clone, Default)]
pub struct BitStream {
    /// Longer than what is written: the rest is room for a [`BitWriter`].
    bytes: Vec<u8>,
    length: usize,
    waiting: Bits,
}

impl BitStream {
    /// Lends `write` a writer that may add up to `room` bytes.
    #[inline(always)]
    pub fn append(&mut self, room: usize, write: impl FnOnce(&mut BitWriter)) {
        let needed = self.length + room + size_of::<u64>() + 1;
        if self.bytes.len() < needed {
            self.bytes.resize(needed, 0);
        }
        let mut writer = BitWriter {
            bytes: &mut self.bytes,
            length: self.length,
            waiting: self.waiting,
        };
        write(&mut writer);
        self.length = writer.length;
        self.waiting = writer.waiting;
    }

    pub fn put(&mut self, bits: Bits) {
        self.append(size_of::<u64>(), |writer| writer.put(bits));
    }

    /// The bytes, the last one filled with zero bits.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length + usize::from(self.waiting.count > 0));
        self.bytes
    }
}

/// The end of a [`BitStream`], small enough to live in registers.
pub struct BitWriter<'a> {
    bytes: &'a mut [u8],
    length: usize,
    waiting: Bits,
}

impl BitWriter<'_> {
    /// Stores a whole word and steps over the bytes that are complete, which needs no branch.
    #[inline(always)]
    pub fn put(&mut self, bits: Bits) {
        debug_assert!(bits.count <= MAX_BITS);
        let all = self.waiting.then(bits);
        self.bytes[self.length..self.length + 8].copy_from_slice(&all.value.to_le_bytes());
        self.length += all.count as usize / 8;
        self.waiting = Bits::new(all.value.wrapping_shr(all.count & !7), all.count % 8);
    }
}
