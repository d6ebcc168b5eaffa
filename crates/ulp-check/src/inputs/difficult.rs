//! The values at which implementations tend to go wrong, and their tuples.

use crate::{Format, Shape, batch::Rows, format::two_to};

/// Small values, the ends of each format's exponent range, and where conversion to `f32` or
/// negation loses information.
pub(super) const INTEGERS: [i32; 51] = {
    let sizes = [
        1,
        2,
        3,
        4,
        5,
        7,
        8,
        15,
        16,
        17,
        24,
        25,
        64,
        127,
        128,
        149,
        150,
        1023,
        1024,
        1074,
        1075,
        (1 << 24) + 1,
        i32::MAX - 1,
        i32::MAX,
    ];
    let mut all = [0; 51];
    (all[1], all[2]) = (i32::MIN, 1 << 24);
    let mut i = 0;
    while i < sizes.len() {
        (all[3 + 2 * i], all[4 + 2 * i]) = (sizes[i], -sizes[i]);
        i += 1;
    }
    all
};

/// The difficult floats as bit patterns, in both signs. The `landmarks` are added with their
/// neighbours.
pub(super) fn floats(format: Format, landmarks: &[f64]) -> Vec<u64> {
    // Odd integers end at 2^precision.
    let powers = [format.precision(), 31, 32, 63, 64].map(two_to);
    let centres = [0.5, 1.0, 1.5, 2.0, 2.5, 3.0]
        .into_iter()
        .chain(powers)
        .chain(landmarks.iter().copied())
        .map(|x| format.encode(x))
        .filter(|bits| *bits != 0);
    // Infinity's neighbours are `MAX` and a signalling NaN.
    let centres = centres.chain([1, format.least_normal(), format.infinity()]);
    let mut sizes: Vec<u64> = centres
        .flat_map(|bits| [bits - 1, bits, bits + 1])
        .collect();
    sizes.extend([
        3,
        7,
        format.least_normal() / 2,
        format.infinity() - 2,
        format.nan(),
    ]);
    sizes.extend([0.25, 4.0, 100.0].map(|x| format.encode(x)));
    sizes.sort_unstable();
    sizes.dedup();
    sizes
        .into_iter()
        .flat_map(|bits| [bits, bits | format.sign()])
        .collect()
}

/// The number of tuples of `values` floats.
pub(super) fn tuples(shape: Shape, values: u64) -> u64 {
    match shape.floats() {
        _ if shape == Shape::WithInteger => values * INTEGERS.len() as u64,
        Some(count) => values.pow(count as u32),
        None => 1 + values + values * values,
    }
}

pub(super) fn push_tuple(values: &[u64], index: u64, rows: &mut Rows) {
    let base = values.len();
    let (count, mut rest) = match (rows.shape.floats(), index as usize) {
        (Some(count), index) => (count, index),
        (None, 0) => (0, 0),
        (None, index) if index <= base => (1, index - 1),
        (None, index) => (2, index - 1 - base),
    };
    let mut floats = [0; 4];
    for float in &mut floats[..count] {
        (*float, rest) = (values[rest % base], rest / base);
    }
    rows.push(&floats[..count], INTEGERS[rest]);
}
