//! Runs `verify-ulp` as its users do. Real devices are left to CI, which installs one.

mod files;
mod hashes;
mod runner;

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::sync::LazyLock;

use cpumath_simd::Backend;
use serde_json::Value;
use ulp_check::{Function, Shape};

use runner::{quoted, run, run_with, scratch};

/// Options that judge `planted.rs`, built under a name that is also markup.
static PLANTED: LazyLock<String> = LazyLock::new(|| {
    // A runner may give each test a process of its own, so the first to come names the directory.
    let directory = scratch(&format!(
        "planted-{}",
        std::thread::current().name().unwrap_or("main")
    ));
    let name = if cfg!(windows) {
        "a &amp; b"
    } else {
        "<img src=x> | &amp;"
    };
    let library = runner::library("planted.rs", &directory, format!("{name}{DLL_SUFFIX}"));
    format!("--subject c:{} --type f32 --samples 2000", quoted(&library))
});

#[test]
fn the_workspace_has_a_passing_row_for_each_function_type_and_back_end() {
    let names = Vec::from_iter(Function::ALL.iter().map(|function| function.name())).join(",");
    let ran = run(&format!("--function {names},dot --samples 300 --json"));
    assert_eq!(ran.status, 0, "{}", ran.err);
    let rows = ran.rows();
    assert_eq!(
        rows.len(),
        (Function::ALL.len() + 1) * 4 * Backend::available().count()
    );
    for row in rows {
        if conformance::operations::find::<f32>(row["function"].as_str().unwrap()).is_none() {
            assert_eq!(row["reason"], "not in the table of operations");
            continue;
        }
        assert!(row["status"] == "pass" && row["misrounded"] == 0, "{row}");
        let function = row["function"].as_str().unwrap().parse::<Function>();
        let unary = function.is_ok_and(|function| function.shape() == Shape::Unary);
        let swept = unary && row["type"].as_str().unwrap().ends_with("16");
        assert_eq!(row["coverage"] == "exhaustive", swept, "{row}");
        assert_eq!(row["inputs"] == 65_536, swept, "{row}");
    }
}

#[test]
fn a_fixed_exponent_sweeps_every_base_and_skips_what_it_cannot_be() {
    let ran = run("--type f16 --backend scalar --exponent -2,1/2.4 --json");
    assert_eq!((ran.status, ran.rows().len()), (0, 8));
    assert_eq!(ran.row("rootn(x, -2)")["inputs"], 65_536);
    assert_eq!(ran.row("pow(x, 1/2.4)")["coverage"], "exhaustive");
    assert_eq!(ran.row("pown(x, 1/2.4)")["reason"], "1/2.4 is not an i32");
}

#[test]
fn powi_is_exposed_and_the_printed_command_repeats_it() {
    let ran = run("--subject std --type f64 --profile opencl-full --samples 5000 --seed 9 --json");
    assert_eq!(ran.status, 1);
    assert_eq!(ran.row("sqrt")["status"], "pass");
    assert_eq!(ran.row("rsqrt")["reason"], "std has no rsqrt");
    assert_eq!(ran.row("gelu")["reason"], "std has no gelu");
    let pown = ran.row("pown");
    assert_eq!(pown["status"], "fail");
    let command = pown["repeat"].as_str().unwrap();
    let arguments = command.strip_prefix("verify-ulp").unwrap();
    let through_xtask = run_with(arguments, &[("CPUMATH_XTASK", "1")]).out;
    assert!(through_xtask.contains(&format!("cargo xtask {command}")));
    assert_eq!(
        run(&format!("{arguments} --json")).rows(),
        std::slice::from_ref(&pown)
    );
    assert!(
        run(arguments)
            .out
            .contains(&format!("To repeat:\n\n    {command}\n"))
    );
}

#[test]
fn each_method_of_std_is_the_function_that_its_row_names() {
    let mut rows = run("--subject std --type f32,f64 --samples 5000 --json").rows();
    rows.retain(|row| row["status"] != "skipped");
    assert_eq!(rows.len(), 2 * 25);
    for row in rows {
        let [misrounded, inputs] = ["misrounded", "inputs"].map(|key| row[key].as_u64().unwrap());
        assert!(misrounded < inputs / 2, "{row}");
    }
}

#[test]
fn a_run_of_nothing_but_skipped_rows_fails() {
    for line in [
        "--function rootn --profile hip",
        "--subject std --type bf16",
        "--function add --type f16",
    ] {
        let ran = run(line);
        assert!(
            ran.status == 1 && ran.err.starts_with("Nothing ran"),
            "{line}: {}",
            ran.err
        );
        assert!(ran.out.contains("skipped: "), "{line}");
    }
}

#[test]
fn a_c_library_is_judged_on_its_own_symbols() {
    let ran = run(&format!("{} --profile hip --json", *PLANTED));
    assert_eq!(ran.status, 1);
    for function in ["rsqrt", "norm", "pown"] {
        assert_eq!(ran.row(function)["status"], "pass", "{function}");
    }
    assert_eq!(
        ran.row("rcbrt")["first_failure"]["case"],
        "rcbrt f32 0xff800000 = 0x80000000"
    );
    assert_eq!(ran.row("norm3d")["status"], "fail");
    assert_eq!(ran.row("sin")["status"], "pass");
    let cos = ran.row("cos");
    let reason = cos["reason"].as_str().unwrap();
    assert!(
        reason.starts_with("sincosf of") && reason.contains("2.25"),
        "{reason}"
    );
    assert_eq!(ran.row("rhypot")["reason"], "missing symbol rhypotf");
    if cfg!(target_os = "linux") {
        // The library depends on the system's, which has this function.
        assert!(
            ran.row("hypot")["reason"]
                .as_str()
                .unwrap()
                .starts_with("missing symbol hypotf")
        );
    }
}

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#[test]
fn a_library_that_turns_on_flush_to_zero_is_judged_in_its_mode() {
    let library = runner::library("fast_math.rs", &scratch("fast-math"), "fast.so");
    let line = format!(
        "--subject c:{} --function sqrt --type f32,f64 --samples 5e4 --json",
        quoted(&library)
    );
    let (strict, excused) = (run(&line), run(&format!("{line} --flush-subnormals")));
    assert_eq!((strict.status, excused.status), (1, 0), "{}", excused.err);
    assert!(strict.out.contains("turns on flush-to-zero"));
    for (strict, excused) in strict.rows().iter().zip(excused.rows()) {
        assert!(strict["failures"].as_u64().unwrap() > 100);
        assert_eq!(strict["failures"], excused["flushed"]);
    }
}

