//! The verdict on one result that is not the correctly rounded one.

use crate::{
    Exact, Format, Function, Limit,
    batch::Rows,
    format::scale,
    measure::steps_between,
    oracle::{self, EXCESS_TOLERANCE},
};

/// A caller's reference, taking values that its type holds exactly.
pub(crate) type Reference<'a> = dyn Fn(&[f64], i32) -> Exact + Sync + 'a;

/// Where the right answers come from.
#[derive(Clone, Copy)]
pub(crate) enum Truth<'a> {
    Oracle(Function),
    Reference(&'a Reference<'a>),
}

impl Truth<'_> {
    pub fn exact(self, floats: &[f64], n: i32) -> Exact {
        match self {
            Self::Oracle(function) => oracle::unrounded(function, floats, n),
            Self::Reference(reference) => reference(floats, n),
        }
    }

    pub fn nearest(self, format: Format, floats: &[f64], n: i32) -> (u64, f32) {
        match self {
            Self::Oracle(function) => oracle::nearest(function, format, floats, n),
            Self::Reference(reference) => reference(floats, n).nearest(format),
        }
    }

    fn is_special(self, floats: &[f64], n: i32) -> bool {
        match self {
            Self::Oracle(function) => oracle::is_special(function, floats, n),
            Self::Reference(reference) => reference(floats, n).is_special(),
        }
    }
}

pub(crate) enum Verdict {
    /// NaN for a signalling NaN, where a quiet one would have been ignored.
    Signalled,
    /// Acceptable only for a subject that flushes subnormals.
    Flushed,
    Misrounded {
        ulp: f64,
        steps: u64,
        fails: bool,
    },
}

