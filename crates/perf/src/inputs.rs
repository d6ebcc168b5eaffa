//! The inputs of each workload. The usual ones follow ML.NET's CpuMath benchmarks.

use std::env;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use conformance::operations::{Arg, Case, Number, Operation, Shape, Size};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::oracle;
use crate::peers::Benched;
use crate::workload::{LARGE, POWERS, Type, Variant, Workload};

const DEFAULT_SEED: u64 = 253_421;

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
        "random" => Ok(Xoshiro256PlusPlus::try_from_os_rng()
            .map_err(|e| anyhow!(e))?
            .random()),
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
        (Shape::Rows | Shape::Columns, _) => Size::matrix(side, side),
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

/// Which rule the values of a workload follow.
#[derive(Clone, Copy)]
enum Domain {
    Signed,
    Positive,
    /// `x` multiplies or divides the same buffer again and again, so it stays near ±1.
    Factors,
    /// The largest base and exponent.
    Power(f64, f64),
}

impl Domain {
    fn of(workload: &Workload) -> Self {
        match workload.operation.as_str() {
            "sqrt" | "rsqrt" => Self::Positive,
            "mul" | "div" => Self::Factors,
            // Most of the usual powers would overflow this type.
            _ if workload.is(&POWERS) && workload.element == Type::F16 => Self::Power(10.0, 4.0),
            _ if workload.is(&POWERS) => Self::Power(100.0, 10.0),
            _ => Self::Signed,
        }
    }

    fn draw(self, variant: Variant, arg: Arg, rng: &mut impl Rng) -> f64 {
        let mut integer = |most: f64| f64::from(rng.random_range(1..=most as u32));
        match (self, variant, arg) {
            (_, _, Arg::A | Arg::B) => SCALAR,
            (_, Variant::Exponent(exponent), Arg::Y | Arg::N) => exponent,
            (_, Variant::Squares, Arg::Y | Arg::N) => 2.0,
            (_, Variant::Squares, _) => integer(8191.0),
            (Self::Power(_, most), _, Arg::N) => integer(most),
            (Self::Power(_, most), Variant::SmallIntegers, Arg::Y) => integer(most),
            (_, Variant::SmallIntegers, _) => integer(100.0),
            (Self::Power(_, most), _, Arg::Y) | (Self::Power(most, _), _, _) => {
                rng.random_range(1.0..most)
            }
            (Self::Factors, _, Arg::X) => {
                rng.random_range(1.0 / SCALAR..SCALAR).copysign(usual(rng))
            }
            (Self::Positive, _, _) => usual(rng).abs(),
            _ => usual(rng),
        }
    }
}

/// u·2^e, with u uniform in [−1, 1) and the integer e uniform in −14..=15.
fn usual(rng: &mut impl Rng) -> f64 {
    let power = (1u32 << rng.random_range(0..30u32)) as f64 / (1 << 14) as f64;
    rng.random_range(-1.0..1.0) * power
}

/// The operands of `workload`, whose row in the table of operations is `operation`.
///
/// # Errors
/// If the hardest inputs are wanted and the files in `cases` cannot be read.
pub fn case<T: Benched>(
    operation: &Operation<T>,
    workload: &Workload,
    seed: u64,
    cases: Option<&Path>,
) -> Result<Case<T>> {
    let mut values = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut places = values.clone();
    places.jump();
    let (domain, variant) = (Domain::of(workload), workload.variant);
    let mut case = Case::new(
        operation,
        dimensions(operation.shape, workload),
        |arg| domain.draw(variant, arg, &mut values),
        |bound| places.random_range(0..bound),
    );
    if operation.takes(Arg::Lo) {
        case.a = Number::nearest(-SCALAR);
    }
    match variant {
        Variant::Zeros | Variant::Negatives | Variant::Nan => {
            for i in (0..case.x.len()).filter(|_| places.random_ratio(1, 3)) {
                spoil(&mut case, i, workload);
            }
        }
        Variant::Hardest => oracle::make_hardest(&mut case, workload, seed, cases)?,
        _ => {}
    }
    Ok(case)
}

fn spoil<T: Number>(case: &mut Case<T>, i: usize, workload: &Workload) {
    case.x[i] = T::nearest(match workload.variant {
        Variant::Zeros => 0.0,
        Variant::Negatives => -case.x[i].as_f64().abs(),
        _ => f64::NAN,
    });
    match workload.variant {
        // One zero among a norm's coordinates would be no special case.
        Variant::Zeros if !workload.is(&POWERS) => {
            for buffer in [&mut case.y, &mut case.z, &mut case.w] {
                if let Some(coordinate) = buffer.get_mut(i) {
                    *coordinate = T::nearest(0.0);
                }
            }
        }
        // A negative base has a power only if the exponent is an integer.
        Variant::Negatives if workload.is(&["pow"]) => {
            case.y[i] = T::nearest(case.y[i].as_f64().round());
        }
        _ => {}
    }
}
