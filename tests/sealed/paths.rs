use crate::shell;
use crate::support::Suite;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

#[test]
fn a_moved_and_renamed_test_shows_the_same_paths() {
    let script = "Launch sh -c 'exec xmessage $DISPLAY ~ ~qauser $(pwd -P) $TMPDIR $0 $(realpath $0) \
                  $DBUS_SESSION_BUS_ADDRESS' ${dir}/data\nCompareScreen";
    let suite = Suite::with_script(script);
    suite.write("data", "").record();
    let other = Suite::empty();
    other.write("xqa.toml", "").write("in/here/data", "");
    for ending in ["scr", "vis", "prt"] {
        std::fs::copy(suite.own(ending), other.path(&format!("in/here/new.{ending}"))).unwrap();
    }
    other.xqa(&[]).exits(0).says("1 passed");
    other.xqa(&["--set", "paths=real"]).exits(1);
}

#[test]
fn every_function_of_the_c_library_finds_the_tests_own_files() {
    let name = format!("sealed-{}", std::process::id());
    let suite = Suite::with_script(&format!("Set wm none\nLaunch paths /tmp/{name}\nExpectExit"));
    assert_eq!(suite.compile("paths", &["-ldl"]).record(), "done\n");
    assert!(!std::path::Path::new("/tmp").join(name).exists());
}

#[test]
fn the_machines_tmp_is_hidden_until_it_is_shared() {
    for folder in ["/tmp", "/dev/shm"] {
        let file = tempfile::NamedTempFile::new_in(folder).unwrap();
        let path = file.path().to_str().unwrap();
        let suite = shell("", &format!("cat {path}; cd {folder}; echo x >>$(basename {path})"));
        suite.play().exits(1).says(&format!("hid the machine's {path}"));
        suite.xqa(&["-c", "--set", &format!("share={path}")]).exits(0).never_says("hid the");
        assert_eq!(std::fs::read_to_string(path).unwrap(), "x\n");
    }
}

#[test]
fn a_link_in_tmp_is_seen_only_if_it_leads_into_the_suite() {
    let link = format!("/tmp/sealed-link-{}", std::process::id());
    let (suite, other) = (shell("", &format!("test -d {link}")), Suite::empty());
    let statuses = [&suite, &other].map(|target| {
        std::os::unix::fs::symlink(target.root(), &link).unwrap();
        let status = suite.play().status;
        std::fs::remove_file(&link).unwrap();
        status
    });
    assert_eq!(statuses, [0, 1]);
}

#[test]
fn a_command_works_in_the_real_checkout() {
    let suite = Suite::empty();
    suite.write("xqa.toml", "").write(
        "in/test.scr",
        "Set wm none\nSetup sh -c 'cd $XQA_SOURCE; git init -q ..; git rev-parse --show-prefix >got; pwd -P >>got'\n\
         Launch true\nExpectExit",
    );
    suite.play().exits(0);
    let got = std::fs::read_to_string(suite.path("in/got")).unwrap();
    assert_eq!(got, format!("in/\n{}\n", suite.path("in").display()));
}

#[test]
fn a_script_sees_its_own_path_and_passes_words_on_unchanged() {
    let suite = shell("", "cd $XQA_SOURCE; chmod +x inner; $XQA_SOURCE/inner \"$(cat word)\"");
    let inner = "#!/bin/sh\necho $0; printf %s \"$1\" | cmp - word";
    suite.write("inner", inner).write("word", suite.root().to_str().unwrap());
    assert_eq!(suite.record(), "/xqa/up4/up3/up2/up1/xqa-source/inner\n");
}

#[test]
fn the_script_names_files_as_programs_do() {
    let suite = Suite::with_script(
        "Launch sh -c 'echo made >/tmp/made; exec xmessage $0' ${dir}/a\n\
         Expect message text ${dir}/a\nCompareFile /tmp/made",
    );
    assert!(suite.record().contains("made\n"));
}

#[test]
fn paths_above_the_script_and_made_a_name_at_a_time_are_found() {
    let suite = Suite::empty();
    suite.write("xqa.toml", "").write("common/word", "found\n").write(
        "a/b/test.scr",
        "Set wm none\nLaunch sh -c 'cat $(realpath -s $XQA_SOURCE/../../common/word); \
         mkdir -p $XQA_SOURCE/x/y /tmp/x/y; cd /; ls tmp'\nExpectExit",
    );
    suite.xqa(&["-r"]).exits(0);
    let output = std::fs::read_to_string(suite.path("a/b/test.prt")).unwrap();
    assert_eq!(output, "found\nx\nxqa-desktop\n");
    assert!(suite.path("a/b/x/y").is_dir());
}

#[test]
fn a_program_without_the_probe_works_on_the_same_files() {
    let suite = Suite::with_script(
        "Set wm none\nRun sh -c 'echo one >/tmp/a; echo two >~/b'\nRun alone /tmp/a\n\
         Launch sh -c '$XQA_SOURCE/alone ~/b; env -u LD_PRELOAD xprop -root NONE'\nExpectExit",
    );
    let output = suite.compile("alone", &["-static"]).record();
    assert!(output.starts_with("one\ntwo\nNONE:"), "{output}");
}

#[test]
fn a_servers_socket_is_reached_only_if_the_test_names_it() {
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    let (path, name) = (folder.path().join("socket"), format!("sealed-{}", std::process::id()));
    let _by_path = UnixListener::bind(&path).unwrap();
    let _by_name = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap());
    let suite = Suite::empty();
    suite.write(
        "connect.py",
        "import socket, sys\nsocket.socket(socket.AF_UNIX).connect(sys.argv[1].replace('@', '\\0'))",
    );
    let play = |settings: &str, address: &str| {
        let launch = format!("Launch /usr/bin/python3 ${{dir}}/connect.py {address}");
        suite.script(&format!("Set wm none\n{settings}\n{launch}\nExpectExit")).play()
    };
    play("", path.to_str().unwrap()).exits(0);
    play("", &format!("@{name}")).exits(1).says("`python3` exited with status 1");
    play(&format!("Set share @{name}"), &format!("@{name}")).exits(0);
}

#[test]
fn folders_are_listed_in_the_order_of_their_names() {
    let suite = shell("", "touch m b z a k; ls -f; find . -type f");
    assert_eq!(suite.record().replace('\n', " "), ". .. a b k m z ./a ./b ./k ./m ./z ");
}
