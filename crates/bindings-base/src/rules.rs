//! Which exceptions a result signals, by the rules of C's Annex F.

use cpumath_simd::vector::Token;
use cpumath_simd::{Backend, dispatch};
use rootmath::catalogue::{self, Condition, Row};

use crate::exceptions::Exceptions;
use crate::format::{Format, are_finite, are_ordinary, has_nan};

/// One input of an element-wise function, for a block of elements.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a, T> {
    /// Of the function's type.
    Floats(&'a [T]),
    /// As the n of `pown`.
    Integers(&'a [i32]),
}

/// The rules for one output of an element-wise function.
///
/// ```
/// use bindings_base::{Exceptions, Input, Rules};
///
/// let log = Rules::new(&rootmath::catalogue::find("log").unwrap(), 0);
/// let raised = log.of_block(&[Input::Floats(&[1.0, 0.0])], &[0.0, f64::NEG_INFINITY]);
/// assert_eq!(raised, Exceptions::DIVIDE_BY_ZERO);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    poles: Option<Condition>,
    zeros: Option<Condition>,
}

/// The elements that are sifted together once a block is not ordinary.
const CHUNK: usize = 512;

impl Rules {
    /// The rules for the output of that index.
    ///
    /// # Panics
    /// If the row has no such output.
    pub const fn new(row: &Row, output: usize) -> Self {
        let Row { poles, zeros, .. } =
            catalogue::find(row.outputs[output]).expect("each output names a row");
        Self { poles, zeros }
    }

