//! `xqa schedule`: prints a nightly run for a scheduler. It installs nothing.

use crate::base::error::{Blame, Error, Result};
use crate::report::print_line;
use jiff::civil::Time;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Scheduler {
    Systemd,
    Cron,
    Scrontab,
}

#[derive(clap::Args)]
pub struct Args {
    scheduler: Scheduler,
    /// The local time of day
    #[arg(long, value_name = "HH:MM", default_value = "02:00", value_parser = time_of_day)]
    at: Time,
    /// A shell command to run first, such as "git pull && make"; if it fails, no test runs
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// What to give xqa, such as `slurm --tag nightly`
    #[arg(last = true, value_name = "ARGUMENTS")]
    arguments: Vec<String>,
}

fn time_of_day(text: &str) -> Result<Time, String> {
    Time::strptime("%H:%M", text).map_err(|_| "expected a time such as 02:30".into())
}

/// For sh. Schedulers start with a bare PATH, so the present one goes with it.
fn shell_command(args: &Args) -> Result<String> {
    let text = |path: std::path::PathBuf| path.into_os_string().into_string();
    let [here, xqa] = [text(std::env::current_dir()?), text(std::env::current_exe()?)]
        .map(|path| path.map_err(|path| Error::Input(format!("{} is not UTF-8", path.display()))));
    let (here, xqa, path) =
        (here?, xqa?, format!("PATH={}", std::env::var("PATH").unwrap_or_default()));
    let mut commands = vec![vec!["cd", &here], vec!["export", &path]];
    commands.extend(args.build.as_deref().map(|build| vec!["sh", "-c", build]));
    commands.push([&xqa].into_iter().chain(&args.arguments).map(String::as_str).collect());
    let commands = commands.into_iter().map(shlex::try_join).collect::<Result<Vec<_>, _>>();
    let line = commands.blame(Error::Input, "the command")?.join(" && ");
    match line.contains(char::is_control) {
        true => {
            Err(Error::Input("a schedule cannot hold a line break or a control character".into()))
        }
        false => Ok(line),
    }
}

pub fn run(args: Args) -> Result<u8> {
    let (command, hour, minute) = (shell_command(&args)?, args.at.hour(), args.at.minute());
    match args.scheduler {
        Scheduler::Systemd => {
            // By systemd.syntax(7) and systemd.service(5).
            let quoted = command
                .replace('\\', r"\\")
                .replace('"', "\\\"")
                .replace('%', "%%")
                .replace('$', "$$");
            print_line(format!(
                "# ~/.config/systemd/user/xqa-nightly.service\n[Unit]\nDescription=Nightly xqa run\n\n\
                 [Service]\nType=oneshot\nExecStart=/bin/sh -c \"{quoted}\"\n\n\
                 # ~/.config/systemd/user/xqa-nightly.timer\n[Unit]\nDescription=Nightly xqa run\n\n\
                 [Timer]\nOnCalendar=*-*-* {hour:02}:{minute:02}:00\nPersistent=true\n\n\
                 [Install]\nWantedBy=timers.target\n\n\
                 # Then: systemctl --user enable --now xqa-nightly.timer && loginctl enable-linger"
            ));
        }
        Scheduler::Cron => {
            // By crontab(5), a bare percent sign starts the command's input.
            let line = command.replace('%', r"\%");
            if line.len() > 990 {
                return Err(Error::Input(
                    "cron takes no command of over 990 bytes; shorten PATH".into(),
                ));
            }
            print_line(format!(
                "# Add with `crontab -e`. Cron mails what the run prints.\n{minute} {hour} * * * {line}"
            ));
        }
        Scheduler::Scrontab => print_line(format!(
            "# Add with `scrontab -e`.\n#SCRON --job-name=xqa-nightly\n#SCRON --output=xqa-nightly.log\n{minute} {hour} * * * {command}"
        )),
    }
    Ok(0)
}
