//! Seeded inputs. They come from integers and exact operations alone, never from the platform's
//! maths library, so they are the same everywhere.

use cpumath_core::Float;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::{Arg, Case, Number, Operation, Size};

/// A distribution of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// u·2^e, with u uniform in [−1, 1) and the integer e in −14..=15.
    Ordinary,
    /// Uniform in [0, 8): sums do not cancel and powers stay finite.
    Positive,
    /// Whole numbers from −8 to 8 and both zeros: ties and exact results.
    Integers,
    /// Ordinary values, with one in four taken from [`Values::specials`].
    Special,
    /// Uniform bit patterns.
    Bits,
    /// Subnormal numbers of every size and the lowest normal ones.
    Tiny,
    /// The eight highest binades.
    Huge,
}

impl Values {
    /// Every distribution.
    pub const ALL: [Self; 7] = [
        Self::Ordinary,
        Self::Positive,
        Self::Integers,
        Self::Special,
        Self::Bits,
        Self::Tiny,
        Self::Huge,
    ];

    /// Zero, the ends of the subnormal and normal ranges, one, infinity and a quiet and a
    /// signalling NaN, in both signs.
    pub fn specials<T: Number>() -> [T; 18] {
        let Layout {
            sign,
            normal,
            infinity,
        } = Layout::of::<T>();
        let one = (infinity / 2) & infinity;
        let nans = [infinity + normal / 2, infinity + 1];
        let positive = [
            0,
            1,
            normal - 1,
            normal,
            one,
            infinity - 1,
            infinity,
            nans[0],
            nans[1],
        ];
        std::array::from_fn(|i| T::with_bits(positive[i / 2] + sign * (i % 2) as u64))
    }

    fn number<T: Number>(self, random: &mut Xoshiro256PlusPlus) -> f64 {
        let (bits, choice) = (random.next_u64(), random.next_u64() >> 1);
        let Layout {
            sign,
            normal,
            infinity,
        } = Layout::of::<T>();
        let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
        let signed =
            |magnitude| T::with_bits(magnitude | (choice >> 20).wrapping_mul(sign)).as_f64();
        match self {
            Self::Special if choice % 4 == 0 => {
                Self::specials::<T>()[(bits % 18) as usize].as_f64()
            }
            Self::Ordinary | Self::Special => {
                (2.0 * unit - 1.0) * (1u64 << ((choice >> 8) % 30)) as f64 / 16384.0
            }
            Self::Positive => 8.0 * unit,
            Self::Integers => (bits % 9) as f64 * [1.0, -1.0][(choice % 2) as usize],
            Self::Bits => T::with_bits(bits).as_f64(),
            Self::Tiny => signed((bits % (8 * normal)) >> (choice % u64::from(T::DIGITS))),
            Self::Huge => signed(infinity - 1 - bits % (8 * normal)),
        }
    }

    fn exponent(self, random: &mut Xoshiro256PlusPlus) -> i32 {
        let (bits, choice) = (random.next_u32(), random.next_u32());
        match self {
            Self::Special if choice % 4 == 0 => {
                [0, i32::MIN, i32::MAX, (1 << 24) + 1, -1074][(bits % 5) as usize]
            }
            Self::Bits => bits as i32 >> (choice % 32),
            _ => (bits % 41) as i32 - 20,
        }
    }
}

/// Bit patterns that mark out a binary format.
struct Layout {
    sign: u64,
    normal: u64,
    infinity: u64,
}

impl Layout {
    fn of<T: Number>() -> Self {
        let sign = 1 << (8 * size_of::<T>() - 1);
        let normal = 1 << (T::DIGITS - 1);
        Self {
            sign,
            normal,
            infinity: sign - normal,
        }
    }
}

impl<T: Number> Case<T> {
    /// Inputs for a sum whose terms are finite but overflow its partial sums. Most terms are in the
    /// top binades, and soon meet their opposite; the rest are tiny, which shows the exact scale of
    /// the second pass. The numbers of `f16` are too small for this.
    pub fn overflowing(op: &Operation<T>, size: Size, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let terms = op
            .args
            .iter()
            .find(|&&arg| matches!(arg, Arg::Matrix | Arg::Sparse | Arg::X | Arg::Csr))
            .map(|arg| if *arg == Arg::Csr { &Arg::Sparse } else { arg });
        let mut open = Vec::new();
        let mut left = if op.takes(Arg::Matrix) {
            size.rows * size.cols
        } else {
            size.len
        };
        let value = |arg| {
            if Some(&arg) != terms {
                return 1.0;
            }
            left = left.saturating_sub(1);
            match random.next_u32() % 8 {
                _ if open.len() > left.min(5) => open.swap_remove(0),
                0..3 if !open.is_empty() => open.swap_remove(0),
                3..6 if open.len() < left => {
                    // With few digits, the sums of these are exact.
                    let top = <T::Wide as Float>::power_of_two(T::Wide::BIAS).to_f64();
                    let term = top * [1.0, 1.5, -1.0, -1.5][random.next_u32() as usize % 4];
                    open.push(-term);
                    term
                }
                _ => Values::Tiny.number::<T>(&mut random),
            }
        };
        let mut next = 0;
        Self::new(op, size, value, |bound| {
            next += 1;
            next % bound
        })
    }

    /// Inputs for `op` that depend on nothing but the arguments, and not on `size.offset`.
    pub fn random(op: &Operation<T>, size: Size, values: Values, seed: u64) -> Self {
        let mut numbers = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut indices = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let value = |arg| match arg {
            Arg::N => values.exponent(&mut numbers).into(),
            _ => values.number::<T>(&mut numbers),
        };
        Self::new(op, size, value, |bound| {
            (indices.next_u64() % bound as u64) as usize
        })
    }
}