    /// What `result` signals, if it came from element `i` of the inputs.
    ///
    /// # Panics
    /// If an input has no such element, or the function has not `N` inputs.
    pub fn of_element<T: Format, const N: usize>(
        &self,
        inputs: &[Input<'_, T>; N],
        i: usize,
        result: T,
    ) -> Exceptions {
        if result.is_ordinary() {
            return Exceptions::NONE;
        }
        if inputs
            .iter()
            .any(|input| matches!(input, Input::Floats(x) if x[i].is_signalling()))
        {
            return Exceptions::INVALID;
        }
        let values = inputs.map(|input| match input {
            Input::Floats(x) => x[i].into(),
            Input::Integers(n) => f64::from(n[i]),
        });
        let holds = |condition: Option<Condition>| condition.is_some_and(|holds| holds(&values));
        let magnitude = result.magnitude();
        if values.iter().any(|x| x.is_nan()) {
            Exceptions::NONE
        } else if magnitude > T::INFINITE {
            Exceptions::INVALID
        } else if values.iter().any(|x| x.is_infinite()) {
            // A limit is exact.
            Exceptions::NONE
        } else if magnitude == T::INFINITE && holds(self.poles) {
            Exceptions::DIVIDE_BY_ZERO
        } else if magnitude == T::INFINITE {
            Exceptions::OVERFLOW
        } else if magnitude == T::Bits::default() && holds(self.zeros) {
            Exceptions::NONE
        } else {
            Exceptions::UNDERFLOW
        }
    }

    /// All that these results signal. Ordinary results cost one vector pass.
    ///
    /// # Panics
    /// If an input is shorter than the results, or the function has not `N` inputs.
    #[inline]
    pub fn of_block<T: Format, const N: usize>(
        &self,
        inputs: &[Input<'_, T>; N],
        results: &[T],
    ) -> Exceptions {
        if are_ordinary(results) {
            Exceptions::NONE
        } else {
            self.of_special_block(inputs, results)
        }
    }

    #[inline(never)]
    fn of_special_block<T: Format, const N: usize>(
        &self,
        inputs: &[Input<'_, T>; N],
        results: &[T],
    ) -> Exceptions {
        let mut raised = Exceptions::NONE;
        for (start, results) in (0..).step_by(CHUNK).zip(results.chunks(CHUNK)) {
            let range = start..start + results.len();
            let inputs = inputs.map(|input| match input {
                Input::Floats(x) => Input::Floats(&x[range.clone()]),
                Input::Integers(n) => Input::Integers(&n[range.clone()]),
            });
            raised = dispatch!(Backend::active(), s => s.enter(
                #[inline(always)]
                || self.sift(&inputs, results, raised)
            ));
        }
        raised
    }

    /// `raised`, and what a chunk adds to it. Data may be full of NaNs, zeros or masks, so vector passes
    /// close the elements that can add nothing, and only those left open are judged one at a time.
    #[inline(always)]
    fn sift<T: Format, const N: usize>(
        &self,
        inputs: &[Input<'_, T>; N],
        results: &[T],
        mut raised: Exceptions,
    ) -> Exceptions {
        let mut open = [false; CHUNK];
        let open = &mut open[..results.len()];
        self.mark(open, inputs, results, raised);
        // Exact zeros and infinities mostly come from one or two inputs that repeat.
        let mut passes_left = 2;
        let mut next = 0;
        while let Some(i) = first_open(open, next) {
            next = i + 1;
            let found = self.of_element(inputs, i, results[i]);
            if !raised.contains(found) {
                raised |= found;
                self.mark(open, inputs, results, raised);
            }
            if passes_left > 0 {
                passes_left -= 1;
                close_repeats(open, inputs, i);
            }
        }
        raised
    }

    /// Opens the elements that might signal something that is not in `raised`.
    #[inline(always)]
    fn mark<T: Format, const N: usize>(
        &self,
        open: &mut [bool],
        inputs: &[Input<'_, T>; N],
        results: &[T],
        raised: Exceptions,
    ) {
        let lacks = |exception| !raised.contains(exception);
        let tiny = lacks(Exceptions::UNDERFLOW);
        let infinite = lacks(Exceptions::OVERFLOW)
            || (self.poles.is_some() && lacks(Exceptions::DIVIDE_BY_ZERO));
        let nan = lacks(Exceptions::INVALID);
        for (open, result) in open.iter_mut().zip(results) {
            let magnitude = result.magnitude();
            *open = (tiny & (magnitude < T::LEAST_NORMAL))
                | (infinite & (magnitude == T::INFINITE))
                | (nan & (magnitude > T::INFINITE));
        }
        if !has_nan(results) {
            return;
        }
        for input in inputs {
            if let Input::Floats(x) = input {
                for (open, x) in open.iter_mut().zip(*x) {
                    *open &= x.magnitude() < T::QUIET;
                }
            }
        }
        // A quiet NaN does not excuse a signalling one beside it.
        for input in inputs {
            if let (true, Input::Floats(x)) = (N > 1 && nan, input) {
                for (open, x) in open.iter_mut().zip(*x) {
                    *open |= x.is_signalling();
                }
            }
        }
    }
}

/// The first open element from `start` on.
#[inline(always)]
fn first_open(open: &[bool], start: usize) -> Option<usize> {
    let rest = &open[start..];
    // The search is scalar, and mostly a vector pass shows that there is nothing to find.
    if rest.first() != Some(&true) && !rest.iter().fold(false, |any, open| any | open) {
        return None;
    }
    rest.iter().position(|&open| open).map(|i| start + i)
}

/// Closes the elements that have the inputs of element `i`.
#[inline(always)]
fn close_repeats<T: Format, const N: usize>(
    open: &mut [bool],
    inputs: &[Input<'_, T>; N],
    i: usize,
) {
    let mut differs = [false; CHUNK];
    for input in inputs {
        match *input {
            Input::Floats(x) => {
                let judged = x[i].bits();
                for (differs, x) in differs.iter_mut().zip(x) {
                    *differs |= x.bits() != judged;
                }
            }
            Input::Integers(n) => {
                let judged = n[i];
                for (differs, &n) in differs.iter_mut().zip(n) {
                    *differs |= n != judged;
                }
            }
        }
    }
    for (open, differs) in open.iter_mut().zip(differs) {
        *open &= differs;
    }
}

/// What a matrix product signals as a whole, given the stored rows of its factors and of its result:
/// overflow if finite factors gave a cell that is not, and invalid if factors without a NaN gave one.
///
/// ```
/// use bindings_base::{Exceptions, of_product};
///
/// let (factors, cells) = ([&[1e200][..]; 2], [&[f64::INFINITY][..]]);
/// assert_eq!(of_product(factors.into_iter(), cells.into_iter()), Exceptions::OVERFLOW);
/// ```
pub fn of_product<'a, T: Format>(
    mut factors: impl Iterator<Item = &'a [T]> + Clone,
    mut cells: impl Iterator<Item = &'a [T]> + Clone,
) -> Exceptions {
    let mut raised = Exceptions::NONE;
    if cells.clone().all(are_finite) {
        return raised;
    }
    if factors.clone().all(are_finite) {
        raised |= Exceptions::OVERFLOW;
    }
    if cells.any(has_nan) && !factors.any(has_nan) {
        raised |= Exceptions::INVALID;
    }
    raised
}
