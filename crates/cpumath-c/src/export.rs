//! From a Rust signature to a C function.

use std::hint::black_box;
use std::sync::OnceLock;

use bindings_base::{Exceptions, in_default_mode, is_default_mode};
use cpumath_simd::Backend;

use crate::area::{Area, can_borrow};
use crate::outcome::Result;
use crate::overlap::{Dependence, resolve};

/// Defines a C function and pushes its [`Declaration`](crate::Declaration) onto `$all`.
///
/// `export!(all, dot, ["dot", "_f32"], "", Any, (x: &[T] [n], y: &[T] [n]) -> T |backend| { .. })` gives
/// `cpumath_dot_f32(n, x, y)`. After the list come the function's name, the pieces of its symbol, its
/// description, its [`Dependence`], its arguments as in the kernels' list, and a body that returns a `Result`.
///
/// The C function takes each named size once, in the order n, count, rows, cols, k. Each argument then
/// becomes one or more parameters, as the rules below spell out.
macro_rules! export {
    ($all:ident, $name:ident, $symbol:tt, $about:expr, $dependence:ident, ($($arguments:tt)*) $($rest:tt)*) => {
        export!(
            @next ($all, $name, $symbol, $about, $dependence $($rest)*) [] [] [] [] $($arguments)*,
        )
    };

    // The four lists are the sizes, the C parameters, the areas and the Rust arguments so far.
    (@next $call:tt $sizes:tt $parameters:tt $areas:tt $views:tt $(,)?) => {
        export!(@sort [] [] [] [] [] $sizes $call $parameters $areas $views)
    };
    (@add $call:tt [$($s:tt)*] [$($p:tt)*] [$($a:tt)*] [$($v:tt)*] {
        sizes($($size:ident)*)
        parameters($($parameter:ident: $type:ty = $label:tt),*)
        areas($($area:ident = $make:expr),*)
        $argument:ident = $view:expr
    } $($rest:tt)*) => {
        export!(
            @next $call [$($s)* $($size $size)*] [$($p)* $(($parameter, $type, $label))*]
            [$($a)* $(($area, $make))*] [$($v)* ($argument, $view)] $($rest)*
        )
    };

    // An array that is empty if it is the named output, so that the body can call an in-place form.
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &[T] [$n:ident] unless $out:ident, $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($n) parameters($x: *const T = [$x])
            areas(area = if $x == $out { std::ptr::dangling::<T>().array(0) } else { $x.array($n) })
            $x = views::slice::<T>(area)
        } $($rest)*)
    };
    // An array that a null pointer leaves out.
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: Option<&[T]> [$n:ident], $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($n) parameters($x: *const T = [$x])
            areas(area = if $x.is_null() { std::ptr::dangling::<T>().array(0) } else { $x.array($n) })
            $x = (!$x.is_null()).then(|| views::slice::<T>(area))
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &[$($type:ident)::+] [$n:ident], $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($n) parameters($x: *const plain!($($type)+) = [$x]) areas(area = $x.array($n))
            $x = views::slice::<plain!($($type)+)>(area)
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &mut [$($type:ident)::+] [$n:ident], $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($n) parameters($x: *mut plain!($($type)+) = [$x]) areas(area = $x.array($n))
            $x = views::slice_mut::<plain!($($type)+)>(area)
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &mut MaybeUninit<$type:ident>, $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes() parameters($x: *mut $type = [$x]) areas(area = $x.array(1))
            $x = &mut views::slice_mut::<std::mem::MaybeUninit<$type>>(area)[0]
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &mut $type:ident, $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes() parameters($x: *mut $type = [$x]) areas(area = $x.array(1))
            $x = &mut views::slice_mut::<$type>(area)[0]
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &$type:ident, $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes() parameters($x: *const $type = [$x]) areas(area = $x.array(1))
            $x = &views::slice::<$type>(area)[0]
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $m:ident: Matrix<'_, T> [$rows:ident $cols:ident], $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($rows $cols) parameters($m: *const T = [$m], stride: usize = [$m _stride])
            areas(area = $m.matrix($rows, $cols, stride))
            $m = views::matrix::<T>(area)?
        } $($rest)*)
    };
    (
        @next $c:tt $s:tt $p:tt $a:tt $v:tt
        $m:ident: MatrixMut<'_, $($type:ident)::+> [$rows:ident $cols:ident], $($rest:tt)*
    ) => {
        export!(@add $c $s $p $a $v {
            sizes($rows $cols) parameters($m: *mut plain!($($type)+) = [$m], stride: usize = [$m _stride])
            areas(area = $m.matrix($rows, $cols, stride))
            $m = views::matrix_mut::<plain!($($type)+)>(area)?
        } $($rest)*)
    };
    (
        @next $c:tt $s:tt $p:tt $a:tt $v:tt
        #[as_factor] $m:ident: Factor<'_, T> [$rows:ident $cols:ident], $($rest:tt)*
    ) => {
        export!(@add $c $s $p $a $v {
            sizes($rows $cols)
            parameters($m: *const T = [$m], stride: usize = [$m _stride], layout: std::ffi::c_int = [$m _layout])
            areas(area = match layout {
                views::TRANSPOSED => $m.matrix($cols, $rows, stride),
                _ => $m.matrix($rows, $cols, stride),
            })
            $m = views::factor::<T>(area, layout)?
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: Sparse<'_, T> [$dim:ident], $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($dim)
            parameters(count: usize = [$x _count], at: *const u32 = [$x _indices], $x: *const T = [$x _values])
            areas(indices = at.array(count), values = $x.array(count))
            $x = cpumath_simd::Sparse::<T>::new(views::slice(values), views::slice(indices), $dim)?
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $m:ident: Csr<'_, T> [$rows:ident $cols:ident], $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes($rows $cols)
            parameters(
                count: usize = [$m _count], from: *const u32 = [$m _row_starts],
                at: *const u32 = [$m _indices], $m: *const T = [$m _values]
            )
            areas(starts = from.array(views::row_starts(from, $rows)), indices = at.array(count), values = $m.array(count))
            $m = views::csr::<T>([starts, indices, values], $cols)?
        } $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: $($type:ident)::+, $($rest:tt)*) => {
        export!(@add $c $s $p $a $v {
            sizes() parameters($x: <plain!($($type)+) as Scalar>::C = [$x]) areas()
            $x = <plain!($($type)+)>::from_c($x)
        } $($rest)*)
    };
    // The mark of a sum that can overflow, which is no argument.
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &[T] $n:tt; watched: $watch:ty, $($rest:tt)*) => {
        export!(@next $c $s $p $a $v $x: &[T] $n, $($rest)*)
    };
    (@next $c:tt $s:tt $p:tt $a:tt $v:tt $x:ident: &mut $type:tt $n:tt; watched: $watch:ty, $($rest:tt)*) => {
        export!(@next $c $s $p $a $v $x: &mut $type $n, $($rest)*)
    };

    // Each size is listed twice: once to match its name, and once to keep the caller's own identifier.
    (@sort $_:tt $count:tt $rows:tt $cols:tt $k:tt [n $n:ident $($more:ident)*] $($rest:tt)*) => {
        export!(@sort [$n] $count $rows $cols $k [$($more)*] $($rest)*)
    };
    (@sort $n:tt $_:tt $rows:tt $cols:tt $k:tt [count $count:ident $($more:ident)*] $($rest:tt)*) => {
        export!(@sort $n [$count] $rows $cols $k [$($more)*] $($rest)*)
    };
    (@sort $n:tt $count:tt $_:tt $cols:tt $k:tt [rows $rows:ident $($more:ident)*] $($rest:tt)*) => {
        export!(@sort $n $count [$rows] $cols $k [$($more)*] $($rest)*)
    };
    (@sort $n:tt $count:tt $rows:tt $_:tt $k:tt [cols $cols:ident $($more:ident)*] $($rest:tt)*) => {
        export!(@sort $n $count $rows [$cols] $k [$($more)*] $($rest)*)
    };
    (@sort $n:tt $count:tt $rows:tt $cols:tt $_:tt [k $k:ident $($more:ident)*] $($rest:tt)*) => {
        export!(@sort $n $count $rows $cols [$k] [$($more)*] $($rest)*)
    };
    (@sort $([$($size:ident)?])+ ; $call:tt [$($parameters:tt)*] $areas:tt $views:tt) => {
        export!(@define $call [$($(($size, usize, [$size]))?)+ $($parameters)*] $areas $views)
    };
    (@sort $n:tt $count:tt $rows:tt $cols:tt $k:tt [] $($rest:tt)*) => {
        export!(@sort $n $count $rows $cols $k ; $($rest)*)
    };

    (
        @define ($all:ident, $name:ident, [$($piece:expr),+], $about:expr, $dependence:ident -> $result:ty |$backend:pat_param| $body:block)
        [$(($parameter:ident, $type:ty, [$($label:ident)+]))*] [$(($area:ident, $make:expr))*]
        [$(($argument:ident, $view:expr))*]
    ) => {{
        #[allow(unused_imports, reason = "not every signature needs each")]
        use $crate::{area::Pointer, declaration::Scalar, views};
        use $crate::declaration::{Declaration, Passed};
        use $crate::export::{unusual, usual_backend};
        use $crate::outcome::{Outcome, Result};

        type C = <$result as Outcome>::C;
        const AREAS: usize = <[&str]>::len(&[$(stringify!($area)),*]);

        /// # Safety
        /// The areas must be those of the parameters or their copies, and fit to borrow.
        #[inline(always)]
        #[allow(unused_unsafe, unused_variables, reason = "a scalar has no area, and an area replaces its pointer")]
        #[allow(clippy::too_many_arguments)]
        unsafe fn run(
            $backend: cpumath_simd::Backend, $($parameter: $type,)* [$($area),*]: [$crate::area::Area; AREAS],
        ) -> Result<$result> {
            // SAFETY: the caller's promise.
            $(let $argument = unsafe { $view };)*
            $body
        }

        // It has the exported function's signature, so that the usual path spills nothing for it.
        #[cold]
        #[inline(never)]
        #[allow(clippy::too_many_arguments)]
        unsafe extern "C" fn unusual_path($($parameter: $type),*) -> C {
            let dependence = $crate::overlap::Dependence::$dependence;
            // SAFETY: the C caller's pointers reach as far as its sizes say.
            Outcome::finish(unsafe { unusual([$($make),*], dependence, |backend, areas| run(backend, $($parameter,)* areas)) })
        }

        // `extern "C"` turns a panic, which only a bug can cause, into an abort.
        #[unsafe(export_name = concat!("cpumath_", $($piece),+))]
        #[allow(clippy::too_many_arguments)]
        unsafe extern "C" fn exported($($parameter: $type),*) -> C {
            let areas = [$($make),*];
            if let Some(backend) = usual_backend(&areas) {
                // SAFETY: the C caller's pointers reach as far as its sizes say, and the areas can be borrowed.
                Outcome::finish(unsafe { run(backend, $($parameter,)* areas) })
            } else {
                // SAFETY: the same call.
                unsafe { unusual_path($($parameter),*) }
            }
        }

        const DECLARATION: &Declaration = &Declaration {
            name: stringify!($name),
            about: $about,
            symbol: concat!("cpumath_", $($piece),+),
            parameters: &[$((concat!($(stringify!($label)),+), <$type>::TYPE)),*],
            result: C::TYPE,
        };
        $all.push(DECLARATION);
    }};
}

