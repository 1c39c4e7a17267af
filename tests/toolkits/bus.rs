use crate::support::Suite;
use crate::*;

/// Prints how many buses the desktop has; its processes are the children of one supervisor.
const COUNT: &str = "Run sh -c 'for it in $(cat /proc/$PPID/task/*/children); do cat /proc/$it/comm; done | grep -c dbus-daemon || true'";

#[test]
fn the_session_bus_starts_only_when_a_program_connects() {
    Tk.prints(COUNT, &["0"]);
    Qt5.prints(COUNT, &["1"]);
    Tk.prints(&format!("Set bus on\n{COUNT}"), &["1"]);
    Gtk3.prints(&format!("Set bus off\nClick \"Apply\"\n{COUNT}"), &["applied", "0"]);
}

#[test]
fn the_bus_starts_no_services_and_is_closed_to_other_users() {
    let output = output_of(&Suite::with_script(
        "Launch xlogo\n\
         Run dbus-send --session --print-reply=literal --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListActivatableNames\n\
         Run sh -c 'stat -c %a $(dirname ${DBUS_SESSION_BUS_ADDRESS#unix:path=})'",
    ));
    assert_eq!(
        Vec::from_iter(output.split_whitespace()),
        ["array", "[", "org.freedesktop.DBus", "]", "700"]
    );
}

#[test]
fn single_instance_programs_in_parallel_each_open_on_their_own_desktop() {
    let suite = Suite::empty();
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/single.py");
    // Each test waits until the other's program is up too. A second launch only wakes the first.
    for (own, other) in [("single-a", "single-b"), ("single-b", "single-a")] {
        let script = format!(
            "Set clock real\nSet wait_limit 60\nLaunch '{program}' {own}\n\
             Run sh -c 'cd \"$XQA_SOURCE\"; touch {own}; until [ -e {other} ]; do sleep 0.1; done'\n\
             Expect label: text \"{own} 1\"\nRun '{program}' again\nWaitFor label: text \"{own} 2\""
        );
        suite.write(&format!("{own}.scr"), script);
    }
    let mut session = std::process::Command::new("dbus-run-session");
    session.args([support::XQA, "-c", "-j", "2"]).current_dir(suite.root());
    Outcome::from(session.output().unwrap()).exits(0).says("2 passed");
}
