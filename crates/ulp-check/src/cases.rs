//! Files of inputs with their right results.
//!
//! Each line is `function type argument... = result`; without `= result`, the oracle supplies it.
//! `0x` and hexadecimal digits alone are a bit pattern. Any other float is a value, rounded once to
//! the type: `4`, `-1.5e-3`, `0x1.8p3`, `inf`, or `nan` for any NaN. The n of `pown` and `rootn` is
//! decimal. `#` starts a comment. Letter case, spacing, blank lines, line endings and a byte-order
//! mark do not matter.

use crate::{Float, Format, Function, Shape, UnknownName, literal, oracle};
use std::{
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

/// An input and its correctly rounded result. It displays as its line in a case file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// The function.
    pub function: Function,
    /// The format of the floats.
    pub format: Format,
    /// The bit patterns of the floating-point arguments.
    pub floats: Vec<u64>,
    /// The integer argument; 0 if there is none.
    pub n: i32,
    /// The bit pattern of the result.
    pub result: u64,
}

impl Case {
    /// The floating-point arguments.
    ///
    /// # Panics
    /// If `T` is not the case's type.
    ///
    /// ```
    /// let cases = ulp_check::cases::parse("sqrt f32 0x40800000 = 0x40000000").unwrap();
    /// assert_eq!(cases[0].args::<f32>(), [4.0]);
    /// ```
    pub fn args<T: Float>(&self) -> Vec<T> {
        assert_eq!(T::FORMAT, self.format, "wrong type for `{self}`");
        self.floats.iter().copied().map(T::from_raw).collect()
    }

    /// The result.
    ///
    /// # Panics
    /// If `T` is not the case's type.
    ///
    /// ```
    /// let cases = ulp_check::cases::parse("sqrt f32 0x40800000 = 0x40000000").unwrap();
    /// assert_eq!(cases[0].expected::<f32>(), 2.0);
    /// ```
    pub fn expected<T: Float>(&self) -> T {
        assert_eq!(T::FORMAT, self.format, "wrong type for `{self}`");
        T::from_raw(self.result)
    }

    /// Whether the stated result is the oracle's, any NaN matching any other.
    ///
    /// ```
    /// let cases = ulp_check::cases::parse("sqrt f32 0x40800000 = 0x40000001").unwrap();
    /// assert!(!cases[0].agrees_with_oracle());
    /// ```
    pub fn agrees_with_oracle(&self) -> bool {
        let wanted = self.function.shape().floats();
        wanted.is_none_or(|count| count == self.floats.len())
            && self.format.same(self.result, self.right_result())
    }

    fn right_result(&self) -> u64 {
        let floats: Vec<f64> = self
            .floats
            .iter()
            .map(|bits| self.format.decode(*bits))
            .collect();
        oracle::nearest(self.function, self.format, &floats, self.n).0
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.function, self.format)?;
        self.floats
            .iter()
            .try_for_each(|bits| write!(f, " {bits:#x}"))?;
        if self.function.shape() == Shape::WithInteger {
            write!(f, " {}", self.n)?;
        }
        if self.format.is_nan(self.result) {
            write!(f, " = nan")
        } else {
            write!(f, " = {:#x}", self.result)
        }
    }
}

/// A case and where it was read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Line {
    /// The file.
    pub path: Arc<Path>,
    /// The line, counted from 1.
    pub number: usize,
    /// The case.
    pub case: Case,
}

impl Line {
    /// Compares the stated result with the oracle's.
    ///
    /// # Errors
    /// If they differ, naming the file, the line and both results.
    ///
    /// ```no_run
    /// ulp_check::cases::read_lines("cases")?.iter().try_for_each(|line| line.check())?;
    /// # Ok::<(), ulp_check::CaseError>(())
    /// ```
    pub fn check(&self) -> Result<(), CaseError> {
        if self.case.agrees_with_oracle() {
            return Ok(());
        }
        let [stated, right] =
            [self.case.result, self.case.right_result()].map(|bits| self.case.format.show(bits));
        Err(CaseError {
            path: Some(self.path.to_path_buf()),
            line: Some(self.number),
            cause: format!("the stated result {stated} is not the correctly rounded one, {right}"),
        })
    }
}

/// Why cases could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CaseError {
    /// The file or directory, if the cases came from one.
    pub path: Option<PathBuf>,
    /// The line at fault, counted from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for CaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for CaseError {}

