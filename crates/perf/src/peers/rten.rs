//! `rten-vecmath`, the `f32` activations of the RTen runtime. It picks its own instructions.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use conformance::operations::{Operands, Outcome, Run};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{
    ApproxGelu, Erf, Exp, Gelu, Ln, Ln1p, LogSoftmax, Sigmoid, Silu, Softmax, Softplus, Tanh,
};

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
        "gelu_tanh" => |_, o| map(ApproxGelu {}, o),
        "silu" => |_, o| map(Silu {}, o),
        "softmax" => |_, o| {
            Softmax::new(o.x, uninitialised(o.d)).dispatch();
            Outcome::Nothing
        },
        "log_softmax" => |_, o| {
            LogSoftmax::new(o.x, uninitialised(o.d)).dispatch();
            Outcome::Nothing
        },
        _ => return None,
    })
}

fn map(function: impl SimdUnaryOp<f32>, o: &mut Operands<'_, f32>) -> Outcome<f32> {
    function.map(o.x, uninitialised(o.d));
    Outcome::Nothing
}

fn uninitialised(out: &mut [f32]) -> &mut [MaybeUninit<f32>] {
    // SAFETY: the layouts are the same, and the functions above write only initialised values.
    unsafe { &mut *(&raw mut *out as *mut [MaybeUninit<f32>]) }
}
