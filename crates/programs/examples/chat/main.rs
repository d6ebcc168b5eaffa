//! A conversation with SmolLM2-135M-Instruct, on its `bf16` weights.
//!
//! Every logit has the same bits whether the prompt goes in at once, in pieces or token by token, on any number
//! of threads and on every back end. So an answer follows from the messages and the seed alone.

mod decoder;
#[path = "../loading/mod.rs"]
mod loading;
mod model;
mod sampler;
mod tokenizer;

use std::io::{self, Write};
use std::mem;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cpumath_simd::Backend;
use programs_base::note;

use decoder::Decoder;
use model::{CONTEXT, Model};
use sampler::Sampler;
use tokenizer::Tokenizer;

mod flags {
    use std::path::PathBuf;

    xflags::xflags! {
        cmd chat {
            /// The first message (default: a built-in question, or none with --interactive)
            optional message: String
            /// Go on with a message from each line of stdin
            optional -i, --interactive
            /// The system message (default: the model's own)
            optional --system text: String
            /// Sample at this temperature; 0 takes the likeliest token (default: 0, or 0.7 with --seed)
            optional --temperature value: f32
            /// The seed of the sampling (default: 1)
            optional --seed number: u64
            /// The most tokens in an answer (default: 512)
            optional --tokens count: usize
            /// Write the logits after each token of the first prompt here, as little-endian f32. It must not exist
            optional --logits file: PathBuf
            /// A folder with model.safetensors and tokenizer.json (default: download them)
            optional --model folder: PathBuf
            /// Tokens of a prompt that go in together, up to 8192 (default: 256)
            optional --batch count: usize
            /// Threads, up to 1024 (default: one for each core)
            optional --threads count: usize
        }
    }
}

/// What the model's chat template puts first.
const SYSTEM: &str = "You are a helpful AI assistant named SmolLM, trained by Hugging Face";
const QUESTION: &str = "What is the capital of France?";

#[allow(unsafe_code)]
fn main() -> ExitCode {
    // SAFETY: no other thread has started yet.
    unsafe { loading::set_home() };
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Chat::from_env()?;
    let (batch, most_tokens) = (args.batch.unwrap_or(256), args.tokens.unwrap_or(512));
    ensure!(
        (1..=CONTEXT).contains(&batch),
        "--batch must be from 1 to {CONTEXT}"
    );
    ensure!(most_tokens > 0, "--tokens must be at least 1");
    let temperature = args.temperature.or(args.seed.map(|_| 0.7));
    let sampler = Sampler::new(temperature.unwrap_or(0.0), args.seed.unwrap_or(1))?;
    loading::start_threads(args.threads)?;
    if let Some(path) = &args.logits {
        programs_base::check_creatable(path)?;
    }

    let source = loading::Source {
        name: model::NAME,
        folder: args.model.as_deref(),
    };
    let tokenizer = source.load("tokenizer.json", Tokenizer::read)?;
    let mut transcript = Transcript {
        tokenizer: &tokenizer,
        tokens: Vec::new(),
        fed: 0,
    };
    transcript.extend(tokenizer.message("system", args.system.as_deref().unwrap_or(SYSTEM))?)?;
    let first = args
        .message
        .as_deref()
        .or((!args.interactive).then_some(QUESTION));
    // Before the weights are read, so that a prompt past the context is refused at once.
    if let Some(message) = first {
        transcript.ask(message)?;
    }

    let model = source.load("model.safetensors", Model::read)?;
    let mut chat = Chat {
        transcript,
        decoder: Decoder::new(&model),
        sampler,
        batch,
        most_tokens,
        logits_file: args.logits.as_deref(),
    };
    if first.is_some() {
        chat.answer()?;
    }
    if args.interactive {
        note!("Type a message on each line.");
        each_line(|message| chat.transcript.ask(message).and_then(|()| chat.answer()))?;
    }
    Ok(())
}

/// Calls `visit` with each line of stdin that is not blank, as soon as it ends.
fn each_line(mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut line = String::new();
    programs_base::read_characters(io::stdin().lock(), |number, character| {
        let outcome = if character != '\n' {
            line.push(character);
            tokenizer::check_length(&line)
        } else {
            match mem::take(&mut line).trim() {
                "" => Ok(()),
                message => visit(message),
            }
        };
        outcome.with_context(|| format!("line {number}"))
    })
}

