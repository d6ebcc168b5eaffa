//! `matmul`, `vecdot`, `matvec` and `vecmat`. Each is the matrix product, with a vector as one row or column.

use std::collections::HashMap;
use std::marker::PhantomData;

use bindings_base::{Exceptions, of_product};
use cpumath_simd::{Factor, Matrix, MatrixMut};
use pyo3::prelude::*;

use crate::call::{Body, Call, inner_loop, is_long_with_few_results};
use crate::element::{Element, loops};
use crate::grid::{Grid, resize};
use crate::threads;
use crate::ufunc::{Operand, Ufunc};

const BITS: &str = "A cell's bits depend on its row and its column alone: not on the CPU, the layout in \
memory,\nthe number of threads or the other rows and columns. Barring overflow and underflow, a cell\n\
of k terms is within (300 + log2 k) * u * sum(|term|), where u is half of eps. float16 and\n\
bfloat16 are multiplied in float32, and the cell is rounded once more.";

/// Makes the generalised ufuncs, by their names in NumPy. `bfloat16` is the number of that dtype, if it exists.
#[pyfunction]
pub fn products(
    py: Python<'_>,
    bfloat16: Option<i32>,
) -> PyResult<HashMap<&'static str, Bound<'_, PyAny>>> {
    #[rustfmt::skip]
    let table = [
        ("matmul", "The matrix product", "(n?,k),(k,m?)->(n?,m?)", loops!(T => inner_loop::<Product<T, true, true>>)),
        ("vecdot", "The dot product of vectors", "(n),(n)->()", loops!(T => inner_loop::<Product<T, false, false>>)),
        ("matvec", "A matrix times a vector", "(m,n),(n)->(m)", loops!(T => inner_loop::<Product<T, true, false>>)),
        ("vecmat", "A vector times a matrix", "(n),(n,m)->(m)", loops!(T => inner_loop::<Product<T, false, true>>)),
    ];
    let ufuncs = table.into_iter().map(|(name, summary, signature, loops)| {
        let ufunc = Ufunc {
            name,
            doc: &format!("{summary}, as numpy.{name} but for real floats only.\n\n{BITS}"),
            inputs: &[Operand::Float; 2],
            outputs: &[Operand::Float],
            signature: Some(signature),
            identity: None,
            loops,
        };
        // SAFETY: each loop has the dimensions of its signature.
        Ok((name, unsafe { ufunc.create(py, bfloat16) }?))
    });
    ufuncs.collect()
}

/// The loop of C = A·B. Without `ROWS`, A is one row. Without `COLS`, B is one column.
struct Product<T, const ROWS: bool, const COLS: bool>(PhantomData<T>);

impl<T, const ROWS: bool, const COLS: bool> Product<T, ROWS, COLS> {
    /// The number of products, and their rows, terms and columns.
    unsafe fn sizes(call: Call) -> [usize; 4] {
        // SAFETY: NumPy lists a size for each name in the signature.
        unsafe {
            match (ROWS, COLS) {
                (true, true) => call.sizes(),
                (true, false) => {
                    let [count, rows, terms] = call.sizes();
                    [count, rows, terms, 1]
                }
                (false, true) => {
                    let [count, terms, cols] = call.sizes();
                    [count, 1, terms, cols]
                }
                (false, false) => {
                    let [count, terms] = call.sizes();
                    [count, 1, terms, 1]
                }
            }
        }
    }
}

