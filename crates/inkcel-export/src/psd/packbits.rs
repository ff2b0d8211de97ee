//! PackBits, the run-length code of PSD and TIFF.

/// The most bytes that one packet stands for.
const MAX_PACKET: usize = 128;
/// A shorter run is no cheaper than leaving it among its neighbours.
const MIN_RUN: usize = 3;

/// Appends the packets of `row` to `out`.
pub fn pack(mut row: &[u8], out: &mut Vec<u8>) {
    while let Some(&first) = row.first() {
        let reach = &row[..row.len().min(MAX_PACKET)];
        let mut length = run_length(reach, first);
        if length >= MIN_RUN {
            out.extend([(257 - length) as u8, first]);
        } else {
            let next_run = reach.windows(MIN_RUN).position(|bytes| *bytes == [bytes[0]; MIN_RUN]);
            length = next_run.unwrap_or(reach.len());
            out.push(length as u8 - 1);
            out.extend(&reach[..length]);
        }
        row = &row[length..];
    }
}

fn run_length(bytes: &[u8], value: u8) -> usize {
    let in_words = 8 * bytes
        .as_chunks()
        .0
        .iter()
        .take_while(|&&word| word == [value; 8])
        .count();
    in_words + bytes[in_words..].iter().take_while(|&&byte| byte == value).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(row: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        pack(row, &mut out);
        out
    }

    #[test]
    fn runs_and_literals_alternate() {
        assert_eq!(
            packed(&[7, 7, 7, 1, 2, 2, 9, 9, 9, 9, 5]),
            [254, 7, 2, 1, 2, 2, 253, 9, 0, 5]
        );
    }

    #[test]
    fn packets_stop_at_128_bytes() {
        assert_eq!(packed(&[4; 257]), [129, 4, 129, 4, 0, 4]);
        let ramp: Vec<u8> = (0..130).collect();
        assert_eq!(packed(&ramp), [&[127], &ramp[..128], &[1, 128, 129]].concat());
    }
}