/// The cases in a text.
///
/// # Errors
/// Names the first malformed line and the cause.
///
/// ```
/// let cases = ulp_check::cases::parse("pown f64 0x4000000000000000 -1074 = 0x1 # subnormal")?;
/// assert_eq!(cases[0].n, -1074);
/// # Ok::<(), ulp_check::CaseError>(())
/// ```
pub fn parse(text: &str) -> Result<Vec<Case>, CaseError> {
    Ok(numbered(text)?.into_iter().map(|(_, case)| case).collect())
}

fn numbered(text: &str) -> Result<Vec<(usize, Case)>, CaseError> {
    let mut cases = Vec::new();
    for (i, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let content = line
            .trim_start_matches('\u{feff}')
            .split('#')
            .next()
            .unwrap_or("")
            .trim();
        if !content.is_empty() {
            let case = parse_line(content).map_err(|cause| CaseError {
                path: None,
                line: Some(i + 1),
                cause,
            })?;
            cases.push((i + 1, case));
        }
    }
    Ok(cases)
}

/// The cases in a file, or in a directory's `.txt` files in the order of their names.
///
/// # Errors
/// If a file cannot be read, is empty or has a malformed line, or the directory has no such files.
///
/// ```
/// let error = ulp_check::cases::read("no-such-file.txt").unwrap_err();
/// assert!(error.to_string().starts_with("no-such-file.txt: "));
/// ```
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Case>, CaseError> {
    Ok(read_lines(path)?
        .into_iter()
        .map(|line| line.case)
        .collect())
}

/// [`read`], with the file and line of each case.
///
/// # Errors
/// As for [`read`].
///
/// ```
/// assert!(ulp_check::cases::read_lines("no-such-file.txt").is_err());
/// ```
pub fn read_lines(path: impl AsRef<Path>) -> Result<Vec<Line>, CaseError> {
    lines_at(path.as_ref())
}

fn lines_at(path: &Path) -> Result<Vec<Line>, CaseError> {
    let fail = |cause: String| CaseError {
        path: Some(path.into()),
        line: None,
        cause,
    };
    if !path.is_dir() {
        let bytes = fs::read(path).map_err(|error| fail(error.to_string()))?;
        if bytes.is_empty() {
            return Err(fail("the file is empty".into()));
        }
        if bytes.contains(&0) {
            return Err(fail(
                "not UTF-8 text; if it is UTF-16, save it as UTF-8".into(),
            ));
        }
        // Only comments can hold anything but ASCII, so their encoding does not matter.
        let cases = numbered(&String::from_utf8_lossy(&bytes)).map_err(|error| CaseError {
            path: Some(path.into()),
            ..error
        })?;
        let path: Arc<Path> = path.into();
        let line = |(number, case)| Line {
            path: path.clone(),
            number,
            case,
        };
        return Ok(cases.into_iter().map(line).collect());
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| fail(error.to_string()))?;
    files.retain(|file| {
        !file.is_dir()
            && file
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("txt"))
    });
    if files.is_empty() {
        return Err(fail("no .txt case files here".into()));
    }
    files.sort();
    Ok(files
        .iter()
        .map(|file| lines_at(file))
        .collect::<Result<Vec<_>, _>>()?
        .concat())
}

fn parse_line(line: &str) -> Result<Case, String> {
    const FORM: &str = "expected `function type argument... = result`";
    let (input, result) = line.split_once('=').unwrap_or((line, ""));
    // A comma may end a field. Within one it could be a decimal point, and is refused.
    let fields: Vec<&str> = input
        .split_whitespace()
        .map(|field| field.strip_suffix(',').unwrap_or(field))
        .collect();
    let [function, format, args @ ..] = &fields[..] else {
        return Err(FORM.into());
    };
    let function: Function = function
        .parse()
        .map_err(|error: UnknownName| error.to_string())?;
    let format: Format = format
        .parse()
        .map_err(|error: UnknownName| error.to_string())?;
    let floats = function.shape().floats().unwrap_or(args.len());
    let (given, wanted) = (
        args.len(),
        floats + usize::from(function.shape() == Shape::WithInteger),
    );
    if given != wanted {
        let plural = if wanted == 1 { "" } else { "s" };
        return Err(format!(
            "{function} takes {wanted} argument{plural}, not {given}"
        ));
    }
    let n = args
        .get(floats)
        .map_or(Ok(0), |field| literal::integer(field))?;
    let floats = args[..floats]
        .iter()
        .map(|field| literal::argument(format, field))
        .collect::<Result<_, _>>()?;
    let mut case = Case {
        function,
        format,
        floats,
        n,
        result: 0,
    };
    case.result = match result.trim() {
        "" => case.right_result(),
        stated => literal::result(format, stated)?,
    };
    Ok(case)
}
