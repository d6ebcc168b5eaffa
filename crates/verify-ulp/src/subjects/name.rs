//! The names of subjects.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use clap_lex::OsStrExt;

/// A value of `--subject`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Workspace,
    Std,
    C(PathBuf),
    OpenCl(usize),
    Cuda(usize),
}

impl Name {
    pub fn parse(text: &OsStr) -> Result<Self, String> {
        let (kind, rest) = text
            .split_once(":")
            .map_or((text, None), |(k, r)| (k, Some(r)));
        let device = || {
            let number = rest.map_or("0".into(), OsStr::to_string_lossy);
            let parsed = number.trim().parse::<u16>().map(usize::from);
            parsed.map_err(|_| format!("`{number}` is not a device number; see --list-subjects"))
        };
        match (
            kind.to_string_lossy().trim().to_ascii_lowercase().as_str(),
            rest,
        ) {
            ("workspace", None) => Ok(Self::Workspace),
            ("std", None) => Ok(Self::Std),
            ("c", Some(library)) if !library.is_empty() => Ok(Self::C(library.into())),
            ("c", _) => Err("name a shared library, as in c:libm.so.6".into()),
            ("opencl", _) => device().map(Self::OpenCl),
            ("cuda", _) => device().map(Self::Cuda),
            _ => Err("expected workspace, std, c:LIBRARY, opencl[:N] or cuda[:N]".into()),
        }
    }

    /// What [`parse`](Self::parse) reads back, even for a path that is not UTF-8.
    pub fn argument(&self) -> OsString {
        match self {
            Self::C(library) => ["c:".as_ref(), library.as_os_str()].into_iter().collect(),
            _ => self.to_string().into(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Workspace => write!(f, "workspace"),
            Self::Std => write!(f, "std"),
            Self::C(library) => write!(f, "c:{}", library.display()),
            Self::OpenCl(number) => write!(f, "opencl:{number}"),
            Self::Cuda(number) => write!(f, "cuda:{number}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn names_read_back_as_they_print() {
        for text in [
            "workspace",
            "std",
            r"c:C:\Maths\M.dll",
            "opencl:2",
            "cuda:0",
        ] {
            assert_eq!(Name::parse(text.as_ref()).unwrap().argument(), text);
        }
        assert_eq!(Name::parse("OpenCL".as_ref()), Ok(Name::OpenCl(0)));
        for text in [
            "",
            "c",
            "c:",
            "std:1",
            "cuda:",
            "cuda:-1",
            "cuda:4294967296",
            "metal",
        ] {
            assert!(Name::parse(text.as_ref()).is_err(), "{text}");
        }
    }
}
