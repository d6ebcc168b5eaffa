//! `f16` and `bf16`: the `f32` result, narrowed without double rounding.
//!
//! Every midpoint of a half type is an `f32`, so the `f32` result is on the same side of each
//! midpoint as the exact one, unless it is that midpoint. Only then does the `f64` result give the
//! side. If that is the midpoint too, the last tier rounds straight to the half type.

use cpumath_simd::vector::{Isa, Mask, Scalar, Vector};
use cpumath_simd::{Backend, dispatch};
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use crate::arith::Format;
use crate::driver::{Function, Lane, Operand, Twins, outlined};

/// How many elements are widened at a time. Five such buffers stay in the first-level cache. An
/// unoptimised build keeps several copies of them on the stack.
const BLOCK: usize = if cfg!(unoptimized) { 128 } else { 1024 };

/// Ties are rare, so a block that has one is searched in vectors first, this many at a time.
const SEARCH: usize = 64;

/// Aligned, so that no vector in it straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Buffer<A, const LEN: usize>([A; LEN]);

/// An argument of a half-precision function, which is exact in both wider precisions.
pub trait Widen: Copy {
    type Single: Lane<f32> + Default;
    type Double: Lane<f64>;

    fn single(self) -> Self::Single;
    fn double(self) -> Self::Double;
    /// `values` in single precision, in `buffer` if they need converting.
    fn widen<'a>(
        backend: Backend,
        values: &'a [Self],
        buffer: &'a mut [Self::Single],
    ) -> &'a [Self::Single];
}

/// `f16` or `bf16`.
pub trait Half: Widen<Single = f32, Double = f64> + Into<f64> {
    const FORMAT: Format;
    /// How many more bits an `f32` has.
    const DROPPED: u32;
    /// The least normal number, if an `f32` of that size still has all its bits.
    const SUBNORMAL_BELOW: Option<f32>;

    /// The first lanes' worth of `values`, or all of them and then zeros.
    fn load<S: Isa>(s: S, values: &[Self]) -> Vector<S, f32>;
    fn round(value: f32) -> Self;
    /// Rounds each of `values`, and says whether any [`may_tie`].
    fn narrow(backend: Backend, values: &[f32], out: &mut [Self]) -> bool;
}

impl Widen for i32 {
    type Single = i32;
    type Double = i32;

    #[inline]
    fn single(self) -> i32 {
        self
    }
    #[inline]
    fn double(self) -> i32 {
        self
    }
    #[inline]
    fn widen<'a>(_: Backend, values: &'a [i32], _: &'a mut [i32]) -> &'a [i32] {
        values
    }
}