#[test]
fn an_overflow_a_few_steps_early_is_found() {
    for exponent in ["", "--exponent 2.4"] {
        let ran = run(&format!(
            "{} --function powr --profile opencl-full {exponent}",
            *PLANTED
        ));
        assert!(
            ran.status == 1 && ran.err.contains("gave inf"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn declared_flushing_is_accepted_and_counted() {
    let ran = run(&format!(
        "{} --function norm3d --profile hip --flush-subnormals --json",
        *PLANTED
    ));
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert!(ran.row("norm3d")["flushed"].as_u64().unwrap() > 0);
}

#[test]
fn cases_are_added_and_a_wrong_or_malformed_one_is_refused() {
    let directory = scratch("cases");
    let with = |text: &str| {
        fs::write(directory.join("my cases.txt"), text).unwrap();
        run(&format!(
            "{} --function norm --json --cases {}",
            *PLANTED,
            quoted(&directory)
        ))
    };
    let input = "norm f32 0x41a00000 0x41a80000 0x0 0x0 0x0";
    let other = with("norm f32 0x0 = 0x0").row("norm");
    let planted = with(&format!(
        "\u{feff}# 20, 21, 29\r\n\r\n{input} = 0x41E80000\r\n"
    ))
    .row("norm");
    assert_eq!(planted["cases"], 1);
    assert_eq!(
        planted["misrounded"].as_u64(),
        other["misrounded"].as_u64().map(|count| count + 1)
    );

    for (text, cause) in [
        (
            format!("\n\n{input} = 29.1"),
            "my cases.txt: line 3: the stated result 29.1",
        ),
        (format!("\n{input} x"), "my cases.txt: line 2"),
        ("# nothing".into(), "no cases"),
    ] {
        let ran = with(&text);
        assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn one_run_writes_all_formats_and_names_stay_text() {
    let directory = scratch("formats");
    let [markdown, json, html] = ["r.md", "r.json", "r.html"].map(|name| directory.join(name));
    let [a, b, c] = [&markdown, &json, &html].map(|path| quoted(path));
    let ran = run(&format!(
        "{} --function rsqrt,rcbrt,sqrt --markdown {a} --json {b} --html {c}",
        *PLANTED
    ));
    let [markdown, json, html] =
        [markdown, json, html].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(markdown, ran.out);
    assert!(markdown.lines().next().unwrap().contains(r"\&amp;"));
    assert_eq!(
        serde_json::from_str::<Value>(&json).unwrap()["summary"]["failed"],
        1
    );
    assert_eq!(html.matches("<svg").count(), 2);
    assert!(html.contains("&amp;amp;") && !html.contains("<img") && !html.contains("<script"));
}

#[test]
fn bad_input_is_a_clear_error_and_leaves_an_old_report_alone() {
    let old = scratch("errors").join("old.json");
    fs::write(&old, "old").unwrap();
    for (line, cause) in [
        ("--function cubrt", "expected one of sqrt, rsqrt"),
        ("--type f128", "expected one of"),
        ("--backend mmx", "scalar"),
        ("--samples 1e13", "up to 1e12"),
        ("--exponent two", "a number or a ratio"),
        ("--function cbrt --exponent 2", "only to the powers"),
        ("--subject std --backend scalar", "only to the workspace"),
        ("--subject std --function dot", "a kernel of the workspace"),
        ("--flush-subnormals", "only to a C library or a device"),
        (
            "--subject c:no-such-library",
            "cannot load the C library no-such-library",
        ),
        ("--subject opencl:999", "OpenCL"),
        ("--subject cuda:999", "CUDA"),
        ("--cases no-such-directory", "no-such-directory"),
        ("--html no-such-directory/page.html", "cannot write"),
        ("--html --markdown", "only one format"),
        (&format!("--html {}", quoted(&old)), "two formats"),
    ] {
        let ran = run(&format!("--json {} {line}", quoted(&old)));
        assert!(
            ran.status == 2 && ran.err.contains(cause),
            "{line}: {}",
            ran.err
        );
        assert_eq!(
            (&*ran.out, &*fs::read_to_string(&old).unwrap()),
            ("", "old"),
            "{line}"
        );
    }
}

#[test]
fn the_environment_chooses_the_back_end_and_a_bad_name_is_refused() {
    let line = "--function sqrt --type f16 --json";
    let rows = run_with(line, &[("CPUMATH_BACKEND", "scalar")]).rows();
    assert!(rows.len() == 1 && rows[0]["backend"] == "scalar");
    assert_eq!(run_with(line, &[("CPUMATH_BACKEND", "mmx")]).status, 2);
}

#[test]
fn the_list_of_subjects_names_every_kind() {
    let ran = run("--list-subjects");
    assert_eq!(ran.status, 0);
    for kind in ["workspace", "std", "c:", "opencl", "cuda"] {
        assert!(ran.out.contains(&format!("\n| {kind}")), "{}", ran.out);
    }
}
