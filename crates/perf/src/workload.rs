//! The rows of the benchmark matrix, derived from the table of operations.

use std::fmt;
use std::sync::LazyLock;

use clap::ValueEnum;
use conformance::operations::{Arg, Kind, Model, Number, Operation, Shape};
use half::{bf16, f16};
use serde::{Deserialize, Serialize};

use crate::functions;
use crate::shapes::{Product, ROW_LENGTHS};
use crate::structured::Structure;
pub use crate::types::Type;

/// The size that fits in the first-level cache.
pub const SMALL: usize = 256;
/// The size that does not fit in the second-level cache.
pub const LARGE: usize = 1_000_003;
/// A size that fits in the second-level cache, and is too long for a branch predictor to learn.
const MEDIUM: usize = 65_536;
/// The size at which the cost of a call shows.
pub const TINY: usize = 8;

/// Powers of two and their neighbours, where tails and block edges show, then a ladder through the
/// caches.
const SWEEP_SIZES: [usize; 29] = [
    1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 1000, 4096, 4097,
    10_000, 30_000, 100_000, 300_000, 1_000_000, 5_000_000, 10_000_000,
];

/// One operation for each kind of loop. Naming any other with `--operation` sweeps that one.
pub const SWEPT: [&str; 9] = [
    "dot",
    "sum",
    "max_abs",
    "scale",
    "add_scaled",
    "norm",
    "cbrt",
    "hypot",
    "pow",
];

/// A group of rows that answers one question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Suite {
    /// Every operation, type and back end at 256 and 1,000,003 elements
    Matrix,
    /// Single-value calls, and one exponent for a whole slice
    Forms,
    /// Zeros, negatives, NaN, infinity, small integers, structured data and the hardest inputs
    Inputs,
    /// The kernels at 8 elements
    Tiny,
    /// Misaligned slices, and matrices of 3, 16 and 784 columns
    Shapes,
    /// Sizes from 1 to 10^7
    Sweep,
    /// Matrix products of many shapes and layouts, and sparse matrices of many row lengths
    Products,
}

/// Operations of one family share their peers and their table in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// Kernels over whole slices.
    Dense,
    /// Kernels that follow indices.
    Sparse,
    /// Kernels over a dense matrix.
    Matrix,
    /// The element-wise functions of `rootmath`.
    Function,
    /// `norm` and `rnorm`.
    Norm,
    /// `matmul`, and its packed and adding forms.
    Product,
    /// `softmax` and its logarithms.
    Logits,
    /// The functions of `rootmath::exact`.
    Exact,
}

impl Family {
    fn of<T: Number>(operation: &Operation<T>) -> Self {
        match (&operation.kind, operation.shape) {
            (Kind::Function(_), _) => Self::Function,
            (Kind::Norm, _) => Self::Norm,
            (Kind::Exact(_), _) => Self::Exact,
            _ if operation.takes_logits() => Self::Logits,
            (_, Shape::Product) => Self::Product,
            (_, Shape::Dense) => Self::Dense,
            (_, Shape::Rows | Shape::Columns | Shape::EachRow) => Self::Matrix,
            _ => Self::Sparse,
        }
    }

    /// Whether the family belongs to `cpumath-simd`.
    pub fn is_kernel(self) -> bool {
        !matches!(
            self,
            Self::Function | Self::Norm | Self::Logits | Self::Exact
        )
    }
}

/// How a row departs from the usual call on the usual inputs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    /// The usual call on the usual inputs.
    Usual,
    /// One exponent for the whole slice.
    Exponent(f64),
    /// A loop of single-value calls.
    Single,
    /// A third of the inputs, at random places, are zero.
    Zeros,
    /// A third are negative.
    Negatives,
    /// A third are NaN.
    Nan,
    /// Integers up to 100 or within the function's range, and integer exponents up to 10.
    SmallIntegers,
    /// Integers to the power 2, of a size at which many results are midpoints. `f64` takes those of `f32`.
    Squares,
    /// The same to the power 3.
    Cubes,
    /// One element of a sum, in the middle, is +∞.
    Infinity,
    /// Structured data for a function, a norm or an exact sum.
    Structured(Structure),
    /// Only inputs whose result is next to a rounding boundary.
    Hardest,
    /// Every slice starts one element past a 64-byte boundary.
    Misaligned,
    /// A matrix with this many columns.
    Columns(usize),
    /// A sparse matrix with this many entries in a row, on average.
    RowLength(usize),
    /// A product of this shape. Its size is the number of its terms.
    Product(Product),
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usual => Ok(()),
            Self::Exponent(exponent) => write!(f, "exponent {exponent}"),
            Self::Single => f.write_str("single"),
            Self::Zeros => f.write_str("zeros"),
            Self::Negatives => f.write_str("negatives"),
            Self::Nan => f.write_str("NaN"),
            Self::SmallIntegers => f.write_str("integers"),
            Self::Squares => f.write_str("squares"),
            Self::Cubes => f.write_str("cubes"),
            Self::Infinity => f.write_str("one infinity"),
            Self::Structured(kind) => kind.fmt(f),
            Self::Hardest => f.write_str("hardest"),
            Self::Misaligned => f.write_str("misaligned"),
            Self::Columns(columns) => write!(f, "{columns} columns"),
            Self::RowLength(entries) => write!(f, "{entries} a row"),
            Self::Product(shape) => shape.fmt(f),
        }
    }
}

/// One row: what is called, on what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Workload {
    /// The suite that holds it.
    pub suite: Suite,
    /// The name in the table of operations.
    pub operation: String,
    /// The operation's family.
    pub family: Family,
    /// The type of the elements.
    #[serde(rename = "type")]
    pub element: Type,
    /// Elements or sparse entries. A matrix has as many cells as fit in this number.
    pub size: usize,
    /// What is unusual about it.
    pub variant: Variant,
}

