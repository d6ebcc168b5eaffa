//! The inputs of each workload. The usual ones follow ML.NET's CpuMath benchmarks.

use std::env;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail};
use conformance::operations::{Arg, Case, Number, Operation, Shape, Size};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use ulp_check::cases;

use crate::algebraic;
use crate::functions::{self, Domain, Exponent, Function};
use crate::hardest::make_hardest;
use crate::peers::Benched;
use crate::summands;
use crate::workload::{Family, LARGE, Type, Variant, Workload};

const DEFAULT_SEED: u64 = 253_421;

/// The columns of a sparse matrix: a dense vector of so many fits in the second-level cache.
const CSR_COLUMNS: usize = 10_000;

/// The value of every scalar argument.
const SCALAR: f64 = 1.11;

/// How often a kernel may update its buffer before that is restored. Each call scales it by at most
/// `SCALAR`, so this many move an exponent by 77, which leaves `f32` values normal.
pub const CALLS_BETWEEN_RESTORES: u64 = 512;

/// The seed that `CPUMATH_SEED` asks for.
///
/// # Errors
/// If the variable is set to anything but an integer or `random`.
pub fn seed_from_env() -> Result<u64> {
    let text = env::var_os("CPUMATH_SEED").unwrap_or_default();
    match text.to_string_lossy().trim().to_lowercase().as_str() {
        "" => Ok(DEFAULT_SEED),
        "random" => Ok(RandomState::new().hash_one(())),
        number => match number.parse() {
            Ok(seed) => Ok(seed),
            Err(_) => bail!(
                "CPUMATH_SEED is {text:?}; valid values are `random` and integers from 0 to {}",
                u64::MAX
            ),
        },
    }
}

fn dimensions(shape: Shape, workload: &Workload) -> Size {
    let len = workload.size;
    let side = len.isqrt();
    match (shape, workload.variant) {
        (Shape::Dense, Variant::Misaligned) => Size {
            offset: 1,
            ..Size::dense(len)
        },
        (Shape::Dense, _) => Size::dense(len),
        (Shape::Sparse, _) => Size::sparse(len, LARGE),
        (_, Variant::Columns(cols)) => Size::matrix(len / cols, cols),
        (_, Variant::Product(p)) => Size::product(p.m, p.k, p.n, p.transposed),
        (Shape::Product, _) if len < LARGE => Size::product(side, side, side, [false; 2]),
        (Shape::Product, _) => Size::product(100, 100, 100, [false; 2]),
        (Shape::CsrRows | Shape::CsrColumns, variant) => {
            let entries = if let Variant::RowLength(entries) = variant {
                entries
            } else {
                16
            };
            Size {
                len,
                ..Size::matrix(len / entries, CSR_COLUMNS)
            }
        }
        (Shape::Rows | Shape::Columns | Shape::EachRow, _) => Size::matrix(side, side),
        (Shape::SparseRows, _) => Size {
            len: side,
            ..Size::matrix(side, side)
        },
        (Shape::Cells, _) => Size {
            len,
            stride: 1008,
            ..Size::matrix(1000, 1000)
        },
    }
}

fn domain(workload: &Workload) -> Domain {
    match workload.family {
        Family::Function => functions::find(&workload.operation).domain,
        Family::Logits => Domain::Uniform(-10.0, 10.0),
        _ if workload.is(&["mul", "div"]) => Domain::Factors,
        _ => Domain::Signed,
    }
}

fn draw(
    (domain, function): (Domain, &Function),
    workload: &Workload,
    arg: Arg,
    rng: &mut impl Rng,
) -> f64 {
    // Most of the usual powers would overflow `f16`.
    let (base, exponent) = match workload.element {
        Type::F16 => (10.0, 4.0),
        _ => (100.0, 10.0),
    };
    let mut integer = |most: f64| f64::from(rng.random_range(1..=most as u32));
    match (domain, workload.variant, arg) {
        (_, _, Arg::A | Arg::B) => SCALAR,
        (_, Variant::Exponent(exponent), Arg::Y | Arg::N) => exponent,
        (_, Variant::Squares, Arg::Y | Arg::N) => 2.0,
        (_, Variant::Squares, _) => integer(largest_base(workload.element, 2)),
        (_, Variant::Cubes, Arg::Y | Arg::N) => 3.0,
        (_, Variant::Cubes, _) => integer(largest_base(workload.element, 3)),
        (Domain::Uniform(lo, hi), Variant::Structured(kind), _) => {
            kind.draw(function.tail, workload.element, (lo, hi), rng)
        }
        (Domain::Uniform(lo, hi), Variant::SmallIntegers, _) => rng.random_range(lo..hi).round(),
        (Domain::Uniform(lo, hi), _, _) => rng.random_range(lo..hi),
        (Domain::Power, _, Arg::N) | (Domain::Power, Variant::SmallIntegers, Arg::Y) => {
            integer(exponent)
        }
        (_, Variant::SmallIntegers, _) => integer(100.0),
        (Domain::Power, _, Arg::Y) => rng.random_range(1.0..exponent),
        (Domain::Power, _, _) => rng.random_range(1.0..base),
        (Domain::Factors, _, Arg::X) => rng.random_range(1.0 / SCALAR..SCALAR).copysign(usual(rng)),
        (Domain::Positive, _, _) => usual(rng).abs(),
        _ => usual(rng),
    }
}

