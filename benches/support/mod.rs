//! Times the real binary on a suite in a temporary folder.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Suite(tempfile::TempDir);

impl Default for Suite {
    fn default() -> Self {
        Self(tempfile::tempdir().unwrap())
    }
}

impl Suite {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn xqa(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xqa"));
        command.args(arguments).current_dir(self.path()).stdout(Stdio::null());
        command
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The processor time of all children that have been waited for, and of theirs.
pub fn children_cpu_ms() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let ticks = stat.rsplit_once(") ").unwrap().1.split(' ').skip(13).take(2);
    ticks.map(|ticks| ticks.parse::<f64>().unwrap() * 10.0).sum()
}

/// The wall time of a command that must succeed.
pub fn milliseconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    started.elapsed().as_secs_f64() * 1e3
}

/// The peak resident memory of xqa and its first job's worker together.
pub fn peak_megabytes(command: &mut Command, status: i32) -> u64 {
    let kilobytes = |pid: &str| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    // Until it starts anew, a worker shares xqa's memory.
    let is_worker = |pid: &&str| {
        std::fs::read_to_string(format!("/proc/{pid}/cmdline"))
            .is_ok_and(|it| it.contains("-worker"))
    };
    let mut run = command.spawn().unwrap();
    let (pid, mut peak) = (run.id().to_string(), 0);
    while run.try_wait().unwrap().is_none() {
        let children =
            std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
        peak = peak.max(
            children
                .split_whitespace()
                .filter(is_worker)
                .chain([&*pid])
                .filter_map(kilobytes)
                .sum(),
        );
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(run.wait().unwrap().code(), Some(status));
    peak / 1024
}

/// Runs the parts that the command line names, or all.
pub fn run_parts(parts: &[(&str, fn())]) {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let chosen = parts
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name));
    chosen.for_each(|(_, part)| part());
}
