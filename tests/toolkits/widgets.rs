use crate::support::Suite;
use crate::*;

#[test]
fn each_toolkit_tells_names_roles_and_states() {
    for toolkit in [Gtk2, Gtk3, Gtk4, Qt5, Qt6, Tk, Swing] {
        let (property, value) = match toolkit {
            Swing => ("editable", "true"),
            Gtk2 | Gtk3 | Gtk4 => ("visibility", "false"),
            Qt5 | Qt6 => ("maxLength", "32767"),
            _ => ("show", "*"),
        };
        let steps = format!(
            "Expect window: label \"Form\"\nExpect entry:name focused\nExpect \"Locked\" enabled false\n\
             Expect checkbox:\"Bold\" checked false\nClick \"Bold\"\nExpect \"Bold\" checked\n\
             Expect tab:\"First\" selected\nExpect combobox:size text \"size 1\"\n\
             Click secret\nInputString \"hunter2\"\nExpect secret text matches \"^[*●•]*$\"\n\
             Expect secret {property} \"{value}\"\nClick button:\"Apply\""
        );
        toolkit.prints(&steps, &["applied"]);
    }
}

#[test]
fn gtk_also_answers_over_at_spi() {
    for (toolkit, switch) in [(Gtk3, "NO_AT_BRIDGE=0"), (Gtk4, "GTK_A11Y=atspi")] {
        // Only the probe tells GTK's classes.
        let steps =
            format!("Env {switch}\nExpect button:\"Apply\" class \"\"\nClick button:\"Apply\"");
        toolkit.prints(&steps, &["applied"]);
    }
}

#[test]
fn qt_that_the_probe_cannot_enter_answers_over_at_spi() {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/form_qt.py");
    let suite = Suite::with_script(&format!(
        "Launch env -u LD_PRELOAD '{program}' 5\nExpect button:\"Apply\" class \"\"\n\
         Expect table:.row:[150].cell:[2] text \"300\"\nMenu \"File\" \"Open\""
    ));
    suite.record();
    assert_eq!(std::fs::read_to_string(suite.own("prt")).unwrap(), "picked Open\n");
}

#[test]
fn qt_is_clicked_by_name_at_any_scale_and_with_no_bus() {
    for (toolkit, scale, bus) in [(Qt5, "2", "off"), (Qt6, "1.25", "auto")] {
        let steps = format!(
            "Set screen 2000x1600x24\nSet bus {bus}\nEnv QT_SCALE_FACTOR={scale}\nClick \"Apply\"\n\
             Click cell:\"part 3\"\nExpect parts value \"part 3\"\nMenu \"File\" \"Recent\" \"notes\""
        );
        toolkit.prints(&steps, &["applied", "picked notes"]);
    }
}

#[test]
fn a_qt_password_field_tells_none_of_its_strings() {
    Qt6.play("Click secret\nInputString \"hunter2\"\nKey ctrl+a\nExpect secret selectedText \"\"")
        .exits(1)
        .says("does not tell its `selectedText`");
}

#[test]
fn qt_is_not_asked_while_a_slot_waits() {
    for toolkit in [Qt5, Qt6] {
        toolkit.prints("Key F6\nWaitFor cell:\"part 3\"", &["reloaded"]);
    }
}

#[test]
fn two_copies_of_a_program_are_told_apart() {
    for toolkit in [Gtk3, Qt5, Tk] {
        toolkit
            .play(
                "Launch again\nClick app:[2].name\nInputString \"two\"\nClick app:[1].name\nInputString \"one\"\n\
                 Expect app:[1].name text \"one\"\nExpect app:[2].name text \"two\"",
            )
            .exits(0);
    }
}

#[test]
fn asking_changes_neither_pictures_nor_output() {
    for toolkit in [Gtk3, Qt6, Tk] {
        let suite = toolkit.suite("InputString \"a\"\nKey Tab\nCompareScreen");
        suite.record();
        let script = std::fs::read_to_string(suite.own("scr")).unwrap();
        let asking = script.replace('\n', "\nExpect cell:\"part 150\" enabled\n");
        suite.script(&asking).xqa(&[]).exits(0);
    }
}
