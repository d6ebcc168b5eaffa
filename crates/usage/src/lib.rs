//! Runs the Rust code in the README and the manual's pages as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/formulas.md")]
struct Formulas;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/promises.md")]
struct Promises;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/inverse-trig.md")]
struct InverseTrig;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/exact.md")]
struct Exact;
