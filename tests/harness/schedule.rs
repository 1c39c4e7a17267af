use crate::QUICK;
use crate::support::{Outcome, Suite};
use std::process::Command;

#[test]
fn each_schedule_builds_and_then_tests() {
    let suite = Suite::empty();
    let folder = "50% of $HOME's \"work\"";
    suite.write(
        &format!("{folder}/{}.scr", suite.name),
        format!("{QUICK}Run test -e ${{dir}}/built%"),
    );
    for scheduler in ["cron", "scrontab", "systemd"] {
        let mut command = suite.command(&[
            "schedule",
            scheduler,
            "--at",
            "03:05",
            "--build",
            "touch built%",
            "--",
            "-c",
        ]);
        let text = Outcome::from(
            command.current_dir(suite.path(folder)).env("PATH", "/usr/bin:/bin").output().unwrap(),
        )
        .exits(0)
        .stdout;
        let after = |start| text.lines().find_map(|line| line.strip_prefix(start)).expect(&text);
        // What each scheduler hands to the shell.
        let line = match scheduler {
            "cron" => after("5 3 * * * ")
                .replace(r"\%", "\0")
                .split('%')
                .next()
                .unwrap()
                .replace('\0', "%"),
            "scrontab" => after("5 3 * * * ").into(),
            _ => {
                assert_eq!(after("OnCalendar="), "*-*-* 03:05:00");
                serde_json::from_str::<String>(after("ExecStart=/bin/sh -c "))
                    .unwrap()
                    .replace("%%", "%")
                    .replace("$$", "$")
            }
        };
        Outcome::from(
            Command::new("/bin/sh")
                .args(["-c", &line])
                .env_clear()
                .current_dir("/")
                .output()
                .unwrap(),
        )
        .exits(0)
        .says("1 passed");
        std::fs::remove_file(suite.path(&format!("{folder}/built%"))).unwrap();
    }
    suite.xqa(&["schedule", "cron", "--build", "a\nb"]).exits(2);
}
