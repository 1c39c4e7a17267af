//! Planted changes in real programs: each explanation names the right widget and kind.

use crate::stage::{Stage, assert_has};
use xqa::visual::ChangeKind::{self, Appeared, Colour, Drawing, Gone, Moved, Resized, State, Text};

/// X resources for the recording and for the replay, and what is to be said first.
type Plant = (&'static str, &'static str, &'static str, ChangeKind);

fn check(program: &str, steps: &str, plants: &[Plant]) {
    let stage = Stage::new();
    let name = |index| format!("explain-{program}-{index}");
    let write = |index, resource: &str| {
        let script = format!("Launch {program} -xrm '{resource}'\n{steps}");
        stage.write(&format!("{}.scr", name(index)), script);
    };
    (0..).zip(plants).for_each(|(index, plant)| write(index, plant.0));
    stage.xqa(&["-r"], 0);
    (0..).zip(plants).for_each(|(index, plant)| write(index, plant.1));
    let printed = stage.xqa(&[], 1);
    let results = stage.results();
    for (index, (_, resource, widget, kind)) in (0..).zip(plants) {
        let result = results.iter().find(|result| result.name == name(index)).unwrap();
        let change = result.problems.first().and_then(|problem| problem.changes().first());
        let said = change.map(|change| (change.widget.split(' ').next().unwrap(), change.kind));
        assert_eq!(said, Some((*widget, *kind)), "{resource}\n{printed}");
        assert_has(&printed, &change.unwrap().to_string());
        assert_has(
            &printed,
            &format!("{}.scr:{}: Compare", name(index), steps.lines().count() + 1),
        );
    }
}

#[test]
fn athena() {
    check(
        "xcalc",
        "CompareVisual window:\n",
        &[
            ("*a: b", "XCalc*ti.button7.label: SIN", "button7", Text),
            ("*a: b", "XCalc*ti.button12.background: orange", "button12", Colour),
            ("*a: b", "XCalc*ti.button13.foreground: blue", "button13", Colour),
            ("*a: b", "XCalc*ti.button9.sensitive: false", "button9", State),
            ("*a: b", "XCalc*ti.button8.mappedWhenManaged: false", "button8", Gone),
            ("XCalc*ti.button8.mappedWhenManaged: false", "*a: b", "button8", Appeared),
            ("*a: b", "XCalc*ti.button10.horizDistance: 1", "button10", Moved),
            ("*a: b", "XCalc*ti.button10.width: 30", "button10", Resized),
            ("*a: b", "XCalc*ti.button14.justify: left", "button14", Drawing),
        ],
    );
}

#[test]
fn motif() {
    check(
        "nedit",
        "Click \"Search\"\nClick \"Find...\"\nCompareVisual window:\"Find\"\n",
        &[
            ("*a: b", "*keep.background: orange", "keep", Colour),
            ("*a: b", "*keep.sensitive: false", "keep", State),
            ("*a: b", "*cancel.mappedWhenManaged: false", "cancel", Gone),
            ("*keep.mappedWhenManaged: false", "*a: b", "keep", Appeared),
        ],
    );
}
