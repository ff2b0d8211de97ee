//! Huffman codes of limited length.

use super::bits::Bits;

/// The code lengths, none over `limit`, that spend the fewest bits on symbols with these counts.
///
/// This is package-merge (Larmore and Hirschberg, 1990). Every symbol gets a code, even one that was never counted.
pub fn lengths<const N: usize>(counts: &[u32; N], limit: u32) -> [u8; N] {
    let mut rarest_first: [usize; N] = std::array::from_fn(|symbol| symbol);
    rarest_first.sort_by_key(|&symbol| counts[symbol]);
    let leaves = rarest_first.map(|symbol| Item {
        weight: u64::from(counts[symbol]),
        is_leaf: true,
    });

    let mut levels = vec![leaves.to_vec()];
    for depth in 1..limit as usize {
        levels.push(merge_packages(&leaves, &levels[depth - 1]));
    }

    let mut lengths = [0; N];
    let mut taken = 2 * N - 2;
    for level in levels.iter().rev() {
        let leaves_taken = level[..taken].iter().filter(|item| item.is_leaf).count();
        rarest_first[..leaves_taken]
            .iter()
            .for_each(|&symbol| lengths[symbol] += 1);
        taken = 2 * (taken - leaves_taken);
    }
    lengths
}

#[derive(Clone, Copy)]
struct Item {
    weight: u64,
    is_leaf: bool,
}

/// `leaves` and the pairs of `below`, lightest first.
fn merge_packages(mut leaves: &[Item], below: &[Item]) -> Vec<Item> {
    let mut merged = Vec::with_capacity(2 * leaves.len());
    for pair in below.chunks_exact(2) {
        let weight = pair[0].weight + pair[1].weight;
        while let Some((&leaf, rest)) = leaves.split_first().filter(|(leaf, _)| leaf.weight <= weight) {
            merged.push(leaf);
            leaves = rest;
        }
        merged.push(Item { weight, is_leaf: false });
    }
    merged.extend(leaves);
    merged
}

/// The canonical codes of these lengths (RFC 1951, 3.2.2), in the order in which their bits are written.
pub fn codes<const N: usize>(lengths: &[u8; N]) -> [Bits; N] {
    let mut next = [0u32; 17];
    lengths.iter().for_each(|&length| next[usize::from(length) + 1] += 2);
    for length in 1..next.len() {
        next[length] += 2 * next[length - 1];
    }
    lengths.map(|length| {
        let code = next[usize::from(length)];
        next[usize::from(length)] += 1;
        Bits::new((code.reverse_bits() >> (32 - length)).into(), length.into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_huffmans_until_the_limit_bites() {
        assert_eq!(lengths(&[16, 1, 4, 1, 2, 8], 14), [1, 5, 3, 5, 4, 2]);
        assert_eq!(lengths(&[16, 1, 4, 1, 2, 8], 4), [1, 4, 4, 4, 4, 2]);
    }

    #[test]
    fn every_code_is_complete() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let counts: [u32; 286] = std::array::from_fn(|_| random.u32(..).checked_shr(random.u32(..64)).unwrap_or(0));
            assert_eq!(
                lengths(&counts, 14)
                    .iter()
                    .map(|length| 1 << (14 - length))
                    .sum::<u32>(),
                1 << 14
            );
        }
    }
}
