//! Compiles the probe with rustc, so that the binary can embed it. It cannot be a crate of its
//! own, because `cargo package` drops folders that hold a manifest.

use std::{env, path::Path, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=src/probe");
    println!("cargo::rerun-if-changed=src/visual/osf_palette.rs");
    compile("src/probe/lib.rs", "probe");
    compile("src/probe/classic/lib.rs", "classic");
}

fn compile(root: &str, name: &str) {
    let cargo = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    let mut rustc = Command::new(cargo("RUSTC"));
    rustc
        .args([root, "--edition=2024", "--crate-type=cdylib", "--crate-name", name])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Clto", "-Cstrip=debuginfo"])
        // A cancelled thread unwinds through the probe's waits.
        .arg("-Cforce-unwind-tables")
        .args(["--target", &cargo("TARGET"), "-o"])
        .arg(Path::new(&cargo("OUT_DIR")).join(format!("{name}.so")));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(rustc.status().expect("rustc runs").success(), "{root} did not compile");
}