/// A type of the kernels' list, where `T` and `Wide` are aliases.
macro_rules! plain {
    (T Wide) => {
        Wide
    };
    ($type:ident) => {
        $type
    };
}

/// Expands `$then!(suffix of arrays, suffix of single values, $arguments)` for each element type, with the
/// aliases `T` and `Wide` in scope. `Float` has `f64` and `f32`, and `Element` has the half types too.
macro_rules! for_each_type {
    (Float, $then:ident!$arguments:tt) => {
        for_each_type!(@ f64, f64, "_f64", "", $then!$arguments);
        for_each_type!(@ f32, f32, "_f32", "f", $then!$arguments);
    };
    (Element, $then:ident!$arguments:tt) => {
        for_each_type!(Float, $then!$arguments);
        for_each_type!(@ rootmath::f16, f32, "_f16", "f16", $then!$arguments);
        for_each_type!(@ rootmath::bf16, f32, "_bf16", "bf16", $then!$arguments);
    };
    (@ $type:ty, $wide:ty, $array:literal, $single:literal, $then:ident!($($arguments:tt)*)) => {{
        type T = $type;
        #[allow(dead_code, reason = "only sums are widened")]
        type Wide = $wide;
        $then!($array, $single, $($arguments)*);
    }};
}

/// Exports each function in all four types, or else once. Its doc comment goes to the header.
macro_rules! functions {
    ($all:ident, $how:ident: $($(#[doc = $line:literal])+ fn $name:ident $arguments:tt -> $result:ty $body:block)*) => {$(
        functions!(@$how $all, $name, concat!($($line, "\n"),+), $arguments -> $result |_| $body);
    )*};
    (@in_each_type $($function:tt)*) => { for_each_type!(Element, functions!($($function)*)); };
    (@once $($function:tt)*) => { functions!("", "", $($function)*) };
    ($suffix:literal, $_:literal, $all:ident, $name:ident, $about:expr, $($function:tt)*) => {
        export!($all, $name, [stringify!($name), $suffix], $about, Any, $($function)*)
    };
}

/// Set by the first call. [`Backend::active`] might itself call out, which would make every caller save its arguments.
static BACKEND: OnceLock<Backend> = OnceLock::new();

/// The back end, if the Rust call can run at once.
#[inline(always)]
pub fn usual_backend<const N: usize>(areas: &[Area; N]) -> Option<Backend> {
    if is_default_mode() && can_borrow(areas) {
        BACKEND.get().copied()
    } else {
        None
    }
}

/// Runs the first call, or one in another floating-point mode, or one with null pointers, overlaps or errors.
///
/// # Safety
/// As for [`resolve`].
#[inline(always)]
pub unsafe fn unusual<R, const N: usize>(
    areas: [Area; N],
    dependence: Dependence,
    run: impl Fn(Backend, [Area; N]) -> Result<R>,
) -> Result<R> {
    let backend = *BACKEND.get_or_init(Backend::active);
    let mut value = None;
    let mut keep_value = |areas| run(backend, areas).map(|result| value = Some(result));
    let mut status = Ok(());
    // SAFETY: the caller's promise.
    in_any_mode(&mut || status = unsafe { resolve(areas, dependence, &mut keep_value) });
    status.map(|()| value.expect("a call that succeeds has run"))
}

#[inline(never)]
fn in_any_mode(work: &mut dyn FnMut()) {
    // Hidden from the compiler, which might otherwise move arithmetic across the change of mode.
    let work = black_box(work);
    if is_default_mode() {
        work();
    } else {
        in_default_mode(|| {
            work();
            Exceptions::NONE
        });
    }
}