macro_rules! half_type {
    ($type:ident, $load:ident, $store:ident, $subnormal_below:expr) => {
        impl Widen for $type {
            type Single = f32;
            type Double = f64;

            #[inline]
            fn single(self) -> f32 {
                self.to_f32()
            }
            #[inline]
            fn double(self) -> f64 {
                self.to_f32().into()
            }
            fn widen<'a>(backend: Backend, values: &'a [Self], buffer: &'a mut [f32]) -> &'a [f32] {
                #[inline(always)]
                fn convert<S: Isa>(s: S, bits: &[u16], out: &mut [f32]) {
                    let lanes = Vector::<S, f32>::LANES;
                    let whole = bits.len() / lanes * lanes;
                    for (bits, out) in bits.chunks_exact(lanes).zip(out.chunks_exact_mut(lanes)) {
                        Vector::$load(s, bits).store(out);
                    }
                    if whole < bits.len() {
                        Vector::$load(s, &bits[whole..]).store_partial(&mut out[whole..]);
                    }
                }
                let (bits, out) = (values.reinterpret_cast(), &mut buffer[..values.len()]);
                dispatch!(backend, s => outlined(s, #[inline(always)] || convert(s, bits, out)));
                out
            }
        }

        impl Half for $type {
            const FORMAT: Format = Format::new($type::MANTISSA_DIGITS, $type::MAX_EXP - 1);
            const DROPPED: u32 = f32::MANTISSA_DIGITS - $type::MANTISSA_DIGITS;
            const SUBNORMAL_BELOW: Option<f32> = $subnormal_below;

            #[inline(always)]
            fn load<S: Isa>(s: S, values: &[Self]) -> Vector<S, f32> {
                Vector::$load(s, values.reinterpret_cast())
            }
            #[inline]
            fn round(value: f32) -> Self {
                Self::from_f32(value)
            }
            fn narrow(backend: Backend, values: &[f32], out: &mut [Self]) -> bool {
                #[inline(always)]
                fn convert<S: Isa>(s: S, values: &[f32], out: &mut [u16]) -> bool {
                    let lanes = Vector::<S, f32>::LANES;
                    let whole = values.len() / lanes * lanes;
                    let tail = Vector::load_partial(s, &values[whole..]);
                    tail.$store(&mut out[whole..]);
                    let mut ties = tie_lanes::<$type, S>(tail);
                    for (values, out) in values.chunks_exact(lanes).zip(out.chunks_exact_mut(lanes)) {
                        let values = Vector::load(s, values);
                        values.$store(out);
                        ties = ties | tie_lanes::<$type, S>(values);
                    }
                    ties.any()
                }
                let out = out.reinterpret_cast_mut();
                dispatch!(backend, s => outlined(s, #[inline(always)] || convert(s, values, out)))
            }
        }
    };
}

half_type!(
    f16,
    load_f16,
    store_f16,
    Some(f16::MIN_POSITIVE.to_f32_const())
);
half_type!(bf16, load_bf16, store_bf16, None);

/// Marks every midpoint of `H`, and nothing whose `f32` neighbours are midpoints.
#[inline(always)]
fn tie_lanes<H: Half, S: Isa>(value: Vector<S, f32>) -> Mask<S, f32> {
    let half_step = 1 << (H::DROPPED - 1);
    let mut dropped = value;
    if let Some(least) = H::SUBNORMAL_BELOW {
        // Adding the least normal number lines a subnormal's last place up with a normal one's.
        // That sum may be rounded, so the value's own low bits still count.
        let aligned = value
            .abs()
            .lt(value.constant(least))
            .select(value.abs() + least, value);
        dropped = aligned | (value & value.word(half_step - 1));
    }
    // In the fraction of 1.0 the bits compare as normal numbers.
    let one = value.constant(1.0);
    ((dropped & value.word(2 * half_step - 1)) | one).eq(value.word(half_step) | one)
}

/// Whether rounding `value` again might give another result than rounding once.
#[inline]
pub(crate) fn may_tie<H: Half>(value: f32) -> bool {
    tie_lanes::<H, _>(Vector::splat(Scalar, value)).any()
}

#[cold]
fn break_tie<F, H: Half, A: Widen, const N: usize>(
    backend: Backend,
    value: f32,
    x: H,
    rest: [A; N],
) -> H
where
    F: Function<f64, A::Double, N>,
{
    let (x, rest) = (x.double(), rest.map(A::double));
    let double = F::value(backend, x, rest);
    H::round(if double < value.into() {
        value.next_down()
    } else if double > value.into() {
        value.next_up()
    } else {
        F::exact(H::FORMAT, x, rest) as f32
    })
}

#[inline]
pub(crate) fn one<F, H: Half, A: Widen, const N: usize>(backend: Backend, x: H, rest: [A; N]) -> H
where
    F: Function<f32, A::Single, N> + Function<f64, A::Double, N>,
{
    let value = F::value(backend, x.single(), rest.map(A::single));
    narrow_result::<F, H, A, N>(backend, value, x, rest)
}

/// Rounds an `f32` result as if it had not been rounded before.
#[inline(always)]
fn narrow_result<F: Function<f64, A::Double, N>, H: Half, A: Widen, const N: usize>(
    backend: Backend,
    value: f32,
    x: H,
    rest: [A; N],
) -> H {
    if may_tie::<H>(value) {
        break_tie::<F, H, A, N>(backend, value, x, rest)
    } else {
        H::round(value)
    }
}

pub(crate) fn many<F, H: Half, A: Widen, const N: usize>(
    backend: Backend,
    x: Option<&[H]>,
    rest: [Operand<'_, A>; N],
    out: &mut [H],
) where
    F: Function<f32, A::Single, N> + Function<f64, A::Double, N>,
{
    // A short call does not pay for clearing long buffers.
    match out.len() {
        ..=32 => with_buffers::<F, H, A, N, 32>(backend, x, &rest, out),
        33..=256 if BLOCK > 256 => with_buffers::<F, H, A, N, 256>(backend, x, &rest, out),
        _ => with_buffers::<F, H, A, N, BLOCK>(backend, x, &rest, out),
    }
}

#[inline(never)]
fn with_buffers<F, H: Half, A: Widen, const N: usize, const LEN: usize>(
    backend: Backend,
    x: Option<&[H]>,
    rest: &[Operand<'_, A>; N],
    out: &mut [H],
) where
    F: Function<f32, A::Single, N> + Function<f64, A::Double, N>,
{
    let [Buffer(x_buffer), Buffer(results)] = &mut [Buffer([0.0; LEN]); 2];
    let mut buffers = [Buffer([A::Single::default(); LEN]); N];
    for (block, out) in out.chunks_mut(LEN).enumerate() {
        let range = block * LEN..block * LEN + out.len();
        let rest = rest.map(|operand| operand.part(range.clone()));
        let mut wide_rest = [Operand::One(A::Single::default()); N];
        for ((wide, operand), Buffer(buffer)) in wide_rest.iter_mut().zip(rest).zip(&mut buffers) {
            *wide = match operand {
                Operand::Slice(values) => Operand::Slice(A::widen(backend, values, buffer)),
                Operand::One(value) => Operand::One(value.single()),
            };
        }
        H::widen(backend, x.map_or(out, |x| &x[range]), x_buffer);
        let (wide_x, results) = (&x_buffer[..out.len()], &mut results[..out.len()]);
        F::many(backend, Some(wide_x), wide_rest, results);
        narrow_results::<F, H, A, N>(backend, (wide_x, rest), results, out);
    }
}

/// Rounds the `f32` `results` of a block as if they had not been rounded before.
#[inline(always)]
fn narrow_results<F: Function<f64, A::Double, N>, H: Half, A: Widen, const N: usize>(
    backend: Backend,
    (x, rest): (&[f32], [Operand<'_, A>; N]),
    results: &[f32],
    out: &mut [H],
) {
    if !H::narrow(backend, results, out) {
        return;
    }
    for (start, values) in (0..).step_by(SEARCH).zip(results.chunks(SEARCH)) {
        if H::narrow(backend, values, &mut out[start..start + values.len()]) {
            for (i, &value) in (start..)
                .zip(values)
                .filter(|&(_, &value)| may_tie::<H>(value))
            {
                let rest = rest.map(|operand| operand.get(i));
                out[i] = break_tie::<F, H, A, N>(backend, value, H::round(x[i]), rest);
            }
        }
    }
}

type First<F> = <F as Twins<f64>>::First;
type Second<F> = <F as Twins<f64>>::Second;

#[inline]
pub(crate) fn one_of_twins<F: Twins<f32> + Twins<f64>, H: Half>(backend: Backend, x: H) -> (H, H) {
    let (first, second) = F::one(backend, x.single());
    (
        narrow_result::<First<F>, H, H, 0>(backend, first, x, []),
        narrow_result::<Second<F>, H, H, 0>(backend, second, x, []),
    )
}

pub(crate) fn many_of_twins<F: Twins<f32> + Twins<f64>, H: Half>(
    backend: Backend,
    x: Option<&[H]>,
    first: &mut [H],
    second: &mut [H],
) {
    // Short enough that a short call can afford to clear three.
    const LEN: usize = 256;
    let [Buffer(x_buffer), Buffer(a), Buffer(b)] = &mut [Buffer([0.0; LEN]); 3];
    for (block, (first, second)) in first
        .chunks_mut(LEN)
        .zip(second.chunks_mut(LEN))
        .enumerate()
    {
        let len = first.len();
        H::widen(
            backend,
            x.map_or(first, |x| &x[block * LEN..][..len]),
            x_buffer,
        );
        let (x, a, b) = (&x_buffer[..len], &mut a[..len], &mut b[..len]);
        F::many(backend, Some(x), a, b);
        narrow_results::<First<F>, H, H, 0>(backend, (x, []), a, first);
        narrow_results::<Second<F>, H, H, 0>(backend, (x, []), b, second);
    }
}
