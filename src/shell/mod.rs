//! `xqa shell`: a prompt at a live desktop, which keeps what worked as a script.
//!
//! The desktop lives in a worker, so that going back can start another and play the script again.

mod draft;
mod prompt;

use crate::base::error::{Blame, Error, Result};
use crate::base::interrupt::interrupt_flag;
use crate::base::source::{Source, shown, suggestion};
use crate::desktop::executable;
use crate::report::{say, warn};
use crate::results::replace_file;
use crate::runner;
use crate::script::{HEADERS, Script, Variables, command_names, nesting};
use crate::serve::{Order, Pictures, Remote, Request};
use crate::suite::{self, Root, Secrets, Test};
use crate::ui::Viewer;
use draft::{Draft, Piece};
use prompt::{Prompt, Typed};
use serde_json::Value;
use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

/// Where the screen goes after each command, for a person with no display.
const SCREEN_FILE: &str = "xqa-shell.png";

const OWN_COMMANDS: [(&str, &str); 12] = [
    ("step", "play the script's next line or block"),
    ("go", "play on, to the end or a failure"),
    ("skip", "drop the next line from the script"),
    ("undo", "take the last step back, by playing the others again"),
    ("replay", "play all that worked again, on a fresh desktop"),
    ("list", "print the script"),
    ("tree", "print the widgets and their selectors"),
    ("picture", "[FILE.png]: write the screen"),
    ("gdb", "[ARGUMENT…]: attach gdb to the last program"),
    ("save", "[X.scr]: write the script"),
    ("help", "print this"),
    ("quit", "leave, as Ctrl-D does"),
];

pub struct Opening {
    /// Where the script lies, or would.
    pub path: PathBuf,
    pub text: String,
    /// Whether the file at `path` is this script.
    pub is_saved: bool,
    pub variables: Variables,
    /// How far to play before the first prompt.
    pub last_line: usize,
    pub suite: suite::Options,
}

struct Shell {
    /// Its text is the one that was last saved.
    opening: Opening,
    draft: Draft,
    remote: Option<Remote>,
    is_terminal: bool,
    has_window: bool,
    /// How many bytes of the test's output have been shown.
    printed: usize,
}

impl Shell {
    fn ask(&mut self, request: Request) -> Result<Value> {
        let gone = || Error::Input("no desktop is running; try `undo` or `replay`".into());
        self.remote.as_mut().ok_or_else(gone)?.ask(&request)
    }

    /// With nothing typed yet, the widget that the person has pointed at is the only one.
    fn selectors(&mut self, prefers_pointed: bool) -> Vec<String> {
        let found = self.ask(Request::Selectors {}).unwrap_or_default();
        match found["pointed"].as_str().filter(|_| prefers_pointed) {
            Some(pointed) => vec![pointed.into()],
            None => serde_json::from_value(found["showing"].clone()).unwrap_or_default(),
        }
    }

    fn order(&self, text: String) -> Result<Order> {
        let Opening { path, variables, suite, .. } = &self.opening;
        let script = Script::parse(&Source::new(path, text.as_bytes())?, variables)?;
        let test = Root::of(path.parent().unwrap_or(path), suite)?.script_test(path, &script)?;
        let test =
            Test { row: variables.row.clone(), negative: variables.negative.clone(), ..test };
        Secrets::of(&test, Some(&script)).remember();
        let job = runner::job_for(&test, &runner::Options::default(), Path::new(""));
        Ok(Order { job, script: text, pictures: Pictures::Tried, shows: self.has_window })
    }

    /// Starts a fresh desktop, and plays what has been played.
    fn replay(&mut self) -> Result<()> {
        let played = || self.draft.played.iter().map(|piece| &*piece.text).collect();
        // What is still to come may need a line that has been dropped.
        let order = self.order(self.draft.text()).or_else(|_| self.order(played()))?;
        (self.remote, self.printed) = (None, 0);
        let first_failure = |ended: Box<crate::play::Played>| {
            ended.failures.into_iter().next().map_or(Error::Interrupted, |(error, _)| error)
        };
        self.remote = Some(Remote::start(&order).map_err(first_failure)?);
        let count = self.draft.played.len();
        self.draft.played.drain(..).rev().for_each(|piece| self.draft.coming.push_front(piece));
        (0..count).try_for_each(|_| self.step().map(drop))?;
        self.new_output().map(drop)
    }

