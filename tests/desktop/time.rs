use crate::support::{Outcome, Suite};
use std::io::Write;

const WAYS_TO_WAIT: usize = 34;

fn spans(output: &str) -> Vec<(&str, u32)> {
    let span = |line| str::split_once(line, ' ').map(|(name, span)| (name, span.parse().unwrap()));
    output.lines().filter_map(span).collect()
}

#[test]
fn every_wait_and_timer_takes_exactly_its_virtual_time() {
    let suite = Suite::with_script("Set wait_limit 9000\nLaunch waits 100000\nExpectExit");
    let output = suite.compile("waits", &[]).record();
    assert_eq!(spans(&output).len(), WAYS_TO_WAIT, "{output}");
    assert!(spans(&output).iter().all(|(_, span)| *span == 100_000), "{output}");
}

#[test]
fn the_same_waits_are_real_on_the_real_clock() {
    let suite = Suite::with_script(
        "Set clock real\nSet volatile \" \\\\d+\"\nLaunch sh -c '\"$XQA_SOURCE/waits\" 20 >\"$XQA_SOURCE/out\"'\nExpectExit",
    );
    suite.compile("waits", &[]).play().exits(0);
    let bare =
        Outcome::from(std::process::Command::new(suite.path("waits")).arg("20").output().unwrap());
    for output in [std::fs::read_to_string(suite.path("out")).unwrap(), bare.stdout] {
        assert_eq!(spans(&output).len(), WAYS_TO_WAIT - 1, "{output}");
        assert!(spans(&output).iter().all(|(_, span)| *span >= 20), "{output}");
    }
}

#[test]
fn a_clock_face_shows_an_hour_later() {
    let clock = "Launch xclock -digital -update 1\n";
    let suite =
        Suite::with_script(&format!("{clock}CompareVisual clock\nWait 3600\nCompareVisual clock"));
    suite.record();
    let waited = suite.pictures();
    suite.script(&format!("Set date \"2033-05-17 11:00:00\"\n{clock}CompareVisual clock")).record();
    assert_ne!(waited[0], waited[1]);
    assert_eq!(waited[1], suite.pictures()[0]);
}

#[test]
fn date_and_zone_are_settings() {
    let suite = Suite::with_script(
        "Set date \"2040-02-29 23:30:00\"\nSet timezone Asia/Tokyo\nLaunch date '+%F %R %Z'",
    );
    assert_eq!(suite.record(), "2040-02-29 23:30 JST\n");
}

#[test]
fn data_in_a_pseudo_terminal_is_not_idleness() {
    let suite = Suite::with_script("Launch relay\nExpectExit");
    assert_eq!(suite.compile("relay", &[]).record(), "took 0 ns\n");
}

#[test]
fn a_terminal_hangs_up_on_its_shell() {
    let suite = Suite::with_script(
        "Launch xterm -e sh -c 'trap \"echo hung up >note; exit\" HUP; echo $PPID >pid; read line'\n\
         Run sh -c 'kill -KILL $(cat pid)'\nExpectExit 137\nCompareFile note",
    );
    assert!(suite.record().contains("hung up"));
}

#[test]
fn the_child_of_a_launcher_is_the_program() {
    let suite = Suite::with_script(
        "Launch setsid -f sh -c 'sleep 600; date +%R; exit 7'\nWait 600\nExpectExit 7",
    );
    assert_eq!(suite.record(), "10:10\n");
}

#[test]
fn another_allocator_stays_preloaded() {
    let suite = Suite::with_script(
        "Launch sh -c 'grep -c -m1 jemalloc /proc/$$/maps; date +%Y; exec xcalc'\nExpect LCD text 0",
    );
    Outcome::from(suite.command(&["-r"]).env("LD_PRELOAD", "libjemalloc.so.2").output().unwrap())
        .exits(0);
    assert_eq!(std::fs::read_to_string(suite.own("prt")).unwrap(), "1\n2033\n");
}

#[test]
fn a_program_that_draws_without_pause_gets_sixty_frames_a_second() {
    let suite = Suite::with_script(
        "Launch glxgears -geometry 64x64\nCompareVisual window:\nWait 0.1\nCompareVisual window:",
    );
    suite.record();
    assert_ne!(suite.pictures()[0], suite.pictures()[1]);
}

#[test]
fn a_static_program_gets_real_time_and_a_note() {
    let suite = Suite::with_script("Launch waits 8\nExpectExit");
    suite
        .compile("waits", &["-static"])
        .play()
        .exits(0)
        .says("real time was used, because the probe cannot enter `waits`");
}

#[test]
fn a_slow_server_outside_the_desktop_is_really_waited_for() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1500));
        client.write_all(b"late").unwrap();
    });
    let suite = Suite::with_script(&format!(
        "Launch sh -c 'xmessage \"$(\"$XQA_SOURCE/net\" connect 127.0.0.1 {port})\"'\nExpect message text matches \"done late\""
    ));
    suite.compile("net", &[]).play().exits(0).says(&format!("a socket was open to port {port}"));
}

#[test]
fn a_server_inside_the_desktop_shares_its_clock() {
    let suite = Suite::with_script(
        "Setup net serve 127.0.0.1 ${port}\nLaunch bash -c 'exec 3</dev/tcp/127.0.0.1/$0; sleep 9000; cat <&3' ${port}\n\
         Wait 9000\nExpectExit",
    );
    suite.compile("net", &[]).xqa(&["-r"]).exits(0).never_says("real time");
    assert_eq!(std::fs::read_to_string(suite.own("prt")).unwrap().trim(), "hello");
}

#[test]
#[ignore = "needs root"]
fn a_sandbox_with_process_ids_of_its_own_shares_the_clock() {
    let suite = Suite::with_script(
        "Launch unshare --pid --fork sh -c 'sleep 600; date +%R'\nWait 600\nExpectExit",
    );
    assert_eq!(suite.record(), "10:10\n");
}

#[test]
fn a_sleeping_callback_is_waited_for_but_a_polling_loop_only_once() {
    let script = |trick| {
        format!(
            "Launch pattern a 90x90 blue {trick}\nKey a b c\nRun date +%S\nCompareVisual window:"
        )
    };
    let suite = crate::with_pattern(&script("doze"));
    assert!(suite.record().starts_with("a got a\na got b\na got c\n"));
    assert_eq!(suite.pictures()[0].pixels[0], 0xff_0000);
    assert_eq!(suite.script(&script("poll")).record(), "a got a\na got b\na got c\n13\n");
}

#[test]
fn the_rate_of_the_cycle_counter_need_not_be_measured() {
    let suite = Suite::with_script("Launch cat /sys/devices/system/cpu/cpu0/tsc_freq_khz");
    assert_eq!(suite.record(), "2500000\n");
}
