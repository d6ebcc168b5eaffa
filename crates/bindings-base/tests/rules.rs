//! The rules against C's Annex F, and the vector passes against the rule for one element.

use bindings_base::{Exceptions, Format, Input, Rules};
use rootmath::{bf16, catalogue, f16, slice};

fn rules(name: &str) -> Rules {
    Rules::new(&catalogue::find(name).unwrap(), 0)
}

#[test]
fn pow_signals_what_annex_f_says() {
    let signalling = f64::from_bits(f64::INFINITY.to_bits() + 1);
    for (x, y, expected) in [
        (2.0, 0.5, Exceptions::NONE),
        (-2.0, 0.5, Exceptions::INVALID),
        (f64::NAN, 2.0, Exceptions::NONE),
        (f64::NAN, signalling, Exceptions::INVALID),
        (0.0, -1.0, Exceptions::DIVIDE_BY_ZERO),
        (0.0, 3.0, Exceptions::NONE),
        (2.0, 1024.0, Exceptions::OVERFLOW),
        (2.0, f64::INFINITY, Exceptions::NONE),
        (2.0, f64::NEG_INFINITY, Exceptions::NONE),
        (2.0, -1030.5, Exceptions::UNDERFLOW),
        (2.0, -2000.0, Exceptions::UNDERFLOW),
    ] {
        let inputs = [Input::Floats(&[x]), Input::Floats(&[y])];
        let raised = rules("pow").of_block(&inputs, &[rootmath::pow(x, y)]);
        assert_eq!(raised, expected, "pow({x}, {y})");
    }
}

#[test]
fn the_gamma_functions_signal_what_annex_f_says() {
    use Exceptions as E;
    for (x, of_lgamma, of_tgamma) in [
        (1.0, E::NONE, E::NONE),
        (2.0, E::NONE, E::NONE),
        (-0.0, E::DIVIDE_BY_ZERO, E::DIVIDE_BY_ZERO),
        (-3.0, E::DIVIDE_BY_ZERO, E::INVALID),
        (-1e300, E::DIVIDE_BY_ZERO, E::INVALID),
        (f64::NEG_INFINITY, E::NONE, E::INVALID),
        (f64::INFINITY, E::NONE, E::NONE),
        (f64::MAX, E::OVERFLOW, E::OVERFLOW),
        (-1e-320, E::NONE, E::OVERFLOW),
        (-200.5, E::NONE, E::UNDERFLOW),
    ] {
        let raised = |name, result| rules(name).of_block(&[Input::Floats(&[x])], &[result]);
        assert_eq!(raised("lgamma", rootmath::lgamma(x)), of_lgamma, "{x}");
        assert_eq!(raised("tgamma", rootmath::tgamma(x)), of_tgamma, "{x}");
    }
}

/// Blocks that repeat three pairs of `values`, with a fourth pair in one place.
fn check_blocks<T: Format>(values: [T; 11]) {
    let pow = rules("pow");
    let mut state = 1_u64;
    let mut below = |end: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % end
    };
    for _ in 0..1000 {
        let pairs = [(); 4].map(|()| (values[below(11)], values[below(11)]));
        let len = 1 + below(1200);
        let (mut x, mut y): (Vec<T>, Vec<T>) = (0..len).map(|_| pairs[below(3)]).unzip();
        let place = below(len);
        (x[place], y[place]) = pairs[3];
        let mut results = x.clone();
        slice::pow_in_place(&mut results, &y);
        let inputs = [Input::Floats(&x), Input::Floats(&y)];
        let each = (0..len).map(|i| pow.of_element(&inputs, i, results[i]));
        let expected = each.fold(Exceptions::NONE, |all, one| all | one);
        assert_eq!(pow.of_block(&inputs, &results), expected);
    }
}

#[test]
fn a_block_signals_what_its_elements_do() {
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    let values = [0.0, -0.0, 0.5, 1.0, -2.0, 3.0, 3e3, -3e3, inf, -inf, nan];
    check_blocks(values);
    check_blocks(values.map(|x| x as f32));
    check_blocks(values.map(f16::from_f64));
    check_blocks(values.map(bf16::from_f64));
}
