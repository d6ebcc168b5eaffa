//! The list of kernels. From a row follow the entry points, the `Backend` method, the `par` forms and
//! what a binding or a tool needs to know. Not part of the API.

/// Calls the macro `$then` with the list. The types that the rows name must be in scope there.
///
/// A row has the signature of the public function of that name, and of the raw kernel behind it.
///
/// - `[rows cols]` after an argument names its sizes. Sizes with one name must be equal.
/// - `#[as_factor]` marks an argument that callers give as any `AsFactor`.
/// - `; watched: Watch<'_>` is no argument of the public function. It marks a sum that can overflow and
///   yet be finite: see `kernels::watched`.
/// - The braces hold any further check. All checks run in the caller, so that a panic names the caller's line.
/// - `panics E` says that the raw kernel returns `Result<(), E>`.
/// - `par how(arguments)` names the function of `par::split` that divides the work, and the arguments that
///   it cuts. One after a semicolon is only measured.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_kernels {
    ($then:ident) => {
        $then! {
            Float for [f32, f64] {
                add_scalar(a: T, d: &mut [T] [n]) {} par each(d);
                scale(a: T, d: &mut [T] [n]) {} par each(d);
                scale_into(a: T, x: &[T] [n], d: &mut [T] [n]) {} par each(x, d);
                scale_add(a: T, b: T, d: &mut [T] [n]) {} par each(d);
                add_scaled(a: T, x: &[T] [n], d: &mut [T] [n]) {} par each(x, d);
                add_scaled_into(a: T, x: &[T] [n], y: &[T] [n], d: &mut [T] [n]) {} par each(x, y, d);
                add(x: &[T] [n], d: &mut [T] [n]) {} par each(x, d);
                sub(x: &[T] [n], d: &mut [T] [n]) {} par each(x, d);
                mul(x: &[T] [n], d: &mut [T] [n]) {} par each(x, d);
                div(x: &[T] [n], d: &mut [T] [n]) {} par each(x, d);
                add_into(x: &[T] [n], y: &[T] [n], d: &mut [T] [n]) {} par each(x, y, d);
                sub_into(x: &[T] [n], y: &[T] [n], d: &mut [T] [n]) {} par each(x, y, d);
                mul_into(x: &[T] [n], y: &[T] [n], d: &mut [T] [n]) {} par each(x, y, d);
                div_into(x: &[T] [n], y: &[T] [n], d: &mut [T] [n]) {} par each(x, y, d);
                clamp(lo: T, hi: T, d: &mut [T] [n]) { check_bounds(lo, hi) } par each(d);
                clamp_into(lo: T, hi: T, x: &[T] [n], d: &mut [T] [n]) { check_bounds(lo, hi) } par each(x, d);
                sdca_l1_update(p: T, x: &[T] [n], t: T, v: &mut [T] [n], w: &mut [T] [n]) {} par each(x, v, w);
                normalize(d: &mut [T] [n]) {};
                normalize_rows(m: MatrixMut<'_, T> [rows cols]) {};
                layer_norm_rows(epsilon: T, weights: &[T] [cols], bias: Option<&[T]> [cols],
                    m: MatrixMut<'_, T> [rows cols]) {} par each_row(m);
                rms_norm_rows(epsilon: T, weights: &[T] [cols], bias: Option<&[T]> [cols],
                    m: MatrixMut<'_, T> [rows cols]) {} par each_row(m);

                min(x: &[T] [n]) -> Option<T> {};
                argmin(x: &[T] [n]) -> Option<usize> {};
                max(x: &[T] [n]) -> Option<T> {};
                argmax(x: &[T] [n]) -> Option<usize> {};

                add_sparse(s: Sparse<'_, T> [n], d: &mut [T] [n]) {};
                add_scaled_sparse(a: T, s: Sparse<'_, T> [n], d: &mut [T] [n]) {};
                sdca_l1_update_sparse(p: T, s: Sparse<'_, T> [n], t: T, v: &mut [T] [n], w: &mut [T] [n]) {};
                dot_sparse(s: Sparse<'_, T> [n], y: &[T] [n]; watched: Watch<'_>) -> T {} par signed_sum(s);
                matvec_sparse(m: Matrix<'_, T> [rows cols], s: Sparse<'_, T> [cols], y: &mut [T] [rows]) {}
                    par rows(m, y; s);
                matvec_csr(m: Csr<'_, T> [rows cols], x: &[T] [cols], y: &mut [T] [rows]) {} par sparse_rows(m, y);
                add_scaled_rows(m: Csr<'_, T> [rows cols], x: &[T] [rows], d: &mut [T] [cols]) {};
                zero_items(indices: &[u32] [count], cols: usize, stride: usize, d: &mut [T] [n]) {} panics ShapeError;
            }
            Element for [
                f32,
                f64,
                #[cfg(feature = "half")] half::f16,
                #[cfg(feature = "half")] half::bf16
            ] {
                sum(x: &[T] [n]; watched: Watch<'_>) -> T::Wide {} par signed_sum(x);
                sum_sq(x: &[T] [n]) -> T::Wide {} par sum(x);
                sum_abs(x: &[T] [n]) -> T::Wide {} par sum(x);
                sum_sq_diff(m: T::Wide, x: &[T] [n]) -> T::Wide {} par sum(x);
                sum_abs_diff(m: T::Wide, x: &[T] [n]) -> T::Wide {} par sum(x);
                dot(x: &[T] [n], y: &[T] [n]; watched: Watch<'_>) -> T::Wide {} par signed_sum(x, y);
                dist_sq(x: &[T] [n], y: &[T] [n]) -> T::Wide {} par sum(x, y);
                max_abs(x: &[T] [n]) -> T::Wide {} par largest(x);
                max_abs_diff(m: T::Wide, x: &[T] [n]) -> T::Wide {} par largest(x);
                cosine_similarity(x: &[T] [n], y: &[T] [n]) -> T::Wide {};
                mean(x: &[T] [n]) -> Option<T::Wide> {};
                variance(x: &[T] [n]) -> Option<T::Wide> {};

                matvec(m: Matrix<'_, T> [rows cols], x: &[T] [cols], y: &mut [T::Wide] [rows]) {}
                    par rows(m, y; x);
                matvec_transposed(m: Matrix<'_, T> [rows cols], x: &[T] [rows], y: &mut [T::Wide] [cols];
                    watched: Watch<'_>) {} par columns(m, x, y);
                dist_sq_rows(m: Matrix<'_, T> [rows cols], x: &[T] [cols], y: &mut [T::Wide] [rows]) {}
                    par rows(m, y; x);
                matmul(#[as_factor] a: Factor<'_, T> [rows k], #[as_factor] b: Factor<'_, T> [k cols],
                    c: MatrixMut<'_, T::Wide> [rows cols]) { a.check_product((b.rows(), b.cols()), &c) }
                    par product(a, b, c);
                matmul_add(#[as_factor] a: Factor<'_, T> [rows k], #[as_factor] b: Factor<'_, T> [k cols],
                    c: MatrixMut<'_, T::Wide> [rows cols]) { a.check_product((b.rows(), b.cols()), &c) }
                    par added_product(a, b, c);
            }
        }
    };
}

/// A row of the list, as data.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Kernel {
    pub name: &'static str,
    /// Each parameter's name, its type as the row spells it, and the names of its sizes.
    pub parameters: &'static [(&'static str, &'static str, &'static [&'static str])],
    /// The type that it returns, or an empty string.
    pub result: &'static str,
    pub takes_half_types: bool,
    pub is_threaded: bool,
}

macro_rules! describe {
    ($($bound:ident for $types:tt {$(
        $name:ident($($(#[$convert:ident])? $argument:ident: $type:ty $([$($size:ident)*])?),* $(; $watch:ident: $watch_type:ty)?)
            $(-> $result:ty)? { $($check:expr)? } $(panics $error:ident)? $(par $how:ident $cut:tt)?;
    )*})*) => {
        /// Every kernel.
        pub const KERNELS: &[Kernel] = &[$($(Kernel {
            name: stringify!($name),
            parameters: &[$((stringify!($argument), stringify!($type), &[$($(stringify!($size)),*)?])),*],
            result: stringify!($($result)?),
            takes_half_types: matches!(stringify!($bound).as_bytes(), b"Element"),
            is_threaded: !stringify!($($how)?).is_empty(),
        },)*)*];
    };
}

__with_kernels!(describe);
