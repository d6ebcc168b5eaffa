//! Wrong lengths, indices and shapes are refused before anything is written.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use conformance::operations::{
    Arg, Case, Kind, Number, Operands, Outcome, Results, Shape, Size, Values,
};
use cpumath_simd::{Backend, Matrix, Sparse};

use crate::slice_forms;

for_each_type!(unequal_lengths_panic_first);

/// Where a panic points, and what it says.
#[derive(Debug, Default)]
pub struct Panic {
    pub file: String,
    line: u32,
    pub message: String,
}

thread_local! {
    /// Holds a value while this thread expects a panic.
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

pub fn panic_of<R>(call: impl FnOnce() -> R) -> Option<Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match (caught, info.location()) {
                (Some(caught), Some(place)) => {
                    let text = info.to_string();
                    let (_, message) = text.split_once('\n').unwrap_or_default();
                    *caught = Panic {
                        file: place.file().into(),
                        line: place.line(),
                        message: message.into(),
                    };
                }
                _ => usual(info),
            })
        }));
    });
    CAUGHT.set(Some(Panic::default()));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    CAUGHT.take().filter(|_| result.is_err())
}

/// Drops the last element of the slice that `arg` names, and gives its former length.
fn shorten<T: Number>(o: &mut Operands<'_, T>, arg: Arg) -> Option<usize> {
    match arg {
        Arg::X => o.x.split_off_last().map(|_| o.x.len() + 1),
        Arg::Y => o.y.split_off_last().map(|_| o.y.len() + 1),
        Arg::Z => o.z.split_off_last().map(|_| o.z.len() + 1),
        Arg::W => o.w.split_off_last().map(|_| o.w.len() + 1),
        Arg::N => o.n.split_off_last().map(|_| o.n.len() + 1),
        Arg::Update | Arg::D => o.d.split_off_last_mut().map(|_| o.d.len() + 1),
        Arg::E => o.e.split_off_last_mut().map(|_| o.e.len() + 1),
        Arg::Out => o.out.split_off_last_mut().map(|_| o.out.len() + 1),
        _ => None,
    }
}

fn unequal_lengths_panic_first<T: Number>() {
    let is_scalar = |arg: &&Arg| matches!(arg, Arg::A | Arg::B | Arg::Lo | Arg::Hi);
    for op in T::operations() {
        if matches!(op.shape, Shape::Cells | Shape::Product)
            || op.args.len() - op.args.iter().filter(is_scalar).count() < 2
        {
            continue;
        }
        let size = Size {
            len: 137,
            ..Size::matrix(43, 71)
        };
        let case = Case::random(&op, size, Values::Positive, 6);
        let mut calls: Vec<_> = slice_forms(&op)
            .into_iter()
            .map(|run| (run, op.args))
            .collect();
        if let Kind::Function(forms) = op.kind
            && op.args.len() > 2
        {
            calls.extend(
                [forms.in_place, forms.in_place_free, forms.in_place_par]
                    .map(|run| (run, &op.args[1..])),
            );
        }
        for (run, &arg) in calls
            .into_iter()
            .flat_map(|(run, args)| args.iter().map(move |arg| (run, arg)))
        {
            // Shortening one slice, or all but one, makes each too short and too long in turn.
            for others in [false, true] {
                let mut case = case.clone();
                let mut o = case.operands();
                let victims = op.args.iter().filter(|&&other| (other == arg) != others);
                let lengths: Vec<_> = victims
                    .filter_map(|&victim| shorten(&mut o, victim))
                    .collect();
                let is_slice =
                    !is_scalar(&&arg) && !matches!(arg, Arg::Sparse | Arg::Matrix | Arg::Csr);
                if lengths.is_empty() || !is_slice {
                    continue;
                }
                let what = format!("{} with {arg:?} of another length", op.name);
                let before = Results::new(Outcome::Nothing, &o);
                let panic = panic_of(|| run(Backend::best(), &mut o)).expect(&what);
                let names = |len: &usize| {
                    [*len, len - 1]
                        .iter()
                        .all(|n| panic.message.contains(&n.to_string()))
                };
                assert!(lengths.iter().any(names), "{what}: {panic:?}");
                assert!(
                    panic.file.contains("operations"),
                    "{what} blames the library: {panic:?}"
                );
                assert!(
                    Results::new(Outcome::Nothing, &o) == before,
                    "{what} wrote first"
                );
            }
        }
    }
}

#[test]
fn a_panic_points_at_the_line_of_the_call() {
    let (x, y) = ([1.0f32; 3], [1.0f32; 5]);
    let (panic, line) = (panic_of(|| cpumath_simd::dot(&x, &y)), line!());
    let panic = panic.unwrap();
    assert_eq!((panic.file.as_str(), panic.line), (file!(), line));
}