impl<T: Element, const ROWS: bool, const COLS: bool> Body for Product<T, ROWS, COLS> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: NumPy lists a step for each dimension that an operand has, and C is writable.
        unsafe {
            let [count, rows, terms, cols] = Self::sizes(call);
            let mut core_steps = (3..).map(|index| call.step(index));
            let steps = [[ROWS, true], [true, COLS], [ROWS, COLS]]
                .map(|has| has.map(|has| has.then(|| core_steps.next()).flatten().unwrap_or(0)));
            let shapes = [[rows, terms], [terms, cols], [rows, cols]];
            let mut buffers = Buffers::<T>::default();
            let mut raised = Exceptions::NONE;
            for i in 0..count {
                let [a, b, c] = [0, 1, 2].map(|j| {
                    let start = call.data(j).wrapping_offset(i as isize * call.step(j));
                    Grid::new(start, shapes[j], steps[j])
                });
                raised |= multiply(a, b, c, &mut buffers)?;
            }
            Ok(raised)
        }
    }

    unsafe fn should_release_gil(call: Call) -> bool {
        // SAFETY: the caller's promise.
        let [count, rows, terms, cols] = unsafe { Self::sizes(call) };
        is_long_with_few_results(count.saturating_mul(rows * cols), terms)
    }
}

/// Copies of the operands whose layout the kernel cannot take.
struct Buffers<T: Element> {
    a: Vec<T>,
    b: Vec<T>,
    wide: Vec<T::Wide>,
    c: Vec<T>,
}

impl<T: Element> Default for Buffers<T> {
    fn default() -> Self {
        let (a, b, wide, c) = Default::default();
        Self { a, b, wide, c }
    }
}

/// C = A·B. `c` must be writable.
unsafe fn multiply<T: Element>(
    a: Grid<T>,
    b: Grid<T>,
    c: Grid<T>,
    buffers: &mut Buffers<T>,
) -> PyResult<Exceptions> {
    // Cᵀ = Bᵀ·Aᵀ has the same bits.
    let is_by_columns = c.as_matrix().is_none() && c.t().as_matrix().is_some();
    let (a, b, c) = if is_by_columns {
        (b.t(), a.t(), c.t())
    } else {
        (a, b, c)
    };
    let is_apart = !c.overlaps(&a) && !c.overlaps(&b);
    let (stored_a, a) = factor(a, &mut buffers.a)?;
    let (stored_b, b) = factor(b, &mut buffers.b)?;
    let factors = stretches(stored_a).chain(stretches(stored_b));
    // SAFETY: the caller promises that `c` is writable, and the factors are elsewhere.
    if is_apart && let Some(cells) = unsafe { c.as_matrix_mut() } {
        threads::matmul(a, b, cells);
        return Ok(of_product(factors, stretches(c.read(&mut buffers.c)?)));
    }
    resize(&mut buffers.wide, c.rows * c.cols)?;
    resize(&mut buffers.c, c.rows * c.cols)?;
    let cells =
        MatrixMut::new(&mut buffers.wide, c.rows, c.cols).expect("the buffer has that size");
    threads::matmul(a, b, cells);
    for (cell, &wide) in buffers.c.iter_mut().zip(&buffers.wide) {
        *cell = T::narrow(wide);
    }
    let raised = of_product(factors, [&buffers.c[..]].into_iter());
    // SAFETY: the caller promises that `c` is writable, and the factors are no longer read.
    unsafe { c.write(&buffers.c) };
    Ok(raised)
}

/// The matrix that holds the cells of `grid`, and the factor that it stands for.
fn factor<T: Element>(
    grid: Grid<T>,
    buffer: &mut Vec<T>,
) -> PyResult<(Matrix<'_, T>, Factor<'_, T>)> {
    // A column is read faster as the transpose of a row.
    if (grid.cols == 1 || grid.as_matrix().is_none())
        && let Some(stored) = grid.t().as_matrix().filter(|stored| stored.cols() > 1)
    {
        return Ok((stored, stored.t()));
    }
    let stored = grid.read(buffer)?;
    Ok((stored, stored.into()))
}

/// The cells of `m`, in as few slices as its layout allows.
fn stretches<'a, T: Element>(m: Matrix<'a, T>) -> impl Iterator<Item = &'a [T]> + Clone {
    let is_dense = m.stride() == m.cols();
    let count = if is_dense { 1 } else { m.rows() };
    (0..count).map(move |r| {
        if is_dense {
            &m.data()[..m.rows() * m.cols()]
        } else {
            m.row(r)
        }
    })
}
