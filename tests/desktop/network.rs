//! Each address here lies in a network namespace that the test makes.

use crate::support::{Outcome, Suite, XQA};

/// Records the suite in a namespace that has a server at 192.0.2.1 and a link to 192.0.2.2.
fn record_in_namespace(suite: &Suite) -> (Outcome, String) {
    let set_up = "mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && ip link set lo up && \
                  ip link add near type veth peer name far && ip addr add 192.0.2.1/24 dev near && \
                  ip link set near up && ip link set far up && ./net serve 0.0.0.0 80 && \"$0\" -r";
    let mut run = std::process::Command::new("unshare");
    run.args(["--net", "--pid", "--fork", "--mount-proc", "sh", "-c", set_up, XQA])
        .current_dir(suite.root());
    let outcome = Outcome::from(run.output().unwrap()).exits(0);
    (outcome, std::fs::read_to_string(suite.own("prt")).unwrap())
}

const TRIES: &str = "Launch net connect 192.0.2.1 80\nExpectExit\nRun net sendto 192.0.2.2 81\n\
                     Run net sendmsg 192.0.2.2 82\nRun net connect 127.0.0.1 80";

#[test]
#[ignore = "needs root"]
fn only_loopback_is_reachable_and_refusals_are_named() {
    let (outcome, output) = record_in_namespace(Suite::with_script(TRIES).compile("net", &[]));
    let refusals =
        ["connect", "sendto", "sendmsg"].map(|call| format!("{call}: Network is unreachable\n"));
    assert_eq!(output, refusals.concat() + "connect: done hello\n");
    outcome
        .says("`net` was refused the network (192.0.2.1:80)")
        .says("192.0.2.2:81")
        .says("192.0.2.2:82");
}

#[test]
#[ignore = "needs root"]
fn a_static_program_is_guarded_too() {
    let suite = Suite::with_script("Launch net connect 192.0.2.1 80\nExpectExit");
    let (outcome, output) = record_in_namespace(suite.compile("net", &["-static"]));
    assert_eq!(output, "connect: Network is unreachable\n");
    outcome.says("192.0.2.1:80");
}

#[test]
#[ignore = "needs root"]
fn the_network_can_be_turned_on() {
    let (outcome, output) = record_in_namespace(
        Suite::with_script(&format!("Set network on\n{TRIES}")).compile("net", &[]),
    );
    assert_eq!(output, "connect: done hello\nsendto: done \nsendmsg: done \nconnect: done hello\n");
    outcome.never_says("refused");
}
