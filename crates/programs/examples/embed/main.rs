//! Sentence embeddings with all-MiniLM-L6-v2, and a search for the lines nearest to a query.
//!
//! A line has the same bits alone or in any batch, on any number of threads and on every back end.

mod encoder;
mod model;
mod plain;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cpumath_simd::{self as simd, Backend, Matrix};
use indicatif::ProgressBar;
use programs::{hash, note, race, say};
use rayon::prelude::*;

use model::{Model, WIDTH};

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

/// The most bytes of text, and the most lines, whose vectors take 1.5 GiB.
const MAX_BYTES: u64 = 1 << 30;
const MAX_LINES: usize = 1 << 20;

fn main() -> ExitCode {
    programs::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Embed::from_env()?;
    let batch = args.batch.unwrap_or(32);
    ensure!((1..=256).contains(&batch), "--batch must be from 1 to 256");
    ensure!(
        args.threads.is_none_or(|count| (1..=1024).contains(&count)),
        "--threads must be from 1 to 1024"
    );
    rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.unwrap_or(0))
        .build_global()?;
    let (text, query) = match &args.input {
        Some(path) => (
            read(path).with_context(|| format!("cannot read {}", path.display()))?,
            args.query,
        ),
        None => (
            include_str!("../../data/sentences.txt").into(),
            args.query.or(Some("How do I bake bread?".into())),
        ),
    };
    let numbered = (1..).zip(programs::lines(&text).map(str::trim));
    let lines: Vec<(u64, &str)> = numbered
        .filter(|(_, line)| !line.is_empty())
        .take(MAX_LINES + 1)
        .collect();
    ensure!(!lines.is_empty(), "there is no text to embed");
    ensure!(
        lines.len() <= MAX_LINES,
        "there are more than {MAX_LINES} lines"
    );
    if let Some(path) = &args.output {
        // Before the long job, so that it is not lost.
        let probe = File::create_new(path).and_then(|_| fs::remove_file(path));
        probe.with_context(|| format!("cannot create {}", path.display()))?;
    }

    let model = Model::load(args.model.as_deref())?;
    let start = Instant::now();
    let (vectors, tokens) = embed_all(&model, &lines, batch)?;
    let (time, threads) = (start.elapsed(), rayon::current_num_threads());
    note!(
        "all lines: {time:.2?} on {}, threads {threads}, tokens a second {:.0}",
        Backend::active(),
        tokens as f64 / time.as_secs_f64()
    );
    if let Some(path) = &args.output {
        write(path, &vectors).with_context(|| format!("cannot write {}", path.display()))?;
    }
    say!(
        "embeddings: lines {}, tokens {tokens}, hash {}",
        lines.len(),
        hash(&vectors)
    )?;
    if let Some(query) = query {
        let query = encoder::embed(&model, &[model.tokenize(&query)?.0]);
        search(&query, &vectors, &lines, args.top.unwrap_or(3))?;
    }

    let first = [model.tokenize(lines[0].1)?.0];
    let (ours, plain) = race(
        "first line",
        || encoder::embed(&model, &first),
        || plain::embed(&model, &first[0]),
    );
    let distance = simd::dist_sq(&ours, &plain).sqrt();
    note!("first line in plain Rust: distance {distance:.1e}");
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    ensure!(
        fs::metadata(path)?.len() <= MAX_BYTES,
        "it has more than {MAX_BYTES} bytes"
    );
    let bytes = fs::read(path)?;
    let text = encoding_rs::UTF_8.decode(&bytes);
    let is_bad =
        |line: &str| line.contains('\0') || text.2 && line.contains(char::REPLACEMENT_CHARACTER);
    if let Some(line) = programs::lines(&text.0).position(is_bad) {
        anyhow::bail!("line {} is not UTF-8 text", line + 1);
    }
    Ok(text.0.into_owned())
}

/// The vectors, one after the other, and the number of tokens.
fn embed_all(model: &Model, lines: &[(u64, &str)], batch: usize) -> Result<(Vec<f32>, usize)> {
    let mut vectors = vec![0.0; lines.len() * WIDTH];
    let progress = ProgressBar::new(lines.len() as u64);
    let batches = lines
        .par_chunks(batch)
        .zip(vectors.par_chunks_mut(batch * WIDTH));
    let counts = batches.map(|(lines, vectors)| {
        let mut sentences = Vec::new();
        for (number, line) in lines {
            let (tokens, is_cut) = model
                .tokenize(line)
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
fn write(path: &Path, vectors: &[f32]) -> Result<()> {
    let mut file = BufWriter::new(File::create_new(path)?);
    for vector in vectors.chunks(WIDTH) {
        writeln!(
            file,
            "{}",
            Vec::from_iter(vector.iter().map(f32::to_string)).join("\t")
        )?;
    }
    Ok(file.flush()?)
}

fn search(query: &[f32], vectors: &[f32], lines: &[(u64, &str)], top: usize) -> Result<()> {
    let mut cosines = vec![0.0; lines.len()];
    simd::matvec(
        Matrix::new(vectors, lines.len(), WIDTH)?,
        query,
        &mut cosines,
    );
    let mut ranked = Vec::from_iter(cosines.iter().zip(lines));
    ranked.sort_by(|a, b| b.0.total_cmp(a.0));
    // Quoted, so that a control character in the text cannot reach the terminal.
    (ranked.iter().take(top))
        .try_for_each(|(cosine, (number, line))| say!("line {number}: cosine {cosine}, {line:?}"))
}
