//! The splitter behind the `par` forms of this crate and of `rootmath`. Not part of the API.
//!
//! It cuts [`Work`] into pieces, and the calling thread and the current rayon pool work through
//! them. A parallel iterator would put a caller from outside the pool to sleep. Waking the pool and
//! then the caller can take as long as a million cube roots, so here the caller starts at once.

use core::cell::Cell;
use core::hint;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering};
use std::sync::Mutex;
use std::vec::Vec;

use crate::{Csr, Matrix, MatrixMut, Sparse};

/// Arguments that can be cut at the same position: slices, ranges, the entries of a sparse vector,
/// the rows of a matrix, and tuples or arrays of these, whose first member decides the length.
pub trait Work: Send + Sized {
    /// The number of positions.
    fn positions(&self) -> usize;
    /// The first `mid` positions and the rest.
    fn cut(self, mid: usize) -> (Self, Self);
}

impl<T: Sync> Work for &[T] {
    fn positions(&self) -> usize {
        self.len()
    }
    fn cut(self, mid: usize) -> (Self, Self) {
        self.split_at(mid)
    }
}

impl<T: Send> Work for &mut [T] {
    fn positions(&self) -> usize {
        self.len()
    }
    fn cut(self, mid: usize) -> (Self, Self) {
        self.split_at_mut(mid)
    }
}

impl<T: Sync> Work for Sparse<'_, T> {
    fn positions(&self) -> usize {
        self.values().len()
    }
    fn cut(self, mid: usize) -> (Self, Self) {
        self.split_at(mid)
    }
}

impl Work for Range<usize> {
    fn positions(&self) -> usize {
        self.len()
    }
    fn cut(self, mid: usize) -> (Self, Self) {
        (self.start..self.start + mid, self.start + mid..self.end)
    }
}

macro_rules! by_rows {
    ($($matrix:ident),+) => {$(
        impl<T: Send + Sync> Work for $matrix<'_, T> {
            fn positions(&self) -> usize {
                self.rows()
            }
            fn cut(self, mid: usize) -> (Self, Self) {
                self.split_rows(mid)
            }
        }
    )+};
}

by_rows!(Matrix, MatrixMut, Csr);

impl<T: Send, const N: usize> Work for [&mut [T]; N] {
    fn positions(&self) -> usize {
        self[0].len()
    }
    fn cut(mut self, mid: usize) -> (Self, Self) {
        let front = self.each_mut().map(|slice| {
            slice
                .split_off_mut(..mid)
                .expect("the slices have one length")
        });
        (front, self)
    }
}

macro_rules! tuple {
    ($($member:ident $index:tt),+) => {
        impl<$($member: Work),+> Work for ($($member,)+) {
            fn positions(&self) -> usize {
                self.0.positions()
            }
            fn cut(self, mid: usize) -> (Self, Self) {
                let parts = ($(self.$index.cut(mid),)+);
                (($(parts.$index.0,)+), ($(parts.$index.1,)+))
            }
        }
    };
}

tuple!(A 0);
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);

/// The length of the pieces to cut `len` elements into, or `None` to stay on this thread. `grain`
/// is the number of elements that is worth giving to another thread.
#[inline]
pub fn piece_len(len: usize, grain: usize) -> Option<usize> {
    // Equal pieces balance the load; whole cache lines keep the threads' writes apart.
    (len >= 2 * grain && rayon::current_num_threads() > 1)
        .then(|| len.div_ceil((len / grain) & !1).next_multiple_of(64))
}

/// Calls `serial(start, piece)` for each piece of `piece_len` positions. The last may be shorter.
#[inline(never)]
pub fn for_each<W: Work>(work: W, piece_len: usize, serial: impl Fn(usize, W) + Sync) {
    let pieces = work.positions().div_ceil(piece_len);
    let queue = Mutex::new(Some((0, work)));
    let take = |end| {
        let mut queue = queue.lock().ok()?;
        let (start, rest) = queue.take()?;
        if rest.positions() <= piece_len {
            return Some((start, rest));
        }
        let mid = match end {
            End::Front => piece_len,
            End::Back => (rest.positions() - 1) / piece_len * piece_len,
        };
        let (front, back) = rest.cut(mid);
        let (front, back) = ((start, front), (start + mid, back));
        let (taken, left) = match end {
            End::Front => (front, back),
            End::Back => (back, front),
        };
        *queue = Some(left);
        Some(taken)
    };
    share(pieces, &|end| {
        while let Some((start, piece)) = take(end) {
            serial(start, piece);
        }
    });
}

/// What `serial` returns for each piece of [`for_each`], in the order of the pieces.
pub fn map<W: Work, R: Send>(work: W, piece_len: usize, serial: impl Fn(W) -> R + Sync) -> Vec<R> {
    let results = Mutex::new(Vec::from_iter(
        (0..work.positions().div_ceil(piece_len)).map(|_| None),
    ));
    for_each(work, piece_len, |start, piece| {
        let result = Some(serial(piece));
        if let Ok(mut results) = results.lock() {
            results[start / piece_len] = result;
        }
    });
    let results = results.into_inner().unwrap_or_default();
    results.into_iter().flatten().collect()
}

std::thread_local! {
    static SHARED: Cell<usize> = const { Cell::new(0) };
}

/// How many pieces this thread has offered to other threads so far. By this a test tells a threaded
/// call from a serial one, whose results are the same.
pub fn pieces_shared() -> usize {
    SHARED.get()
}

/// The caller and its helpers take pieces from opposite ends, so that call after call each side
/// finds its data in its own caches.
#[derive(Clone, Copy)]
enum End {
    Front,
    Back,
}

/// Runs `drain` on this thread and on as many others as there are pieces for.
fn share(pieces: usize, drain: &(dyn Fn(End) + Sync)) {
    /// About the time of one piece.
    const SPINS: usize = 4000;

    if pieces == 0 {
        return;
    }
    let helpers = rayon::current_num_threads().min(pieces) - 1;
    if helpers > 0 {
        SHARED.set(SHARED.get().wrapping_add(pieces));
    }
    let finished = AtomicUsize::new(0);
    rayon::in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                drain(End::Back);
                finished.fetch_add(1, Ordering::Relaxed);
            });
        }
        drain(End::Front);
        // The helpers are on their last pieces. Outside the pool the end of the scope would sleep;
        // inside, it spins by itself and takes back the jobs that no helper has started.
        if rayon::current_thread_index().is_none() {
            for _ in (0..SPINS).take_while(|_| finished.load(Ordering::Relaxed) < helpers) {
                hint::spin_loop();
            }
        }
    });
}
