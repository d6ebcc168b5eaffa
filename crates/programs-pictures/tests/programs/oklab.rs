use std::fs;
use std::io::Cursor;

use cpumath_simd::Backend;
use png::{BitDepth, ColorType, Decoder, Encoder};
use programs_pictures::Picture;

use crate::pictures::{Chunk, encode, framed, orange, row_info, samples, with_chunks};
use crate::run::{Folder, figure, on, once, refuses};

#[test]
fn all_colours_survive_with_the_same_oklab_bits_everywhere() {
    let runs: Vec<_> = Backend::available()
        .map(|backend| on(backend, "oklab", &[]))
        .collect();
    let stdout = &runs[0].stdout;
    assert!(runs.iter().all(|run| run.stdout == *stdout));
    assert_eq!(figure(stdout, "round trip", "colours"), f64::from(1 << 24));
    assert_eq!(figure(stdout, "round trip", "changed"), 0.0);
    // Any invertible mistake would survive the trip, so compare with a known colour.
    for (axis, known) in [("L", 0.627955), ("a", 0.224863), ("b", 0.125846)] {
        assert!(
            (figure(stdout, "red", axis) - known).abs() < 1e-6,
            "{stdout}"
        );
    }
}

#[test]
fn every_back_end_paints_the_same_picture() {
    let folder = Folder::new("paint");
    // It ends partway through a block, and has colours that get clipped.
    let data: Vec<u8> = (0..2500 * 8u32)
        .map(|i| (i.wrapping_mul(2_654_435_761) >> 24) as u8)
        .collect();
    let info = row_info(2500, ColorType::Rgba, BitDepth::Sixteen);
    let input = folder.file("in.png", encode(info, &data));
    let before = samples(&input);
    for backend in Backend::available() {
        let output = folder.path(backend.name());
        let run = on(backend, "oklab", &[&input, &output]);
        assert_eq!(figure(&run.stdout, "picture", "changed"), 2500.0);
        let after = samples(&output);
        assert_eq!(after, samples(&folder.path("scalar")));
        assert!(
            (3..after.len())
                .step_by(4)
                .all(|alpha| after[alpha] == before[alpha])
        );
    }
}

#[test]
fn chroma_runs_from_grey_to_vivid() {
    let folder = Folder::new("chroma");
    let input = folder.file("in.png", orange());
    let scaled = |chroma| {
        once("oklab", &[&input, &folder.path(chroma), "--chroma", chroma]);
        samples(&folder.path(chroma))
    };
    // The steps of the definition, evaluated in f64.
    assert_eq!(scaled("0"), [142; 3]);
    assert_eq!(scaled("0.5"), [173, 133, 100]);
    assert_eq!(scaled("1"), [200, 120, 40]);
    assert_eq!(scaled("2"), [249, 74, 0]);
}

#[test]
fn chroma_1_changes_no_16_bit_pixel() {
    // Every level of each channel beside black and white, beside each other, and near black.
    let edges = (0..=u16::MAX).flat_map(|v| {
        let (dark, other) = (v % 64, v.wrapping_mul(40_503));
        [
            [v, 0, 0],
            [v, 0, !0],
            [v, !0, 0],
            [v, !0, !0],
            [dark, other, !0],
            [v, dark, other],
            [v; 3],
        ]
    });
    let turned = edges.flat_map(|[r, g, b]| [r, g, b, g, b, r, b, r, g]);
    let before: Vec<u16> = turned.collect();
    let data: Vec<u8> = before.iter().flat_map(|s| s.to_be_bytes()).collect();
    let mut info = row_info(21, ColorType::Rgb, BitDepth::Sixteen);
    info.height = 1 << 16;

    let folder = Folder::new("identity");
    let input = folder.file("in.png", encode(info, &data));
    let run = once("oklab", &[&input, "--chroma", "1"]);
    assert_eq!(figure(&run.stdout, "picture", "changed"), 0.0);
    assert!(samples(&folder.path("in-chroma.png")) == before);
}

fn repainted(test: &str, png: &[u8]) -> Vec<u8> {
    let folder = Folder::new(test);
    once("oklab", &[&folder.file("in.png", png)]);
    fs::read(folder.path("in-chroma.png")).unwrap()
}

fn position(png: &[u8], bytes: &[u8]) -> Option<usize> {
    png.windows(bytes.len()).position(|window| window == bytes)
}

