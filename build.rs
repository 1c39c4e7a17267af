//! Compiles the probe with rustc, so that the binary can embed it. It cannot be a crate of its
//! own, because `cargo package` drops folders that hold a manifest.

use std::{env, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=src/probe");
    let cargo = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    let mut rustc = Command::new(cargo("RUSTC"));
    rustc
        .args(["src/probe/lib.rs", "--edition=2024", "--crate-type=cdylib", "--crate-name=probe"])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Clto", "-Cstrip=debuginfo"])
        // A cancelled thread unwinds through the probe's waits.
        .arg("-Cforce-unwind-tables")
        .args(["--target", &cargo("TARGET"), "-o"])
        .arg(Path::new(&cargo("OUT_DIR")).join("probe.so"));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(rustc.status().expect("rustc runs").success(), "the probe did not compile");
}
