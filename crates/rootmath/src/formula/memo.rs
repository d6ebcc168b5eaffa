//! Functions of captured scalars, computed once for a whole loop.
//!
//! The compiler cannot tell that `rootmath::cos(t)` has no side effects, so it would call it for every vector.
//! Nor may the macro move the call, since `t` may be `table[k]` under an `if`. So the n-th call of each turn
//! compares its arguments with those of the turn before. Where there is no such call, all this is dead code.

use core::any::TypeId;
use core::cell::Cell;

/// The number of calls in one turn that are remembered.
const SLOTS: usize = 16;

/// A function, and the bits of its arguments.
pub type Call = (TypeId, [u64; 4]);
/// The bits of up to two results.
type Results = [u64; 2];

#[derive(Debug)]
pub struct Memo {
    calls: Cell<usize>,
    slots: [Cell<Option<(Call, Results)>>; SLOTS],
}

impl Memo {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn new() -> Self {
        Self {
            calls: Cell::new(0),
            slots: [const { Cell::new(None) }; SLOTS],
        }
    }

    #[inline(always)]
    pub fn start_turn(&self) {
        self.calls.set(0);
    }

    /// The bits of the results of `call`, which `compute` gives.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn recall(&self, call: Call, compute: impl FnOnce() -> Results) -> Results {
        let Some(slot) = self
            .slots
            .get(self.calls.replace(self.calls.get().saturating_add(1)))
        else {
            return compute();
        };
        if let Some(((function, arguments), results)) = slot.get() {
            // Word by word, as a comparison of arrays would go through memory.
            let differ = |i: usize| arguments[i] ^ call.1[i];
            if function == call.0 && differ(0) | differ(1) | differ(2) | differ(3) == 0 {
                return results;
            }
        }
        cpumath_core::kernels::custom::unlikely();
        let results = compute();
        slot.set(Some((call, results)));
        results
    }
}
