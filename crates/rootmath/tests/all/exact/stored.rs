//! The stored format. The literal bytes were made from its description, and must open for ever.

use rootmath::exact::{Accumulator, BytesError, Moments};

const SUM: &[&[u8]] = &[
    b"CMXA\x01\x02\x00\x00\x00\x10",
    &[0x00; 267],
    b"\x80\xfc",
    &[0xff; 271],
    b"\xaa\x3d\x34\x83",
];
const NEGATIVE_INFINITY: &[&[u8]] = &[b"CMXA\x01\x04", &[0x00; 544], b"\xef\xad\x30\x69"];
const MOMENTS: &[&[u8]] = &[
    b"CMXM\x01\x02\x03",
    &[0x00; 272],
    b"\x9a\x99\x99\x99\x99\x99\x19\xfb",
    &[0xff; 271],
    &[0x00; 258],
    b"\xa4\x70\x3d\x0a\xd7\xa3\x70\x8f\xc2\xf5\x28\x5c\x8f\x02\x35",
    &[0x00; 271],
    b"\xfb\x5d\xd4\xf1",
];

#[test]
fn version_1_has_these_bytes() {
    let mut total = Accumulator::new();
    total.add(&[-3.5_f32]);
    total.add_products(&[5e-324], &[5e-324]);
    assert_eq!(total.to_bytes()[..], SUM.concat());
    assert_eq!(Accumulator::from_bytes(&SUM.concat()), Ok(total.clone()));

    total.add(&[f64::NEG_INFINITY]);
    assert_eq!(total.to_bytes()[..], NEGATIVE_INFINITY.concat());
    assert_eq!(
        Accumulator::from_bytes(&NEGATIVE_INFINITY.concat()),
        Ok(total)
    );

    let mut moments = Moments::new();
    moments.add(&[0.1, 2.0, -7.0]);
    assert_eq!(moments.to_bytes()[..], MOMENTS.concat());
    assert_eq!(Moments::from_bytes(&MOMENTS.concat()), Ok(moments));
}

#[test]
fn damaged_bytes_are_refused() {
    let (sum, moments) = (SUM.concat(), MOMENTS.concat());
    for at in 0..moments.len() {
        let flipped = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            let len = bytes.len();
            bytes[at % len] ^= 1 << (at % 8);
            bytes
        };
        assert!(Accumulator::from_bytes(&flipped(&sum)).is_err());
        assert!(Moments::from_bytes(&flipped(&moments)).is_err());
        assert!(Accumulator::from_bytes(&sum[..at % sum.len()]).is_err());
        assert!(Moments::from_bytes(&moments[..at]).is_err());
    }
    assert_eq!(Accumulator::from_bytes(&moments), Err(BytesError::Tag));
    assert_eq!(
        Moments::from_bytes(b"CMXM\x02"),
        Err(BytesError::Version(2))
    );
    let error = Accumulator::from_bytes(&[&sum[..], &[0]].concat()).unwrap_err();
    assert_eq!(error.to_string(), "the accumulator has 555 bytes, not 554");
}

/// The bytes with some replaced, and a checksum to match.
fn edited(parts: &[&[u8]], edits: &[(usize, u8)]) -> Vec<u8> {
    let mut bytes = parts.concat();
    bytes.truncate(bytes.len() - 4);
    for &(at, byte) in edits {
        bytes[at] = byte;
    }
    let step = |hash: u32, &byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    bytes.extend(bytes.iter().fold(2_166_136_261, step).to_le_bytes());
    bytes
}

#[test]
fn states_that_no_data_gives_are_refused() {
    // An unknown class, an empty sum that is not zero, a bit below the least product, and a sum past the capacity.
    for edit in [(5, 6), (5, 0), (6, 1), (549, 0x7f)] {
        assert_eq!(
            Accumulator::from_bytes(&edited(SUM, &[edit])),
            Err(BytesError::State),
            "{edit:?}"
        );
    }
    // No values, a NaN with sums, a sum that is too fine, too large for the squares or for any data, and squares
    // that are too large.
    for edit in [
        (6, 0),
        (5, 5),
        (14 + 100, 1),
        (14 + 273, 0x7f),
        (14 + 500, 1),
        (558 + 530, 1),
    ] {
        assert_eq!(
            Moments::from_bytes(&edited(MOMENTS, &[edit])),
            Err(BytesError::State),
            "{edit:?}"
        );
    }
    // Whatever opens can be rounded.
    for at in 5..Moments::BYTES - 4 {
        for byte in [0x01, 0x80, 0xff] {
            if let Ok(moments) = Moments::from_bytes(&edited(MOMENTS, &[(at, byte)])) {
                assert!(moments.std_dev::<f64>(0).is_some_and(|value| value >= 0.0));
            }
        }
    }
}
