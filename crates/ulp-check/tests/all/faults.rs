//! Faults planted in right answers, each of which must be caught.

use ulp_check::{Function::*, *};

/// Judges the oracle's answers after `fault` has changed them.
fn plant<T: Float>(
    check: Check<T>,
    function: Function,
    fault: impl Fn(&Batch<T>, &mut [T]) + Sync,
) -> Report {
    check.slices(|batch, out| {
        out.copy_from_slice(&oracle::rounded_batch(function, batch));
        fault(batch, out);
    })
}

fn under<'a, T: Float>(profile: Profile, function: Function) -> Check<'a, T> {
    Check::new(function).profile(profile).samples(20_000)
}

#[test]
fn without_a_fault_every_profile_passes() {
    for &profile in Profile::ALL {
        for function in [Sqrt, Cbrt, Hypot, Pow, Pown] {
            plant(under::<f32>(profile, function), function, |_, _| {}).assert_passed();
            plant(under::<f64>(profile, function), function, |_, _| {}).assert_passed();
        }
    }
}

/// The example `planted_fault` does this over all 2^32 inputs.
#[test]
fn one_wrong_bit_on_one_input() {
    let inputs = crate::random(Distribution::OpenCl, 1 << 20);
    let target = inputs.batches::<f64>(Sqrt).nth(300).unwrap().x()[77];
    let sqrt = |a: &[f64], _| f64::from_bits(a[0].sqrt().to_bits() ^ u64::from(a[0] == target));
    let report = Check::new(Sqrt).inputs([inputs]).values(sqrt);
    assert_eq!(
        (&report.outcome, report.misrounded, report.failures),
        (&Outcome::Fail, 1, 1)
    );
    assert_eq!(report.worst, report.first_failure);
    assert_eq!(report.worst.unwrap().floats, [target.to_bits()]);
}

#[test]
fn a_wrong_sign_of_zero() {
    for &profile in Profile::ALL {
        let report = under::<f32>(profile, Sqrt).values(|a, _| a[0].sqrt().abs());
        assert!(
            report.to_string().contains("wrong sign of zero"),
            "{report}"
        );
        // Here the zero is an underflow, not a special value.
        let report = plant(under::<f64>(profile, Pown), Pown, |batch, out| {
            out.iter_mut()
                .zip(batch.x())
                .filter(|(_, x)| x.is_normal())
                .for_each(|(y, _)| *y += 0.0);
        });
        assert_eq!((report.outcome, report.max_steps), (Outcome::Fail, 0));
    }
}

#[test]
fn a_special_value_one_step_off() {
    for &profile in Profile::ALL {
        let report = plant(under::<f32>(profile, Pow), Pow, |batch, out| {
            out.iter_mut()
                .zip(batch.y())
                .filter(|(_, y)| **y == 0.0)
                .for_each(|(out, _)| *out = 1_f32.next_down());
        });
        assert_eq!((report.outcome, report.max_steps), (Outcome::Fail, 1));
    }
}

fn flush(x: f32) -> f32 {
    if x.is_subnormal() {
        0_f32.copysign(x)
    } else {
        x
    }
}

#[test]
fn flushed_subnormals_fail_unless_declared() {
    for &profile in Profile::ALL {
        for function in [Hypot, Pow] {
            let reads = |a: &[f32], n| oracle::rounded(function, &[flush(a[0]), flush(a[1])], n);
            let writes = |a: &[f32], n| flush(oracle::rounded(function, a, n));
            let too_many = |a: &[f32], n| {
                Some(writes(a, n))
                    .filter(|y| !(0.0..2e-38).contains(y))
                    .unwrap_or(0.0)
            };
            let reports = under(profile, function).run(&[
                Subject::from_values("reads", reads),
                Subject::from_values("writes", writes),
                Subject::from_values("reads", reads).flushes_subnormals(true),
                Subject::from_values("writes", writes).flushes_subnormals(true),
                Subject::from_values("too many", too_many).flushes_subnormals(true),
            ]);
            let found: Vec<_> = reports
                .iter()
                .map(|report| (report.passed(), report.flushed > 0))
                .collect();
            assert_eq!(
                found,
                [
                    (false, false),
                    (false, false),
                    (true, true),
                    (true, true),
                    (false, true)
                ]
            );
        }
    }
}

#[test]
fn a_flushed_zero_may_stand_for_a_normal_result_within_the_limit_of_a_subnormal() {
    for (limit, first_wrong) in [
        (Limit::Exact, 0),
        (Limit::Ulp(16.0), 16),
        (Limit::Steps(4), 4),
    ] {
        for above in 0..20 {
            let bits = f32::MIN_POSITIVE.to_bits() + above;
            let case = cases::parse(&format!("rootn f32 {bits:#x} 1 = {bits:#x}")).unwrap();
            let check = Check::<f32>::new(Rootn).limit(limit);
            let zero = Subject::from_values("zero", |_, _| 0.0).flushes_subnormals(true);
            let report = &check.inputs([Inputs::List(case)]).run(&[zero])[0];
            assert_eq!(report.passed(), above < first_wrong, "{report}");
        }
    }
}

