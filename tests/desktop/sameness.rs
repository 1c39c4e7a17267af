use crate::support::{Outcome, Suite, XQA};
use std::os::unix::process::CommandExt;
use std::process::Command;

const NOBODY: u32 = 65534;

const SHOWS_EVERYTHING: &str = "Fixture notes.txt\n\
    Launch xclock -digital -update 1 -geometry +800+0\n\
    Launch xterm -geometry 100x12+0+600 -e sh -c 'date >new; sleep 5; ls -l --full-time; id -un; uname -n; pwd; echo ~ $TMPDIR; sh'\n\
    Launch nedit notes.txt\nClick \"File\"\nClick \"Open...\"\nWait 5\nCompareScreen";

fn copy_for_nobody(suite: &Suite) -> Suite {
    let copy = Suite::empty();
    let inside = copy.path("another checkout");
    let run = |program: &str, words: &[&std::ffi::OsStr]| {
        Outcome::from(Command::new(program).args(words).output().unwrap()).exits(0)
    };
    run("cp", &["-r".as_ref(), suite.root().as_ref(), inside.as_ref()]);
    std::fs::copy(XQA, copy.path("xqa")).unwrap();
    run("touch", &["-d".as_ref(), "2001-01-01".as_ref(), inside.join("notes.txt").as_ref()]);
    run("chmod", &["600".as_ref(), inside.join("notes.txt").as_ref()]);
    run("chown", &["-R".as_ref(), NOBODY.to_string().as_ref(), copy.root().as_ref()]);
    copy
}

#[test]
#[ignore = "needs root"]
fn a_file_dialog_and_a_clock_replay_as_another_user_elsewhere() {
    let suite = Suite::with_script(SHOWS_EVERYTHING);
    suite.write("notes.txt", "text\n").write("its-neighbour.scr", SHOWS_EVERYTHING).record();
    let copy = copy_for_nobody(&suite);
    // In a user namespace of its own, where no further one is allowed.
    let deny = "echo 0 >/proc/sys/user/max_user_namespaces && umask 077 && \
                exec setpriv --inh-caps -all --ambient-caps -all sh -c '! unshare -U true && exec ../xqa -j2'";
    let mut run = Command::new("unshare");
    run.args(["--map-current-user", "--keep-caps", "sh", "-c", deny])
        .current_dir(copy.path("another checkout"));
    run.uid(NOBODY).gid(NOBODY).env_clear().envs([
        ("PATH", "/usr/bin:/bin"),
        ("TZ", "Pacific/Kiritimati"),
        ("LANG", "C"),
    ]);
    Outcome::from(run.output().unwrap()).exits(0).says("2 passed");
}

#[test]
fn files_have_the_virtual_time_of_their_last_write() {
    let suite = Suite::with_script(
        "Fixture old\nLaunch sh -c 'show() { stat -c \"%n %y %z\" $1; }; show old; sleep 86400; echo >new; show new; show old'\n\
         Wait 86400\nExpectExit",
    );
    let output = suite.write("old", "").record();
    let days: Vec<Vec<_>> = output
        .lines()
        .map(|line| line.split(' ').filter(|word| word.starts_with("20")).collect())
        .collect();
    assert_eq!(days, [["2033-05-17"; 2], ["2033-05-18"; 2], ["2033-05-17"; 2]], "{output}");
}

#[test]
fn the_users_own_fonts_and_resources_have_no_effect() {
    let suite = Suite::with_script("Launch xterm -fa Sans -e sh\nCompareScreen");
    suite.record();
    let no_smoothing = "<fontconfig><match target='font'><edit name='antialias'><bool>false</bool></edit></match></fontconfig>";
    suite
        .write("me/.config/fontconfig/fonts.conf", no_smoothing)
        .write("me/.Xdefaults", "*background: red\n");
    let mut run = suite.command(&[]);
    run.env("HOME", suite.path("me")).env("XDG_CONFIG_HOME", suite.path("me/.config"));
    Outcome::from(run.output().unwrap()).exits(0);
    suite.xqa(&["--set", "home=me"]).exits(1);
}

#[test]
#[ignore = "needs root"]
fn the_temporary_folder_may_forbid_programs() {
    let suite = Suite::with_script("Launch sh -c 'date +%Y; exec xcalc'\nExpect LCD text 0");
    let mut run = Command::new("unshare");
    let remount = "mount --bind /tmp /tmp && mount -o remount,bind,noexec /tmp && cd \"$PWD\" && exec \"$0\" -r";
    run.args(["--mount", "sh", "-c", remount, XQA]).current_dir(suite.root());
    Outcome::from(run.output().unwrap()).exits(0).never_says("real time");
    assert_eq!(std::fs::read_to_string(suite.own("prt")).unwrap(), "2033\n");
}

#[test]
fn the_server_and_the_window_manager_always_answer_first() {
    assert_eq!(
        Suite::with_script("Launch hasty").compile("hasty", &["-lX11"]).record(),
        "20 of 20\n"
    );
}

#[test]
fn fonts_from_the_cache_draw_the_same() {
    let suite = Suite::with_script("Launch xcalc\nCompareScreen");
    let run = |arguments: &[&str], cache: &str| {
        let mut command = suite.command(arguments);
        Outcome::from(command.env("XDG_CACHE_HOME", suite.path(cache)).output().unwrap())
    };
    suite.write("no folder", "");
    run(&["-r"], "no folder").exits(0);
    run(&[], "cache").exits(0);
    run(&[], "cache").exits(0);
    // Only a server that reads the copies can miss them.
    let entries = std::fs::read_dir(suite.path("cache/xqa")).unwrap().map(|it| it.unwrap().path());
    let copies = entries.filter(|path| path.extension().is_some_and(|it| it == "gz"));
    assert!(copies.inspect(|path| std::fs::write(path, "").unwrap()).count() > 2);
    assert!(!run(&[], "cache").stdout.contains("PASS"));
}

#[test]
fn a_job_of_glib_runs_once_the_thread_that_gave_it_waits() {
    let suite = Suite::with_script("Launch /usr/bin/python3 ${dir}/jobs.py\nExpectExit");
    suite.write(
        "jobs.py",
        "import os, time\nfrom gi.repository import Gio\nfor name in 'abcde':\n\
         \tGio.File.new_for_path(name).make_directory_async(0, None, None)\n\
         \tsum(range(500000))\n\tprint(len(os.listdir()), end='')\n\ttime.sleep(1e-3)\nprint()",
    );
    assert_eq!(suite.record(), "01234\n");
}
