//! Where a model's files come from: a folder, or the model hub by way of its usual cache.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A model's name on the hub, and the folder to read in its place, if any.
pub struct Source<'a> {
    pub name: &'a str,
    pub folder: Option<&'a Path>,
}

impl Source<'_> {
    /// Finds the model's `file`, and gives its path to `read`.
    pub fn load<T>(&self, file: &str, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let name = self.name;
        let path = match self.folder {
            Some(folder) => folder.join(file),
            None => download(name, file).with_context(|| {
                format!("cannot download {file} of {name}; --model names a folder that has it")
            })?,
        };
        read(&path).with_context(|| format!("cannot load {name} from {}", path.display()))
    }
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

#[cfg(feature = "hub")]
fn download(model: &str, file: &str) -> Result<PathBuf> {
    let (owner, name) = hf_hub::split_id(model);
    let model = hf_hub::HFClientSync::new()?.model(owner, name);
    let path = model.download_file().filename(file).send()?;
    programs_base::note!("using {}", path.display());
    Ok(path)
}

#[cfg(not(feature = "hub"))]
fn download(_: &str, _: &str) -> Result<PathBuf> {
    anyhow::bail!("this build lacks the feature `hub`")
}
