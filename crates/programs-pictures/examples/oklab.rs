//! sRGB to Björn Ottosson's Oklab and back, scaling the chroma on the way.
//!
//! With no argument it takes every 8-bit colour there and back. With a PNG it writes a new one.

use std::array::from_fn;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use num_traits::{AsPrimitive, Float};
use programs_pictures::{Picture, hash, note, race, say};
use rootmath::{Formula, formula};

mod flags {
    use std::path::PathBuf;

    xflags::xflags! {
        cmd oklab {
            /// A PNG in sRGB (default: check the round trip of all 2^24 colours)
            optional input: PathBuf
            /// The PNG to write, which must not exist (default: INPUT-chroma.png)
            optional output: PathBuf
            /// From 0 for grey, through 1 for no change, up to 100 (default: 1.5)
            optional --chroma factor: f32
        }
    }
}

fn main() -> ExitCode {
    programs_pictures::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Oklab::from_env()?;
    let Some(input) = args.input else {
        ensure!(args.chroma.is_none(), "--chroma needs a PNG");
        return round_trip();
    };
    let chroma = args.chroma.unwrap_or(1.5);
    ensure!(
        (0.0..=100.0).contains(&chroma),
        "--chroma must be from 0 to 100"
    );
    let output = args.output.unwrap_or_else(|| {
        let mut name = input.file_stem().unwrap_or_default().to_owned();
        name.push("-chroma.png");
        input.with_file_name(name)
    });
    repaint(&input, &output, chroma)
}

fn round_trip() -> Result<()> {
    let colours = (0..1 << 24).flat_map(|i: u32| [16, 8, 0].map(|bit| (i >> bit) as u16 & 255));
    let before: Vec<u16> = colours.collect();
    let job = Job::<f32>::new(3, 255, 1.0);
    let (after, plain) = race("round trip", || job.run(&before), || job.run_plain(&before));
    let changed = pixels_changed(3, &before, &after);
    say!(
        "round trip: colours {}, changed {changed}",
        before.len() / 3
    )?;
    note!(
        "round trip in plain Rust: changed {}",
        pixels_changed(3, &before, &plain)
    );

    // The round trip hides small errors, so show the bits of Oklab itself as well.
    let mut hashes = crc32fast::Hasher::new();
    let mut lab = [0.0; 3 * BLOCK];
    for pixels in before.chunks(3 * BLOCK) {
        job.to_oklab().in_place(job.planes(pixels, &mut lab));
        hashes.update(bytemuck::cast_slice(&lab));
    }
    say!("Oklab: hash {:08x}", hashes.finalize())?;
    for (name, light) in [
        ("red", [1.0, 0.0, 0.0]),
        ("green", [0.0, 1.0, 0.0]),
        ("blue", [0.0, 0.0, 1.0]),
    ] {
        let [l, a, b] = job.to_oklab().at(light);
        say!("{name}: L {l}, a {a}, b {b}")?;
    }
    ensure!(changed == 0, "some colours did not survive");
    Ok(())
}

fn repaint(input: &Path, output: &Path, chroma: f32) -> Result<()> {
    ensure!(
        !output.exists(),
        "{} exists: remove it or name another output",
        output.display()
    );
    let mut picture = Picture::read(input)?;
    let changed = match (picture.channels(), picture.white()) {
        // A grey picture has no chroma to scale.
        (..3, _) => 0,
        (_, 255) => scale_chroma::<f32>(&mut picture, chroma),
        // Next to black a 16-bit step is 1.2e-6 of white's light. In a saturated colour the dark
        // channel is a difference of terms near 4, and `f32` rounds those by as much.
        _ => scale_chroma::<f64>(&mut picture, chroma),
    };
    picture.write(output)?;
    let pixels = picture.samples.len() / picture.channels();
    say!(
        "picture: pixels {pixels}, changed {changed}, hash {}",
        hash(&picture.samples)
    )?;
    note!("wrote {}", output.display());
    Ok(())
}

/// Returns the number of pixels that changed.
fn scale_chroma<T: Light>(picture: &mut Picture, chroma: f32) -> usize {
    let (channels, before) = (picture.channels(), &picture.samples);
    let job = Job::<T>::new(channels, picture.white(), chroma);
    let (after, plain) = race("picture", || job.run(before), || job.run_plain(before));
    let differing = pixels_changed(channels, &after, &plain);
    note!("picture in plain Rust: differing {differing}");
    let changed = pixels_changed(channels, before, &after);
    picture.samples = after;
    changed
}

fn pixels_changed(channels: usize, before: &[u16], after: &[u16]) -> usize {
    let pixels = before.chunks(channels).zip(after.chunks(channels));
    pixels.filter(|(before, after)| before != after).count()
}

/// The type that the conversion computes in.
trait Light: rootmath::Float + Float + AsPrimitive<u16> {}
impl Light for f32 {}
impl Light for f64 {}

type Mix = [[f64; 3]; 3];

/// The two matrices that define Oklab. A cube root comes between them.
const RGB_TO_CONES: Mix = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
];
const ROOTS_TO_LAB: Mix = [
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
];

/// sRGB's curve: where its line ends, that line's slope, the power's gain and offset, and ½ to round with.
const CURVE: [f64; 5] = [0.0031308, 12.92, 1.055, 0.055, 0.5];

fn inverse(m: Mix) -> Mix {
    let at = |r: usize, c: usize| m[r % 3][c % 3];
    let cofactor = |r, c| at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
    let determinant: f64 = (0..3).map(|c| m[0][c] * cofactor(0, c)).sum();
    from_fn(|r| from_fn(|c| cofactor(c, r) / determinant))
}

