//! Where each shape of work is cut, and how the results are joined, so that no bit changes.

use core::ops::Range;
use core::sync::atomic::AtomicBool;
use std::sync::Mutex;
use std::vec;
use std::vec::Vec;

use cpumath_core::kernels::order::{DEPTH, block_len};
use cpumath_core::kernels::pairwise::blocks;
use cpumath_core::kernels::watched::{Watch, is_finite};
use cpumath_core::{Csr, Element, Factor, Float, Matrix, MatrixMut, PackedColumns, Sparse};

use crate::threads::{self, Work};

/// Work that moves fewer bytes than this is not divided: handing it over would cost more.
const GRAIN: usize = 1 << 20;
/// The same on a thread outside the pool, which must wait for the pool to wake.
const OUTSIDE_GRAIN: usize = 10 << 20;
/// The fewest columns in a piece. Shorter runs of memory are read slowly.
const LEAST_COLUMNS: usize = 512;

/// The bytes that some arguments move, as a measure of the work's time.
pub(super) trait Weight {
    fn bytes(&self) -> usize;
}

impl<T> Weight for &[T] {
    fn bytes(&self) -> usize {
        size_of_val(*self)
    }
}

impl<T> Weight for &mut [T] {
    fn bytes(&self) -> usize {
        size_of_val(*self)
    }
}

impl<T> Weight for Sparse<'_, T> {
    /// Each entry fetches a cache line.
    fn bytes(&self) -> usize {
        self.values().len().saturating_mul(64)
    }
}

macro_rules! tuple {
    ($($member:ident $index:tt),+) => {
        impl<$($member: Weight),+> Weight for ($($member,)+) {
            fn bytes(&self) -> usize {
                0usize $(.saturating_add(self.$index.bytes()))+
            }
        }
    };
}

tuple!(A 0);
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);

/// The length of equal pieces of less than [`GRAIN`], or `None` to stay on this thread.
#[inline]
fn piece_len(count: usize, bytes: usize) -> Option<usize> {
    let is_worth_dividing = bytes >= GRAIN
        && count > 1
        && (bytes >= OUTSIDE_GRAIN || rayon::current_thread_index().is_some())
        && rayon::current_num_threads() > 1;
    is_worth_dividing.then(|| match count.div_ceil(2 << (bytes / GRAIN).ilog2()) {
        // Where there is room, pieces stay aligned.
        len @ 128.. => len.next_multiple_of(64),
        len => len,
    })
}

/// The same for a sum. A piece of 2^j blocks is a whole branch of the tree, so the serial kernel gives
/// exactly its partial sum.
#[inline]
fn branch_len(count: usize, bytes: usize, block_len: usize) -> Option<usize> {
    let len = piece_len(count, bytes)?.next_power_of_two();
    let len = len.min(count.next_power_of_two() / 2).max(block_len);
    (len < count).then_some(len)
}

/// Joins the branches' results as the tree of blocks does. `join` adds its second argument to its first.
fn join_branches<R>(branches: Vec<R>, mut join: impl FnMut(&mut R, R)) -> R {
    let mut slots = Vec::new();
    for (block, branch) in blocks(branches.len(), 1).zip(branches) {
        slots.push(branch);
        for left in block.joins {
            let right = slots.remove(left + 1);
            join(&mut slots[left], right);
        }
    }
    slots.remove(0)
}

/// Adds, and returns whether that overflowed.
fn add<T: Float>(sum: &mut T, other: T) -> bool {
    let both_finite = is_finite(*sum) & is_finite(other);
    *sum += other;
    both_finite & !is_finite(*sum)
}

/// For outputs that do not depend on each other.
#[inline]
pub(super) fn each<W: Work + Weight>(work: W, serial: impl Fn(W) + Sync) {
    let bytes = work.bytes();
    independent(work, bytes, serial);
}

