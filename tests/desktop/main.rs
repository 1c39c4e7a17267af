//! The real binary, on real programs, under a real Xvfb.

mod baselines;
mod example;
mod faults;
mod modes;
mod network;
mod pixels;
mod processes;
mod sameness;
mod scale;
mod settings;
#[path = "../support/mod.rs"]
mod support;
mod time;
mod widgets;
mod windows;
mod wrap;

fn with_pattern(script: &str) -> support::Suite {
    let suite = support::Suite::with_script(script);
    suite.compile("pattern", &["-lX11"]);
    suite
}