/// Pixels go through the steps this many at a time, to stay in the first-level cache.
const BLOCK: usize = 1024;

/// The conversion for one pixel format.
struct Job<T> {
    channels: usize,
    white: T,
    chroma: T,
    /// That of sRGB's curve from light to samples.
    exponent: T,
    /// The linear light of each sample value.
    linear: Vec<T>,
    /// To cones, to Oklab, and back from each.
    mixes: [[[T; 3]; 3]; 4],
}

impl<T: Light> Job<T> {
    fn new(channels: usize, white: u16, chroma: f32) -> Self {
        let linear = (0..=white).map(|sample| match f64::from(sample) / f64::from(white) {
            x @ ..=0.04045 => T::from_f64(x / 12.92),
            x => T::from_f64(rootmath::pow((x + 0.055) / 1.055, 2.4)),
        });
        let mixes = [
            RGB_TO_CONES,
            ROOTS_TO_LAB,
            inverse(ROOTS_TO_LAB),
            inverse(RGB_TO_CONES),
        ];
        Self {
            channels,
            white: T::from_f64(white.into()),
            chroma: T::from_f64(chroma.into()),
            exponent: T::ONE / T::from_f64(2.4),
            linear: linear.collect(),
            mixes: mixes.map(|m| m.map(|row| row.map(T::from_f64))),
        }
    }

    fn run(&self, samples: &[u16]) -> Vec<u16> {
        let mut samples = samples.to_vec();
        let mut planes = [T::ZERO; 3 * BLOCK];
        for pixels in samples.chunks_mut(self.channels * BLOCK) {
            let mut planes = self.planes(pixels, &mut planes);
            self.to_oklab()
                .in_place(planes.each_mut().map(|plane| &mut **plane));
            self.to_levels()
                .in_place(planes.each_mut().map(|plane| &mut **plane));
            for (c, plane) in planes.iter().enumerate() {
                for (&level, pixel) in plane.iter().zip(pixels.chunks_exact_mut(self.channels)) {
                    pixel[c] = level.as_();
                }
            }
        }
        samples
    }

    /// The pixels' linear light, as a plane of `room` for each colour.
    fn planes<'a>(&self, pixels: &[u16], room: &'a mut [T]) -> [&'a mut [T]; 3] {
        let mut planes = room.chunks_mut(pixels.len() / self.channels);
        from_fn(|c| {
            let plane = planes.next().expect("there is room for three");
            for (light, pixel) in plane.iter_mut().zip(pixels.chunks_exact(self.channels)) {
                *light = self.linear[usize::from(pixel[c])];
            }
            plane
        })
    }

    fn to_oklab(&self) -> impl Formula<T, 3, 3> {
        let (to_cones, to_lab) = (mix(&self.mixes[0]), mix(&self.mixes[1]));
        formula!(|r: T, g, b| {
            let [l, m, s] = to_cones.at([r, g, b]);
            to_lab.at([l.cbrt(), m.cbrt(), s.cbrt()])
        })
    }

    /// From Oklab to sRGB with the new chroma, clipped. A level's whole part is the nearest sample value.
    fn to_levels(&self) -> impl Formula<T, 3, 3> {
        let (to_roots, to_light) = (mix(&self.mixes[2]), mix(&self.mixes[3]));
        let ([knee, slope, gain, offset, half], chroma) = (CURVE.map(T::from_f64), self.chroma);
        let (exponent, white) = (self.exponent, self.white);
        let level = formula!(|light: T| {
            let light = light.clamp(0.0, 1.0);
            let encoded = if light <= knee {
                slope * light
            } else {
                gain * light.powf(exponent) - offset
            };
            encoded * white + half
        });
        formula!(|l: T, a, b| {
            let [l, m, s] = to_roots.at([l, a * chroma, b * chroma]);
            let [r, g, b] = to_light.at([l * l * l, m * m * m, s * s * s]);
            [level.at(r), level.at(g), level.at(b)]
        })
    }

    /// The same steps a pixel at a time on the standard library, to time against.
    fn run_plain(&self, samples: &[u16]) -> Vec<u16> {
        let [knee, slope, gain, offset, half] = CURVE.map(T::from_f64);
        let mix =
            |m: usize, [x, y, z]: [T; 3]| self.mixes[m].map(|r| r[0] * x + r[1] * y + r[2] * z);
        let mut samples = samples.to_vec();
        for pixel in samples.chunks_exact_mut(self.channels) {
            let rgb = from_fn(|c| self.linear[usize::from(pixel[c])]);
            let [l, a, b] = mix(1, mix(0, rgb).map(Float::cbrt));
            let cones = mix(2, [l, a * self.chroma, b * self.chroma]).map(|x| x * x * x);
            for (sample, light) in pixel.iter_mut().zip(mix(3, cones)) {
                let light = Float::clamp(light, T::ZERO, T::ONE);
                let encoded = if light <= knee {
                    slope * light
                } else {
                    gain * light.powf(self.exponent) - offset
                };
                *sample = (encoded * self.white + half).as_();
            }
        }
        samples
    }
}

/// Multiplies by a matrix.
fn mix<T: Light>(m: &[[T; 3]; 3]) -> impl Formula<T, 3, 3> {
    formula!(|x: T, y, z| [
        x * m[0][0] + y * m[0][1] + z * m[0][2],
        x * m[1][0] + y * m[1][1] + z * m[1][2],
        x * m[2][0] + y * m[2][1] + z * m[2][2],
    ])
}
