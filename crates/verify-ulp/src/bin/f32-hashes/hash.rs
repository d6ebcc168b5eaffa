//! The hash of a function's results.
//!
//! It is a sum, modulo 2^64, of one term for each input, so pieces can be hashed in any order and
//! added. A term is a one-to-one function of the input's and the result's bits. One changed result
//! therefore always changes the hash, and several go unnoticed with a chance of about 2^−64.

use std::num::Wrapping;

use cpumath_simd::vector::Token;
use cpumath_simd::{Backend, dispatch};

pub(crate) type Hash = Wrapping<u64>;

/// The bits that stand for every NaN result.
const NAN: u32 = 0x7fc0_0000;

/// The sum of the terms of these `inputs` and their `results`.
pub(crate) fn of(inputs: &[f32], results: &[f32]) -> Hash {
    assert_eq!(inputs.len(), results.len());
    // The back end only lets the compiler vectorise the loop.
    dispatch!(Backend::best(), s => s.enter(
        #[inline(always)]
        || {
            let mut sum = Wrapping(0);
            for (x, y) in inputs.iter().zip(results) {
                let result = if y.is_nan() { NAN } else { y.to_bits() };
                sum += mix(u64::from(x.to_bits()) << 32 | u64::from(result));
            }
            sum
        }
    ))
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood), with Stafford's constants.
#[inline(always)]
fn mix(z: u64) -> u64 {
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_splitmix64_of_the_input_and_the_result() {
        // The generator's first output from the seed 0 is the mix of 0x9e3779b97f4a7c15.
        let [x, y] = [0x9e37_79b9, 0x7f4a_7c15].map(f32::from_bits);
        assert_eq!(of(&[x], &[y]).0, 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn every_bit_and_place_counts_but_not_the_kind_of_nan() {
        let inputs = Vec::from_iter((0..70_u8).map(f32::from));
        let whole = of(&inputs, &inputs);
        for at in 0..69 {
            let with = |result| {
                let mut results = inputs.clone();
                results[at] = result;
                of(&inputs, &results)
            };
            for bit in 0..32 {
                assert_ne!(with(f32::from_bits(inputs[at].to_bits() ^ 1 << bit)), whole);
            }
            assert_eq!(with(f32::NAN), with(f32::from_bits(0xff80_0001)));
            assert_ne!(with(f32::NAN), with(f32::INFINITY));

            let mut swapped = inputs.clone();
            swapped.swap(at, at + 1);
            assert_ne!(of(&inputs, &swapped), whole);
            let (before, after) = inputs.split_at(at);
            assert_eq!(of(after, after) + of(before, before), whole);
        }
    }
}
