//! Calls by name, made from the crate's catalogue.

use rootmath::{Backend, On, Real, slice};
use ulp_check::Function;

/// The in-place form, on `x`, the columns of later floats, and the integers.
pub type InPlace<T> = fn(Backend, &mut [T], &[&[T]], &[i32]);

/// The ways to call one function.
pub struct Calls<T> {
    pub function: Function,
    pub one: fn(Backend, &[T], i32) -> T,
    pub in_place: Option<InPlace<T>>,
}

/// The argument of this name.
#[rustfmt::skip]
macro_rules! pick {
    (x, $floats:expr, $n:expr) => { $floats[0] };
    (y, $floats:expr, $n:expr) => { $floats[0] };
    (z, $floats:expr, $n:expr) => { $floats[1] };
    (w, $floats:expr, $n:expr) => { $floats[2] };
    (n, $floats:expr, $n:expr) => { $n };
}

/// Every function that this build has.
pub fn all<T: Real>() -> Vec<Calls<T>> {
    let mut all = Vec::new();
    macro_rules! row {
        (
            Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
            ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*) -> (out = $result:tt) $($other:tt)*
        ) => {
            $(#[cfg(feature = $feature)])?
            all.push(Calls {
                function: stringify!($name).parse().expect("the oracle knows every function"),
                one: |backend, a, _n| On(backend).$name(a[0] $(, pick!($arg, a[1..], _n))*),
                in_place: Some(|backend, x, _rest, _n| {
                    slice::On(backend).$in_place(x $(, pick!($arg, _rest, _n))*);
                }),
            });
        };
        (Reduction [] $name:ident $($other:tt)*) => {
            all.push(Calls {
                function: stringify!($name).parse().expect("the oracle knows every function"),
                one: |backend, x, _| On(backend).$name(x),
                in_place: None,
            });
        };
        // The oracle has no function of several outputs or of logits.
        ($($other:tt)*) => {};
    }
    rootmath::for_each_function!(row);
    all
}

/// The oracle's names for those functions.
pub fn functions() -> impl Iterator<Item = Function> {
    all::<f32>().into_iter().map(|calls| calls.function)
}

pub fn of<T: Real>(function: Function) -> Calls<T> {
    let mut all = all().into_iter();
    all.find(|calls| calls.function == function)
        .expect("the function is in the list")
}
