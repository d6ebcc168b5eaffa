//! What OpenCL and CUDA kernels share. Each takes `(out, x, n, len)`, and its work item `i` writes
//! `out[i]` if `i < len`.

use anyhow::Result;
use ulp_check::{Function, Shape, Subject};

use super::offer::{Judged, place_in_sincos};

/// One batch, ready to copy. No buffer is empty, as the runtimes refuse those.
pub(super) struct Transfer<'a> {
    /// The arguments, one column after another, or the vectors end to end.
    pub x: &'a [u8],
    /// The integer arguments, or where each vector starts and the last one ends.
    pub n: &'a [u8],
    /// The number of results.
    pub len: i32,
    /// Copied in both directions, so that a result left unwritten is seen as wrong.
    pub out: &'a mut [u8],
}

/// The arguments of work item `i`, in C.
fn arguments(shape: Shape) -> &'static str {
    match shape {
        Shape::Unary => "x[i]",
        Shape::Binary => "x[i], x[len + i]",
        Shape::Ternary => "x[i], x[len + i], x[2 * len + i]",
        Shape::Quaternary => "x[i], x[len + i], x[2 * len + i], x[3 * len + i]",
        Shape::WithInteger => "x[i], n[i]",
        Shape::Vector => "n[i + 1] - n[i], x + n[i]",
        _ => unreachable!("no device has a function of the shape {shape:?}"),
    }
}

/// Each way to call `function`: its name, and the statements in C that set `out[i]`. `sincos` is
/// the name of that function and its call, which leaves its results in `r[0]` and `r[1]`.
pub(super) fn forms(
    function: Function,
    name: &str,
    float: &str,
    sincos: [&str; 2],
) -> Vec<(String, String)> {
    let own = format!("out[i] = {name}({});", arguments(function.shape()));
    let [both, call] = sincos;
    let shared = place_in_sincos(function).map(|k| {
        (
            both.into(),
            format!("{float} r[2]; {call}; out[i] = r[{k}];"),
        )
    });
    [(name.into(), own)].into_iter().chain(shared).collect()
}

/// The subject that hands each batch to `launch`.
pub(super) fn subject<'a, T: Judged>(
    name: String,
    shape: Shape,
    flushes: bool,
    launch: impl Fn(Transfer<'_>) -> Result<()> + Sync + 'a,
) -> Subject<'a, T> {
    let run = move |batch: &ulp_check::Batch<T>, out: &mut [T]| {
        if batch.is_empty() {
            return Ok(());
        }
        let mut x = [0, 1, 2, 3].map(|k| batch.column(k)).concat();
        x.resize(x.len().max(1), T::zeroed());
        // The kernels index `x` with an `int`.
        i32::try_from(x.len().max(batch.len()))?;
        let mut n = batch.integers().to_vec();
        n.push(0);
        if shape == Shape::Vector {
            for i in 0..batch.len() {
                n.push(n[i] + batch.vector(i).len() as i32);
            }
        }
        launch(Transfer {
            x: bytemuck::cast_slice(&x),
            n: bytemuck::cast_slice(&n),
            len: batch.len() as i32,
            out: bytemuck::cast_slice_mut(out),
        })
    };
    let subject = Subject::new(name, move |batch, out| {
        run(batch, out).map_err(|error| format!("{error:#}"))
    });
    subject.flushes_subnormals(flushes)
}