/// For a matrix whose rows are each read and written.
#[inline]
pub(super) fn each_row<'m, T: Float>(
    (m,): (MatrixMut<'m, T>,),
    serial: impl Fn((MatrixMut<'m, T>,)) + Sync,
) {
    let bytes = (m.rows() * m.cols()).saturating_mul(2 * size_of::<T>());
    independent((m,), bytes, serial);
}

/// For one output for each row, which reads `x`.
#[inline]
pub(super) fn rows<'m, 'y, T: Element>(
    (m, y): (Matrix<'m, T>, &'y mut [T::Wide]),
    x: impl Weight,
    serial: impl Fn((Matrix<'m, T>, &'y mut [T::Wide])) + Sync,
) {
    let bytes = m.rows().saturating_mul(x.bytes()).saturating_add(y.bytes());
    independent((m, y), bytes, serial);
}

#[inline]
fn independent<W: Work>(work: W, bytes: usize, serial: impl Fn(W) + Sync) {
    match piece_len(work.positions(), bytes) {
        Some(len) => threads::for_each(work, len, |_, piece| serial(piece)),
        None => serial(work),
    }
}

/// For a largest magnitude.
#[inline]
pub(super) fn largest<W: Work + Weight, T: Float>(work: W, serial: impl Fn(W) -> T + Sync) -> T {
    let Some(len) = piece_len(work.positions(), work.bytes()) else {
        return serial(work);
    };
    let larger = |a: T, b| if a > b || a.is_nan() { a } else { b };
    threads::map(work, len, serial)
        .into_iter()
        .fold(T::ZERO, larger)
}

/// For a sum of terms that cannot be negative.
#[inline]
pub(super) fn sum<W: Work + Weight, T: Float>(work: W, serial: impl Fn(W) -> T + Sync) -> T {
    let Some(len) = branch_len(work.positions(), work.bytes(), block_len::<T>()) else {
        return serial(work);
    };
    join_branches(threads::map(work, len, serial), |left, right| {
        *left += right
    })
}

/// For a sum whose terms may cancel. After an overflow the serial kernel starts again on the whole.
#[inline]
pub(super) fn signed_sum<W: Work + Weight + Copy, T: Float>(
    work: W,
    serial: impl Fn(W, Watch<'_>) -> T + Sync,
) -> T {
    if let Some(len) = branch_len(work.positions(), work.bytes(), block_len::<T>()) {
        let flag = AtomicBool::new(false);
        let sums = threads::map(work, len, |piece| serial(piece, Some(&flag)));
        let mut overflowed = flag.into_inner();
        let sum = join_branches(sums, |left, right| overflowed |= add(left, right));
        if !overflowed {
            return sum;
        }
    }
    serial(work, None)
}

type Product<'a, T> = (Matrix<'a, T>, &'a [T], &'a mut [<T as Element>::Wide]);

/// For y = Mᵀ·x: by columns if they are many, and otherwise along the tree of blocks of rows.
pub(super) fn columns<T: Element>(
    (m, x, y): Product<'_, T>,
    serial: impl Fn(Product<'_, T>, Watch<'_>) + Sync,
) {
    let bytes = x.bytes().saturating_mul(m.cols());
    if m.cols() > 2 * LEAST_COLUMNS
        && let Some(len) = piece_len(m.cols(), bytes)
        && (m.cols() / LEAST_COLUMNS >= rayon::current_num_threads().min(m.rows() / DEPTH))
    {
        return threads::for_each(y, len.max(LEAST_COLUMNS), |start, y| {
            let strip = m.split_cols(start).1.split_cols(y.len()).0;
            serial((strip, x, y), None);
        });
    }
    // Each branch has a row of partial sums, so their number is limited.
    let least = (m.rows() / 256).next_power_of_two().max(DEPTH);
    if let Some(len) = branch_len(m.rows(), bytes, least) {
        let flag = AtomicBool::new(false);
        let sums = threads::map((m, x), len, |(m, x)| {
            let mut sums = vec![Float::ZERO; m.cols()];
            serial((m, x, &mut sums), Some(&flag));
            sums
        });
        let mut overflowed = flag.into_inner();
        let sums = join_branches(sums, |left, right| {
            for (left, right) in left.iter_mut().zip(right) {
                overflowed |= add(left, right);
            }
        });
        if !overflowed {
            return y.copy_from_slice(&sums);
        }
    }
    serial((m, x, y), None);
}

/// For one output for each sparse row.
#[inline]
pub(super) fn sparse_rows<'m, 'y, T: Float>(
    (m, y): (Csr<'m, T>, &'y mut [T]),
    serial: impl Fn((Csr<'m, T>, &'y mut [T])) + Sync,
) {
    // An entry takes about as long as 16 bytes of a dense row.
    independent((m, y), m.entries().saturating_mul(16), serial);
}

type Factors<'a, T> = (
    Factor<'a, T>,
    Factor<'a, T>,
    MatrixMut<'a, <T as Element>::Wide>,
);

/// For C = A·B.
#[inline]
pub(super) fn product<T: Element>(factors: Factors<'_, T>, serial: impl Fn(Factors<'_, T>) + Sync) {
    any_product(factors, false, serial);
}