/// The conversation's tokens, of which the decoder has been `fed` the first.
struct Transcript<'a> {
    tokenizer: &'a Tokenizer,
    tokens: Vec<u32>,
    fed: usize,
}

impl Transcript<'_> {
    fn extend(&mut self, tokens: Vec<u32>) -> Result<()> {
        self.tokens.extend(tokens);
        let len = self.tokens.len();
        ensure!(
            len <= CONTEXT,
            "the prompt has {len} tokens, and the model's context is {CONTEXT}"
        );
        Ok(())
    }

    /// Adds the user's message, and opens the answer.
    fn ask(&mut self, message: &str) -> Result<()> {
        let question = self.tokenizer.message("user", message)?;
        self.extend([question, self.tokenizer.opening("assistant", "")?].concat())
    }

    /// The tokens that the decoder has yet to see.
    fn take_new(&mut self) -> &[u32] {
        &self.tokens[mem::replace(&mut self.fed, self.tokens.len())..]
    }
}

struct Chat<'a> {
    transcript: Transcript<'a>,
    decoder: Decoder<'a>,
    sampler: Sampler,
    batch: usize,
    most_tokens: usize,
    logits_file: Option<&'a Path>,
}

impl Chat<'_> {
    /// Streams the answer to stdout, and reports the speeds and a hash of the logits on stderr.
    fn answer(&mut self) -> Result<()> {
        let (start, before) = (Instant::now(), self.transcript.fed);
        let mut logits = self.read_prompt()?;
        let (prompt_time, asked) = (start.elapsed(), self.transcript.fed);

        let tokenizer = self.transcript.tokenizer;
        let (mut held, mut hash) = (Vec::new(), crc32fast::Hasher::new());
        let limit = loop {
            hash.update(bytemuck::cast_slice(&logits));
            let token = self.sampler.choose(logits);
            if tokenizer::ends_answer(token) {
                break None;
            }
            self.transcript.tokens.push(token);
            held.push(token);
            if !print(&tokenizer.whole_characters(&mut held)?)? {
                break Some("stdout is closed");
            } else if self.transcript.tokens.len() - asked == self.most_tokens {
                break Some("it has as many tokens as --tokens allows");
            } else if self.transcript.tokens.len() > CONTEXT {
                break Some("the context is full");
            }
            logits = self.decoder.feed(self.transcript.take_new(), 1);
        };
        let decoding_time = start.elapsed() - prompt_time;
        print(&(tokenizer.remainder(&held)? + "\n"))?;
        self.transcript.tokens.extend(tokenizer.closing()?);

        if let Some(reason) = limit {
            note!("the answer is cut short, as {reason}");
        }
        let (read, decoded) = (asked - before, self.transcript.fed - asked);
        note!(
            "prompt: tokens {read}, a second {:.0}; decoding: tokens {decoded}, a second {:.1}; on {}, threads {}, hash {:08x}",
            read as f64 / prompt_time.as_secs_f64(),
            decoded as f64 / decoding_time.as_secs_f64(),
            Backend::active(),
            rayon::current_num_threads(),
            hash.finalize()
        );
        Ok(())
    }

    /// Feeds the new tokens in batches, and gives the logits after the last.
    fn read_prompt(&mut self) -> Result<Vec<f32>> {
        let (prompt, mut last) = (self.transcript.take_new(), Vec::new());
        let batches = prompt.chunks(self.batch);
        if let Some(path) = self.logits_file.take() {
            programs_base::write_new(path, |file| {
                for tokens in batches {
                    let all = self.decoder.feed(tokens, tokens.len());
                    all.iter()
                        .try_for_each(|logit| file.write_all(&logit.to_le_bytes()))?;
                    last = all[all.len() - all.len() / tokens.len()..].to_vec();
                }
                Ok(())
            })?;
        } else {
            let count = batches.len();
            for (done, tokens) in (1..).zip(batches) {
                last = self.decoder.feed(tokens, usize::from(done == count));
            }
        }
        Ok(last)
    }
}

/// Writes `text` at once, and returns whether anyone is reading. Control characters are escaped, as the
/// terminal would obey them.
fn print(text: &str) -> Result<bool> {
    let mut stdout = io::stdout().lock();
    let written = text.chars().try_for_each(|character| {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            write!(stdout, "{}", character.escape_default())
        } else {
            write!(stdout, "{character}")
        }
    });
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        outcome => outcome.map(|()| true).context("cannot write to stdout"),
    }
}
