//! The stored format of the accumulators, version 1. `docs/exact.md` defines it.

use core::fmt;

use super::state::{Accumulator, Class, Moments};
use crate::arith::LongSum;

const VERSION: u8 = 1;
/// The tag, the version and the class.
const HEADER: usize = 6;
const COUNT: usize = 8;
const CHECKSUM: usize = 4;

/// Why bytes are not those of an [`Accumulator`] or of [`Moments`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BytesError {
    /// They do not start with this type's tag.
    Tag,
    /// They have this version of the format, which this release cannot read.
    Version(u8),
    /// There are too few or too many.
    Length {
        /// The length of the format.
        expected: usize,
        /// The length of the bytes.
        found: usize,
    },
    /// The checksum does not match.
    Checksum,
    /// The checksum matches, but no data gives this state.
    State,
}

impl fmt::Display for BytesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tag => f.write_str("the bytes are not those of this kind of accumulator"),
            Self::Version(found) => write!(
                f,
                "the accumulator has format version {found}, and only {VERSION} is known"
            ),
            Self::Length { expected, found } => {
                write!(f, "the accumulator has {found} bytes, not {expected}")
            }
            Self::Checksum => f.write_str("the accumulator is damaged: its checksum is wrong"),
            Self::State => f.write_str("the accumulator holds a state that no data gives"),
        }
    }
}

impl core::error::Error for BytesError {}

impl Accumulator {
    /// The length of [`to_bytes`](Self::to_bytes).
    pub const BYTES: usize = HEADER + LongSum::BYTES + CHECKSUM;
    const TAG: [u8; 4] = *b"CMXA";

    /// The whole state, with a version and a checksum. The bytes depend on the terms alone: not on their
    /// order, their grouping or the machine. Never panics.
    ///
    /// ```
    /// assert!(rootmath::exact::Accumulator::new().to_bytes().starts_with(b"CMXA\x01"));
    /// ```
    #[must_use]
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        write(&mut bytes, Self::TAG, self.class, &[], &[&self.sum]);
        bytes
    }

    /// The accumulator that gave these bytes. Never panics.
    ///
    /// # Errors
    /// If the bytes are of another type or version, are cut short or too long, or are damaged.
    ///
    /// ```
    /// use rootmath::exact::Accumulator;
    ///
    /// let bytes = Accumulator::new().to_bytes();
    /// assert_eq!(Accumulator::from_bytes(&bytes), Ok(Accumulator::new()));
    /// assert!(Accumulator::from_bytes(&bytes[..100]).is_err());
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BytesError> {
        let (class, sum) = open(bytes, Self::TAG, Self::BYTES)?;
        read(class, sum)
    }
}

impl Moments {
    /// The length of [`to_bytes`](Self::to_bytes).
    pub const BYTES: usize = HEADER + COUNT + 2 * LongSum::BYTES + CHECKSUM;
    const TAG: [u8; 4] = *b"CMXM";

    /// The whole state, with a version and a checksum. The bytes depend on the values alone: not on their
    /// order, their grouping or the machine. Never panics.
    ///
    /// ```
    /// assert!(rootmath::exact::Moments::new().to_bytes().starts_with(b"CMXM\x01"));
    /// ```
    #[must_use]
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        let (count, sums) = (
            self.count.to_le_bytes(),
            [&self.values.sum, &self.squares.sum],
        );
        write(&mut bytes, Self::TAG, self.values.class, &count, &sums);
        bytes
    }

    /// The moments that gave these bytes. Never panics.
    ///
    /// # Errors
    /// If the bytes are of another type or version, are cut short or too long, or are damaged.
    ///
    /// ```
    /// use rootmath::exact::{Accumulator, Moments};
    ///
    /// assert_eq!(Moments::from_bytes(&Moments::new().to_bytes()), Ok(Moments::new()));
    /// assert!(Moments::from_bytes(&Accumulator::new().to_bytes()).is_err());
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BytesError> {
        let (class, body) = open(bytes, Self::TAG, Self::BYTES)?;
        let (count, sums) = body.split_first_chunk().ok_or(BytesError::State)?;
        let (values, squares) = sums.split_at(LongSum::BYTES);
        let moments = Self {
            count: u64::from_le_bytes(*count),
            values: read(class, values)?,
            squares: read(class, squares)?,
        };
        let is_possible = match class {
            Class::Empty => moments.count == 0,
            Class::Finite => moments.are_possible(),
            _ => moments.count > 0,
        };
        is_possible.then_some(moments).ok_or(BytesError::State)
    }
}

impl PartialEq for Accumulator {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl PartialEq for Moments {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl Eq for Accumulator {}
impl Eq for Moments {}

/// Fills `bytes`, which are zero.
fn write(bytes: &mut [u8], tag: [u8; 4], class: Class, count: &[u8], sums: &[&LongSum]) {
    let (content, end) = bytes.split_at_mut(bytes.len() - CHECKSUM);
    let [a, b, c, d] = tag;
    content[..HEADER].copy_from_slice(&[a, b, c, d, VERSION, class as u8]);
    let (counted, fields) = content[HEADER..].split_at_mut(count.len());
    counted.copy_from_slice(count);
    if class == Class::Finite {
        for (field, sum) in fields.chunks_mut(LongSum::BYTES).zip(sums) {
            sum.write(field);
        }
    }
    end.copy_from_slice(&checksum(content));
}

/// The class, and what lies between it and the checksum.
fn open(bytes: &[u8], tag: [u8; 4], expected: usize) -> Result<(Class, &[u8]), BytesError> {
    let found = bytes.len();
    // Another version may have another length, so the version comes first.
    match bytes.strip_prefix(&tag) {
        None => return Err(BytesError::Tag),
        Some(&[version, ..]) if version != VERSION => return Err(BytesError::Version(version)),
        _ if found != expected => return Err(BytesError::Length { expected, found }),
        _ => {}
    }
    let (content, end) = bytes.split_at(found - CHECKSUM);
    if end != checksum(content) {
        return Err(BytesError::Checksum);
    }
    let class = Class::ALL.get(usize::from(content[HEADER - 1]));
    Ok((*class.ok_or(BytesError::State)?, &content[HEADER..]))
}

fn read(class: Class, field: &[u8]) -> Result<Accumulator, BytesError> {
    let fits_class = class == Class::Finite || field.iter().all(|&byte| byte == 0);
    match LongSum::read(field) {
        Some(sum) if fits_class => Ok(Accumulator { class, sum }),
        _ => Err(BytesError::State),
    }
}

/// The 32-bit FNV-1a hash, which any change to one byte alters.
fn checksum(bytes: &[u8]) -> [u8; CHECKSUM] {
    let step = |hash: u32, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(0x811c_9dc5, step).to_le_bytes()
}
