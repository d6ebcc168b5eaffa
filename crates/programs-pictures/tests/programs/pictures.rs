//! Makes small PNG files, and reads their samples.

use png::{BitDepth, ColorType, Encoder, Info};
use programs_pictures::Picture;

/// A chunk's name and data.
pub type Chunk<'a> = (&'a [u8; 4], &'a [u8]);

pub fn row_info(width: usize, color_type: ColorType, bit_depth: BitDepth) -> Info<'static> {
    let mut info = Info::with_size(width as u32, 1);
    (info.color_type, info.bit_depth) = (color_type, bit_depth);
    info
}

pub fn encode(info: Info, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = Encoder::with_info(&mut bytes, info)
        .unwrap()
        .write_header()
        .unwrap();
    writer.write_image_data(data).unwrap();
    writer.finish().unwrap();
    bytes
}

pub fn orange() -> Vec<u8> {
    encode(
        row_info(1, ColorType::Rgb, BitDepth::Eight),
        &[200, 120, 40],
    )
}

pub fn samples(path: &str) -> Vec<u16> {
    Picture::read(path.as_ref()).unwrap().samples
}

/// The bytes that stand for a chunk in a file.
pub fn framed((name, data): Chunk) -> Vec<u8> {
    let crc = crc32fast::hash(&[name, data].concat());
    let len = data.len() as u32;
    [&len.to_be_bytes(), name, data, &crc.to_be_bytes()].concat()
}

/// `png` with `chunks` straight after its header.
pub fn with_chunks(png: &[u8], chunks: &[Chunk]) -> Vec<u8> {
    let (header, rest) = png.split_at(33);
    let chunks: Vec<u8> = chunks.iter().copied().flat_map(framed).collect();
    [header, &chunks, rest].concat()
}
