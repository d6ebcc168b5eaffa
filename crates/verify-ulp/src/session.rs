//! What the rows of one run share, and the unit of work that makes some of them.

use ulp_check::{Case, Format, Profile};

use crate::options::{Exponent, Options};
use crate::report::Row;
use crate::shell;
use crate::subjects::Library;

/// What all the rows of one run share.
pub(crate) struct Session<'a> {
    pub options: &'a Options,
    pub library: &'a Library,
    pub profile: Profile,
    pub cases: Vec<Case>,
}

/// Told of work as it is done.
pub(crate) type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Makes the rows of one operation and type.
pub(crate) struct Job<'a> {
    pub name: &'static str,
    pub exponent: Option<&'a Exponent>,
    /// The name, with the exponent if that is fixed.
    pub title: String,
    pub format: Format,
    /// Roughly, the numbers that it will go through.
    pub work: u64,
    pub run: Box<Task<'a>>,
}

pub(crate) type Task<'a> = dyn FnOnce(Progress<'_>) -> Vec<Row> + 'a;

impl Session<'_> {
    /// The command that makes this row again. It draws the same batches, since a fault may depend
    /// on an input's lane or its neighbours.
    pub fn repeat(&self, name: &str, exponent: Option<&Exponent>, row: &Row) -> String {
        let mut arguments = ["--function", name, "--type", row.format]
            .map(std::ffi::OsString::from)
            .to_vec();
        if !self.library.backends().is_empty() {
            arguments.extend(["--backend".into(), row.backend.into()]);
        }
        if let Some(exponent) = exponent {
            arguments.extend(["--exponent".into(), exponent.text.as_str().into()]);
        }
        arguments.extend(self.options.settings(self.profile));
        shell::command(&arguments)
    }
}
