use crate::support::Suite;

fn punctual(script: &str) -> Suite {
    let suite = Suite::with_script(script);
    suite.compile("punctual", &["-lXm", "-lXt", "-lX11"]);
    suite
}

fn output_of(how: &str) -> String {
    punctual(&format!("Launch true\nRun punctual {how}")).record()
}

#[test]
fn a_chain_of_timers_runs_to_its_end_within_the_pause() {
    punctual("Launch punctual chain\nClick Go\nExpect number text \"50\"").play().exits(0);
}

#[test]
fn timers_fire_on_time_while_the_clock_creeps() {
    assert_eq!(output_of("spin"), "slept 20300\nslept 20300\nslept 20300\n100001\n");
}

#[test]
fn two_threads_may_spin_on_the_clock_at_once() {
    punctual("Set timeout 60\nLaunch true\nRun punctual two-spin").play().exits(0);
}

#[test]
fn code_that_times_itself_sees_time_pass() {
    assert_eq!(output_of("measure"), "a read takes 1\n");
}

#[test]
fn a_wait_that_is_due_takes_no_time() {
    assert_eq!(output_of("due"), "20000\n");
}

#[test]
fn a_clock_that_is_looked_up_by_name_is_virtual() {
    assert_eq!(output_of("lookup"), "100000000\n");
}

#[test]
fn a_program_that_is_not_dumpable_has_virtual_time() {
    assert_eq!(output_of("undumpable"), "100000000\n");
}

#[test]
fn select_keeps_a_high_descriptor() {
    assert_eq!(output_of("select"), "ready: 1\n0\n");
}

#[test]
fn a_wait_that_the_probe_cannot_see_gets_real_time_and_a_note() {
    punctual("Launch true\nRun punctual unseen").play().exits(0).says("a system call of its own");
}

#[test]
fn wait_for_stops_at_a_value_that_holds_only_briefly() {
    let steps = "Click Go\nWaitFor number text \"137\"\nExpect number text \"137\"";
    punctual(&format!("Launch punctual long\n{steps}")).play().exits(0);
}

#[test]
fn wait_still_waits_for_the_screen_to_rest() {
    let script =
        |wait| format!("Launch punctual long\nClick Go\n{wait}\nExpect number text \"300\"");
    punctual(&script("WaitStill")).play().exits(0);
    punctual(&script("")).play().exits(1);
}

#[test]
fn recording_says_that_the_last_picture_may_be_early() {
    let record = |wait| {
        punctual(&format!("Launch punctual long\nClick Go\nWait {wait}\nCompareScreen"))
            .xqa(&["-r"])
    };
    record(1).exits(0).says("may be early");
    record(3).exits(0).never_says("may be early");
}

#[test]
fn no_wait_lets_input_arrive_during_a_computation() {
    let script = |prefix| {
        format!("Set busy_timeout 2\nLaunch punctual compute\n{prefix}Click Go\nKey Escape")
    };
    assert_eq!(punctual(&script("NoWait ")).record(), "cancelled\n");
    punctual(&script("")).play().exits(1).says("never became idle");
}

#[test]
fn a_debugger_works_around_a_program_and_may_stop_it() {
    let suite = punctual("Launch punctual chain\nClick Go\nExpect number text \"50\"");
    suite.xqa(&["-c", "--wrap", "gdb -q -batch -ex run --args"]).exits(0);
    let gdb = "gdb -q -ex 'break count_on' -ex run --args ${dir}/punctual chain";
    let typed = "Click window:\"xterm\" at 9 9\nInputString \"delete 1\\ncontinue\\n\"";
    suite.script(&format!(
        "Launch xterm -T xterm -geometry +400+400 -e {gdb}\nClick Go\n{typed}\nExpect number text \"50\""
    ));
    suite.play().exits(0);
}
