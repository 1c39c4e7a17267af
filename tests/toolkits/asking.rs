//! Questions do the program no harm.

use crate::support::Suite;
use crate::*;

fn odd(script: &str) -> Outcome {
    Suite::with_script(script).compile("form_odd", &["-lXm", "-lXt", "-lX11"]).play()
}

#[test]
fn a_class_needs_no_name() {
    odd("Launch form_odd\nExpect odd text \"odd\"").exits(0);
}

#[test]
fn a_fault_in_an_answer_fails_the_step_and_spares_the_program() {
    odd("Launch form_odd faulty\nWaitGone odd")
        .exits(1)
        .says("its toolkit faults when asked")
        .never_says("SIGSEGV");
}

#[test]
fn qt_prints_the_programs_warnings_and_none_that_xqa_causes() {
    for toolkit in [Qt5, Qt6] {
        let output = output_of(&toolkit.crowd("ragged", "Click cell:\"narrow\"\nKey Up Down"));
        assert_eq!(
            output,
            "QAccessibleTable is a word of the program's own\na warning of its own\n"
        );
    }
}
