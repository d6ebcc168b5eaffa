//! What the tests, the tools and the bindings need to know about each function. Not part of the API.

mod rows;

/// How a function takes its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Each element of the outputs follows from the same element of the inputs. Correctly rounded.
    Elementwise,
    /// One value from a whole slice. Correctly rounded.
    Reduction,
    /// A slice from a whole slice of logits.
    Logits,
    /// One value from a whole slice of logits.
    LogitsReduction,
}

/// One input of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Input {
    /// Its name in the signature.
    pub name: &'static str,
    /// Whether it is an `i32`. Otherwise it has the function's type.
    pub is_integer: bool,
}

/// A condition on finite inputs, given as `f64`.
pub type Condition = fn(&[f64]) -> bool;

/// One function.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its name in this crate.
    pub name: &'static str,
    /// How it takes its data.
    pub kind: Kind,
    /// Its inputs, in order.
    pub inputs: &'static [Input],
    /// For each output, the function of one output that has the same bits.
    pub outputs: &'static [&'static str],
    /// The Cargo feature that it needs.
    pub feature: Option<&'static str>,
    /// The number of elements that is worth giving to another thread, if it has a threaded form.
    pub grain: Option<usize>,
    /// Its name in `numpy`.
    pub numpy: Option<&'static str>,
    /// Its name in `scipy.special`.
    pub scipy: Option<&'static str>,
    /// Where the exact result is infinite. Any other infinity from finite inputs is an overflow.
    pub poles: Option<Condition>,
    /// Where the exact result is zero. Any other zero from finite inputs is an underflow.
    pub zeros: Option<Condition>,
}

impl Kind {
    /// Whether such a function is in [`logits`](crate::logits), and so is not correctly rounded.
    pub const fn takes_logits(self) -> bool {
        matches!(self, Self::Logits | Self::LogitsReduction)
    }

    /// The types that such a function takes.
    pub const fn types(self) -> &'static [&'static str] {
        if self.takes_logits() {
            &["f32", "f64"]
        } else {
            &["f32", "f64", "f16", "bf16"]
        }
    }
}

/// The row of every function in this build.
pub fn rows() -> impl Iterator<Item = Row> + Clone {
    ROWS.iter().flatten().copied()
}

/// The rows, and then room for more.
const ROWS: &[Option<Row>] = &{
    // A macro cannot expand to several elements of an array, so each row is a statement that fills the next one.
    let mut all = [None; 128];
    let mut count = 0;
    macro_rules! row {
        (
            $kind:ident [$($feature:literal)?] $name:ident $(, $in_place:ident)?
            ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*) -> ($out:ident = $result:expr $(, $more:ident = $also:expr)*)
            = $($path:ident)::+ $(, $grain:expr)?;
            $(numpy($numpy:literal))? $(scipy($scipy:literal))? $(poles($poles:expr))? $(zeros($zeros:expr))?
        ) => {
            $(#[cfg(feature = $feature)])?
            {
                count += 1;
                all[count - 1] = Some(Row {
                    name: stringify!($name),
                    kind: Kind::$kind,
                    inputs: &[input!($x: T) $(, input!($arg: $type))*],
                    outputs: outputs!($name: $out $($more)*),
                    feature: optional!($($feature)?),
                    grain: optional!($($grain)?),
                    numpy: optional!($($numpy)?),
                    scipy: optional!($($scipy)?),
                    poles: condition!([$x $(, $arg)*] $($poles)?),
                    zeros: condition!([$x $(, $arg)*] $($zeros)?),
                });
            }
        };
    }
    macro_rules! input {
        ($name:ident: T) => {
            Input {
                name: stringify!($name),
                is_integer: false,
            }
        };
        ($name:ident: i32) => {
            Input {
                name: stringify!($name),
                is_integer: true,
            }
        };
    }
    macro_rules! outputs {
        ($name:ident: $only:ident) => { &[stringify!($name)] };
        ($name:ident: $($output:ident)+) => { &[$(stringify!($output)),+] };
    }
    macro_rules! optional {
        () => {
            None
        };
        ($value:expr) => {
            Some($value)
        };
    }
    macro_rules! condition {
        ($inputs:tt) => {
            None
        };
        ($inputs:tt $condition:expr) => {
            Some(|inputs| {
                #[allow(unused_variables, reason = "a condition need not name every input")]
                let &$inputs = inputs else {
                    panic!("wrong number of inputs")
                };
                $condition
            })
        };
    }
    crate::for_each_function!(row);
    all
};

/// The row of the function with this name.
pub const fn find(name: &str) -> Option<Row> {
    let mut rest = ROWS;
    while let [Some(row), later @ ..] = rest {
        if are_equal(row.name.as_bytes(), name.as_bytes()) {
            return Some(*row);
        }
        rest = later;
    }
    None
}

/// `a == b`, which a constant cannot call.
const fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([x, a @ ..], [y, b @ ..]) => *x == *y && are_equal(a, b),
        _ => a.len() == b.len(),
    }
}

/// Whether x is a whole number.
fn is_integer(x: f64) -> bool {
    x.abs() >= 1.0 / f64::EPSILON || x as i64 as f64 == x
}
