//! Tests the judge: flips one bit of one result among all 2^32 of `f32::sqrt`, and sweeps for it.

use ulp_check::{Check, Function, Inputs};

const FAULTY_INPUT: u32 = 0x5d3a_91c7;

fn main() {
    let report = Check::<f32>::new(Function::Sqrt)
        .inputs([Inputs::Exhaustive])
        .slices(|batch, out| {
            for (out, x) in out.iter_mut().zip(batch.x()) {
                *out = f32::from_bits(x.sqrt().to_bits() ^ u32::from(x.to_bits() == FAULTY_INPUT));
            }
        });
    println!("{report}");
    let found = report.first_failure.map(|finding| finding.floats);
    assert_eq!(
        (report.inputs, report.failures, found),
        (1 << 32, 1, Some(vec![FAULTY_INPUT.into()]))
    );
    println!("The planted fault was caught, and nothing else.");
}