/// The absolute and relative errors that are accepted as well as those within the limit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Tolerance {
    pub fn is_set(self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    /// Only a finite result can be tolerated, and only where the exact one is finite.
    fn allows(
        self,
        format: Format,
        actual: u64,
        expected: u64,
        exact: impl FnOnce() -> Exact,
    ) -> bool {
        let (found, rounded) = (format.decode(actual), format.decode(expected));
        if !self.is_set() || !found.is_finite() {
            return false;
        }
        // The exact value is within half an ulp of the rounded one, which settles most results.
        let ulp = scale(1.0, format.unpack(expected).1);
        let most = ((found - rounded).abs() + ulp) * (1.0 + 1e-12);
        let absolute = |error: f64| self.absolute.is_some_and(|limit| error <= limit);
        let relative = |error: f64| self.relative.is_some_and(|limit| error <= limit);
        if rounded.is_finite()
            && (absolute(most) || (rounded != 0.0 && relative(most / (rounded.abs() - ulp))))
        {
            return true;
        }
        let exact = exact();
        (!exact.is_special() && relative(exact.relative_error(&[found])))
            || ((!exact.is_special() || rounded == 0.0) && absolute(exact.distance(found)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub truth: Truth<'a>,
    pub format: Format,
    pub limit: Limit,
    pub tolerance: Tolerance,
    pub flushes: bool,
}

impl Judge<'_> {
    /// `right` is the correctly rounded value and its excess, and differs from `actual`.
    pub fn verdict(&self, rows: &Rows, i: usize, actual: u64, right: (u64, f32)) -> Verdict {
        let format = self.format;
        if format.is_nan(actual)
            && rows
                .floats(i)
                .iter()
                .any(|bits| format.is_signalling(*bits))
        {
            return Verdict::Signalled;
        }
        let (ulp, steps, fails) = self.measure(&|| rows.values(i), rows.n(i), actual, right);
        if fails && self.flushes && self.flushing_explains(rows, i, actual, right) {
            return Verdict::Flushed;
        }
        Verdict::Misrounded { ulp, steps, fails }
    }

    /// The error in ULP and in steps, and whether it fails. `floats` is lazy, as it is seldom
    /// needed.
    fn measure(
        &self,
        floats: &dyn Fn() -> Vec<f64>,
        n: i32,
        actual: u64,
        right: (u64, f32),
    ) -> (f64, u64, bool) {
        let (format, expected) = (self.format, right.0);
        let Some(steps) = steps_between(format, actual, expected) else {
            return (f64::INFINITY, u64::MAX, true);
        };
        let near_limit = |ulp: f64| matches!(self.limit, Limit::Ulp(limit) if (ulp - limit).abs() < EXCESS_TOLERANCE);
        let ulp = quick_error(format, actual, right)
            .filter(|ulp| !near_limit(*ulp))
            .unwrap_or_else(|| {
                self.truth
                    .exact(&floats(), n)
                    .error_of(format, actual)
                    .abs()
            });
        let within = match self.limit {
            Limit::Exact => false,
            Limit::Ulp(limit) => ulp <= limit,
            Limit::Steps(limit) => steps <= limit,
        };
        let wrong_zero = format.magnitude(actual) == 0
            && format.is_negative(actual) != format.is_negative(expected);
        let could_be_special = right.1 == 0.0;
        let wrong =
            !within || wrong_zero || (could_be_special && self.truth.is_special(&floats(), n));
        let exact = || self.truth.exact(&floats(), n);
        (
            ulp,
            steps,
            wrong && !self.tolerance.allows(format, actual, expected, exact),
        )
    }

    /// The limit to report. "Exact" would be untrue if a tolerance is set.
    pub fn reported_limit(&self) -> Option<Limit> {
        Some(self.limit).filter(|limit| *limit != Limit::Exact || !self.tolerance.is_set())
    }

    /// Whether a subnormal result was returned as zero, or subnormal arguments were read as zero.
    /// As in OpenCL, such a zero may have either sign.
    fn flushing_explains(&self, rows: &Rows, i: usize, actual: u64, right: (u64, f32)) -> bool {
        let format = self.format;
        let allowance = match self.limit {
            Limit::Exact => 0.0,
            Limit::Ulp(ulp) => ulp,
            Limit::Steps(steps) => steps as f64,
        };
        // Any result within the limit may be the one flushed, if it is subnormal before rounding.
        let result_flushed = |(expected, excess): (u64, f32)| {
            let (size, normal) = (format.magnitude(expected), format.least_normal());
            format.magnitude(actual) == 0
                && (1..2 * normal).contains(&size)
                && (size as f64 - normal as f64) - f64::from(excess) < allowance
        };
        let underflows = format.magnitude(actual | right.0) == 0
            && !self.truth.is_special(&rows.values(i), rows.n(i));
        if result_flushed(right) || underflows {
            return true;
        }
        let (bits, n) = (rows.floats(i), rows.n(i));
        let subnormal: Vec<usize> = (0..bits.len())
            .filter(|k| format.is_subnormal(bits[*k]))
            .collect();
        // Each subnormal is kept, or read as +0 or −0. More than four are all treated alike.
        let choices = if subnormal.len() > 4 {
            1
        } else {
            subnormal.len() as u32
        };
        (1..3_u32.pow(choices)).rev().any(|fates| {
            let mut floats = rows.values(i);
            for (place, k) in (0..choices).cycle().zip(&subnormal) {
                floats[*k] = [floats[*k], 0.0, -0.0][(fates / 3_u32.pow(place) % 3) as usize];
            }
            let right = self.truth.nearest(format, &floats, n);
            format.same(actual, right.0)
                || result_flushed(right)
                || !self.measure(&|| floats.clone(), n, actual, right).2
        })
    }
}

/// The magnitude of the fractional error, unless the exact value's binade is in doubt.
fn quick_error(format: Format, actual: u64, (expected, excess): (u64, f32)) -> Option<f64> {
    let (size, excess) = (format.magnitude(expected), f64::from(excess));
    let on_boundary = size > format.least_normal() && size % format.least_normal() == 0;
    if size == format.infinity() || (on_boundary && excess.abs() < EXCESS_TOLERANCE) {
        return None;
    }
    let ulp = format.unpack(expected).1 - i32::from(on_boundary && excess > 0.0);
    let in_ulps = |bits: u64| {
        let (significand, exponent) = format.unpack(bits);
        scale(significand as f64, exponent - ulp)
    };
    let side = if format.is_negative(actual) == format.is_negative(expected) {
        1.0
    } else {
        -1.0
    };
    Some((side * in_ulps(actual) - in_ulps(expected) + excess).abs())
}
