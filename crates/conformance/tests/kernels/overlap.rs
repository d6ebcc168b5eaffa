//! A matrix whose rows overlap or repeat gives the bits of a copy with separate rows.

use conformance::operations::{Arg, Case, Number, Operation, Results, Shape, Size, Values};
use cpumath_simd::{Backend, Factor, Matrix};
use rayon::ThreadPoolBuilder;

use crate::backends;

for_each_type!(every_operation_takes_them);

/// Makes the rows of `cells`, which have no gaps, those of a view of their start with this stride.
/// Returns just the cells of that view.
fn overlap<T: Copy>(cells: &mut [T], size: Size, stride: usize) -> Vec<T> {
    let signal = cells[..Size { stride, ..size }.extent()].to_vec();
    for (r, row) in cells.chunks_mut(size.cols).enumerate() {
        row.copy_from_slice(&signal[r * stride..][..size.cols]);
    }
    signal
}

/// Compares `op` on views with the strides that `stride_for` gives for their columns, and on copies.
fn compare<T: Number>(
    op: &Operation<T>,
    mut case: Case<T>,
    stride_for: fn(usize) -> usize,
    is_threaded: bool,
) {
    let (size, is_product) = (case.size, op.shape == Shape::Product);
    let [first, second, _] = if is_product { size.stored() } else { [size; 3] };
    let a = overlap(&mut case.matrix, first, stride_for(first.cols));
    let b = is_product.then(|| overlap(&mut case.y, second, stride_for(second.cols)));
    let view = |cells, size: Size| {
        Matrix::with_overlap(cells, size.rows, size.cols, stride_for(size.cols)).unwrap()
    };
    let due = case.results(op.run, Backend::best());
    let run = op.par.filter(|_| is_threaded).unwrap_or(op.run);
    for backend in backends().filter(|&backend| !is_threaded || backend == Backend::best()) {
        let mut copy = case.clone();
        let mut o = copy.operands();
        o.matrix = view(&a, first);
        if let Some(b) = &b {
            let stored = [o.matrix, view(b, second)];
            o.factors = [0, 1].map(|i| match size.transposed[i] {
                true => stored[i].t(),
                false => Factor::from(stored[i]),
            });
        }
        let mut o = o.packing(case.is_packed);
        if let Err(fault) = Results::new(run(backend, &mut o), &o).matches(&due) {
            panic!(
                "{} on {backend}, {size:?}, stride {}: {fault}",
                op.name,
                o.matrix.stride()
            );
        }
    }
}

fn every_operation_takes_them<T: Number>() {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let strides: [fn(usize) -> usize; 4] = [|_| 0, |_| 1, |cols| cols / 2, |cols| cols - 1];
    for op in T::operations() {
        let (small, large): (Vec<Size>, _) = if op.shape == Shape::Product {
            let shapes = [
                (1, 1100, 1),
                (1, 300, 150),
                (3, 70, 37),
                (21, 260, 34),
                (40, 33, 2),
            ];
            let layouts =
                |(m, k, n)| [0, 1, 2, 3].map(|i| Size::product(m, k, n, [i & 1 > 0, i & 2 > 0]));
            (
                shapes.into_iter().flat_map(layouts).collect(),
                Size::product(3, 600, 1000, [false, true]),
            )
        } else if op.takes(Arg::Matrix) {
            let size = |(rows, cols)| Size {
                len: cols,
                ..Size::matrix(rows, cols)
            };
            let shapes = [
                (1, 5),
                (300, 2),
                (600, 3),
                (300, 4),
                (37, 17),
                (270, 70),
                (5, 4200),
            ];
            (shapes.map(size).into(), size((1100, 1100)))
        } else {
            continue;
        };
        for (turn, &size) in small.iter().enumerate() {
            for stride in strides {
                compare(
                    &op,
                    Case::random(&op, size, Values::Ordinary, 1),
                    stride,
                    false,
                );
            }
            if op.may_cancel() {
                compare(
                    &op,
                    Case::overflowing(&op, size, 1),
                    strides[turn % 4],
                    false,
                );
            }
        }
        pool.install(|| {
            compare(
                &op,
                Case::random(&op, large, Values::Ordinary, 1),
                strides[2],
                true,
            )
        });
    }
}

#[test]
fn the_last_row_must_lie_within_the_data() {
    let data = [0.0f32; 12];
    assert!(Matrix::with_overlap(&data, 5, 4, 2).is_ok());
    for (rows, cols, stride) in [
        (6, 4, 2),
        (2, 13, 0),
        (usize::MAX, 2, 1),
        (3, 1, usize::MAX / 2 + 1),
    ] {
        assert!(
            Matrix::with_overlap(&data, rows, cols, stride).is_err(),
            "{rows} by {cols}, {stride}"
        );
    }
}