#[test]
fn a_matrix_product_names_the_side_that_does_not_fit() {
    use cpumath_simd::{dist_sq_rows, matvec, matvec_sparse, matvec_transposed, par};

    let m = Matrix::new(&[0.0f32; 6], 2, 3).unwrap();
    let s = |dim| Sparse::new(&[], &[], dim).unwrap();
    let (x, y) = (|len| vec![0.0; len], |len| vec![0.0; len]);
    let panics = [
        (
            panic_of(|| matvec(m, &x(7), &mut y(2))),
            "a row of m and x differ: 3 and 7",
        ),
        (
            panic_of(|| par::matvec(m, &x(3), &mut y(7))),
            "a column of m and y differ: 2 and 7",
        ),
        (
            panic_of(|| dist_sq_rows(m, &x(7), &mut y(2))),
            "a row of m and x differ: 3 and 7",
        ),
        (
            panic_of(|| matvec_sparse(m, s(7), &mut y(2))),
            "a row of m and s differ: 3 and 7",
        ),
        (
            panic_of(|| matvec_transposed(m, &x(7), &mut y(3))),
            "a column of m and x differ: 2 and 7",
        ),
        (
            panic_of(|| matvec_transposed(m, &x(2), &mut y(7))),
            "a row of m and y differ: 3 and 7",
        ),
    ];
    for (panic, due) in panics {
        assert_eq!(panic.unwrap().message, format!("lengths of {due}"));
    }
}

#[test]
fn clamp_refuses_the_limits_that_std_refuses() {
    for (lo, hi) in [(2.0, 1.0), (f64::NAN, 1.0), (1.0, f64::NAN)] {
        let mut d = [7.0; 9];
        let panics = [
            panic_of(|| cpumath_simd::clamp(lo, hi, &mut d)),
            panic_of(|| cpumath_simd::clamp_into(lo, hi, &[0.0; 9], &mut d)),
            panic_of(|| cpumath_simd::par::clamp(lo, hi, &mut d)),
            panic_of(|| cpumath_simd::par::clamp_into(lo, hi, &[0.0; 9], &mut d)),
        ];
        for panic in panics {
            assert_eq!(panic.unwrap().file, file!());
        }
        assert_eq!(d, [7.0; 9]);
    }
}

#[test]
fn zero_items_checks_every_cell_before_it_clears_one() {
    // The indices, the columns and the stride, for ten elements.
    let wrong: [(&[u32], _, _); 6] = [
        (&[0, 1, 8], 3, 4),
        (&[0, u32::MAX], 3, 4),
        (&[0, 10], 5, 5),
        (&[0], 0, 4),
        (&[0, 3], 3, usize::MAX),
        (&[0, 2], 1, usize::MAX / 2 + 1),
    ];
    for (indices, cols, stride) in wrong {
        let mut d = [1.0f32; 10];
        let panic = panic_of(|| cpumath_simd::zero_items(indices, cols, stride, &mut d));
        assert_eq!(panic.unwrap().file, file!(), "{indices:?}");
        assert_eq!(d, [1.0; 10], "{indices:?}");
    }
}

#[test]
fn sparse_refuses_an_index_out_of_range_at_any_position() {
    for (position, index) in (0..70).flat_map(|i| [(i, 9), (i, 1 << 31), (i, u32::MAX)]) {
        let mut indices = [8; 70];
        assert!(Sparse::new(&[1.0f32; 70], &indices, 9).is_ok());
        indices[position] = index;
        let error = Sparse::new(&[1.0f32; 70], &indices, 9).unwrap_err();
        assert!(error.to_string().contains(&index.to_string()), "{error}");
    }
    assert!(Sparse::new(&[1.0f64], &[0], 0).is_err());
    assert!(Sparse::new(&[1.0f64], &[0, 1], 2).is_err());
    assert!(Sparse::new(&[1.0f64, 2.0], &[0], 2).is_err());
}

#[test]
fn matrix_refuses_shapes_that_its_data_cannot_hold() {
    let data = [0.0f32; 12];
    let half = usize::MAX / 2 + 1;
    for (rows, cols) in [
        (3, 5),
        (13, 1),
        (half, 2),
        (2, half + 6),
        (usize::MAX, usize::MAX),
    ] {
        assert!(Matrix::new(&data, rows, cols).is_err(), "{rows} by {cols}");
    }
    assert!(Matrix::with_stride(&data, 3, 2, 5).is_ok());
    for (rows, cols, stride) in [(3, 3, 5), (2, 4, 3), (3, 1, half), (2, 2, usize::MAX)] {
        assert!(
            Matrix::with_stride(&data, rows, cols, stride).is_err(),
            "{rows} by {cols}, {stride}"
        );
    }
}
