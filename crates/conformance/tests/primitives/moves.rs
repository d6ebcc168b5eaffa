//! Loads, stores, look-ups and shuffles.

use conformance::operations::{Number, Values};
use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Simd, Vector, shuffle};

use crate::Due::Value;
use crate::{assert_lanes, inputs, label, map};

fn lookup<S: Simd<T>, T: Number + Float, const N: usize>(s: S, inputs: &[Vec<T>; 3]) {
    let table: [T; N] = std::array::from_fn(|i| T::from_f64(i as f64 + 0.1));
    let got = map(
        s,
        inputs,
        #[inline(always)]
        |a, _, _| a.lookup(&table),
    );
    assert_lanes(&label::<S, T>("lookup"), inputs, &got, |a, _, _| {
        Value(table[a.to_word() as usize % N])
    });
    let rows = table.map(|x| [x, -x]);
    for column in 0..2 {
        let got = map(
            s,
            inputs,
            #[inline(always)]
            |a, _, _| a.lookup_pair(&rows)[column],
        );
        assert_lanes(&label::<S, T>("lookup_pair"), inputs, &got, |a, _, _| {
            Value(rows[a.to_word() as usize % N][column])
        });
    }
}

fn lookups<S: Simd<T>, T: Number + Float>(s: S) {
    let inputs = inputs::<T>(&[Values::Bits, Values::Special]);
    let sizes = [
        lookup::<S, T, 1>,
        lookup::<S, T, 2>,
        lookup::<S, T, 4>,
        lookup::<S, T, 8>,
        lookup::<S, T, 16>,
        lookup::<S, T, 32>,
        lookup::<S, T, 64>,
        lookup::<S, T, 128>,
    ];
    sizes.iter().for_each(|check| check(s, &inputs));
}

#[test]
fn lookups_in_tables_of_every_size() {
    on_every_token!(lookups::<_, f32>, lookups::<_, f64>);
}

fn lanes<S: Simd<T>, T: Float>(v: Vector<S, T>) -> Vec<T> {
    (0..S::LANES).map(|i| v.lane(i)).collect()
}

fn moves<S: Simd<T>, T: Float>(s: S) {
    let (n, what) = (S::LANES, label::<S, T>(""));
    let data: Vec<T> = (1..=2 * n + 1)
        .map(|i| T::from_f64(i as f64 / 7.0))
        .collect();
    for start in 0..=n {
        let whole = Vector::load(s, &data[start..]);
        for len in 0..=n + 1 {
            let (source, kept) = (&data[start..start + len], len.min(n));
            let mut due = source[..kept].to_vec();
            due.resize(n, T::ZERO);
            let loaded = s.enter(
                #[inline(always)]
                || Vector::load_partial(s, source),
            );
            let [loaded, due] =
                [lanes(loaded), due].map(|v| bytemuck::cast_slice::<T, u8>(&v).to_vec());
            assert_eq!(loaded, due, "{what}load_partial of {len}");

            let mut due = vec![-T::ONE; data.len()];
            let mut out = due.clone();
            due[start..start + kept].copy_from_slice(&source[..kept]);
            s.enter(
                #[inline(always)]
                || whole.store_partial(&mut out[start..start + len]),
            );
            assert_eq!(out, due, "{what}store_partial of {len}");
        }
    }

    assert_eq!(
        lanes(Vector::splat(s, data[0])),
        vec![data[0]; n],
        "{what}splat"
    );
    let (a, b) = (Vector::load(s, &data), Vector::from_fn(s, |i| data[n + i]));
    let (low, high) = s.enter(
        #[inline(always)]
        || a.zip(b),
    );
    let due: Vec<T> = (0..n).flat_map(|i| [data[i], data[n + i]]).collect();
    assert_eq!([lanes(low), lanes(high)].concat(), due, "{what}zip");

    // This join is neither commutative nor associative, so it shows the order.
    let folded = s.enter(
        #[inline(always)]
        || {
            a.fold(
                #[inline(always)]
                |x, y| x * x - y,
            )
        },
    );
    let mut due = data[..n].to_vec();
    while due.len() > 1 {
        let (low, high) = due.split_at(due.len() / 2);
        due = low.iter().zip(high).map(|(&x, &y)| x * x - y).collect();
    }
    assert_eq!(folded, due[0], "{what}fold");
}

fn shuffles<S: Simd<T>, T: Float, const KIND: u8>(s: S) {
    let (n, group) = (S::LANES, 16 / size_of::<T>());
    if n < group * if KIND == shuffle::LANES { 1 } else { 2 } {
        return;
    }
    let number = |register: usize, lane: usize| T::from_f64((register * n + lane) as f64);
    let [a, b] = [0, 1].map(|register| Vector::from_fn(s, |lane| number(register, lane)).raw());
    for (result, raw) in s.shuffle::<KIND>(a, b).into_iter().enumerate() {
        let sources = (0..n).map(|lane| shuffle::source(KIND, result, lane, n, group));
        let due = Vec::from_iter(sources.map(|(register, lane)| number(register, lane)));
        assert_eq!(
            lanes(Vector::from_raw(s, raw)),
            due,
            "{} {KIND}",
            label::<S, T>("shuffle")
        );
    }
}

fn every_shuffle<S: Simd<T>, T: Float>(s: S) {
    shuffles::<S, T, { shuffle::LANES }>(s);
    shuffles::<S, T, { shuffle::GROUPS }>(s);
    shuffles::<S, T, { shuffle::GROUPS_IN_HALVES }>(s);
}

#[test]
fn the_shuffles_of_transposes() {
    on_every_token!(every_shuffle::<_, f32>, every_shuffle::<_, f64>);
}

#[test]
fn loads_stores_and_shuffles() {
    on_every_token!(moves::<_, f32>, moves::<_, f64>);
}
