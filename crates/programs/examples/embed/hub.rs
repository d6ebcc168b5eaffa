//! Where the model's files come from: a folder, or the model hub by way of its usual cache.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// Finds the model's `file`, in `folder` or else on the hub, and gives its path to `read`.
pub fn load<T>(
    folder: Option<&Path>,
    file: &str,
    read: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    let path = match folder {
        Some(folder) => folder.join(file),
        None => download(file).with_context(|| {
            format!("cannot download {file} of {NAME}; --model names a folder that has it")
        })?,
    };
    read(&path).with_context(|| format!("cannot load {NAME} from {}", path.display()))
}

/// Sets `HOME` to the user's home folder. Without it, as on Windows or in a service, the hub's client
/// would keep its cache and look for its token in `/tmp`.
///
/// # Safety
/// No other thread may be running.
#[allow(unsafe_code)]
pub unsafe fn set_home() {
    if let Some(home) = env::home_dir() {
        // SAFETY: no other thread can be reading the environment.
        unsafe { env::set_var("HOME", home) };
    }
}

#[cfg(feature = "embed")]
fn download(file: &str) -> Result<PathBuf> {
    let (owner, name) = hf_hub::split_id(NAME);
    let model = hf_hub::HFClientSync::new()?.model(owner, name);
    let path = model.download_file().filename(file).send()?;
    programs_base::note!("using {}", path.display());
    Ok(path)
}

#[cfg(not(feature = "embed"))]
fn download(_: &str) -> Result<PathBuf> {
    anyhow::bail!("this build lacks the feature `embed`")
}
