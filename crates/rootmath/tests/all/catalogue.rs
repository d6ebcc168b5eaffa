//! What the catalogue says of each function is true.

use rootmath::catalogue::{self, Kind, Row};
use ulp_check::{Exact, Function, oracle};

/// Where poles and zeros lie, their neighbours, and values that overflow or underflow instead.
const VALUES: [f64; 12] = [
    0.0,
    5e-324,
    0.25,
    0.5,
    1.0 - 1e-16,
    1.0,
    1.5,
    2.0,
    3.0,
    800.0,
    4e15 + 0.5,
    1e300,
];

/// Every list of those values and their negatives that the function takes.
fn points(row: &Row) -> Vec<Vec<f64>> {
    let values = &VALUES[..if row.inputs.len() > 2 {
        3
    } else {
        VALUES.len()
    }];
    row.inputs.iter().fold(vec![vec![]], |points, input| {
        let allowed = values
            .iter()
            .filter(|&&x| !input.is_integer || x as i32 as f64 == x);
        let signed = allowed.flat_map(|&x| [x, -x]);
        let extended = |x| points.iter().map(move |point| [&point[..], &[x]].concat());
        signed.flat_map(extended).collect()
    })
}

#[test]
fn the_poles_and_zeros_are_the_oracles() {
    let (mut poles, mut zeros) = (0, 0);
    for row in catalogue::rows().filter(|row| row.kind == Kind::Elementwise) {
        let function: Function = row.outputs[0].parse().unwrap();
        let floats = row.inputs.iter().filter(|input| !input.is_integer).count();
        for point in points(&row) {
            let n = point.get(floats).map_or(0, |&n| n as i32);
            let exact = oracle::exact(function, &point[..floats], n);
            let is = |value: f64| [value, -value].map(Exact::from).contains(&exact);
            let says = |condition: Option<catalogue::Condition>| {
                condition.is_some_and(|holds| holds(&point))
            };
            assert_eq!(says(row.poles), is(f64::INFINITY), "{}{point:?}", row.name);
            assert_eq!(says(row.zeros), is(0.0), "{}{point:?}", row.name);
            poles += usize::from(says(row.poles));
            zeros += usize::from(says(row.zeros));
        }
    }
    assert!(poles > 100 && zeros > 100, "{poles} poles, {zeros} zeros");
}

#[test]
fn no_name_is_taken_twice() {
    let names: [fn(Row) -> Option<&'static str>; 2] =
        [|row| Some(row.name), |row| row.numpy.or(row.scipy)];
    for name in names {
        let all = Vec::from_iter(catalogue::rows().filter_map(name));
        assert_eq!(all.len(), std::collections::BTreeSet::from_iter(&all).len());
    }
}
