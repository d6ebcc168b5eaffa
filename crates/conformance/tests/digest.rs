//! One committed hash for each operation and type, which every back end must reproduce on every
//! CPU and in every build profile.
//!
//! After a change that is meant to alter results, `CPUMATH_UPDATE_DIGEST=1` rewrites the file.

mod common;

use std::sync::LazyLock;

use conformance::operations::{Case, Kind, Number, Operation, Shape, Size, Values};
use cpumath_core::Float;
use cpumath_simd::Backend;
use half::{bf16, f16};
use xxhash_rust::xxh64::Xxh64;

/// Built in, because an emulated machine has no files.
const COMMITTED: &str = include_str!("digest.txt");

fn size<T: Number>(op: &Operation<T>, len: usize, rows: usize) -> Size {
    let matrix = Size {
        len,
        stride: len + 2,
        ..Size::matrix(rows, len + 1)
    };
    match op.shape {
        Shape::Dense => Size::dense(len),
        Shape::Sparse => Size::sparse(len, len / 2 + 1),
        Shape::Columns if len > 1000 => Size::matrix(len / 20, 21),
        Shape::CsrRows | Shape::CsrColumns => Size {
            len: len * rows,
            ..Size::matrix(rows, len / 2 + 1)
        },
        Shape::Product => Size {
            stride: len + 1,
            ..Size::product(
                rows + len % 16,
                len,
                1 + len % 35,
                [len.is_multiple_of(2), len % 3 == 1],
            )
        },
        _ => matrix,
    }
}

fn cases<T: Number>(op: &Operation<T>) -> Vec<Case<T>> {
    let random =
        |len: usize, rows, values| Case::random(op, size(op, len, rows), values, len as u64);
    let mut cases = Vec::new();
    for values in Values::ALL {
        cases.extend([0, 1, 2, 3, 7, 16, 37, 203].map(|len| random(len, 1 + len % 6, values)));
    }
    cases.extend(
        op.narrow_sizes()
            .map(|size| Case::random(op, size, Values::Ordinary, 1)),
    );
    if op.may_cancel() {
        let overflowing = |len| Case::overflowing(op, size(op, len, 19), 1);
        cases.extend([4, 7, 37, 203, 4200].map(overflowing));
    }
    match op.kind {
        Kind::Kernel(_) if op.shape == Shape::Product => {
            cases.extend([(2, 8192 + 300, 3), (18, 300, 70)].map(|(m, k, n)| {
                Case::random(op, Size::product(m, k, n, [false; 2]), Values::Ordinary, 1)
            }));
        }
        // Past two blocks, the tree of sums has two levels.
        Kind::Kernel(_) => cases.push(random(8192 + 2048 + 77, 2, Values::Ordinary)),
        Kind::Norm => {
            cases.push(random(5003, 1, Values::Ordinary));
            cases.extend((0..HARD).map(|i| near_midpoint_norm(op, i)));
        }
        // Past two strips.
        Kind::Exact(_) => cases.push(random(8192 + 77, 2, Values::Ordinary)),
        Kind::Function(_) => cases.extend([special_pairs(op), near_midpoints(op)]),
    }
    cases
}

fn blank<T: Number>(op: &Operation<T>, len: usize) -> Case<T> {
    Case::new(op, Size::dense(len), |_| 0.0, |_| 0)
}

/// Sets the arguments of element `i` that the function takes.
fn set<T: Number>(case: &mut Case<T>, i: usize, x: T, y: T, n: i32) {
    case.x[i] = x;
    if let Some(slot) = case.y.get_mut(i) {
        *slot = y;
    }
    if let Some(slot) = case.n.get_mut(i) {
        *slot = n;
    }
}

fn special_pairs<T: Number>(op: &Operation<T>) -> Case<T> {
    let values = Values::specials::<T>();
    let exponents = [0, 1, -1, 2, -2, 3, -3, i32::MAX, i32::MIN];
    let mut case = blank(op, values.len() * values.len());
    for i in 0..case.x.len() {
        let (first, second) = (i % values.len(), i / values.len());
        set(
            &mut case,
            i,
            values[first],
            values[second],
            exponents[second % exponents.len()],
        );
    }
    case
}

