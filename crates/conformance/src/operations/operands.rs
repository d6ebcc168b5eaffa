//! What an operation is called with and what it returns.

use cpumath_core::Element;
use cpumath_simd::{Backend, Csr, Factor, Matrix, Packed, Sparse};

use super::{Number, Shape, Size, product};

/// Calls one form of one operation. It only forwards fields, so benchmarks can time through it.
pub type Run<T> = fn(Backend, &mut Operands<'_, T>) -> Outcome<<T as Element>::Wide>;

/// The role of an argument. Each names a field of [`Operands`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    /// The first scalar, `a`.
    A,
    /// The second scalar, `b`.
    B,
    /// `a`, as a lower limit: not NaN, and at most `b`.
    Lo,
    /// `b`, as an upper limit.
    Hi,
    /// The first dense input.
    X,
    /// The second dense input, or the dense partner of a sparse sum.
    Y,
    /// The third dense input.
    Z,
    /// The fourth dense input.
    W,
    /// Integer exponents.
    N,
    /// The sparse vector.
    Sparse,
    /// The matrix.
    Matrix,
    /// The sparse matrix. Its row starts are `n`.
    Csr,
    /// A product's first factor, a view of `matrix`.
    Left,
    /// Its second, a view of `y`.
    Right,
    /// The same, packed.
    Packed,
    /// `out`, as the product itself.
    Product,
    /// `out`, as a matrix that the product is added to.
    Total,
    /// `d`, as a matrix to update.
    Rows,
    /// The indices of the cells to clear.
    Cells,
    /// `size.cols`.
    Cols,
    /// `size.stride`.
    Stride,
    /// `d`, read and written.
    Update,
    /// `d`, only written.
    D,
    /// `e`, the weights of an SDCA update, or the cosines of `sincos`.
    E,
    /// `out`, the product of a matrix and a vector.
    Out,
}

/// The arguments of any operation, named as in [`Arg`]. Those it does not take are empty.
#[allow(missing_docs, reason = "`Arg` describes each field")]
pub struct Operands<'a, T: Number> {
    pub a: T::Wide,
    pub b: T::Wide,
    pub x: &'a [T],
    pub y: &'a [T],
    pub z: &'a [T],
    pub w: &'a [T],
    pub n: &'a [i32],
    pub sparse: Sparse<'a, T::Wide>,
    pub matrix: Matrix<'a, T>,
    pub csr: Csr<'a, T::Wide>,
    pub factors: [Factor<'a, T>; 2],
    pub packed: Option<Packed<T>>,
    pub cells: &'a [u32],
    pub size: Size,
    pub d: &'a mut [T],
    pub e: &'a mut [T],
    pub out: &'a mut [T::Wide],
}

impl<T: Number> Default for Operands<'_, T> {
    fn default() -> Self {
        let matrix = Size::default().view(&[]);
        Self {
            a: Default::default(),
            b: Default::default(),
            x: &[],
            y: &[],
            z: &[],
            w: &[],
            n: &[],
            sparse: Sparse::new(&[], &[], 0).expect("an empty vector is valid"),
            matrix,
            csr: Csr::new(&[0], &[0; 0], &[], 0).expect("an empty matrix is valid"),
            factors: [matrix.into(); 2],
            packed: None,
            cells: &[],
            size: Size::default(),
            d: &mut [],
            e: &mut [],
            out: &mut [],
        }
    }
}

impl<'a, T: Number> Operands<'a, T> {
    /// Makes the views that `shape` takes. This checks every sparse index.
    ///
    /// # Panics
    ///
    /// If the slices do not form them.
    pub fn with_views(
        mut self,
        shape: Shape,
        values: &'a [T::Wide],
        indices: &'a [u32],
        matrix: &'a [T],
    ) -> Self {
        let size = self.size;
        if matches!(shape, Shape::Sparse | Shape::SparseRows) {
            self.sparse = Sparse::new(values, indices, size.cols).expect("a valid case");
        }
        match shape {
            Shape::Rows | Shape::Columns | Shape::SparseRows => self.matrix = size.view(matrix),
            Shape::EachRow if matrix.len() == size.extent() => self.matrix = size.view(matrix),
            Shape::Cells => self.cells = indices,
            Shape::CsrRows | Shape::CsrColumns => {
                self.csr = Csr::new(self.n, indices, values, size.cols).expect("a valid case");
                self.sparse = Sparse::new(values, indices, size.cols).expect("a valid case");
            }
            Shape::Product => {
                self.matrix = size.stored()[0].view(matrix);
                self.factors = product::factors(size, [matrix, self.y]);
            }
            Shape::Dense | Shape::Sparse | Shape::EachRow => {}
        }
        self
    }

    /// Packs the second factor, if that `is_wanted`.
    pub fn packing(mut self, is_wanted: bool) -> Self {
        self.packed = is_wanted.then(|| Packed::new(self.factors[1]));
        self
    }

    /// The entries of row `r` of the sparse matrix. `sparse` holds those of all its rows.
    pub fn entries(&self, r: usize) -> std::ops::Range<usize> {
        self.n[r] as usize..self.n[r + 1] as usize
    }
}

/// The field of `$o` that an [`Arg`] names.
#[rustfmt::skip]
macro_rules! operand {
    ($o:ident, A) => { $o.a };
    ($o:ident, B) => { $o.b };
    ($o:ident, Lo) => { $o.a };
    ($o:ident, Hi) => { $o.b };
    ($o:ident, X) => { $o.x };
    ($o:ident, Y) => { $o.y };
    ($o:ident, Z) => { $o.z };
    ($o:ident, W) => { $o.w };
    ($o:ident, N) => { $o.n };
    ($o:ident, Sparse) => { $o.sparse };
    ($o:ident, Matrix) => { $o.matrix };
    ($o:ident, Csr) => { $o.csr };
    ($o:ident, Left) => { $o.factors[0] };
    ($o:ident, Right) => { $o.factors[1] };
    ($o:ident, Product) => { $o.size.stored()[2].view_mut($o.out) };
    ($o:ident, Packed) => { $o.packed.as_ref().expect("the case packs") };
    ($o:ident, Total) => { $o.size.stored()[2].view_mut($o.out) };
    ($o:ident, Rows) => { $o.size.view_mut($o.d) };
    ($o:ident, Cells) => { $o.cells };
    ($o:ident, Cols) => { $o.size.cols };
    ($o:ident, Stride) => { $o.size.stride };
    ($o:ident, Update) => { &mut *$o.d };
    ($o:ident, D) => { &mut *$o.d };
    ($o:ident, E) => { &mut *$o.e };
    ($o:ident, Out) => { &mut *$o.out };
}
pub(super) use operand;

/// What an operation returned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome<W> {
    /// `()` or `None`.
    Nothing,
    /// A number.
    Value(W),
    /// A position.
    Index(usize),
}

impl<W> Outcome<W> {
    pub(super) fn unit((): ()) -> Self {
        Self::Nothing
    }

    pub(super) fn optional(value: Option<W>) -> Self {
        value.map_or(Self::Nothing, Self::Value)
    }

    pub(super) fn position(index: Option<usize>) -> Self {
        index.map_or(Self::Nothing, Self::Index)
    }
}

/// The plain loop that sets each `d[i]` to `element(operands, i)`.
#[inline(always)]
pub(super) fn each<T: Number>(
    operands: &mut Operands<'_, T>,
    element: impl Fn(&Operands<'_, T>, usize) -> T,
) -> Outcome<T::Wide> {
    for i in 0..operands.d.len() {
        operands.d[i] = element(operands, i);
    }
    Outcome::Nothing
}