#[test]
fn nan_for_a_number_and_a_number_for_nan() {
    for limit in [
        Limit::Exact,
        Limit::Ulp(f64::INFINITY),
        Limit::Steps(u64::MAX),
    ] {
        let check = Check::<f32>::new(Sqrt).samples(1000).limit(limit);
        for fault in [
            |x: f32| if x == 4.0 { f32::NAN } else { x.sqrt() },
            |x: f32| x.abs().sqrt().copysign(x),
        ] {
            let report = check.values(|a, _| fault(a[0]));
            assert_eq!(
                (report.outcome, report.max_ulp),
                (Outcome::Fail, f64::INFINITY)
            );
        }
    }
}

#[test]
fn only_a_signalling_nan_may_override_an_infinity() {
    let judge = |bits: fn(u32) -> bool| {
        let hypot = |a: &[f32], n| {
            if bits(a[0].abs().to_bits()) {
                f32::NAN
            } else {
                oracle::rounded(Hypot, a, n)
            }
        };
        Check::new(Hypot)
            .inputs([Inputs::Difficult])
            .values(hypot)
            .passed()
    };
    assert!(judge(|bits| (0x7f80_0001..0x7fc0_0000).contains(&bits)));
    assert!(!judge(|bits| bits >= 0x7fc0_0000));
}

#[test]
fn a_fault_in_one_lane() {
    for lane in 0..16 {
        let report = plant(under::<f32>(Profile::Exact, Cbrt), Cbrt, |_, out| {
            out.chunks_exact_mut(16)
                .for_each(|vector| vector[lane] = vector[lane].next_up());
        });
        assert_eq!(report.first_failure.unwrap().index % 16, lane);
    }
}

#[test]
fn a_fault_in_a_tail_of_one_length() {
    for tail in 1..64 {
        let report = Check::<f32>::new(Sqrt)
            .inputs([crate::random(Distribution::OpenCl, 65 * 2048)])
            .slices(|batch, out| {
                let written = out.len() - usize::from(out.len() % 64 == tail);
                out[..written]
                    .iter_mut()
                    .zip(batch.x())
                    .for_each(|(y, x)| *y = x.sqrt());
            });
        let failure = report.first_failure.unwrap();
        assert_eq!(
            (failure.index + 1, failure.batch_len % 64),
            (failure.batch_len, tail)
        );
    }
}

#[test]
fn results_left_unwritten() {
    let report = under::<f32>(Profile::OpenClEmbedded, Pow).slices(|_, _| {});
    assert_eq!(report.failures, report.inputs);
}

#[test]
fn double_rounding_through_f64() {
    for function in [Hypot, Norm3d, Norm4d, Norm] {
        let through_f64 = |a: &[f32], n| {
            let widened: Vec<f64> = a.iter().map(|x| f64::from(*x)).collect();
            oracle::rounded(function, &widened, n) as f32
        };
        let report = Check::new(function).values(through_f64);
        assert_eq!(
            (&report.outcome, report.max_steps),
            (&Outcome::Fail, 1),
            "{report}"
        );
    }
}

#[cfg(feature = "half")]
#[test]
fn double_rounding_through_f32() {
    use half::f16;
    let hypot =
        |a: &[f16], n| f16::from_f32(oracle::rounded(Hypot, &[a[0].to_f32(), a[1].to_f32()], n));
    assert_eq!(Check::new(Hypot).values(hypot).outcome, Outcome::Fail);
    Check::new(Hypot)
        .profile(Profile::OpenClFull)
        .values(hypot)
        .assert_passed();
}

#[test]
fn limits_are_sharp() {
    let two_up = |limit| {
        let check = Check::<f64>::new(Sqrt)
            .inputs([crate::random(Distribution::OpenCl, 5000)])
            .limit(limit);
        check.values(|a, _| a[0].sqrt().next_up().next_up())
    };
    let report = two_up(Limit::Steps(2));
    assert!(report.passed() && report.misrounded == 5000 && (2.49..2.5).contains(&report.max_ulp));
    assert!(!two_up(Limit::Steps(1)).passed());
    assert!(two_up(Limit::Ulp(report.max_ulp)).passed());
    assert_eq!(two_up(Limit::Ulp(report.max_ulp.next_down())).failures, 1);
}

#[test]
fn each_misrounded_result_is_measured_as_ulp_error_does() {
    for (i, (floats, n)) in crate::each_input::<f32>(&Inputs::Difficult, Hypot)
        .into_iter()
        .enumerate()
        .step_by(7)
    {
        let exact = oracle::exact(Hypot, &floats, n);
        let right: f32 = exact.round();
        let wrong = [right.next_up(), right.next_down(), -right, 0.0][i % 4];
        let floats = floats.iter().map(|x| x.to_raw()).collect();
        let case = Case {
            function: Hypot,
            format: Format::F32,
            floats,
            n,
            result: 0,
        };
        let report = Check::<f32>::new(Hypot)
            .threads(1)
            .inputs([Inputs::List(vec![case])])
            .values(|_, _| wrong);
        let error = ulp_error(wrong, exact).abs();
        for bin in report.histogram.iter().filter(|_| error < 1e38) {
            assert!(
                (bin.max_ulp - error).abs() <= 1e-4 * error.max(1.0),
                "{report}: {bin:?}"
            );
        }
    }
}
