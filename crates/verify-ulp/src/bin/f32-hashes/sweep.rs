//! Runs a call on many inputs and hashes the results, with or without the oracle.

use std::num::Wrapping;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use ulp_check::{Check, Inputs};

use crate::call::{Call, Form};
use crate::hash::{self, Hash};

/// The bit patterns of all `f32`.
pub(crate) const EVERY_INPUT: Range<u64> = 0..1 << 32;

/// The hash of each output over the inputs with these bit `patterns`.
pub(crate) fn hashes(call: &Call, patterns: Range<u64>) -> Vec<Hash> {
    // Odd, so that every call has a tail. The short block stays in the first-level cache, and the
    // long one is worth splitting among threads.
    let block: u64 = if call.form == Form::Par {
        (1 << 19) + 1
    } else {
        (1 << 12) - 1
    };
    let buffers = || [(); 3].map(|()| vec![0_f32; block as usize]);
    let hash_block = |buffers: &mut [Vec<f32>; 3], number: u64| {
        let start = patterns.start + number * block;
        let len = block.min(patterns.end - start) as usize;
        let [inputs, first, second] = buffers.each_mut().map(|buffer| &mut buffer[..len]);
        for (i, x) in inputs.iter_mut().enumerate() {
            *x = f32::from_bits((start as u32).wrapping_add(i as u32));
        }
        call.apply(inputs, [first, second]);
        let mut sums = [Wrapping(0); 2];
        for (sum, results) in sums.iter_mut().zip(&[first, second][..call.outputs.len()]) {
            *sum = hash::of(inputs, results);
        }
        sums
    };
    let sums = (0..(patterns.end - patterns.start).div_ceil(block))
        .into_par_iter()
        .map_init(buffers, hash_block)
        .reduce(|| [Wrapping(0); 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    sums[..call.outputs.len()].to_vec()
}

/// The hash of one `output` over these `inputs`, if the oracle finds every result correctly rounded.
/// The results that are hashed are the ones that it judges.
pub(crate) fn judged_hash(call: &Call, output: usize, inputs: Inputs) -> Result<Hash> {
    let check = Check::<f32>::new(call.outputs[output]).inputs([inputs]);
    let (sum, hashed) = (AtomicU64::new(0), AtomicU64::new(0));
    let report = check.slices(|batch, results| {
        let mut other = results.repeat(call.outputs.len() - 1);
        let mut outputs = [&mut *results, &mut other];
        outputs.swap(0, output);
        call.apply(batch.x(), outputs);
        sum.fetch_add(hash::of(batch.x(), results).0, Relaxed);
        hashed.fetch_add(batch.len() as u64, Relaxed);
    });
    ensure!(report.passed(), "{report}");
    let (judged, hashed, total) = (report.inputs, hashed.into_inner(), check.total());
    ensure!(
        judged == total && hashed == total,
        "of {total} results, {judged} were judged and {hashed} hashed"
    );
    Ok(Wrapping(sum.into_inner()))
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use conformance::operations::{Outcome, find};
    use cpumath_simd::Backend;
    use ulp_check::{Case, Format, Function};

    use super::*;
    use crate::call::operations;

    /// Two blocks and a part of one, around 1.
    const PATTERNS: Range<u64> = 0x3f7f_f000..0x3f80_1100;

    fn listed(function: Function) -> Inputs {
        // The oracle does not read a case's result.
        let case = |bits| Case {
            function,
            format: Format::F32,
            floats: vec![bits],
            n: 0,
            result: 0,
        };
        Inputs::List(PATTERNS.map(case).collect())
    }

    #[test]
    fn every_form_and_back_end_has_the_judged_hash() {
        for op in operations() {
            let judged = Call::new(&op, Backend::best(), Form::Slice);
            let outputs = judged.outputs.iter().enumerate();
            let expected = outputs.map(|(i, &f)| judged_hash(&judged, i, listed(f)).unwrap());
            let expected = Vec::from_iter(expected);
            for backend in Backend::available() {
                for &form in Form::value_variants() {
                    let found = hashes(&Call::new(&op, backend, form), PATTERNS);
                    assert_eq!(found, expected, "{} on {backend}, {form}", op.name);
                }
            }
        }
    }

    #[test]
    fn one_wrong_result_changes_the_hash_and_is_not_recorded() {
        let right = Call::new(&find("sqrt").unwrap(), Backend::best(), Form::Slice);
        let wrong = Call {
            run: |_, o| {
                for (y, x) in o.d.iter_mut().zip(o.x) {
                    let is_last = u64::from(x.to_bits()) == PATTERNS.end - 1;
                    *y = if is_last {
                        x.sqrt().next_up()
                    } else {
                        x.sqrt()
                    };
                }
                Outcome::Nothing
            },
            outputs: right.outputs.clone(),
            ..right
        };
        assert_ne!(hashes(&wrong, PATTERNS), hashes(&right, PATTERNS));
        let error = judged_hash(&wrong, 0, listed(Function::Sqrt)).unwrap_err();
        assert!(error.to_string().contains("1 misrounded"), "{error}");
    }
}
