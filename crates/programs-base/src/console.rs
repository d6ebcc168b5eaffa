//! Printing that outlives its reader. `println!` panics on a closed pipe, as after `| head -1`.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

/// Prints a line of results on stdout, as [`print_result`](crate::print_result) does.
#[macro_export]
macro_rules! say {
    ($($format:tt)*) => {
        $crate::print_result(format_args!($($format)*))
    };
}

/// Prints a line on stderr, if it can.
#[macro_export]
macro_rules! note {
    ($($format:tt)*) => {{
        use ::std::io::Write as _;
        let _ = writeln!(::std::io::stderr(), $($format)*);
    }};
}

/// Prints a line on stdout. If the reader has gone the job goes on, as it may have files to write.
///
/// # Errors
/// On any other failure, such as a full disk.
pub fn print_result(line: fmt::Arguments) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot write to stdout: {error}")
        }
        _ => Ok(()),
    }
}

/// Ends a program. Bad input gets one line on stderr, never a backtrace, and `--help` its text.
pub fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    match error.downcast_ref::<xflags::Error>() {
        Some(help) if help.is_help() => finish(print_result(format_args!("{help}"))),
        usage => {
            note!("error: {error:#}");
            ExitCode::from(if usage.is_some() { 2 } else { 1 })
        }
    }
}
