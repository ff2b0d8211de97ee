//! What the translated shading stands on: the lane types, reading memory by lane, and the functions that
//! `fearless_simd` lacks. Each gives the same bits on every instruction set.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bytemuck::Pod;
pub use fearless_simd::{Level, dispatch, prelude::*};

/// An `f32` in each lane.
pub type F<S> = <S as Simd>::f32s;
/// An `i32` in each lane.
pub type I<S> = <S as Simd>::i32s;
/// A `u32` in each lane.
pub type U<S> = <S as Simd>::u32s;
/// A `bool` in each lane.
pub type Mask<S> = <S as Simd>::mask32s;

/// The most lanes that any instruction set has.
pub const MAX_LANES: usize = 16;

/// The number of each lane.
#[inline(always)]
pub fn lane_numbers<S: Simd>(s: S) -> U<S> {
    const NUMBERS: [u32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    load(s, &NUMBERS, 0)
}

/// The values from `at` on, one in each lane.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(s: S, values: &[V::Element], at: usize) -> V {
    V::from_slice(s, &values[at..at + V::LEN])
}

/// Writes the lanes to `values`, from `at` on.
#[inline(always)]
pub fn store<S: Simd, V: SimdBase<S>>(lanes: V, values: &mut [V::Element], at: usize) {
    lanes.store_slice(&mut values[at..at + V::LEN]);
}

/// Word `word` of the element of `array` that each lane names. As in WGSL, an index past the end is harmless.
#[inline(always)]
pub fn read_word<S: Simd, T: Pod>(s: S, array: &[T], index: U<S>, word: usize) -> U<S> {
    let Some(last) = array.len().checked_sub(1) else {
        return U::<S>::splat(s, 0);
    };
    let read = |at: u32| bytemuck::cast_slice(std::slice::from_ref(&array[last.min(at as usize)]))[word];
    // Large elements are draws and styles, and most often all lanes name the same one.
    if size_of::<T>() > 64 && index.simd_eq(index[0]).all_true() {
        return U::<S>::splat(s, read(index[0]));
    }
    let mut words = [0; MAX_LANES];
    for (word_of_lane, &at) in words.iter_mut().zip(index.as_slice()) {
        *word_of_lane = read(at);
    }
    load(s, &words, 0)
}

/// Every word of the element that each lane names. Whole elements are copied and then transposed, which is several
/// times faster than reading each word by lane.
#[inline(always)]
pub fn read_records<S: Simd, T: Pod, const WORDS: usize>(s: S, array: &[T], index: U<S>) -> [U<S>; WORDS] {
    if WORDS == 1 || array.is_empty() {
        return [read_word(s, array, index, 0); WORDS];
    }
    let mut records = [T::zeroed(); MAX_LANES];
    for (record, &at) in records.iter_mut().zip(index.as_slice()) {
        *record = array[(array.len() - 1).min(at as usize)];
    }
    transpose(s, bytemuck::cast_slice(&records))
}

/// The `WORDS` words from the one that each lane names.
#[inline(always)]
pub fn read_sliding<S: Simd, T: Pod, const WORDS: usize>(s: S, array: &[T], index: U<S>) -> [U<S>; WORDS] {
    let words = bytemuck::cast_slice::<T, u32>(array);
    let mut records = [[0; WORDS]; MAX_LANES];
    if let Some(last) = words.len().checked_sub(WORDS) {
        for (record, &at) in records.iter_mut().zip(index.as_slice()) {
            record.copy_from_slice(&words[last.min(at as usize)..][..WORDS]);
        }
    }
    transpose(s, records.as_flattened())
}

/// [`read_records`], with a shortcut for lanes that name elements side by side.
#[inline(always)]
pub fn read_run<S: Simd, T: Pod, const WORDS: usize>(s: S, array: &[T], index: U<S>) -> [U<S>; WORDS] {
    let first = index[0];
    if index.simd_eq(lane_numbers(s) + first).all_true()
        && let Some(run) = array.get(first as usize..first as usize + U::<S>::LEN)
    {
        return transpose(s, bytemuck::cast_slice(run));
    }
    read_records(s, array, index)
}