#[test]
fn what_the_colours_mean_is_kept() {
    // The profile is the byte `p`, in a stored zlib block.
    let chunks: [Chunk; 8] = [
        (b"cICP", &[12, 13, 0, 1]),
        (
            b"iCCP",
            b"Display P3\0\0\x78\x01\x01\x01\0\xfe\xffp\0\x71\0\x71",
        ),
        (b"sRGB", &[1]),
        (b"gAMA", &[0, 0, 0xb1, 0x8e]),
        (b"cHRM", &[0, 0, 0x7a, 0x26].repeat(8)),
        (b"sBIT", &[5, 6, 5]),
        (b"mDCV", &[7; 24]),
        (b"cLLI", &[0, 0x98, 0x96, 0x80, 0, 0x26, 0x25, 0xa0]),
    ];
    let output = repainted("colour", &with_chunks(&orange(), &chunks));
    let pixels = position(&output, b"IDAT").unwrap();
    for chunk in chunks {
        let found = position(&output, &framed(chunk));
        assert!(found.is_some_and(|at| at < pixels), "{chunk:?}");
    }
}

#[test]
fn a_damaged_or_late_colour_chunk_does_not_come_into_force() {
    let mut png = with_chunks(&orange(), &[(b"sRGB", &[1])]);
    png[41] = 2;
    let (late, end) = (framed((b"gAMA", &[0, 1, 0, 0])), png.len() - 12);
    png.splice(end..end, late.clone());
    let output = repainted("late", &png);
    assert_eq!(position(&output, b"sRGB"), None);
    assert!(position(&output, &late) > position(&output, b"IDAT"));
}

#[test]
fn significant_bits_cover_a_new_alpha_channel() {
    let mut indexed = row_info(1, ColorType::Indexed, BitDepth::Eight);
    indexed.palette = Some(vec![200, 120, 40].into());
    indexed.trns = Some(vec![77].into());
    let mut keyed = row_info(1, ColorType::Grayscale, BitDepth::Two);
    keyed.trns = Some(vec![0, 1].into());
    for (info, before, after) in [
        (indexed, &[5, 6, 5][..], &[5, 6, 5, 8][..]),
        (keyed, &[2], &[2, 1]),
    ] {
        let output = repainted(
            "sbit",
            &with_chunks(&encode(info, &[0]), &[(b"sBIT", before)]),
        );
        assert!(position(&output, &framed((b"sBIT", after))).is_some());
    }
}

#[test]
fn palettes_greys_and_metadata_come_through() {
    let folder = Folder::new("formats");
    let mut indexed = row_info(2, ColorType::Indexed, BitDepth::Four);
    indexed.palette = Some(vec![1, 2, 3, 200, 120, 40].into());
    indexed.trns = Some(vec![255, 77].into());
    indexed.exif_metadata = Some(b"MM\0*\0\0\0\x08\0\0".into());
    indexed.icc_profile = Some(b"a profile".into());
    let input = folder.file("indexed.png", encode(indexed.clone(), &[0x10]));
    once("oklab", &[&input, "--chroma", "1"]);
    let output = folder.path("indexed-chroma.png");
    assert_eq!(samples(&output), [200, 120, 40, 77, 1, 2, 3, 255]);
    let reader = Decoder::new(Cursor::new(fs::read(output).unwrap()))
        .read_info()
        .unwrap();
    assert_eq!(reader.info().exif_metadata, indexed.exif_metadata);
    assert_eq!(reader.info().icc_profile, indexed.icc_profile);

    let grey = row_info(2, ColorType::GrayscaleAlpha, BitDepth::Eight);
    once(
        "oklab",
        &[&folder.file("grey.png", encode(grey, &[9, 8, 7, 6]))],
    );
    assert_eq!(samples(&folder.path("grey-chroma.png")), [9, 8, 7, 6]);
}

#[test]
fn no_file_is_ever_replaced() {
    let folder = Folder::new("replace");
    let input = folder.file("in.png", orange());
    let earlier = folder.file("in-chroma.png", "earlier work");
    refuses("oklab", &[&input], "exists");
    refuses("oklab", &[&input, &input], "exists");
    let mut picture = Picture::read(input.as_ref()).unwrap();
    picture.samples.fill(0);
    assert!(picture.write(input.as_ref()).is_err());
    assert_eq!(fs::read(input).unwrap(), orange());
    assert_eq!(fs::read(earlier).unwrap(), b"earlier work");
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    let folder = Folder::new("oklab-errors");
    let mut huge = Vec::new();
    Encoder::new(&mut huge, 100_000, 100_000)
        .write_header()
        .unwrap();
    let mut animation = Vec::new();
    let mut encoder = Encoder::new(&mut animation, 1, 1);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[1]).unwrap();
    writer.write_image_data(&[2]).unwrap();
    writer.finish().unwrap();

    for (contents, reason) in [
        (&huge[..], "100000 x 100000 is more than the limit"),
        (&animation, "animation"),
        (&orange()[..45], "cannot read"),
        (b"GIF89a, not a PNG", "signature"),
    ] {
        refuses("oklab", &[&folder.file("in.png", contents)], reason);
    }
    refuses(
        "oklab",
        &[&folder.file("in.png", orange()), "--chroma", "nan"],
        "--chroma must",
    );
    refuses("oklab", &["--chroma", "2"], "needs a PNG");
    assert!(!fs::exists(folder.path("in-chroma.png")).unwrap());
}
