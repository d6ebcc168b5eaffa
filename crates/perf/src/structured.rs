//! The kinds of data that real jobs give a function, and random draws miss.

use std::f64::consts::{FRAC_PI_2, LN_2};
use std::fmt;

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::functions::{Domain, Function};
use crate::types::Type;

/// One kind. Where a function takes negative arguments, half of them are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Structure {
    /// Within 32 `EPSILON` of 0, or of 1 for a function whose domain starts there.
    NearZero,
    /// Within 16 `EPSILON` of 1.
    NearOne,
    /// Within two `EPSILON` of 1.
    NextToOne,
    /// Vectors that have been normalised, or for one argument their squared lengths.
    UnitVectors,
    /// 3t, 4t, 12t and 84t, whose norms are 5t, 13t and 85t, for t = 0, 0.1, 0.2 and so on.
    Ratios,
    /// One value, whose norm over 10,000 elements is a midpoint in `f32` and `f64`.
    Constant,
    /// Powers of two from the whole normal range.
    PowersOfTwo,
    /// Log-uniform over the lower four fifths of the normal numbers below 1.
    Tiny,
    /// Up to a hundred times the usual range, far into any saturation.
    Saturated,
    /// A third are −∞.
    Masked,
    /// Subnormal results for a power or a function that decays, and else subnormal arguments.
    Subnormal,
    /// Subnormal arguments for a function that decays.
    SubnormalArguments,
    /// The first thousand multiples of π/2.
    QuarterTurns,
    /// Angles up to 2^30.
    Phases,
    /// Log-uniform angles from 2^30 to the end of the range.
    Huge,
    /// The usual terms of a sum, in rising order.
    Sorted,
    /// Terms that cancel, all but one.
    Cancelling,
    /// Terms whose sum is a midpoint.
    Tie,
    /// Log-uniform terms over three tenths of the normal range: 613 binades in `f64`.
    Spread,
}

impl Structure {
    /// The kinds that mean something to the norm of a slice.
    pub const OF_NORMS: [Self; 6] = [
        Self::Constant,
        Self::NextToOne,
        Self::Ratios,
        Self::Tiny,
        Self::Masked,
        Self::Subnormal,
    ];

    /// The kinds that mean something to an exact sum.
    pub const OF_SUMS: [Self; 6] = [
        Self::Sorted,
        Self::Cancelling,
        Self::Tie,
        Self::Spread,
        Self::Subnormal,
        Self::Constant,
    ];

    /// The kinds that mean something to an element-wise `function` in the type `element`.
    pub fn of(function: &Function, element: Type) -> Vec<Self> {
        use Structure::*;
        let mut kinds = vec![
            NearZero,
            NearOne,
            NextToOne,
            PowersOfTwo,
            Tiny,
            Masked,
            Subnormal,
        ];
        kinds.extend(match function.domain {
            Domain::Uniform(..) => &[Saturated][..],
            Domain::Power => &[],
            _ => &[UnitVectors, Ratios],
        });
        if function.takes_radians {
            kinds.retain(|&kind| kind != PowersOfTwo);
            kinds.push(QuarterTurns);
            // `f16` ends at 2^16.
            if element != Type::F16 {
                kinds.extend([Phases, Huge]);
            }
        }
        if function.tail.is_some() {
            kinds.push(SubnormalArguments);
        }
        kinds
    }

    /// An argument in the type `element`, for a function with this [`tail`](Function::tail) whose usual
    /// arguments lie in `lo..hi`.
    pub fn draw(
        self,
        tail: Option<fn(f64) -> f64>,
        element: Type,
        (lo, hi): (f64, f64),
        rng: &mut impl Rng,
    ) -> f64 {
        let (digits, binades) = (element.digits(), f64::from(element.binades()));
        let epsilon = 2f64.powi(1 - digits as i32);
        let sign = if lo < 0.0 && rng.random() { -1.0 } else { 1.0 };
        let (usual, share) = (rng.random_range(lo..hi), rng.random::<f64>());
        // e^−depth is subnormal.
        let depth = (binades + share * f64::from(digits - 1)) * LN_2;
        let subnormal = sign * (-depth).exp();
        match self {
            Self::NearZero => lo.floor().max(0.0) + sign * (share * 64.0).ceil() * epsilon / 2.0,
            Self::NearOne => sign * (1.0 + (share * 32.0 - 16.0).round() * epsilon),
            Self::NextToOne => sign * (1.0 + (share * 8.0 - 4.0).round() * epsilon / 2.0),
            Self::PowersOfTwo => sign * ((2.0 * share - 1.0) * binades).round().exp2(),
            Self::Tiny => sign * (-binades * (0.2 + 0.8 * share)).exp2(),
            Self::Saturated => usual * 100.0,
            Self::Masked if share < 1.0 / 3.0 => f64::NEG_INFINITY,
            Self::Masked | Self::UnitVectors | Self::Ratios | Self::Constant => usual,
            Self::Sorted | Self::Cancelling | Self::Tie => usual,
            Self::Spread => sign * (0.6 * (share - 0.5) * binades).exp2(),
            Self::Subnormal => tail.map_or(subnormal, |tail| tail(depth)),
            Self::SubnormalArguments => subnormal,
            Self::QuarterTurns => sign * (share * 1000.0).round() * FRAC_PI_2,
            Self::Phases => sign * share * 2f64.powi(30),
            Self::Huge => sign * (30.0 + share * (binades - 30.0)).exp2(),
        }
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NearZero => "near 0",
            Self::NearOne => "near 1",
            Self::NextToOne => "next to 1",
            Self::UnitVectors => "unit vectors",
            Self::Ratios => "ratios",
            Self::Constant => "constant",
            Self::PowersOfTwo => "powers of two",
            Self::Tiny => "tiny",
            Self::Saturated => "saturated",
            Self::Masked => "masked",
            Self::Subnormal => "subnormal",
            Self::SubnormalArguments => "subnormal arguments",
            Self::QuarterTurns => "quarter turns",
            Self::Phases => "phases",
            Self::Huge => "huge",
            Self::Sorted => "sorted",
            Self::Cancelling => "cancelling",
            Self::Tie => "tie",
            Self::Spread => "spread",
        })
    }
}
