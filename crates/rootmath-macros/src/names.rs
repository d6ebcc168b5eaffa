//! The names from Rust's standard library that the macro must know.

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|entry| entry == name)
}

/// A method of std's floats whose bits may depend on the platform or on the compiler's version.
pub fn varies(name: &str) -> bool {
    let list = "acos acosh asin asinh atan atan2 atanh cbrt copysign cos cosh erf erfc exp exp2 exp_m1 gamma \
        hypot ln ln_1p ln_gamma log log10 log2 max min mul_add powf powi sin sin_cos sinh tan tanh to_degrees \
        to_radians";
    is_in(list, name) || name.starts_with("algebraic_")
}

/// About the number of instructions in a method of std's floats that never calls a function.
pub fn instructions(name: &str) -> Option<u32> {
    Some(match name {
        "abs" | "to_degrees" | "to_radians" => 1,
        "max" | "min" => 3,
        "lt" | "le" | "gt" | "ge" | "eq" | "ne" | "is_nan" | "is_finite" | "is_infinite" => 2,
        "clamp" | "copysign" | "signum" => 4,
        "ceil" | "floor" | "fract" | "recip" | "round" | "round_ties_even" | "sqrt" | "trunc" => 12,
        _ => return None,
    })
}

/// A method that hands out the items of a collection, in some order.
pub fn keeps_items(name: &str) -> bool {
    let list = "as_slice as_mut_slice by_ref clone cloned copied cycle each_mut each_ref into_iter iter iter_mut \
        peekable rev skip step_by take to_vec";
    is_in(list, name)
}

/// A method that does not depend on the items of a collection.
pub fn counts_items(name: &str) -> bool {
    is_in("count is_empty is_none is_some len", name)
}

/// A method that writes its arguments into a collection.
pub fn stores(name: &str) -> bool {
    is_in(
        "copy_from_slice extend extend_from_slice fill insert push replace",
        name,
    )
}

/// A method that is no maths, and may move or change its receiver. It is left as it is.
pub fn is_plain(name: &str) -> bool {
    let list = "add add_assign chain clear div div_assign enumerate expect flatten into last mul mul_assign neg \
        next next_back not nth ok pop product reverse rotate_left rotate_right sub sub_assign sum swap to_owned \
        try_into unwrap unwrap_or unwrap_or_default zip";
    let parts = "as_ref chunks chunks_exact first get peek split_at split_first split_last windows";
    is_in(list, name)
        || is_in(parts, name)
        || keeps_items(name)
        || counts_items(name)
        || stores(name)
        || takes_function(name)
        || name.ends_with("_mut")
}

/// A method that applies a function to the items of a collection.
pub fn takes_function(name: &str) -> bool {
    let list = "all and_then any filter filter_map find flat_map fold for_each inspect map map_or max_by min_by \
        position reduce rfold scan skip_while sort_by take_while try_fold";
    is_in(list, name)
}

/// A macro that never returns.
pub fn diverges(name: &str) -> bool {
    is_in("panic todo unimplemented unreachable", name)
}

/// A type of number that no formula computes in.
pub fn is_other_number(name: &str) -> bool {
    is_in(
        "bf16 f16 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
        name,
    )
}
