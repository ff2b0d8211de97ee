//! Adler-32 (RFC 1950) of a stream that is put together from parts.

const MODULUS: u64 = 65_521;

/// The checksum of some bytes, and how many they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adler {
    pub checksum: u32,
    length: u64,
}

impl Adler {
    pub const EMPTY: Self = Self { checksum: 1, length: 0 };

    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = simd_adler32::Adler32::new();
        hasher.write(bytes);
        Self {
            checksum: hasher.finish(),
            length: bytes.len() as u64,
        }
    }

    pub fn of_byte(byte: u8) -> Self {
        Self::from_sums([1 + u64::from(byte); 2], 1)
    }

    pub fn of_zeros(count: usize) -> Self {
        Self::from_sums([1, count as u64], count as u64)
    }

    /// The checksum of these bytes followed by those of `next`.
    pub fn then(self, next: Self) -> Self {
        let [a, b] = self.sums();
        let [next_a, next_b] = next.sums();
        let byte_sum = a + MODULUS - 1;
        Self::from_sums(
            [byte_sum + next_a, b + next_b + next.length * byte_sum],
            self.length + next.length,
        )
    }

    fn sums(self) -> [u64; 2] {
        [self.checksum & 0xffff, self.checksum >> 16].map(u64::from)
    }

    fn from_sums([a, b]: [u64; 2], length: u64) -> Self {
        Self {
            checksum: (((b % MODULUS) << 16) | (a % MODULUS)) as u32,
            length,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_join_to_the_checksum_of_the_whole() {
        let text = [251; 70_000];
        let zeros = [0; 80_000];
        let parts = [Adler::of(&text), Adler::of_zeros(zeros.len()), Adler::of_byte(7)];
        assert_eq!(
            parts.into_iter().fold(Adler::EMPTY, Adler::then),
            Adler::of(&[&text[..], &zeros, &[7]].concat())
        );
    }
}
