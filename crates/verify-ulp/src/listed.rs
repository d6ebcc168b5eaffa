//! The inputs that come from case files.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ulp_check::Case;

use crate::options::Options;

#[derive(Default)]
pub(crate) struct Listed {
    /// Those that `--function` and `--type` select.
    pub cases: Vec<Case>,
    pub left_out: u64,
    /// The files that hold any, as canonical paths.
    pub files: Vec<PathBuf>,
}

impl Listed {
    /// A stated result is not used to judge, but must be right: if it is not, either the file or
    /// the oracle is at fault, and no verdict could be trusted.
    pub fn read(options: &Options) -> Result<Self> {
        let (mut listed, mut files) = (Self::default(), BTreeSet::new());
        for path in &options.cases {
            let lines = ulp_check::cases::read_lines(path)?;
            ensure!(
                !lines.is_empty(),
                "{}: there are no cases here",
                path.display()
            );
            for line in lines {
                let Case {
                    function, format, ..
                } = line.case;
                files.insert(line.path.clone());
                if options.format.contains(&format)
                    && (options.function.is_empty() || options.function.contains(&function.name()))
                {
                    line.check()?;
                    listed.cases.push(line.case);
                } else {
                    listed.left_out += 1;
                }
            }
        }
        listed.files.extend(files.iter().flat_map(fs::canonicalize));
        Ok(listed)
    }
}
