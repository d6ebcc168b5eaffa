//! Every primitive of the vector trait, on every token of every back end, and the formulas built on
//! them, against plain Rust.

use std::any::type_name;

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_core::Float;
use cpumath_simd::vector::{Simd, Vector};

/// Calls `$check` with every token: each back end's own, doubled, and those it converts to.
macro_rules! on_every_token {
    ($($check:expr),+) => {
        for backend in cpumath_simd::Backend::available() {
            cpumath_simd::dispatch!(backend, s => {$(
                $check(s);
                $check(cpumath_simd::vector::Pair(s));
                $check(Isa::wide(s));
                $check(Isa::single(s));
            )+})
        }
    };
}

mod arithmetic;
#[path = "../common/mod.rs"]
mod common;
mod conversions;
mod formulas;
mod fused;
mod moves;

/// Three arguments for each lane: every pair of special values, then every distribution. The
/// length is a multiple of any number of lanes, and neighbouring lanes differ.
fn inputs<T: Number>(distributions: &[Values]) -> [Vec<T>; 3] {
    let [mut a, mut b, mut c] = [const { Vec::new() }; 3];
    if distributions.contains(&Values::Special) {
        let specials = Values::specials::<T>();
        // 19 is odd, so each value visits every lane.
        for i in 0..19 * 32 {
            a.push(specials[i % 19 % 18]);
            b.push(specials[i / 19 % 18]);
            c.push(specials[i % 17]);
        }
    }
    let ternary = find::<T>("norm3d").unwrap();
    for &values in distributions {
        let case = Case::random(&ternary, Size::dense(128), values, 1);
        a.extend(&*case.x);
        b.extend(&*case.y);
        c.extend(&*case.z);
    }
    [a, b, c]
}

/// Applies `f` to each register of the inputs, with the back end's instructions enabled.
fn map<S: Simd<T>, T: Float>(
    s: S,
    [a, b, c]: &[Vec<T>; 3],
    f: impl Fn(Vector<S, T>, Vector<S, T>, Vector<S, T>) -> Vector<S, T>,
) -> Vec<T> {
    let mut out = vec![T::ZERO; a.len()];
    s.enter(
        #[inline(always)]
        || {
            for i in (0..a.len()).step_by(S::LANES) {
                let (a, b, c) = (&a[i..], &b[i..], &c[i..]);
                f(Vector::load(s, a), Vector::load(s, b), Vector::load(s, c)).store(&mut out[i..]);
            }
        },
    );
    out
}

/// What a lane must hold.
#[derive(Debug)]
enum Due<T> {
    /// This number; any NaN will do for a NaN.
    Value(T),
    /// The low bits of this word.
    Word(u64),
    /// A mask's lane, shown as 1 or 0.
    Truth(bool),
    /// The contract leaves it open.
    Anything,
}
use Due::{Anything, Truth, Value, Word};

fn assert_lanes<T: Float>(
    what: &str,
    inputs: &[Vec<T>; 3],
    got: &[T],
    due: impl Fn(T, T, T) -> Due<T>,
) {
    for (i, &got) in got.iter().enumerate() {
        let [a, b, c] = inputs.each_ref().map(|input| input[i]);
        let due = due(a, b, c);
        let is_right = match due {
            Value(due) => got.to_word() == due.to_word() || (got.is_nan() && due.is_nan()),
            Word(due) => got.to_word() == T::from_word(due).to_word(),
            Truth(due) => got == if due { T::ONE } else { T::ZERO },
            Anything => true,
        };
        assert!(
            is_right,
            "{what}({a:?}, {b:?}, {c:?}) is {got:?} at {i}, not {due:?}"
        );
    }
}

fn label<S, T>(primitive: &str) -> String {
    format!("{} {} {primitive}", type_name::<S>(), type_name::<T>())
}