/// From one record for each lane, end to end, to one vector for each word of a record.
#[inline(always)]
pub fn transpose<S: Simd, const WORDS: usize>(s: S, words: &[u32]) -> [U<S>; WORDS] {
    let mut vectors = [U::<S>::splat(s, 0); WORDS];
    for (i, vector) in vectors.iter_mut().enumerate() {
        *vector = load(s, words, i * U::<S>::LEN);
    }
    for _ in 0..WORDS.ilog2() {
        let before = vectors;
        for i in 0..WORDS / 2 {
            (vectors[i], vectors[i + WORDS / 2]) = before[2 * i].deinterleave(before[2 * i + 1]);
        }
    }
    vectors
}

/// Whether the processor's own minimum and maximum give the second operand for a NaN and for zeros of either sign.
const NATIVE_EXTREMES: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64"));

/// `a` if it is less than `b`, otherwise `b`.
#[inline(always)]
pub fn min<S: Simd>(_: S, a: F<S>, b: F<S>) -> F<S> {
    if NATIVE_EXTREMES {
        a.min(b)
    } else {
        a.simd_lt(b).select(a, b)
    }
}

/// `a` if it is greater than `b`, otherwise `b`.
#[inline(always)]
pub fn max<S: Simd>(_: S, a: F<S>, b: F<S>) -> F<S> {
    if NATIVE_EXTREMES {
        a.max(b)
    } else {
        a.simd_gt(b).select(a, b)
    }
}

/// The polynomial with these coefficients, lowest power first. Those below interpolate at Chebyshev nodes.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(s: S, x: F<S>, coefficients: [f32; N]) -> F<S> {
    let mut sum = F::<S>::splat(s, coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

/// 2 to the power `x`, within a millionth of its value. Below 2^-100 it is 0, which spares later steps from subnormals.
#[inline(always)]
pub fn exp2<S: Simd>(s: S, x: F<S>) -> F<S> {
    let limited = min(s, max(s, x, F::<S>::splat(s, -101.0)), F::<S>::splat(s, 127.0));
    let whole = limited.round_ties_even();
    let part = limited - whole;
    let series = [
        std::f32::consts::LN_2,
        0.240_223_48,
        0.055_503_815,
        0.009_666_378,
        0.001_338_092_6,
    ];
    let power: F<S> = ((whole.to_int::<I<S>>() + 127) << 23).bitcast();
    limited.simd_lt(-100.0).select(
        F::<S>::splat(s, 0.0),
        (polynomial(s, part, series) * part + 1.0) * power,
    )
}

/// The base-2 logarithm of a positive `x`, within a millionth. That of 0 is -127.
#[inline(always)]
pub fn log2<S: Simd>(s: S, x: F<S>) -> F<S> {
    let bits: I<S> = x.bitcast();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let excess = (bits - (exponent << 23)).bitcast::<F<S>>() - 1.0;
    let series = [
        std::f32::consts::LOG2_E,
        -0.721_352_93,
        0.480_916_7,
        -0.360_225_17,
        0.287_288_87,
        -0.249_271_82,
        0.232_652_57,
        -0.142_759_74,
    ];
    polynomial(s, excess, series) * excess + exponent.to_float::<F<S>>()
}

/// The sine of `x` radians.
#[inline(always)]
pub fn sin<S: Simd>(s: S, x: F<S>) -> F<S> {
    let turns = x * (1.0 / TAU);
    let turns = turns - turns.round_ties_even();
    let folded = min(s, turns.abs(), -turns.abs() + 0.5).copysign(turns);
    polynomial(
        s,
        folded * folded,
        [TAU, -41.341_682, 81.602_48, -76.581_17, 39.759_827],
    ) * folded
}

/// The angle of the point (`x`, `y`), within 2 millionths of a radian. That of the origin is 0.
#[inline(always)]
pub fn atan2<S: Simd>(s: S, y: F<S>, x: F<S>) -> F<S> {
    let ratio = min(s, x.abs(), y.abs()) / max(s, max(s, x.abs(), y.abs()), F::<S>::splat(s, 1e-30));
    let series = [
        0.999_999_2,
        -0.333_256_78,
        0.198_720_4,
        -0.134_478_64,
        0.083_126_456,
        -0.036_360_43,
        0.007_648_354,
    ];
    let angle = polynomial(s, ratio * ratio, series) * ratio;
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    x.simd_lt(0.0).select(-angle + PI, angle).copysign(y)
}
