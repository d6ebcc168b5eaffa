//! Slices of several types in one call.

use rootmath::{Backend, Formula, formula};

use crate::checks::assert_same;

fn lengths() -> impl Iterator<Item = usize> {
    (0..=33).chain([100, 4097])
}

#[test]
fn narrow_data_and_masks_have_the_bits_of_converted_slices() {
    let f = formula!(|x: f64, keep: bool, w| if keep { x * x + w } else { 0.0 });
    for (len, backend) in lengths().flat_map(|len| Backend::available().map(move |b| (len, b))) {
        let x = Vec::from_iter((0..len).map(|i| 1.0 / (i as f32 + 3.0)));
        let keep = Vec::from_iter((0..len).map(|i| i * i % 5 < 2));
        let w = Vec::from_iter((0..len).map(|i| (i % 4) as f32 / 7.0));
        let due =
            Vec::from_iter((0..len).map(|i| f.at([x[i].into(), keep[i].into(), w[i].into()])));
        let (mixed, what) = (f.on(backend).mixed(), format_args!("{len} on {backend}"));

        assert_same(
            &[mixed.sum((&x, &keep, &w))],
            &[cpumath_simd::sum(&due)],
            what,
        );
        let (mut wide, mut is_set, mut state) = (vec![9.0; len], vec![true; len], w.clone());
        mixed.map((&x, &keep, &w), [&mut wide]);
        assert_same(&wide, &due, what);
        mixed.map((&x, &keep, &w), [&mut is_set]);
        assert_eq!(is_set, keep, "{what}");
        mixed.update((&x[..], &keep[..]), [&mut state]);
        assert_same(
            &state,
            &Vec::from_iter(due.iter().map(|&due| due as f32)),
            what,
        );
    }
}

#[cfg(feature = "half")]
#[test]
fn half_types_mix_with_f32() {
    use rootmath::{bf16, f16};
    let f = formula!(|x: f32, h, b| x * h + b);
    for (len, backend) in lengths().flat_map(|len| Backend::available().map(move |b| (len, b))) {
        let x = Vec::from_iter((0..len).map(|i| 1.0 / (i as f32 + 3.0)));
        let h = Vec::from_iter(x.iter().map(|&x| f16::from_f32(x)));
        let b = Vec::from_iter(x.iter().map(|&x| bf16::from_f32(-x)));
        let due = Vec::from_iter((0..len).map(|i| x[i] * h[i].to_f32() + b[i].to_f32()));
        let mut out = vec![0.0_f32; len];
        f.on(backend).mixed().map((&x, &h, &b), [&mut out]);
        assert_same(&out, &due, format_args!("{len} on {backend}"));
    }
}

#[test]
#[should_panic(expected = "lengths of input 0 and input 1 differ: 2 and 1")]
fn a_short_mask_panics() {
    formula!(|x: f32, keep: bool| if keep { x } else { 0.0 })
        .mixed()
        .sum((&[1.0, 2.0], &[true]));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_give_the_serial_bits() {
    let x = Vec::from_iter((0..300_001).map(|i| (i % 1009) as f32 / 7.0));
    let keep = Vec::from_iter(x.iter().map(|&x| x < 100.0));
    let f = formula!(|x: f64, keep: bool| if keep { (x / 3.0, 1.0) } else { (0.0, 0.0) });
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    assert_eq!(
        pool.install(|| f.par().mixed().sums((&x, &keep))),
        f.mixed().sums((&x, &keep))
    );
}

/// Programs rely on this, and it is why `mixed` is a form of its own.
#[test]
fn the_formula_settles_the_type_of_plain_slices() {
    let (x, mut out) = (vec![4.0; 3], vec![0.0; 3]);
    formula!(|x: f64| -x).map([&x], [&mut out]);
    assert_eq!(x[0].sqrt() + out[0].abs(), 6.0);
}
