use crate::{each_input, random};
use std::collections::HashSet;
use ulp_check::{Function::*, *};

/// The magnitude of the error of each correctly rounded result.
fn errors<T: Float>(distribution: Distribution, function: Function) -> Vec<f64> {
    let error = |(floats, n): (Vec<T>, i32)| {
        let exact = oracle::exact(function, &floats, n);
        ulp_error(exact.round::<T>(), exact).abs()
    };
    each_input(&random(distribution, 400), function)
        .into_iter()
        .map(error)
        .collect()
}

fn share<T>(items: &[T], test: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| test(item)).count() as f64 / items.len() as f64
}

#[test]
fn constructed_inputs_hit_what_they_aim_at() {
    fn in_type<T: Float>(nearness: f64) {
        for &function in Function::ALL {
            let name = format!("{} {function}", T::FORMAT);
            let exact = errors::<T>(Distribution::Exact, function);
            assert!(
                share(&exact, |error| *error == 0.0 || *error == 0.5) > 0.9,
                "{name}"
            );
            let has_midpoints = [Hypot, Norm3d, Norm4d, Norm, Pow, Powr, Pown].contains(&function);
            // These two have at most one tie in a type.
            if ![Exp2, Exp10].contains(&function) {
                let ties = share(&exact, |error| *error == 0.5);
                assert_eq!(ties > 0.05, has_midpoints, "{name}");
            }
            let near = errors::<T>(Distribution::NearMidpoint, function);
            let hard = share(&near, |error| 0.5 - error < nearness);
            assert!(hard > 0.8, "{name}: {hard}");
        }
    }
    in_type::<f32>(1.0 / 64.0);
    in_type::<f64>(1e-6);
}

#[test]
fn aimed_results_reach_both_ends_of_the_range() {
    for function in [Hypot, Rhypot, Norm4d, Norm, Rnorm, Pow, Powr, Pown] {
        let inputs = each_input::<f64>(&random(Distribution::Extremes, 2000), function);
        let results: Vec<f64> = inputs
            .iter()
            .map(|(floats, n)| oracle::rounded(function, floats, *n).abs())
            .collect();
        assert!(
            share(&results, |y| *y == f64::INFINITY) > 0.03,
            "{function}"
        );
        assert!(
            share(&results, |y| (1e308..=f64::MAX).contains(y)) > 0.03,
            "{function}"
        );
        assert!(share(&results, |y| y.is_subnormal()) > 0.03, "{function}");
    }
}

#[test]
fn uniform_exponents_reach_every_binade() {
    let inputs = each_input::<f32>(&random(Distribution::Exponents, 10_000), Cbrt);
    let binades: HashSet<u64> = inputs
        .iter()
        .map(|(x, _)| f64::from(x[0]).to_bits() >> 52)
        .collect();
    assert_eq!(binades.len(), 2 * (149 + 128));
}

#[test]
fn opencl_ranges() {
    let inputs = |function| each_input::<f32>(&random(Distribution::OpenCl, 3000), function);
    assert!(
        inputs(Cbrt)
            .iter()
            .all(|(a, _)| (-1000.0..=-9.0).contains(&a[0]))
    );
    assert!(
        inputs(Powr)
            .iter()
            .all(|(a, _)| (1.0..=100.0).contains(&a[0]) && (1.0..=10.0).contains(&a[1]))
    );
    let degrees = |function| {
        inputs(function)
            .iter()
            .map(|(_, n)| *n)
            .collect::<HashSet<_>>()
    };
    assert_eq!(degrees(Pown), (1..=10).collect());
    assert_eq!(degrees(Rootn), (-10..=10).collect());
}

#[test]
fn fixed_sets_have_each_input_once() {
    fn distinct(inputs: &Inputs, function: Function) -> u64 {
        let raw = |(floats, n): (Vec<f32>, i32)| {
            (floats.iter().map(|x| x.to_bits()).collect::<Vec<_>>(), n)
        };
        let count = each_input(inputs, function)
            .into_iter()
            .map(raw)
            .collect::<HashSet<_>>()
            .len() as u64;
        assert_eq!(count, inputs.count(function, Format::F32));
        count
    }
    let values = distinct(&Inputs::Difficult, Sqrt);
    assert!((90..=110).contains(&values));
    assert_eq!(distinct(&Inputs::Difficult, Pow), values * values);
    assert_eq!(
        distinct(&Inputs::Difficult, Norm),
        1 + values + values * values
    );
    assert!(distinct(&Inputs::Difficult, Pown) > 40 * values);
    assert_eq!(distinct(&Inputs::OpenClPoints, Rootn), 15);
    assert_eq!(distinct(&Inputs::AllOnes { longest: 300 }, Rnorm), 300);
    assert!(Inputs::standard(Norm, 1_000_000, 0).contains(&Inputs::AllOnes { longest: 9_999 }));
}

#[test]
fn sweeps_count_up_without_gaps() {
    let bases = Inputs::AllBases(Second::Float(2.4))
        .batches::<f32>(Pow)
        .take(200);
    let mut next = 0;
    for batch in bases {
        assert!(batch.second_is_fixed() && batch.y() == vec![2.4; batch.len()]);
        assert!(
            batch
                .x()
                .iter()
                .map(|x| x.to_bits())
                .eq(next..next + batch.len() as u32)
        );
        next += batch.len() as u32;
    }
    #[cfg(feature = "half")]
    {
        let batches = Inputs::Exhaustive.batches::<half::f16>(Hypot).take(200);
        let bits = batches.flat_map(|batch| {
            (0..batch.len()).map(move |i| batch.x()[i].to_raw() << 16 | batch.y()[i].to_raw())
        });
        assert!(bits.eq(0..next.into()));
    }
}

#[test]
fn a_seed_decides_the_inputs() {
    for &distribution in Distribution::ALL {
        let draw = |seed| {
            format!(
                "{:?}",
                each_input::<f64>(
                    &Inputs::Random {
                        distribution,
                        count: 50,
                        seed
                    },
                    Pow
                )
            )
        };
        assert_eq!(draw(1), draw(1));
        assert_ne!(draw(1), draw(2));
    }
}
