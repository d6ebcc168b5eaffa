//! Every way to call a slice function gives the single-value results, or refuses cleanly.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use cpumath_simd::AlignedArray;
use rootmath::{Backend, Real, slice};
use ulp_check::{Distribution, Float, Function, Inputs};

use crate::checks::assert_same;

/// Ordinary values, with one in sixteen of any bit pattern.
fn values<T: Float>(len: usize, seed: u64) -> Vec<T> {
    let draw = |distribution| {
        let inputs = Inputs::Random {
            distribution,
            count: len as u64,
            seed,
        };
        inputs
            .batches::<T>(Function::Hypot)
            .flat_map(|batch| batch.x().to_vec())
            .collect::<Vec<_>>()
    };
    let (ordinary, any) = (draw(Distribution::OpenCl), draw(Distribution::Bits));
    (0..len)
        .map(|i| if i % 16 == 5 { any[i] } else { ordinary[i] })
        .collect()
}

fn check_mixed_arguments<T: Real + Float>() {
    let [x, y, z] = [1, 2, 3].map(|seed| values::<T>(1100, seed));
    let n: Vec<i32> = (0..1100).map(|i| i % 11 - 5).collect();
    for on in Backend::available().map(slice::On) {
        for len in (0..=70).chain([1099]) {
            let (x, y, z, n) = (&x[1..=len], &y[..len], &z[..len], &n[..len]);
            let w = T::from_raw(T::FORMAT.encode(2.5));
            let check = |single: &dyn Fn(usize) -> T,
                         into: &dyn Fn(&mut [T]),
                         in_place: &dyn Fn(&mut [T])| {
                let expected: Vec<_> = (0..len).map(single).chain([w]).collect();
                // The element past the end must survive.
                let mut out = vec![w; len + 1];
                into(&mut out[..len]);
                assert_same(&out, &expected, format_args!("{on:?}, {len} elements"));
                out[..len].copy_from_slice(x);
                in_place(&mut out[..len]);
                assert_same(
                    &out,
                    &expected,
                    format_args!("{on:?}, {len} elements in place"),
                );
            };
            check(&|i| rootmath::sqrt(x[i]), &|out| on.sqrt(x, out), &|x| {
                on.sqrt_in_place(x)
            });
            check(
                &|i| rootmath::hypot(x[i], w),
                &|out| on.hypot(x, w, out),
                &|x| on.hypot_in_place(x, w),
            );
            check(
                &|i| rootmath::rnorm4d(x[i], y[i], w, z[i]),
                &|out| on.rnorm4d(x, y, w, z, out),
                &|x| on.rnorm4d_in_place(x, y, w, z),
            );
            check(
                &|i| rootmath::pow(x[i], w),
                &|out| on.pow(x, w, out),
                &|x| on.pow_in_place(x, w),
            );
            check(
                &|i| rootmath::pown(x[i], n[i]),
                &|out| on.pown(x, n, out),
                &|x| on.pown_in_place(x, n),
            );
            check(
                &|i| rootmath::rootn(x[i], -5),
                &|out| on.rootn(x, -5, out),
                &|x| on.rootn_in_place(x, -5),
            );
        }
    }
}

#[test]
fn slices_and_single_values_mix_at_every_length() {
    check_mixed_arguments::<f32>();
    check_mixed_arguments::<f64>();
    #[cfg(feature = "half")]
    check_mixed_arguments::<rootmath::f16>();
}

#[test]
fn collections_go_in_as_they_are() {
    let (vec, boxed): (_, Box<[f32]>) = (vec![2.0; 2], Box::new([2.0; 2]));
    let mut aligned = AlignedArray::from_slice(&[1.0_f32; 2]).unwrap();
    slice::norm4d_in_place(&mut aligned, &vec, &boxed, &[4.0; 2]);
    let mut out = [0.0; 2];
    let scratch: &mut [f32] = &mut aligned;
    slice::hypot(&[12.0; 2], scratch, &mut out);
    assert_eq!(out, [13.0; 2]);
}

#[test]
fn unequal_lengths_panic_at_the_caller_before_any_write() {
    static PLACE: Mutex<Option<u32>> = Mutex::new(None);
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let place = info.location().filter(|place| place.file() == file!());
        *PLACE.lock().unwrap() = place.map(|place| place.line());
        default_hook(info);
    }));
    let refused = |line: u32, names: &str, call: &dyn Fn(&mut [f32])| {
        let mut out = [7.0; 3];
        let error = panic::catch_unwind(AssertUnwindSafe(|| call(&mut out))).unwrap_err();
        let place = *PLACE.lock().unwrap();
        assert_eq!(
            error.downcast_ref(),
            Some(&format!("lengths of x and {names}"))
        );
        assert!(
            place.is_some_and(|place| (line..line + 3).contains(&place)),
            "{place:?}"
        );
        assert_eq!(out, [7.0; 3]);
    };
    let (two, three) = (&[1.0; 2], &[1.0; 3]);
    refused(line!(), "out differ: 2 and 3", &|out| slice::cbrt(two, out));
    refused(line!(), "z differ: 3 and 2", &|out| {
        slice::norm3d(three, 1.0, two, out)
    });
    refused(line!(), "n differ: 3 and 1", &|x| {
        slice::pown_in_place(x, &[2])
    });
    #[cfg(feature = "rayon")]
    refused(line!(), "y differ: 3 and 2", &|x| {
        rootmath::par::hypot_in_place(x, two)
    });
}

#[cfg(feature = "trig")]
#[test]
#[should_panic(expected = "lengths of y and x differ: 3 and 2")]
fn a_length_panic_of_atan2_names_y_first() {
    slice::atan2(&[1.0_f32; 3], &[1.0; 2], &mut [0.0; 3]);
}

#[cfg(feature = "rayon")]
#[test]
fn threads_give_the_serial_bits() {
    use rootmath::par;

    fn check<T: Real + Float>() {
        let len = 600_011;
        let [x, y] = [1, 2].map(|seed| values::<T>(10_007, seed).repeat(60)[..len].to_vec());
        let tame: Vec<_> = x
            .iter()
            .map(|&x| rootmath::rootn(x, 99))
            .filter(|x| T::FORMAT.decode(x.to_raw()).is_finite())
            .collect();
        let (mut norms, mut powers) = (x.clone(), x.clone());
        slice::norm3d(&x, &y, y[0], &mut norms);
        slice::pown_in_place(&mut powers, -3);
        for threads in [1, 2, 3, 8] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                let mut out = x.clone();
                par::pown_in_place(&mut out, -3);
                assert_same(&out, &powers, format_args!("{threads} threads"));
                par::norm3d(&x, &y, y[0], &mut out);
                assert_same(&out, &norms, format_args!("{threads} threads"));
                for x in [&x, &tame] {
                    assert_same(
                        &[par::norm(x), par::rnorm(x)],
                        &[rootmath::norm(x), rootmath::rnorm(x)],
                        format_args!("{threads} threads"),
                    );
                }
            });
        }
    }
    check::<f32>();
    check::<f64>();
    #[cfg(feature = "half")]
    check::<rootmath::bf16>();
}
