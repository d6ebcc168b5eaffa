//! Calls by name, made from the crate's list of functions.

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
    let mut all = vec![
        Calls {
            function: Function::Norm,
            one: |backend, x, _| On(backend).norm(x),
            in_place: None,
        },
        Calls {
            function: Function::Rnorm,
            one: |backend, x, _| On(backend).rnorm(x),
            in_place: None,
        },
    ];
    macro_rules! row {
        (
            [$($feature:literal)?] $name:ident, $in_place:ident($($arg:ident: $type:ty = $value:expr),*)
            $($other:tt)*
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
