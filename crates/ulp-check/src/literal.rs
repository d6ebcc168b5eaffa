//! Reads numbers as people type them, rounding once.

use crate::{Exact, Format};
use dashu_int::{
    UBig,
    ops::{BitTest, DivRem},
};

/// No `f64` needs more characters than this, even written out in full.
const LONGEST: usize = 2000;

/// The bits of an argument. Unlike a result, it may not overflow or round to zero.
pub(crate) fn argument(format: Format, field: &str) -> Result<u64, String> {
    match float(format, field)? {
        (bits, false) => Ok(bits),
        _ => Err(format!("`{field}` is beyond the range of {format}")),
    }
}

pub(crate) fn result(format: Format, field: &str) -> Result<u64, String> {
    Ok(float(format, field)?.0)
}

pub(crate) fn integer(field: &str) -> Result<i32, String> {
    let value = plain(field).parse::<f64>().ok();
    let whole = value.filter(|value| f64::from(*value as i32) == *value);
    whole
        .map(|value| value as i32)
        .ok_or_else(|| format!("`{field}` is not a decimal i32"))
}

fn plain(field: &str) -> String {
    field
        .to_ascii_lowercase()
        .replace('_', "")
        .replace('−', "-")
}

/// The bits, and whether a finite number other than zero became infinity or zero.
fn float(format: Format, field: &str) -> Result<(u64, bool), String> {
    if field.len() > LONGEST {
        return Err(format!("a number has more than {LONGEST} characters"));
    }
    let text = plain(field);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let sign = u64::from(text.starts_with('-')) * format.sign();
    // With no point and no `p` it is a bit pattern, even where it looks like a value: 0x10, 0x1e3.
    if let Some(digits) = unsigned.strip_prefix("0x")
        && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    {
        let bits = u64::from_str_radix(digits, 16).ok();
        let bits = bits.filter(|bits| unsigned == text && bits.unbounded_shr(format.width()) == 0);
        return bits.map(|bits| (bits, false)).ok_or_else(|| {
            format!("`{field}` is not an {format} bit pattern, which has no sign and at most {} bits; a hexadecimal value has an exponent, as in 0x1.8p3", format.width())
        });
    }
    let value = match unsigned {
        "nan" => return Ok((format.nan(), false)),
        "inf" | "infinity" | "∞" => Exact::from(f64::INFINITY),
        _ => number(without_suffix(format, unsigned)).ok_or_else(|| {
            format!("`{field}` is not a number such as 1.5, 0x1.8p3 or inf, nor an {format} bit pattern such as {:#x}", format.one())
        })?,
    };
    let size = value.nearest(format).0;
    let lost = !value.is_special() && (size == 0 || size == format.infinity());
    Ok((size | sign, lost))
}

/// Drops Rust's or C's suffix for this type. It must follow a fraction or an exponent, as
/// elsewhere it could be hexadecimal digits.
fn without_suffix(format: Format, text: &str) -> &str {
    let mark = if text.starts_with("0x") { 'p' } else { '.' };
    let bare = text.strip_suffix(format.name());
    let bare = bare.or(text.strip_suffix('f').filter(|_| format == Format::F32));
    bare.filter(|bare| bare.contains([mark, '-', '+']))
        .unwrap_or(text)
}

/// A decimal or hexadecimal number with no sign.
fn number(text: &str) -> Option<Exact> {
    let (text, radix, mark) = text
        .strip_prefix("0x")
        .map_or((text, 10, 'e'), |rest| (rest, 16, 'p'));
    let (digits, exponent) = text.split_once(mark).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = [whole, fraction].concat();
    if !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    let integer = UBig::from_str_radix(&digits, radix).ok()?;
    // With a larger exponent, any number overflows or underflows in every format.
    let reach = 5 * LONGEST as i64;
    let exponent = exponent.parse::<i64>().ok()?.clamp(-reach, reach) as i32;
    let places = fraction.len() as i32;
    if radix == 16 {
        return Some(Exact::from_integer(&integer, exponent - 4 * places, false));
    }
    let exponent = exponent - places;
    let power = UBig::from(10_u8).pow(exponent.unsigned_abs() as usize);
    if exponent >= 0 {
        return Some(Exact::from_integer(&(integer * power), 0, false));
    }
    let shift = power.bit_len() + 128;
    let (quotient, remainder) = (integer << shift).div_rem(power);
    Some(Exact::from_integer(
        &quotient,
        -(shift as i32),
        !remainder.is_zero(),
    ))
}
