//! rootmath through its public API, on every back end, against the oracle.

#[cfg(feature = "special")]
mod activations;
mod calling;
mod calls;
mod catalogue;
mod checks;
mod every_function;
mod exact;
mod formulas;
#[cfg(feature = "half")]
mod half_types;
#[cfg(feature = "exp-log")]
mod logits;
mod powers;
mod roots;
mod wrong_types;
