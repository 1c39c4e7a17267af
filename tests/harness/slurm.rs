//! Real Slurm: a controller and two nodes of this test's own, on loopback.

use crate::support::{Outcome, Suite, eventually};
use crate::{results, sorted, suite_of, verdicts};
use rustix::process::{Pid, Signal, kill_process};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

/// The only process of a PID namespace, so that killing it ends all that it started.
struct Machine(Child);

impl Drop for Machine {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Cluster {
    machines: Vec<Machine>,
    folder: tempfile::TempDir,
}

impl Cluster {
    fn start() -> Self {
        let folder = tempfile::Builder::new()
            .permissions(std::fs::Permissions::from_mode(0o755))
            .tempdir()
            .unwrap();
        let at = folder.path().display().to_string();
        let [control, one, two] = [(); 3]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|it| it.local_addr().unwrap().port());
        let configuration = format!(
            "ClusterName=xqa\nSlurmctldHost=localhost(127.0.0.1)\nSlurmctldPort={control}\nSlurmUser=root\n\
             CommunicationParameters=NoInAddrAny,NoCtldInAddrAny\nAuthInfo=socket={at}/munge.socket\n\
             StateSaveLocation={at}\nSlurmdSpoolDir={at}/%n\nSlurmctldPidFile={at}/control.pid\nSlurmdPidFile={at}/%n.pid\n\
             ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nMpiDefault=none\nMailProg=/bin/true\n\
             SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\nSlurmdParameters=config_overrides\n\
             SchedulerParameters=batch_sched_delay=0,sched_interval=1\nSlurmdTimeout=6\nMaxArraySize=3\nReturnToService=2\n\
             NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port={one} CPUs=1 Features=plotter\n\
             NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port={two} CPUs=1\n\
             PartitionName=all Nodes=one,two Default=YES State=UP\n"
        );
        std::fs::write(format!("{at}/slurm.conf"), configuration).unwrap();
        let mut cluster = Self { machines: Vec::new(), folder };
        cluster.boot("munge", &format!(
            "mungekey -c -k {at}/key && exec munged -F -f -S {at}/munge.socket --key-file {at}/key \
             --pid-file {at}/munge.pid --seed-file {at}/seed"
        ));
        eventually("munge listens", || cluster.folder.path().join("munge.socket").exists());
        cluster.boot("control", "exec slurmctld -D");
        for node in ["one", "two"] {
            cluster.boot(node, &format!("slurmd -D -N {node} & wait"));
        }
        eventually("both nodes are idle", || {
            cluster.ask("sinfo", &["-h", "-N", "-o", "%T"]) == "idle\nidle\n"
        });
        cluster
    }

    /// Slurm listens on the address of its host name, which is made loopback.
    fn boot(&mut self, name: &str, line: &str) {
        let mut command = Command::new("unshare");
        let line = format!("echo localhost >/proc/sys/kernel/hostname; {line}");
        command
            .args(["--pid", "--uts", "--mount-proc", "--kill-child", "sh", "-c", &line])
            .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        let log = std::fs::File::create(self.folder.path().join(format!("{name}.log"))).unwrap();
        self.machines.push(Machine(self.configure(&mut command).stderr(log).spawn().unwrap()));
    }

    fn configure<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("SLURM_CONF", self.folder.path().join("slurm.conf"))
    }

    fn ask(&self, program: &str, arguments: &[&str]) -> String {
        Outcome::from(self.configure(Command::new(program).args(arguments)).output().unwrap())
            .stdout
    }

    fn submit(&self, suite: &Suite, arguments: &[&str]) -> Child {
        let mut command = suite.command(&[&["slurm"], arguments].concat());
        self.configure(&mut command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for name in ["munge", "control", "one", "two"].iter().filter(|_| std::thread::panicking()) {
            eprintln!(
                "{name}: {}",
                std::fs::read_to_string(self.folder.path().join(format!("{name}.log")))
                    .unwrap_or_default()
            );
        }
    }
}

fn finish(run: Child) -> Outcome {
    run.wait_with_output().unwrap().into()
}

/// On the node that `stall` names, it says so and never ends.
const MAY_STALL: &str = "Set pass_env SLURMD_NODENAME\nSet clock real\n\
    Run sh -c 'cd \"$XQA_SOURCE/..\"; if grep -qsx \"x$SLURMD_NODENAME\" stall; then touch stalled; sleep 100; fi'";

#[test]
#[ignore = "needs root"]
fn a_cluster_gives_the_verdicts_of_a_local_run() {
    let mut cluster = Cluster::start();
    let suite = suite_of(&[
        ("a", MAY_STALL),
        ("b", MAY_STALL),
        ("c", MAY_STALL),
        ("changed", "Run sh -c 'cat \"$XQA_SOURCE/../word\"'"),
        ("plots", "Requires plotter"),
        ("scans", "Requires scanner"),
    ]);
    suite.write("word", "old\n");
    finish(cluster.submit(&suite, &["-r", "--tasks", "50"]))
        .exits(0)
        .says("Submitted 4 tests as 3 tasks")
        .says("which no node has");
    let plots =
        results(&suite, "xqa-results").tests.into_iter().find(|test| test.name.ends_with("plots"));
    assert_eq!(plots.unwrap().node.as_deref(), Some("one"));
    suite.write("word", "new\n").xqa(&["--set", "features=plotter", "--results", "local"]).exits(1);

    suite.write("stall", "xone\nxtwo\n");
    let run = cluster.submit(&suite, &["-k", "/a"]);
    eventually("a test stalls", || std::fs::remove_file(suite.path("stalled")).is_ok());
    kill_process(Pid::from_child(&run), Signal::INT).unwrap();
    finish(run).exits(1).says("interrupted");
    eventually("the jobs have gone", || cluster.ask("squeue", &["-h"]).is_empty());

    suite.write("stall", "xtwo\n");
    let run = cluster.submit(&suite, &["--timings", "local/results.json"]);
    eventually("node two stalls", || suite.path("stalled").exists());
    cluster.machines.pop();
    finish(run).exits(1).says("again").says("+new");
    assert_eq!(sorted(verdicts(&suite, "xqa-results")), sorted(verdicts(&suite, "local")));
    suite.xqa(&["accept"]).exits(0);
}
