//! PNG files as plain samples.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use png::{BitDepth, Decoder, Encoder, Info, Transformations};

use crate::colour_chunks::ColourChunks;

/// A still picture with 8 or 16 bits to a sample.
pub struct Picture {
    /// Pixel after pixel, each of [`channels`](Self::channels) samples.
    pub samples: Vec<u16>,
    info: Info<'static>,
    colour: ColourChunks,
}

impl Picture {
    /// The most pixels that [`read`](Self::read) accepts.
    pub const MAX_PIXELS: u64 = 1 << 27;

    /// Reads a PNG, expanding its palette if it has one.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, animated or too large.
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Writes a new PNG, with the colour space, resolution and Exif data of the one that was read.
    ///
    /// # Errors
    /// If the file cannot be written, or exists: nothing is ever replaced.
    pub fn write(&self, path: &Path) -> Result<()> {
        let bytes = self.encode()?;
        crate::write_new(path, |file| file.write_all(&bytes))
    }

    /// 1 for grey, 2 for grey and alpha, 3 for RGB and 4 for RGBA.
    pub fn channels(&self) -> usize {
        self.info.color_type.samples()
    }

    /// The largest value of a sample.
    pub fn white(&self) -> u16 {
        match self.info.bit_depth {
            BitDepth::Sixteen => u16::MAX,
            _ => u8::MAX.into(),
        }
    }

    fn decode(path: &Path) -> Result<Self> {
        // The header alone, so that a file that is too large or no PNG is refused unread.
        let (mut file, mut source) = (File::open(path)?, Vec::new());
        (&file).take(1024).read_to_end(&mut source)?;
        let (width, height) = Decoder::new(Cursor::new(&source))
            .read_header_info()?
            .size();
        ensure!(
            u64::from(width) * u64::from(height) <= Self::MAX_PIXELS,
            "{width} x {height} is more than the limit of {} pixels",
            Self::MAX_PIXELS
        );
        file.read_to_end(&mut source)?;
        let mut decoder = Decoder::new(Cursor::new(&source));
        decoder.set_transformations(Transformations::EXPAND);
        let mut reader = decoder.read_info()?;
        ensure!(!reader.info().is_animated(), "it is an animation");
        let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        // Exif data, which says which way is up, may follow the pixels.
        reader.finish()?;

        let mut info = Info::with_size(width, height);
        info.color_type = frame.color_type;
        info.bit_depth = frame.bit_depth;
        info.pixel_dims = reader.info().pixel_dims;
        info.exif_metadata = reader.info().exif_metadata.clone();
        let colour = ColourChunks::read(&source, reader.info(), frame.color_type);
        let samples = match frame.bit_depth {
            BitDepth::Sixteen => {
                let (samples, _) = bytes.as_chunks();
                samples.iter().copied().map(u16::from_be_bytes).collect()
            }
            _ => bytes.into_iter().map(u16::from).collect(),
        };
        Ok(Self {
            samples,
            info,
            colour,
        })
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let samples = self.samples.iter();
        let pixels: Vec<u8> = match self.info.bit_depth {
            BitDepth::Sixteen => samples.flat_map(|sample| sample.to_be_bytes()).collect(),
            _ => samples.map(|&sample| sample as u8).collect(),
        };
        let mut bytes = Vec::new();
        let mut writer = Encoder::with_info(&mut bytes, self.info.clone())?.write_header()?;
        self.colour.write_around(&pixels, &mut writer)?;
        writer.finish()?;
        Ok(bytes)
    }
}