impl Workload {
    /// Whether the operation is one of `names`.
    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.operation.as_str())
    }

    /// Whether the operation is an exponential, a logarithm or a later family's function.
    pub fn is_elementary(&self) -> bool {
        let domain = functions::find(&self.operation).domain;
        self.family == Family::Function && matches!(domain, functions::Domain::Uniform(..))
    }

    /// The label without the operation, such as `f32 256 misaligned`.
    pub fn details(&self) -> String {
        let text = format!("{} {} {}", self.element, self.size, self.variant);
        text.trim_end().to_owned()
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.operation, self.details())
    }
}

/// The rows of a run with no filter.
pub static FULL_PLAN: LazyLock<Vec<Workload>> = LazyLock::new(|| plan(&SWEPT));

/// Every row of every suite, in the order of the report. `swept` names the operations that the
/// sweep and the misaligned rows cover.
pub fn plan(swept: &[&str]) -> Vec<Workload> {
    let mut rows = rows_of::<f32>(Type::F32, swept);
    rows.extend(rows_of::<f64>(Type::F64, swept));
    rows.extend(rows_of::<f16>(Type::F16, swept));
    rows.extend(rows_of::<bf16>(Type::Bf16, swept));
    let table = f32::operations();
    rows.sort_by_cached_key(|row| {
        let position = table.iter().position(|op| op.name == row.operation);
        (row.suite as u8, row.family as u8, position)
    });
    rows
}

fn rows_of<T: Number>(element: Type, swept: &[&str]) -> Vec<Workload> {
    let mut rows = Vec::new();
    for operation in T::operations() {
        let (name, family) = (operation.name, Family::of(&operation));
        let mut add = |suite, variant, sizes: &[usize]| {
            rows.extend(sizes.iter().map(|&size| Workload {
                suite,
                operation: name.to_owned(),
                family,
                element,
                size,
                variant,
            }));
        };
        let both = &[SMALL, LARGE];
        add(Suite::Matrix, Variant::Usual, both);
        if family == Family::Function {
            if !element.is_half() {
                add(Suite::Forms, Variant::Single, both);
            }
            let function = functions::find(name);
            let is_power = function
                .exponent
                .is_some_and(|kind| kind != functions::Exponent::Root);
            let exponents = function.exponents.iter().copied();
            for exponent in is_power.then_some(2.0).into_iter().chain(exponents) {
                add(Suite::Forms, Variant::Exponent(exponent), both);
            }
            // One size is enough to show a cliff that only a half type has.
            let sizes: &[usize] = if element.is_half() { &[MEDIUM] } else { both };
            for variant in [
                Variant::Zeros,
                Variant::Negatives,
                Variant::Nan,
                Variant::SmallIntegers,
            ] {
                add(Suite::Inputs, variant, sizes);
            }
            if is_power {
                add(Suite::Inputs, Variant::Squares, sizes);
                add(Suite::Inputs, Variant::Cubes, sizes);
            }
            for kind in Structure::of(&function, element) {
                add(Suite::Inputs, Variant::Structured(kind), &[MEDIUM]);
            }
            if !element.is_half() {
                add(Suite::Inputs, Variant::Hardest, &[SMALL]);
            }
        }
        if family == Family::Norm {
            for kind in Structure::OF_NORMS {
                add(Suite::Inputs, Variant::Structured(kind), &[10_000]);
            }
        }
        if family == Family::Exact && operation.shape == Shape::Dense {
            for kind in Structure::OF_SUMS {
                add(Suite::Inputs, Variant::Structured(kind), &[MEDIUM]);
            }
            add(Suite::Inputs, Variant::Infinity, &[MEDIUM]);
        } else if family == Family::Exact {
            for columns in [3, 20, 784] {
                add(Suite::Shapes, Variant::Columns(columns), &[LARGE]);
            }
        }
        let sums = !matches!(operation.kind, Kind::Kernel(Model::Loop(_)));
        if family == Family::Dense && sums && !operation.takes(Arg::Update) {
            add(Suite::Inputs, Variant::Infinity, &[SMALL, MEDIUM]);
        }
        if family == Family::Product {
            let shapes = match name {
                "matmul" if element.is_half() => {
                    Vec::from_iter(Product::all().filter(|shape| shape.m == 1))
                }
                "matmul" => Product::all().collect(),
                _ => Product::of_layers().collect(),
            };
            for shape in shapes {
                add(
                    Suite::Products,
                    Variant::Product(shape),
                    &[shape.m * shape.k * shape.n],
                );
            }
        }
        if element.is_half() {
            continue;
        }
        if operation.shape == Shape::EachRow && name != "normalize_rows" {
            for columns in [2, 5, 16, 784] {
                add(Suite::Shapes, Variant::Columns(columns), &[16 * 784]);
            }
        } else if family == Family::Matrix {
            for columns in [3, 16, 784] {
                add(Suite::Shapes, Variant::Columns(columns), &[16 * 784, LARGE]);
            }
        }
        if operation.takes(Arg::Csr) {
            for entries in ROW_LENGTHS {
                add(
                    Suite::Products,
                    Variant::RowLength(entries),
                    &[MEDIUM / 4, LARGE],
                );
            }
        }
        if family.is_kernel()
            && matches!(operation.shape, Shape::Dense | Shape::Sparse | Shape::Cells)
        {
            add(Suite::Tiny, Variant::Usual, &[TINY]);
        }
        if swept.contains(&name) && operation.shape == Shape::Dense {
            add(Suite::Shapes, Variant::Misaligned, &[SMALL, 4096, LARGE]);
            add(Suite::Sweep, Variant::Usual, &SWEEP_SIZES);
        }
    }
    rows
}