/// The largest integer of the shortest length whose powers can have one bit more than the type
/// holds. Such a power, if odd, is a midpoint.
fn largest_base(element: Type, exponent: u32) -> f64 {
    let digits = element.digits().min(f32::MANTISSA_DIGITS);
    f64::from((2 << (digits / exponent)) - 1)
}

/// u·2^e, with u uniform in [−1, 1) and the integer e uniform in −14..=15.
fn usual(rng: &mut impl Rng) -> f64 {
    let power = (1u32 << rng.random_range(0..30u32)) as f64 / (1 << 14) as f64;
    rng.random_range(-1.0..1.0) * power
}

/// The operands of `workload`, whose row in the table of operations is `operation`.
///
/// # Errors
/// If the hardest inputs are wanted and neither `cases` nor `ulp-check` has enough.
pub fn case<T: Benched>(
    operation: &Operation<T>,
    workload: &Workload,
    seed: u64,
    cases: &[cases::Case],
) -> Result<Case<T>> {
    let mut values = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut places = values.clone();
    places.jump();
    let (domain, variant) = (domain(workload), workload.variant);
    let function = functions::find(&workload.operation);
    let mut case = Case::new(
        operation,
        dimensions(operation.shape, workload),
        |arg| draw((domain, &function), workload, arg, &mut values),
        |bound| places.random_range(0..bound),
    );
    if operation.takes(Arg::Lo) {
        case.a = Number::nearest(-SCALAR);
    }
    match variant {
        Variant::Zeros | Variant::Negatives | Variant::Nan => {
            for i in (0..case.x.len()).filter(|_| places.random_ratio(1, 3)) {
                spoil(&mut case, i, workload, function.exponent);
            }
        }
        Variant::Structured(kind) if workload.family == Family::Exact => {
            summands::fill(&mut case, kind, workload.element, &mut values);
        }
        Variant::Structured(kind) if !matches!(domain, Domain::Uniform(..)) => {
            algebraic::fill(&mut case, kind, workload, &mut values);
        }
        Variant::Infinity => case.x[workload.size / 2] = T::nearest(f64::INFINITY),
        Variant::Hardest => make_hardest(&mut case, operation, seed, cases)?,
        _ => {}
    }
    Ok(case)
}

/// Gives `widened` the inputs of `case`, which has the same shape.
pub fn widen<T: Number>(case: &Case<T>, widened: &mut Case<f32>) {
    for (from, to) in [
        (&case.x, &mut widened.x),
        (&case.y, &mut widened.y),
        (&case.z, &mut widened.z),
        (&case.w, &mut widened.w),
        (&case.matrix, &mut widened.matrix),
    ] {
        for (to, from) in to.iter_mut().zip(from.iter()) {
            *to = from.as_f64() as f32;
        }
    }
    widened.n.copy_from_slice(&case.n);
}

/// Makes element `i` zero, negative or NaN, as the workload's variant says.
fn spoil<T: Number>(case: &mut Case<T>, i: usize, workload: &Workload, exponent: Option<Exponent>) {
    case.x[i] = T::nearest(match workload.variant {
        Variant::Zeros => 0.0,
        Variant::Negatives => -case.x[i].as_f64().abs(),
        _ => f64::NAN,
    });
    match workload.variant {
        // One zero among a norm's coordinates would be no special case.
        Variant::Zeros if exponent.is_none() => {
            for buffer in [&mut case.y, &mut case.z, &mut case.w] {
                if let Some(coordinate) = buffer.get_mut(i) {
                    *coordinate = T::nearest(0.0);
                }
            }
        }
        // A negative base has a power only if the exponent is an integer.
        Variant::Negatives if exponent == Some(Exponent::Signed) && !case.y.is_empty() => {
            case.y[i] = T::nearest(case.y[i].as_f64().round());
        }
        _ => {}
    }
}
