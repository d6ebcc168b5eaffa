//! `rten-vecmath`, the `f32` activations of the RTen runtime. It picks its own instructions.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use conformance::operations::{Operands, Outcome, Run};
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Erf, Exp, Gelu, Ln, Ln1p, Sigmoid, Softplus, Tanh};

pub(super) fn function(name: &str) -> Option<Run<f32>> {
    Some(match name {
        "exp" => |_, o| map(Exp {}, o),
        "log" => |_, o| map(Ln {}, o),
        "log1p" => |_, o| map(Ln1p {}, o),
        "softplus" => |_, o| map(Softplus {}, o),
        "tanh" => |_, o| map(Tanh {}, o),
        "erf" => |_, o| map(Erf {}, o),
        "sigmoid" => |_, o| map(Sigmoid {}, o),
        "gelu" => |_, o| map(Gelu {}, o),
        _ => return None,
    })
}

fn map(function: impl SimdUnaryOp<f32>, o: &mut Operands<'_, f32>) -> Outcome<f32> {
    // SAFETY: the layouts are the same, and `map` writes only initialised values.
    let out = unsafe { &mut *(&raw mut *o.d as *mut [MaybeUninit<f32>]) };
    function.map(o.x, out);
    Outcome::Nothing
}