    fn play(&mut self, piece: Piece) -> Result<Value> {
        let line = Some(self.draft.line() as u32);
        let value = self.ask(Request::Play { text: piece.text.clone(), line })?;
        self.draft.played.push(piece);
        Ok(value)
    }

    fn step(&mut self) -> Result<Value> {
        let next = self.draft.coming.front().cloned();
        let value = self.play(next.ok_or(Error::Input("the script has no more lines".into()))?)?;
        self.draft.coming.pop_front();
        Ok(value)
    }

    fn go(&mut self, last_line: usize) -> Result<()> {
        while self.draft.next().is_some_and(|(line, _)| line <= last_line) {
            self.step()?;
        }
        Ok(())
    }

    /// A line that may hold for the whole test needs a fresh desktop.
    fn enter(&mut self, text: String) -> Result<Value> {
        let first = text.split_whitespace().next().unwrap_or_default();
        let is_header = first == "Include" || HEADERS.contains(&first);
        let piece = Piece { text, is_typed: true };
        if !is_header {
            return self.play(piece);
        }
        let before = self.draft.clone();
        self.draft.played.push(piece);
        self.replay().map(|()| Value::Null).inspect_err(|_| {
            self.draft = before;
            _ = self.replay().map_err(warn);
        })
    }

    fn new_output(&mut self) -> Result<String> {
        let all = self.ask(Request::Output {})?;
        let all = all.as_str().unwrap_or_default();
        Ok(all.get(std::mem::replace(&mut self.printed, all.len())..).unwrap_or_default().into())
    }

    fn save(&mut self, name: Option<&String>) -> Result<()> {
        let own = &self.opening.path;
        let path = name.map_or(own.clone(), |name| own.with_file_name(name));
        if path.parent() != own.parent() || path.extension().is_none_or(|it| it != "scr") {
            let why =
                "give a name such as X.scr, with no folder: the script's paths start at its own";
            return Err(Error::Input(why.into()));
        }
        let is_unchanged = || Source::read(&path).is_ok_and(|it| it.text == self.opening.text);
        if path.exists() && !(self.opening.is_saved && path == *own && is_unchanged()) {
            let why =
                format!("{} has other lines than were opened; choose another name", shown(&path));
            return Err(Error::Input(why));
        }
        let text = self.draft.text();
        replace_file(&path, own.parent().unwrap_or(own), |out| out.write_all(text.as_bytes()))?;
        say(format!("Wrote {0}. Record its baselines with `xqa -r {0}`.", shown(&path)));
        (self.opening.path, self.opening.text, self.opening.is_saved) = (path, text, true);
        Ok(())
    }

    fn attach_debugger(&mut self, arguments: &[String]) -> Result<()> {
        executable::require("gdb", "gdb")?;
        let programs = self.ask(Request::Processes {})?;
        let pid = programs.as_array().and_then(|all| all.last()?[1].as_i64());
        let pid = pid.ok_or(Error::Input("no program is running".into()))?.to_string();
        let status =
            std::process::Command::new("gdb").args(["-q", "-p", &pid]).args(arguments).status();
        // Ctrl-C was meant for gdb.
        interrupt_flag().store(false, Relaxed);
        status.blame(Error::Machine, "cannot start gdb").map(drop)
    }

    /// Gives what is to be printed.
    fn obey(&mut self, text: String) -> Result<Value> {
        if !text.trim_start().starts_with(char::is_lowercase) {
            return self.enter(text);
        }
        let words = shlex::split(&text).ok_or(Error::Input("a quote is not closed".into()))?;
        match (&*words[0], &words[1..]) {
            ("step", []) => return self.step(),
            ("go", []) => self.go(usize::MAX)?,
            ("skip", []) => self.draft.skip(),
            ("undo", []) if self.draft.undo() => self.replay()?,
            ("undo", []) => return Err(Error::Input("nothing has been played".into())),
            ("replay", []) => self.replay()?,
            ("list", []) => {
                for (line, number) in self.draft.text().lines().zip(1..) {
                    say(format!(
                        "{}{number:4}  {line}",
                        if number == self.draft.line() { '>' } else { ' ' }
                    ));
                }
            }
            ("tree", []) => return self.ask(Request::Tree { as_text: true }),
            ("picture", [] | [_]) => {
                let path = words.get(1).map_or(SCREEN_FILE, String::as_str);
                self.ask(Request::Picture { path: path.into(), selector: None })?;
                say(format!("Wrote {path}."));
            }
            ("gdb", arguments) => self.attach_debugger(arguments)?,
            ("save", [] | [_]) => self.save(words.get(1))?,
            ("help", []) => {
                say("Type any line of a script; Tab completes commands and selectors. Also:");
                OWN_COMMANDS.iter().for_each(|(name, job)| say(format!("  {name:8} {job}")));
            }
            (name, _) => {
                let hint = suggestion(name, command_names().chain(OWN_COMMANDS.map(|it| it.0)));
                return Err(Error::Input(format!("cannot do `{}`{hint}", text.trim())));
            }
        }
        Ok(Value::Null)
    }

