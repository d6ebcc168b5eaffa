//! Inputs whose result is a float, a midpoint between two floats, or very near a midpoint.
//!
//! Below, p is the precision and ε = 2^(1 − p) the gap above 1. A midpoint is an odd integer of
//! p + 1 bits times a power of two.

use super::random::{Sampler, exponential};
use crate::{
    format::{scale, two_to},
    function::Family,
    oracle::{
        estimate::{ln, ln_pair, split, sum_of_squares},
        pair::Pair,
    },
};

impl Sampler<'_> {
    pub(super) fn exact(&mut self) {
        match self.function.family() {
            Family::Root(degree) => self.perfect_power(degree),
            Family::Rootn => {
                self.n = self.small_degree();
                self.perfect_power(self.n);
            }
            Family::Norm { reciprocal } => self.whole_length(reciprocal),
            Family::Pow => {
                let places = self.integer(0, 2);
                let numerator = self.short_power(1 << places);
                self.push(scale(numerator.into(), -places));
            }
            Family::Pown => self.n = self.short_power(1),
        }
    }

    pub(super) fn near_midpoint(&mut self) {
        match self.function.family() {
            Family::Root(2) => self.hard_square(),
            Family::Root(degree) => self.hard_near_one(degree, true),
            Family::Rootn | Family::Pown => {
                self.n = self.small_degree();
                self.hard_near_one(self.n, self.function.family() == Family::Rootn);
            }
            Family::Norm { reciprocal } => self.hard_length(reciprocal),
            Family::Pow => self.hard_exponent(),
        }
    }

    fn small_degree(&mut self) -> i32 {
        self.integer(2, 7) * self.sign() as i32
    }

    /// An odd integer whose `degree`-th power has at most `bits` bits, and often just that many.
    fn odd_root(&mut self, bits: i32, degree: i32) -> u64 {
        let largest = exponential(ln(two_to(bits)) / f64::from(degree)) as u64;
        let root = if self.one_in(2) {
            largest - self.below(largest / 4 + 1)
        } else {
            self.below(largest)
        } | 1;
        if u128::from(root).pow(degree as u32) >> bits == 0 {
            root
        } else {
            root - 2
        }
    }

    /// Pushes `integer` · 2^(e·`multiple`), choosing e so that this is a float and e·`reach` is
    /// about an exponent of the format too.
    fn push_scaled(&mut self, integer: u64, multiple: i32, reach: i32) {
        let (least, most) = (
            self.format.least_exponent(),
            self.format.max_exponent() - integer.ilog2() as i32,
        );
        let low = (least / multiple).max((least - self.format.precision()) / reach);
        let e = self.integer(low, most / multiple.max(reach));
        self.push(scale(integer as f64, e * multiple));
    }

    /// x = r^degree. A reciprocal root is a float only for a power of two.
    fn perfect_power(&mut self, degree: i32) {
        let root = if degree > 0 {
            self.odd_root(self.format.precision(), degree)
        } else {
            1
        };
        self.push_scaled(root.pow(degree.unsigned_abs()), degree.abs(), 1);
    }

    /// Pushes x = r^q and returns a j such that x^(j/q) = r^j has at most p + 1 bits.
    fn short_power(&mut self, q: i32) -> i32 {
        let (p, j) = (self.format.precision(), self.integer(2, 9));
        let root = if j > q {
            self.odd_root(p + 1, j)
        } else {
            self.odd_root(p, q)
        };
        self.push_scaled(root.pow(q as u32), q, j);
        if root == 1 && self.one_in(2) { -j } else { j }
    }

    /// The coordinates 2·w·u_i and w² − Σu_i² have the whole length w² + Σu_i², here below 2^(p+1).
    /// The reciprocal is a float only if that is a power of two.
    fn whole_length(&mut self, reciprocal: bool) {
        let (format, count) = (self.format, self.arity());
        let p = format.precision();
        let coordinates: Vec<u64> = if reciprocal {
            let ones = 1 << (count.ilog2() & !1);
            (0..count).map(|i| u64::from(i < ones)).collect()
        } else {
            let w = self.odd_root(p, 2) - self.below(2);
            let bound = (w * w / (count as u64 - 1).max(1)).isqrt();
            let u: Vec<u64> = (1..count)
                .map(|_| bound - self.below(bound / 2 + 1))
                .collect();
            let odd_one = w * w - u.iter().map(|u| u * u).sum::<u64>();
            u.iter().map(|u| 2 * w * u).chain([odd_one]).collect()
        };
        let e = self.integer(format.least_exponent(), format.max_exponent() - p);
        coordinates
            .into_iter()
            .for_each(|x| self.push(scale(x as f64, e)));
        self.shuffle_last();
    }

    fn shuffle_last(&mut self) {
        let len = self.floats.len();
        let place = self.below(len as u64) as usize;
        self.floats.swap(place, len - 1);
    }

    /// Solves m² ≡ k modulo 2^(p+2) for a small k by Hensel lifting. Then m² − k is a float, and
    /// its root is about k·2^-p ULP from the midpoint m.
    fn hard_square(&mut self) {
        let p = self.format.precision();
        loop {
            let k = 1 + 8 * (i128::from(self.of_any_length(p / 4)) * self.sign() as i128);
            let mut m = 1_i128;
            for bit in 3..p + 2 {
                m += ((m * m - k) >> bit & 1) << (bit - 1);
            }
            let m = m.max((1 << (p + 1)) - m);
            let square = m * m - k;
            if square.ilog2() - square.trailing_zeros() < p as u32 {
                return self.push_scaled((square >> ((p + 2) & !1)) as u64, 2, 1);
            }
        }
    }

    /// (1 + d·ε)^q = 1 + q·d·ε + c·d²·ε² + …, with c = q(q − 1)/2. Choosing d so that the third term
    /// is a whole or half ε puts a power of a float next to a midpoint, or (for a `root`) a power of
    /// a midpoint next to a float. The distance is about 2^(-p/2) ULP.
    fn hard_near_one(&mut self, q: i32, root: bool) {
        let p = self.format.precision();
        let (epsilon, c) = (two_to(1 - p), f64::from(q * (q - 1) / 2));
        let whole = self.of_any_length(p / 8) as f64;
        let x = if root {
            let third = whole + if q % 2 == 0 { 0.0 } else { 0.5 };
            let d = (third / (c * epsilon)).sqrt().floor() + 0.5;
            1.0 + (f64::from(q) * d + third) * epsilon
        } else {
            // A negative power falls below 1, where the gap is ε/2.
            let third = (whole - 0.5) * if q < 0 { 0.5 } else { 1.0 };
            1.0 + (third / (c * epsilon)).sqrt().round() * epsilon
        };
        let reach = (self.format.max_exponent() - 2) / q.abs();
        let e = self.integer(-reach, reach);
        self.push(scale(x, if root { e * q } else { e }));
    }

    /// Random coordinates, then a small one that closes the gap to the next midpoint to within
    /// about 2^-p ULP, and sometimes a smaller one that closes most of what is left.
    fn hard_length(&mut self, reciprocal: bool) {
        let (format, count) = (self.format, self.arity().max(2));
        let p = format.precision();
        let top = self.integer(format.min_exponent() + p, format.max_exponent() - 8);
        let twice = count > 2 && self.one_in(2);
        for _ in 1 + usize::from(twice)..count {
            let exponent = top - self.integer(0, 2);
            let bits = self.in_binade(exponent);
            self.floats.push(bits);
        }
        let values: Vec<f64> = self
            .floats
            .iter()
            .map(|bits| format.decode(*bits))
            .collect();
        let (squares, e) = sum_of_squares(&values);
        let invert = |x: Pair| if reciprocal { Pair::of(1.0) / x } else { x };
        let result = invert(squares.sqrt()).hi;
        let ulp = two_to(split(result).1 + 1 - p);
        let offset = self.below(4) as f64 + 1.5;
        let length = invert(Pair::sum(
            (result / ulp).round() * ulp,
            if reciprocal { -offset } else { offset } * ulp,
        ));
        let mut gap = length * length + -squares;
        if twice {
            let bits = format.encode(scale(gap.hi.sqrt(), e)).saturating_sub(2);
            let x = scale(format.decode(bits), -e);
            self.floats.push(bits);
            gap = gap + -Pair::product(x, x);
        }
        self.push(scale(gap.hi.sqrt(), e));
        self.shuffle_last();
    }

    /// For a midpoint m = 1 + j·ε, rounding y = ln m / ln x moves x^y by only j·2^-p ULP.
    fn hard_exponent(&mut self) {
        let (p, base) = (self.format.precision(), self.base());
        let j = self.of_any_length(p / 3) as f64 - 0.5;
        // Below 1 the gap is ε/2.
        let d = j * two_to(1 - p) * if self.one_in(2) { 1.0 } else { -0.5 };
        let ln_m = Pair::sum(d, d * d * (d * (1.0 / 3.0 - d / 4.0) - 0.5));
        self.floats.push(base);
        self.push((ln_m / ln_pair(self.format.decode(base))).hi);
    }
}
