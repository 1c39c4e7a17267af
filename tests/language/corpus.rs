//! OSF's own suite, as data.

use crate::{assert_holds, xqa};
use std::path::{Path, PathBuf};
use xqa::script::Script;
use xqa::visual::osf::Recording;

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/qats/corpus").canonicalize().unwrap()
}

fn files(suffix: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(corpus()).into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.to_str().unwrap().ends_with(suffix)).collect()
}

#[test]
#[ignore = "reads ../shared"]
fn check_accepts_every_script_but_the_empty_one() {
    let scripts = files(".scr");
    let args: Vec<_> = scripts.iter().map(|path| path.to_str().unwrap()).collect();
    let (status, summary, errors) = xqa(&corpus(), &[&["check"], &args[..]].concat(), &[]);
    assert_eq!(status, 2);
    assert_holds(&summary, "scripts: 500,");
    assert_holds(&summary, "problems: 1\n");
    assert_holds(&errors, "Mrm/RegisterC.scr has no commands");
}

#[test]
#[ignore = "reads ../shared"]
fn list_reads_every_run_custom_but_the_broken_one() {
    let (mut read, mut tests) = (0, 0);
    for list in files("RUN.custom") {
        let (status, names, errors) = xqa(&corpus(), &["list", list.to_str().unwrap()], &[]);
        if list.ends_with("Mrm/RUN.custom") {
            assert_eq!(status, 2);
            assert_holds(&errors, "foreach test ( entries )");
            assert_holds(&errors, "Mrm/RUN.custom:28");
        } else {
            assert_eq!(status, 0, "{errors}");
            (read, tests) = (read + 1, tests + names.lines().count());
        }
    }
    assert_eq!((read, tests), (34, 525));
}

#[test]
#[ignore = "reads ../shared"]
fn traces_are_those_that_osf_recorded() {
    let (mut commands, mut exact) = (0, 0);
    for path in files(".scr") {
        let script = Script::load(&path, &Default::default()).unwrap();
        commands += script.steps().count();
        let below = path.strip_prefix(corpus()).unwrap().with_extension("prt");
        let Ok(output) = std::fs::read(corpus().join("visuals").join(below)) else { continue };
        let output = String::from_utf8_lossy(&output);
        let recorded: Vec<_> =
            output.lines().filter_map(|line| Some(&line[line.find("TRACE")?..])).collect();
        let ours = script.steps().enumerate().filter_map(|(index, step)| step.trace(index + 1));
        let ours: Vec<_> = ours.take(recorded.len().max(1)).collect();
        exact += usize::from(ours == recorded);
    }
    assert_eq!(commands, 24_335);
    assert!(exact >= 377, "{exact} traces match");
}

#[test]
#[ignore = "reads ../shared"]
fn every_recording_matches_the_index() {
    let index = std::fs::read_to_string(corpus().join("../vis-index.tsv")).unwrap();
    let mut unfinished = 0;
    for line in index.lines().skip(1) {
        let name = line.split('\t').next().unwrap();
        let recording = Recording::open(&corpus().join("visuals").join(name)).unwrap();
        let (count, mut crc) = (recording.sizes().len(), flate2::Crc::new());
        (0..count).for_each(|index| crc.update(&recording.image(index).unwrap().codes));
        assert_eq!(format!("{name}\t{count}\t{}\t{:08x}", crc.amount(), crc.sum()), line);
        unfinished += usize::from(!recording.finished);
    }
    assert_eq!((index.lines().count() - 1, unfinished), (496, 15));
}