    /// Tells what a command has come to. A failure ends a shell that no person types into.
    fn conclude(&mut self, outcome: Result<Value>) -> Result<()> {
        let output = self.new_output().unwrap_or_default();
        output.lines().for_each(say);
        match outcome {
            Ok(value) => value.as_str().into_iter().for_each(say),
            Err(error) if !self.is_terminal => return Err(error),
            Err(_) if interrupt_flag().swap(false, Relaxed) => {
                warn("Interrupted, which has ended the desktop. `replay` brings it back.");
            }
            Err(error) => warn(crate::base::text::printable(&error.to_string())),
        }
        if self.is_terminal {
            // The screen may show a secret, which is written only on request.
            if !self.has_window && Secrets::remembered().is_empty() {
                _ = self.ask(Request::Picture { path: SCREEN_FILE.into(), selector: None });
            }
            self.draft
                .next()
                .into_iter()
                .for_each(|(line, text)| say(format!("next, line {line}: {text}")));
        }
        Ok(())
    }
}

/// A line, or a whole block. None at the end of the input.
fn read_piece(prompt: &mut Prompt) -> Result<Option<String>> {
    let (mut text, mut depth) = (String::new(), 0);
    while text.trim().is_empty() || depth > 0 {
        match prompt.read(if depth > 0 { "...> " } else { "xqa> " })? {
            Typed::Line(line) if depth == 0 => (depth, text) = (nesting(&line), line + "\n"),
            Typed::Line(line) => (depth, text) = (depth + nesting(&line), text + &line + "\n"),
            Typed::Cancel => (depth, text) = (0, String::new()),
            Typed::End => return Ok(Some(text).filter(|_| depth > 0)),
        }
    }
    Ok(Some(text).filter(|text| text.trim() != "quit"))
}

pub fn run(opening: Opening) -> Result<u8> {
    let is_terminal = std::io::stdin().is_terminal();
    let has_window = is_terminal && Viewer::connect().is_ok();
    let (draft, last_line) = (Draft::of(&opening.text), opening.last_line);
    let mut warned_of = draft.text();
    let mut shell = Shell { opening, draft, remote: None, is_terminal, has_window, printed: 0 };
    shell.order(shell.draft.text())?;
    if is_terminal {
        signal_hook::flag::register(signal_hook::consts::SIGINT, interrupt_flag().clone())?;
        say(match has_window {
            true => "A click in the window names a widget, and Tab types that name.".into(),
            false => {
                format!("There is no display, so {SCREEN_FILE} has the screen after each command.")
            }
        });
        say("Pictures are not compared here. `help` lists the shell's own commands.");
    }
    shell.replay()?;
    let played = shell.go(last_line).map(|()| Value::Null);
    shell.conclude(played)?;
    let shell = RefCell::new(shell);
    let mut prompt = Prompt::new(&shell, is_terminal)?;
    loop {
        let piece = read_piece(&mut prompt)?;
        let shell = &mut *shell.borrow_mut();
        let text = shell.draft.text();
        match piece {
            Some(piece) => {
                let outcome = shell.obey(piece);
                shell.conclude(outcome)?;
            }
            None if is_terminal && text != warned_of && text != shell.opening.text => {
                warn("The script has changed. `save` it, or quit again.");
                warned_of = text;
            }
            None => {
                let failures = shell.remote.take().map(|it| it.finish(None).failures);
                let first = failures.into_iter().flatten().next().filter(|_| !is_terminal);
                return first.map_or(Ok(0), |(error, _)| Err(error));
            }
        }
    }
}