/// The number of inputs in each family of hard ones.
const HARD: usize = 12;

fn epsilon<T: Number>() -> f64 {
    f64::power_of_two(1 - T::DIGITS as i32)
}

/// Inputs whose results lie on or next to a midpoint, so that fall-backs run. They are made with
/// the basic operations and square roots, which every platform rounds correctly.
fn near_midpoints<T: Number>(op: &Operation<T>) -> Case<T> {
    let e = epsilon::<T>();
    let mut hard = Vec::new();
    for k in (0..HARD).map(|i| (2 * i + 1) as f64) {
        // (1 + δ)^p is 1 + pδ, here an odd number of half steps, plus a term in δ².
        hard.extend([
            (1.0 + k * e, 0.5, 2),
            (1.0 - k * e, -0.5, -2),
            (1.0 - 1.5 * k * e, -1.0, -3),
        ]);
        // (1 + d)³ is nearly a float when d is an odd number of half steps and so is 3d².
        let d = (((k * e / 6.0).sqrt() / e).floor() + 0.5) * e;
        hard.push((1.0 + (3.0 * d + 3.0 * d * d), 1.0 / 3.0, 3));
        // The squares of these odd numbers have one bit too many.
        let odd = (f64::power_of_two(T::DIGITS as i32).sqrt() / 2.0).ceil() * 2.0 + k;
        hard.push((-odd, 2.0, 2));
        hard.push((odd, 2.0, 2));
        // √(1 + y²) and its reciprocal, with y² an odd number of steps.
        hard.extend([(1.0, (k * e).sqrt(), 1), (1.0, (k * e / 2.0).sqrt(), -1)]);
    }
    let mut case = blank(op, hard.len());
    for (i, (x, y, n)) in hard.into_iter().enumerate() {
        set(&mut case, i, T::nearest(x), T::nearest(y), n);
    }
    case
}

/// A one among zeros, and an element that takes the norm or its reciprocal next to a midpoint.
fn near_midpoint_norm<T: Number>(op: &Operation<T>, i: usize) -> Case<T> {
    let mut case = blank(op, 2 + 5 * i);
    case.x[0] = T::nearest(1.0);
    case.x[1 + 4 * i] = T::nearest(((1 + i) as f64 * epsilon::<T>() / 2.0).sqrt());
    case
}

/// Adds a line for each operation on `T` to each back end's digest.
fn add_lines<T: Number>(digests: &mut [(Backend, String)]) {
    for op in T::operations() {
        let mut runs: Vec<_> = cases(&op).into_iter().map(|case| (op.run, case)).collect();
        if let Kind::Function(forms) = op.kind {
            runs.extend([special_pairs(&op), near_midpoints(&op)].map(|case| (forms.single, case)));
            // One exponent for a whole slice takes paths of its own.
            for (n, y) in [(2, 2.0), (3, 2.4), (-2, -0.5), (13, 0.5)] {
                let mut case = Case::random(&op, Size::dense(50), Values::Special, 1);
                set(&mut case, 0, T::nearest(3.0), T::nearest(y), n);
                runs.extend(forms.broadcast.map(|run| (run, case)));
            }
        }
        for (backend, digest) in &mut *digests {
            let mut hash = Xxh64::new(0);
            for (run, case) in &runs {
                let bytes: Vec<u8> = case
                    .results(*run, *backend)
                    .bits()
                    .flat_map(u64::to_le_bytes)
                    .collect();
                hash.update(&bytes);
            }
            *digest += &format!("{:21} {:5}{:016x}\n", op.name, T::NAME, hash.digest());
        }
    }
}

