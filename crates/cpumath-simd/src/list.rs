//! The list of kernels. From a row follow the entry points, the `Backend` method and the `par` forms.

/// Calls the macro `$then` with the list.
///
/// A row has the signature of the function of that name in `ops`, and of the raw kernel behind it.
/// In braces are the checks that run in the caller, so that a panic names the caller's line.
///
/// - `#[as_factor]` marks an argument that callers give as any `AsFactor`.
/// - `; watched: Watch<'_>` marks a sum that can overflow and yet be finite: see `kernels::watched`.
/// - `panics E` says that the raw kernel returns `Result<(), E>`.
/// - `par how(arguments)` names the function of `par::split` that divides it, and the arguments that
///   this cuts. Any after a semicolon are shown to it whole.
macro_rules! with_kernels {
    ($then:ident) => {
        $then! {
            Float for [f32, f64] {
                add_scalar(a: T, d: &mut [T]) {} par each(d);
                scale(a: T, d: &mut [T]) {} par each(d);
                scale_into(a: T, x: &[T], d: &mut [T]) { same!(x, d) } par each(x, d);
                scale_add(a: T, b: T, d: &mut [T]) {} par each(d);
                add_scaled(a: T, x: &[T], d: &mut [T]) { same!(x, d) } par each(x, d);
                add_scaled_into(a: T, x: &[T], y: &[T], d: &mut [T])
                    { same!(x, d); same!(y, d) } par each(x, y, d);
                add(x: &[T], d: &mut [T]) { same!(x, d) } par each(x, d);
                sub(x: &[T], d: &mut [T]) { same!(x, d) } par each(x, d);
                mul(x: &[T], d: &mut [T]) { same!(x, d) } par each(x, d);
                div(x: &[T], d: &mut [T]) { same!(x, d) } par each(x, d);
                add_into(x: &[T], y: &[T], d: &mut [T]) { same!(x, d); same!(y, d) } par each(x, y, d);
                sub_into(x: &[T], y: &[T], d: &mut [T]) { same!(x, d); same!(y, d) } par each(x, y, d);
                mul_into(x: &[T], y: &[T], d: &mut [T]) { same!(x, d); same!(y, d) } par each(x, y, d);
                div_into(x: &[T], y: &[T], d: &mut [T]) { same!(x, d); same!(y, d) } par each(x, y, d);
                clamp(lo: T, hi: T, d: &mut [T]) { check_bounds(lo, hi) } par each(d);
                clamp_into(lo: T, hi: T, x: &[T], d: &mut [T])
                    { check_bounds(lo, hi); same!(x, d) } par each(x, d);
                sdca_l1_update(p: T, x: &[T], t: T, v: &mut [T], w: &mut [T])
                    { same!(x, v); same!(x, w) } par each(x, v, w);
                normalize(d: &mut [T]) {};
                normalize_rows(m: MatrixMut<'_, T>) {};

                min(x: &[T]) -> Option<T> {};
                argmin(x: &[T]) -> Option<usize> {};
                max(x: &[T]) -> Option<T> {};
                argmax(x: &[T]) -> Option<usize> {};

                add_sparse(s: Sparse<'_, T>, d: &mut [T]) { same!(s.dim, d) };
                add_scaled_sparse(a: T, s: Sparse<'_, T>, d: &mut [T]) { same!(s.dim, d) };
                sdca_l1_update_sparse(p: T, s: Sparse<'_, T>, t: T, v: &mut [T], w: &mut [T])
                    { same!(s.dim, v); same!(s.dim, w) };
                dot_sparse(s: Sparse<'_, T>, y: &[T]; watched: Watch<'_>) -> T
                    { same!(s.dim, y) } par signed_sum(s);
                matvec_sparse(m: Matrix<'_, T>, s: Sparse<'_, T>, y: &mut [T])
                    { same!(s.dim, m.cols); same!(y.len, m.rows) } par rows(m, y; s);
                matvec_csr(m: Csr<'_, T>, x: &[T], y: &mut [T])
                    { same!(x.len, m.cols); same!(y.len, m.rows) } par sparse_rows(m, y);
                add_scaled_rows(m: Csr<'_, T>, x: &[T], d: &mut [T])
                    { same!(d.len, m.cols); same!(x.len, m.rows) };
                zero_items(indices: &[u32], cols: usize, stride: usize, d: &mut [T]) {} panics ShapeError;
            }
            Element for [
                f32,
                f64,
                #[cfg(feature = "half")] half::f16,
                #[cfg(feature = "half")] half::bf16
            ] {
                sum(x: &[T]; watched: Watch<'_>) -> T::Wide {} par signed_sum(x);
                sum_sq(x: &[T]) -> T::Wide {} par sum(x);
                sum_abs(x: &[T]) -> T::Wide {} par sum(x);
                sum_sq_diff(m: T::Wide, x: &[T]) -> T::Wide {} par sum(x);
                sum_abs_diff(m: T::Wide, x: &[T]) -> T::Wide {} par sum(x);
                dot(x: &[T], y: &[T]; watched: Watch<'_>) -> T::Wide { same!(x, y) } par signed_sum(x, y);
                dist_sq(x: &[T], y: &[T]) -> T::Wide { same!(x, y) } par sum(x, y);
                max_abs(x: &[T]) -> T::Wide {} par largest(x);
                max_abs_diff(m: T::Wide, x: &[T]) -> T::Wide {} par largest(x);
                cosine_similarity(x: &[T], y: &[T]) -> T::Wide { same!(x, y) };
                mean(x: &[T]) -> Option<T::Wide> {};
                variance(x: &[T]) -> Option<T::Wide> {};

                matvec(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide])
                    { same!(x.len, m.cols); same!(y.len, m.rows) } par rows(m, y; x);
                matvec_transposed(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]; watched: Watch<'_>)
                    { same!(x.len, m.rows); same!(y.len, m.cols) } par columns(m, x, y);
                dist_sq_rows(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide])
                    { same!(x.len, m.cols); same!(y.len, m.rows) } par rows(m, y; x);
                matmul(#[as_factor] a: Factor<'_, T>, #[as_factor] b: Factor<'_, T>, c: MatrixMut<'_, T::Wide>)
                    { a.check_product(&b, &c) } par product(a, b, c);
            }
        }
    };
}

/// Checks that two slices, or other sizes of two arguments, agree.
macro_rules! same {
    (@ $name:ident.cols) => { (concat!("a row of ", stringify!($name)), $name.cols()) };
    (@ $name:ident.rows) => { (concat!("a column of ", stringify!($name)), $name.rows()) };
    (@ $name:ident.$len:ident) => { (stringify!($name), $name.$len()) };
    (@ $name:ident) => { same!(@ $name.len) };
    ($first:ident $(.$a:ident)?, $second:ident $(.$b:ident)?) => {
        cpumath_core::shape::check_lengths(same!(@ $first $(.$a)?), same!(@ $second $(.$b)?))
    };
}

/// The type in which callers give an argument.
macro_rules! given {
    ([as_factor] $type:ty) => { impl cpumath_core::AsFactor<T> };
    ([] $type:ty) => { $type };
}

pub(crate) use {given, same, with_kernels};

macro_rules! names {
    ($($bound:ident for $types:tt {$(
        $name:ident $parameters:tt $(-> $result:ty)? { $($checks:tt)* } $(panics $error:ident)?
            $(par $how:ident $cut:tt)?;
    )*})*) => {
        /// Each kernel's name, whether it takes the half types, and whether it has threaded forms.
        /// The tests hold their table against this. Not part of the API.
        pub const KERNELS: &[(&str, bool, bool)] = &[$($((
            stringify!($name),
            matches!(stringify!($bound).as_bytes(), b"Element"),
            !stringify!($($how)?).is_empty(),
        ),)*)*];
    };
}

with_kernels!(names);
