//! Lets the API compile until `power/` arrives.
use crate::Backend;
use crate::driver::{Function, Operand};
pub struct Pending;
pub type Pow = Pending;
pub type Powr = Pending;
pub type Pown = Pending;
pub type Rootn = Pending;
impl<T, A> Function<T, A, 1> for Pending {
    fn one(_: Backend, _: T, _: [A; 1]) -> T {
        unimplemented!("the powers")
    }
    fn many(_: Backend, _: Option<&[T]>, _: [Operand<'_, A>; 1], _: &mut [T]) {
        unimplemented!("the powers")
    }
}