/// For C += A·B.
#[inline]
pub(super) fn added_product<T: Element>(
    factors: Factors<'_, T>,
    serial: impl Fn(Factors<'_, T>) + Sync,
) {
    any_product(factors, true, serial);
}

/// The rows of A in which an element of B is used in the time that it takes to read it.
const ROWS_PER_READ: usize = 16;
/// The fewest rows in a piece of a product. Each piece reads all of B.
const LEAST_ROWS: usize = 48;

/// The [`Weight`] of a product.
fn product_bytes<T>(m: usize, k: usize, n: usize) -> usize {
    let b = k.saturating_mul(n).saturating_mul(size_of::<T>());
    b.saturating_mul(m.max(ROWS_PER_READ)) / ROWS_PER_READ
}

/// By rows of C, or by columns if the rows are few.
fn any_product<T: Element>(
    (a, b, c): Factors<'_, T>,
    adds: bool,
    serial: impl Fn(Factors<'_, T>) + Sync,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    if piece_len(m * n, product_bytes::<T>(m, k, n)).is_none() {
        return serial((a, b, c));
    }
    let threads = rayon::current_num_threads();
    if m >= (threads * LEAST_ROWS).min(n) {
        return by_bands(a, c, |a, c| serial((a, b, c)));
    }
    let width = n.div_ceil(threads).min((1 << 16) / m).max(1);
    by_strips(c, width.next_multiple_of(16), adds, |cols, c| {
        serial((a, b.block(0..k, cols), c));
    });
}

/// The same for a packed B.
pub(super) fn packed_product<A: Element, T: Element>(
    a: Factor<'_, A>,
    b: PackedColumns<'_, T>,
    c: MatrixMut<'_, T::Wide>,
    adds: bool,
    serial: impl Fn(Factor<'_, A>, PackedColumns<'_, T>, MatrixMut<'_, T::Wide>) + Sync,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    // Weights usually come from memory, which is several times slower than the caches.
    let bytes = product_bytes::<T>(m, k, n);
    let is_inside = rayon::current_thread_index().is_some();
    let bytes = bytes.saturating_mul(if is_inside { 4 } else { 1 });
    let Some(cells) = piece_len(m * n, bytes) else {
        return serial(a, b, c);
    };
    let (threads, group) = (rayon::current_num_threads(), PackedColumns::<T>::GROUP);
    if m >= (threads * LEAST_ROWS).min(n) || n <= group {
        return by_bands(a, c, |a, c| serial(a, b, c));
    }
    // With few groups, an odd piece would leave the other threads idle. One row is done so soon that
    // small pieces still gain, as the caller takes those that a late helper has not begun.
    let groups = n.div_ceil(group);
    let width = if m > 1 && groups < 8 * threads {
        groups.div_ceil(threads)
    } else {
        cells.div_ceil(m * group)
    };
    by_strips(c, width * group, adds, |cols, c| serial(a, b.part(cols), c));
}

/// Calls `serial` on bands of the rows of A and C.
fn by_bands<A: Element, W: Float>(
    a: Factor<'_, A>,
    c: MatrixMut<'_, W>,
    serial: impl Fn(Factor<'_, A>, MatrixMut<'_, W>) + Sync,
) {
    let (m, threads) = (c.rows(), rayon::current_num_threads());
    let pieces = threads * (m / threads / (8 * LEAST_ROWS)).clamp(1, 4);
    threads::for_each(c, m.div_ceil(pieces), |start, c| {
        serial(a.block(start..start + c.rows(), 0..a.cols()), c);
    });
}

/// Calls `serial` on strips of `width` columns of C. It reads their old cells only if it `adds`.
fn by_strips<W: Float>(
    mut c: MatrixMut<'_, W>,
    width: usize,
    adds: bool,
    serial: impl Fn(Range<usize>, MatrixMut<'_, W>) + Sync,
) {
    let (m, n) = (c.rows(), c.cols());
    let serial = |cols: Range<usize>, cells: &mut [W]| {
        let strip = MatrixMut::new(cells, m, cols.len()).expect("it has that size");
        serial(cols, strip);
    };
    if m == 1 {
        return threads::for_each(c.row_mut(0), width, |start, cells| {
            serial(start..start + cells.len(), cells);
        });
    }
    // Safe code cannot hand out interleaved strips of C, so each goes through a buffer.
    let rows = Mutex::new(&mut c);
    threads::for_each(0..n, width, |_, cols| {
        let mut cells = vec![Float::ZERO; m * cols.len()];
        if adds && let Ok(c) = rows.lock() {
            for (r, row) in cells.chunks_mut(cols.len()).enumerate() {
                row.copy_from_slice(&c.as_matrix().row(r)[cols.clone()]);
            }
        }
        serial(cols.clone(), &mut cells);
        if let Ok(mut c) = rows.lock() {
            for (r, row) in cells.chunks(cols.len()).enumerate() {
                c.row_mut(r)[cols.clone()].copy_from_slice(row);
            }
        }
    });
}
