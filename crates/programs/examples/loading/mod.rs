//! Finding, reading and recognising a model's files, for `embed` and `chat`.

mod hub;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Error, Result, ensure};
use safetensors::{Dtype, SafeTensors};
use tokenizers::Tokenizer;

pub use hub::{Source, set_home};

const OTHER: &str = "these are another model's weights";
/// No file of either model is as long, so a longer one need not be read.
const MAX_BYTES: u64 = 300 << 20;

/// Starts rayon's pool with the `--threads` that were asked for.
pub fn start_threads(count: Option<usize>) -> Result<()> {
    ensure!(
        count.is_none_or(|count| (1..=1024).contains(&count)),
        "--threads must be from 1 to 1024"
    );
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.unwrap_or(0));
    Ok(pool.build_global()?)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let len = file.metadata()?.len();
    ensure!(
        len <= MAX_BYTES,
        "this is another model's file: it has {len} bytes"
    );
    bytes.reserve_exact(len as usize);
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a `tokenizer.json` whose vocabulary has the CRC-32 `due`. Other models have one of the same size.
pub fn read_tokenizer(path: &Path, due: u32) -> Result<Tokenizer> {
    let tokenizer = Tokenizer::from_bytes(read(path)?).map_err(Error::msg)?;
    let ids = 0..tokenizer.get_vocab_size(true) as u32;
    let vocabulary = Vec::from_iter(ids.filter_map(|id| tokenizer.id_to_token(id)));
    let crc = crc32fast::hash(vocabulary.join("\n").as_bytes());
    ensure!(
        crc == due,
        "this is another model's vocabulary: its CRC-32 is {crc:08x}, not {due:08x}"
    );
    Ok(tokenizer)
}

/// Has `build` make a model from a `model.safetensors`. The tensors that it takes, in that order, must have the
/// CRC-32 `due`, as other models have the same shapes.
pub fn read_weights<M>(
    path: &Path,
    due: u32,
    build: impl FnOnce(&mut Tensors) -> Result<M>,
) -> Result<M> {
    let bytes = read(path)?;
    let mut tensors = Tensors {
        file: SafeTensors::deserialize(&bytes)?,
        crc: crc32fast::Hasher::new(),
    };
    let model = build(&mut tensors)?;
    let crc = tensors.crc.finalize();
    ensure!(
        crc == due,
        "{OTHER}: their CRC-32 is {crc:08x}, not {due:08x}"
    );
    Ok(model)
}

pub struct Tensors<'a> {
    file: SafeTensors<'a>,
    crc: crc32fast::Hasher,
}

impl Tensors<'_> {
    /// The elements of a tensor that must have this type and shape.
    pub fn take<T, const BYTES: usize>(
        &mut self,
        name: &str,
        (dtype, shape): (Dtype, &[usize]),
        from_le_bytes: impl Fn([u8; BYTES]) -> T,
    ) -> Result<Vec<T>> {
        let tensor = self.file.tensor(name).context(OTHER)?;
        ensure!(
            (tensor.dtype(), tensor.shape()) == (dtype, shape),
            "{OTHER}: {name} is {:?} {:?}, not {dtype:?} {shape:?}",
            tensor.dtype(),
            tensor.shape()
        );
        self.crc.update(tensor.data());
        let (elements, _) = tensor.data().as_chunks();
        Ok(elements.iter().copied().map(from_le_bytes).collect())
    }
}
