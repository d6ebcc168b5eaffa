//! Sentence embeddings with all-MiniLM-L6-v2, and a search for the lines nearest to a query.
//!
//! A line has the same bits alone or in any batch, on any number of threads and on every back end.

mod encoder;
mod lines;
#[path = "../loading/mod.rs"]
mod loading;
mod model;
mod plain;
mod tokenizer;

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cpumath_simd::{self as simd, Backend, Matrix};
use indicatif::ProgressBar;
use programs_base::{hash, note, race, say};
use rayon::prelude::*;

use lines::Line;
use model::{Model, WIDTH};
use tokenizer::Tokenizer;

mod flags {
    use std::path::PathBuf;

    xflags::xflags! {
        cmd embed {
            /// Text, of which each line that is not blank is embedded (default: a few sentences)
            optional input: PathBuf
            /// Where to write the vectors, a line each. It must not exist
            optional output: PathBuf
            /// Show the lines nearest in meaning to this
            optional -q, --query text: String
            /// How many of them (default: 3)
            optional --top count: usize
            /// A folder with model.safetensors and tokenizer.json (default: download them)
            optional --model folder: PathBuf
            /// Lines in a batch, up to 256 (default: 32)
            optional --batch count: usize
            /// Threads, up to 1024 (default: one for each core)
            optional --threads count: usize
        }
    }
}

/// The largest input file.
const MAX_BYTES: u64 = 1 << 30;
/// The default input, written for this project, and the default query with it.
const SENTENCES: &[u8] = include_bytes!("../../data/sentences.txt");
const QUERY: &str = "How do I bake bread?";

#[allow(unsafe_code)]
fn main() -> ExitCode {
    // SAFETY: no other thread has started yet.
    unsafe { loading::set_home() };
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Embed::from_env()?;
    let batch = args.batch.unwrap_or(32);
    ensure!((1..=256).contains(&batch), "--batch must be from 1 to 256");
    loading::start_threads(args.threads)?;
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    let input = match args.input.as_deref() {
        Some(path) => Some((path, open(path).with_context(|| cannot_read(path))?)),
        None => None,
    };
    if let Some(path) = &args.output {
        programs_base::check_creatable(path)?;
    }

    let source = loading::Source {
        name: model::NAME,
        folder: args.model.as_deref(),
    };
    let tokenizer = source.load("tokenizer.json", Tokenizer::read)?;
    let (lines, query) = match input {
        Some((path, file)) => (
            lines::read(file, &tokenizer).with_context(|| cannot_read(path))?,
            args.query,
        ),
        None => (
            lines::read(SENTENCES, &tokenizer)?,
            args.query.or(Some(QUERY.into())),
        ),
    };
    let model = source.load("model.safetensors", Model::read)?;
    let start = Instant::now();
    let (vectors, tokens) = embed_all(&tokenizer, &model, &lines, batch)?;
    let (time, threads) = (start.elapsed(), rayon::current_num_threads());
    note!(
        "all lines: {time:.2?} on {}, threads {threads}, tokens a second {:.0}",
        Backend::active(),
        tokens as f64 / time.as_secs_f64()
    );
    if let Some(path) = &args.output {
        programs_base::write_new(path, |file| write(file, &vectors))?;
    }
    say!(
        "embeddings: lines {}, tokens {tokens}, hash {}",
        lines.len(),
        hash(&vectors)
    )?;
    if let Some(query) = query {
        let query = encoder::embed(&model, &[tokenizer.tokenize(&query)?.0]);
        search(&query, &vectors, &lines, args.top.unwrap_or(3))?;
    }

    let first = [tokenizer.tokenize(&lines[0].text)?.0];
    let weights = plain::unpack(&model);
    let (ours, plain) = race(
        "first line",
        || encoder::embed(&model, &first),
        || plain::embed(&model, &weights, &first[0]),
    );
    let distance = simd::dist_sq(&ours, &plain).sqrt();
    note!("first line in plain Rust: distance {distance:.1e}");
    Ok(())
}

fn open(path: &Path) -> Result<BufReader<File>> {
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= MAX_BYTES,
        "it has more than {MAX_BYTES} bytes"
    );
    Ok(BufReader::new(file))
}

/// The vectors, one after the other, and the number of tokens.
fn embed_all(
    tokenizer: &Tokenizer,
    model: &Model,
    lines: &[Line],
    batch: usize,
) -> Result<(Vec<f32>, usize)> {
    let mut vectors = vec![0.0; lines.len() * WIDTH];
    let progress = ProgressBar::new(lines.len() as u64);
    let batches = lines
        .par_chunks(batch)
        .zip(vectors.par_chunks_mut(batch * WIDTH));
    let counts = batches.map(|(lines, vectors)| {
        let mut sentences = Vec::new();
        for Line { number, text } in lines {
            let (tokens, is_cut) = tokenizer
                .tokenize(text)
                .with_context(|| format!("line {number}"))?;
            if is_cut {
                progress
                    .suspend(|| note!("line {number} is cut to its first {} tokens", tokens.len()));
            }
            sentences.push(tokens);
        }
        vectors.copy_from_slice(&encoder::embed(model, &sentences));
        progress.inc(lines.len() as u64);
        Ok(sentences.iter().map(Vec::len).sum::<usize>())
    });
    let tokens = counts.sum::<Result<usize>>()?;
    progress.finish_and_clear();
    Ok((vectors, tokens))
}

/// Each number has the fewest digits that give its bits back.
fn write(file: &mut dyn Write, vectors: &[f32]) -> io::Result<()> {
    for vector in vectors.chunks(WIDTH) {
        writeln!(
            file,
            "{}",
            Vec::from_iter(vector.iter().map(f32::to_string)).join("\t")
        )?;
    }
    Ok(())
}

fn search(query: &[f32], vectors: &[f32], lines: &[Line], top: usize) -> Result<()> {
    let mut cosines = vec![0.0; lines.len()];
    simd::matvec(
        Matrix::new(vectors, lines.len(), WIDTH)?,
        query,
        &mut cosines,
    );
    let mut ranked = Vec::from_iter(cosines.iter().zip(lines));
    ranked.sort_by(|a, b| b.0.total_cmp(a.0));
    // Quoted, so that a control character in the text cannot reach the terminal.
    for (cosine, Line { number, text }) in ranked.into_iter().take(top) {
        say!("line {number}: cosine {cosine}, {text:?}")?;
    }
    Ok(())
}
