//! What a team relies on: no test, baseline or secret is lost, and versions can be compared.

mod dropping;
mod git;
mod guards;
mod latest;
mod outcomes;
mod platforms;
mod secrets;
#[path = "../support/mod.rs"]
mod support;

use support::Suite;
use xqa::results::{Results, ResultsFolder};
use xqa::visual::{Manifest, Vis};

/// The start of a cheap test.
const SMALL: &str = "Set wm none\nSet gl off\nSet screen 200x100\n";

/// A script that pictures a message.
fn showing(word: &str) -> String {
    format!("{SMALL}Launch xmessage -geometry 150x60+0+0 {word}\nCompareScreen as shown\n")
}

fn read(suite: &Suite, name: &str) -> Vec<u8> {
    std::fs::read(suite.path(name)).unwrap()
}

fn text(suite: &Suite, name: &str) -> String {
    String::from_utf8(read(suite, name)).unwrap()
}

fn results(suite: &Suite) -> Results {
    ResultsFolder(suite.path("xqa-results")).load().unwrap()
}

/// Makes the one test's `.vis` one that 0.2.0 recorded on another machine, and gives its bytes.
fn age(suite: &Suite) -> Vec<u8> {
    let mut vis = Vis::open(std::fs::File::open(suite.own("vis")).unwrap()).unwrap();
    let (manifest, mut older) =
        (Manifest { timing: 1, ..vis.manifest.clone() }, std::io::Cursor::default());
    Vis::write(&mut older, &manifest, &Default::default(), |entry| vis.read(entry)).unwrap();
    let older: Vec<u8> = older.into_inner();
    std::fs::write(suite.own("vis"), &older).unwrap();
    older
}