/// Each back end's digest, and the one that is due.
static DIGESTS: LazyLock<(Vec<(Backend, String)>, String)> = LazyLock::new(|| {
    let mut digests: Vec<_> = Backend::available()
        .map(|backend| (backend, String::new()))
        .collect();
    add_lines::<f32>(&mut digests);
    add_lines::<f64>(&mut digests);
    add_lines::<f16>(&mut digests);
    add_lines::<bf16>(&mut digests);

    let mut due = COMMITTED.to_owned();
    if std::env::var_os("CPUMATH_UPDATE_DIGEST").is_some_and(|value| value == "1") {
        due.clone_from(&digests[0].1);
        std::fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/digest.txt"),
            &due,
        )
        .unwrap();
    }
    (digests, due)
});

/// Whether some of the line's exact results are midpoints of `f16`: those of pow, powr and pown.
fn has_f16_ties(line: &str) -> bool {
    line.starts_with("pow") && line.contains(" f16 ")
}

/// Whether the line reduces huge angles, where a product's low word can be tiny and still matter.
fn has_tiny_residuals(line: &str) -> bool {
    let name = line.split(' ').next();
    matches!(name, Some("sin" | "cos" | "sincos" | "tan")) && line.contains(" f64 ")
}

fn assert_reproduced(wanted: fn(&str) -> bool) {
    let lines = |digest: &'static str| {
        digest
            .lines()
            .filter(|line| wanted(line))
            .collect::<Vec<_>>()
    };
    let (digests, due) = &*DIGESTS;
    let due = lines(due);
    for (backend, digest) in digests {
        let digest = lines(digest);
        let new: Vec<_> = digest.iter().filter(|line| !due.contains(line)).collect();
        assert!(
            digest == due,
            "{backend} does not reproduce digest.txt: {new:#?}"
        );
    }
}

#[test]
fn every_back_end_reproduces_the_digest() {
    assert_reproduced(|line| !has_f16_ties(line) && !has_tiny_residuals(line));
}

/// Apart from the test above, because Bochs rounds such ties wrongly.
#[test]
fn every_back_end_reproduces_the_lines_with_f16_ties() {
    assert_reproduced(has_f16_ties);
}

/// Apart as well, because Bochs's fused multiply-add gives 0 for such a low word.
#[test]
fn every_back_end_reproduces_the_lines_with_tiny_residuals() {
    assert_reproduced(has_tiny_residuals);
}

#[cfg(feature = "oracle")]
fn assert_correctly_rounded<T: Number + ulp_check::Float>() {
    for op in T::operations().into_iter().filter(|op| !op.is_kernel()) {
        let oracle = |name: &str, floats: &[T], n| {
            Number::as_f64(ulp_check::oracle::rounded(name.parse().unwrap(), floats, n))
        };
        for case in cases(&op) {
            let element = |name, i: usize| {
                let slices = [&case.x, &case.y, &case.z, &case.w];
                let floats: Vec<T> = slices
                    .iter()
                    .filter_map(|slice| slice.get(i).copied())
                    .collect();
                oracle(name, &floats, case.n.get(i).copied().unwrap_or(0))
            };
            let values = match op.kind {
                Kind::Norm => vec![oracle(op.name, &case.x, 0)],
                Kind::Exact(statistic) => statistic.rounded(&case).values,
                _ => (op.outputs().iter())
                    .flat_map(|name| (0..case.x.len()).map(|i| element(name, i)))
                    .collect(),
            };
            let due = conformance::operations::Results { values };
            if let Err(fault) = case.results(op.run, Backend::best()).matches(&due) {
                panic!("{} {} of {:?}: {fault}", op.name, T::NAME, &case.x[..]);
            }
        }
    }
}

/// So that an update of the digest cannot commit a misrounded result.
#[cfg(feature = "oracle")]
#[test]
fn the_oracle_agrees_with_what_is_digested() {
    assert_correctly_rounded::<f32>();
    assert_correctly_rounded::<f64>();
    assert_correctly_rounded::<f16>();
    assert_correctly_rounded::<bf16>();
}
