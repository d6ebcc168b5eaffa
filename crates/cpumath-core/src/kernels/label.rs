//! The names that a profiler shows for the kernels' out-of-line loops. Not part of the API.

#![allow(non_camel_case_types, reason = "they are named after the kernels")]

use crate::vector::Label;

/// Calls the macro `$then` with the labels, so that a back end can make a function for each.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_labels {
    ($then:ident) => {
        $then! {
            sum sum_sq sum_abs sum_sq_diff sum_abs_diff dot dist_sq dot_sparse formula_sum
            overflow_scan cosine_similarity normalize mean variance layer_norm transpose_rows
            matvec matvec_transposed matvec_csr dist_sq_rows matmul matmul_pack matmul_packed
        }
    };
}

macro_rules! labels {
    ($($name:ident)*) => {
        enum Id { $($name,)* }

        $(
            #[derive(Clone, Copy, Debug, Default)]
            pub struct $name;

            impl Label for $name {
                const ID: u8 = Id::$name as u8;

                #[inline(never)]
                fn call<R>(f: impl FnOnce() -> R) -> R {
                    f()
                }
            }
        )*
    };
}

__with_labels!(labels);
