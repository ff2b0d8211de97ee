//! Deflate's alphabet (RFC 1951), narrowed to literals and runs of zeros.

use super::{
    bits::{BitStream, BitWriter, Bits, MAX_BITS},
    filter::{Quad, Tokens},
    huffman,
};

const SYMBOLS: usize = 286;
const END_OF_BLOCK: usize = 256;
const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 258;
/// Lets the four literals of a quad go out in one write.
pub const MAX_CODE_BITS: u32 = MAX_BITS / 4;
/// Gaps of fewer quads than this need one match at most, and are looked up.
const SHORT_GAPS: usize = 65;
/// The only distance is 1, whose code is a single zero bit.
const DISTANCE: Bits = Bits::new(0, 1);

/// Spells a run of zeros as symbols, each with the bits that follow its code.
#[inline(always)]
fn spell_zeros(mut count: usize, mut emit: impl FnMut(usize, Bits)) {
    if count > size_of::<Quad>() {
        // A match repeats the byte before it, so the run starts with a literal.
        emit(0, Bits::default());
        count -= 1;
        while count >= MAX_MATCH {
            emit(SYMBOLS - 1, DISTANCE);
            count -= MAX_MATCH;
        }
        if count >= MIN_MATCH {
            let (symbol, extra) = length_symbol(count);
            return emit(symbol, extra.then(DISTANCE));
        }
    }
    (0..count).for_each(|_| emit(0, Bits::default()));
}

/// The symbol and extra bits of a match shorter than the longest. There are four symbols to each doubling.
#[inline(always)]
fn length_symbol(length: usize) -> (usize, Bits) {
    let excess = length - MIN_MATCH;
    let extra_bits = (excess | 4).ilog2() - 2;
    let symbol = END_OF_BLOCK + 1 + 4 * extra_bits as usize + (excess >> extra_bits);
    (symbol, Bits::new(excess as u64 % (1 << extra_bits), extra_bits))
}

/// How often each symbol occurs.
pub struct Histogram([u32; SYMBOLS]);

impl Default for Histogram {
    fn default() -> Self {
        Self([0; SYMBOLS])
    }
}

impl Tokens for Histogram {
    fn byte(&mut self, byte: u8) {
        self.0[usize::from(byte)] += 1;
    }

    fn zeros(&mut self, count: usize) {
        spell_zeros(count, |symbol, _| self.0[symbol] += 1);
    }

    fn quad(&mut self, gap: usize, quad: Quad) {
        self.zeros(gap * quad.len());
        quad.into_iter().for_each(|byte| self.byte(byte));
    }
}

/// A Huffman code for any filtered rows, shortest for those that it was fitted to.
pub struct Code {
    symbols: [Bits; SYMBOLS],
    gaps: [Bits; SHORT_GAPS],
    /// The start of a block in this code.
    pub block_start: BitStream,
}

impl Code {
    pub fn fit(histogram: &Histogram) -> Self {
        // A sample misses some symbols, and those must not look infinitely rare.
        let lengths = huffman::lengths(&histogram.0.map(|count| count + 1), MAX_CODE_BITS);
        let symbols = huffman::codes(&lengths);
        let gaps = std::array::from_fn(|gap| {
            let mut bits = Bits::default();
            spell_zeros(gap * size_of::<Quad>(), |symbol, extra| {
                bits = bits.then(symbols[symbol]).then(extra)
            });
            bits
        });
        Self {
            symbols,
            gaps,
            block_start: block_start(&lengths),
        }
    }

    pub fn end_of_block(&self) -> Bits {
        self.symbols[END_OF_BLOCK]
    }
}

/// The header of a block that is not the last, with dynamic codes (RFC 1951, 3.2.7).
fn block_start(lengths: &[u8; SYMBOLS]) -> BitStream {
    let mut out = BitStream::default();
    // Two distance codes rather than one, since some decoders refuse an incomplete code.
    let distance_lengths = [1, 1];
    for (value, count) in [
        (0, 1),
        (2, 2),
        (SYMBOLS - 257, 5),
        (distance_lengths.len() - 1, 5),
        (19 - 4, 4),
    ] {
        out.put(Bits::new(value as u64, count));
    }
    // The three repeat symbols go unused, and the sixteen lengths take four bits each.
    for length in [0; 3].into_iter().chain([4; 16]) {
        out.put(Bits::new(length, 3));
    }
    for length in lengths.iter().chain(&distance_lengths) {
        out.put(Bits::new((length.reverse_bits() >> 4).into(), 4));
    }
    out
}

/// Writes tokens in a code.
pub struct Coder<'a, 'b> {
    pub code: &'a Code,
    pub out: &'a mut BitWriter<'b>,
}

impl Tokens for Coder<'_, '_> {
    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        self.out.put(self.code.symbols[usize::from(byte)]);
    }

    #[inline(always)]
    fn zeros(&mut self, count: usize) {
        spell_zeros(
            count,
            #[inline(always)]
            |symbol, extra| self.out.put(self.code.symbols[symbol].then(extra)),
        );
    }

    #[inline(always)]
    fn quad(&mut self, gap: usize, [a, b, c, d]: Quad) {
        let literal = |byte: u8| self.code.symbols[usize::from(byte)];
        let literals = literal(a).then(literal(b)).then(literal(c).then(literal(d)));
        match self.code.gaps.get(gap) {
            Some(zeros) if zeros.count + literals.count <= MAX_BITS => self.out.put(zeros.then(literals)),
            _ => {
                std::hint::cold_path();
                self.zeros(gap * size_of::<Quad>());
                self.out.put(literals);
            }
        }
    }
}
