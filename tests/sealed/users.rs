use crate::support::{Outcome, Suite, XQA};
use std::process::Command;

/// Runs lines of a shell in the suite, with a `/tmp`, a `/dev/shm`, keys and sockets that nothing
/// else on this machine uses.
fn apart(suite: &Suite, lines: &str) -> Outcome {
    std::fs::copy(XQA, suite.path("xqa")).unwrap();
    let set_up = "ip link set lo up; chmod -R a+rwX .; mount --bind . /mnt; cd /mnt\n\
                  mount -t tmpfs none /tmp; mount -t tmpfs none /dev/shm\n\
                  as() { user=$1; shift; setpriv --reuid $user --regid $user --clear-groups \"$@\"; }";
    let mut run = Command::new("unshare");
    run.args(["--mount", "--ipc", "--net", "sh", "-ec", &format!("{set_up}\n{lines}")]);
    run.env_clear().env("PATH", "/usr/bin:/bin:/usr/sbin").current_dir(suite.root());
    run.output().unwrap().into()
}

#[test]
#[ignore = "needs root"]
fn two_users_play_one_test_at_once_and_leave_nothing() {
    // Each holds its names until the other has taken them too.
    let suite = Suite::with_script(
        "Set clock real\nLaunch occupy\n\
         Run sh -c 'cd $XQA_SOURCE; touch here-$(id -u); until [ -e here-61001 -a -e here-61002 ]; do sleep 0.05; done'",
    );
    let lines = "as 61001 ./xqa -c --results one & as 61002 ./xqa -c --results two; wait $!\n\
                 echo left: $(find /tmp /dev/shm -mindepth 1) $(ipcs | grep ^0x) .";
    apart(suite.compile("occupy", &["-pthread"]), lines).exits(0).says("left: .");
}

#[test]
#[ignore = "needs root"]
fn the_socket_of_a_hosts_display_is_left_alone() {
    let lines = "mkdir -m 1777 /tmp/.X11-unix; echo host >/tmp/.X11-unix/X0; ./xqa -c\n\
                 echo left: $(ls /tmp/.X11-unix) $(cat /tmp/.X11-unix/X0) .";
    apart(&Suite::with_script("Launch xlogo"), lines).exits(0).says("left: X0 host .");
}
