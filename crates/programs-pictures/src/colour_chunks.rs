//! The chunks of a PNG that say what its samples mean.
//!
//! They are copied as bytes. The `png` crate's encoder has no field for most of them, and drops an
//! ICC profile, gamma or chromaticities that stand beside an sRGB chunk.

use std::io::Write;

use png::chunk::ChunkType;
use png::{ColorType, EncodingError, Info, Writer};

/// `mDCv` and `cLLi` are the names that drafts of PNG's third edition gave to `mDCV` and `cLLI`.
const KEPT: [&[u8; 4]; 10] = [
    b"cICP", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"sBIT", b"mDCV", b"cLLI", b"mDCv", b"cLLi",
];

type Chunk = (ChunkType, Vec<u8>);

/// Each chunk stays on its side of the pixels, since decoders differ on those that come too late.
#[derive(Default)]
pub(crate) struct ColourChunks {
    before: Vec<Chunk>,
    after: Vec<Chunk>,
}

impl ColourChunks {
    /// Those of the file `png`, which `source` describes, for a copy with pixels of type `output`.
    pub(crate) fn read(png: &[u8], source: &Info, output: ColorType) -> Self {
        let mut kept = Self::default();
        let mut side = &mut kept.before;
        for (name, data, crc) in chunks(png).take_while(|chunk| chunk.0 != b"IEND") {
            if name == b"IDAT" {
                side = &mut kept.after;
            }
            // Decoders skip a damaged chunk, and a fresh checksum would make them trust it.
            if KEPT.contains(&name) && crc32fast::hash(&[name, data].concat()) == crc {
                let mut data = data.to_vec();
                // Transparency has become an alpha channel, which needs an entry of its own.
                if name == b"sBIT" && source.trns.is_some() && data.len() + 1 == output.samples() {
                    let from_palette = source.color_type == ColorType::Indexed;
                    data.push(if from_palette { 8 } else { 1 });
                }
                side.push((ChunkType(*name), data));
            }
        }
        kept
    }

    /// Writes the chunks and `pixels`.
    pub(crate) fn write_around(
        &self,
        pixels: &[u8],
        writer: &mut Writer<impl Write>,
    ) -> Result<(), EncodingError> {
        let write = |chunks: &[Chunk], writer: &mut Writer<_>| {
            (chunks.iter()).try_for_each(|(name, data)| writer.write_chunk(*name, data))
        };
        write(&self.before, writer)?;
        writer.write_image_data(pixels)?;
        write(&self.after, writer)
    }
}

/// The name, data and stated checksum of each whole chunk in the file `png`.
fn chunks(png: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8], u32)> {
    const SIGNATURE_LEN: usize = 8;
    let mut rest = png.get(SIGNATURE_LEN..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (len, tail) = rest.split_first_chunk()?;
        let (name, tail) = tail.split_first_chunk()?;
        let (data, tail) = tail.split_at_checked(u32::from_be_bytes(*len) as usize)?;
        let (crc, tail) = tail.split_first_chunk()?;
        rest = tail;
        Some((name, data, u32::from_be_bytes(*crc)))
    })
}
