//! The worker that has a live desktop, and plays the commands that its parent passes on.

use super::protocol::{Request, read_request, spell, write_line};
use crate::base::error::{Blame, Error, Result};
use crate::base::source::{MAX_BYTES, Source};
use crate::capture::Spot;
use crate::model::{Selector, Widget, shortest_selectors};
use crate::play::{Director, Failure, Played, Production, Subject, place_of_step};
use crate::report::{warn, widgets};
use crate::runner::{Job, Live, worker};
use crate::script::{Command, LiveReader, Script, Variables};
use crate::session::{Port, Session};
use crate::settings::Auto;
use crate::suite::Secrets;
use crate::ui::{Input, Viewer};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::io::{BufRead, stdin, stdout};
use std::path::Path;
use std::time::Duration;

/// The first argument of such a worker.
pub const WORKER: &str = "--live-worker";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pictures {
    Judged,
    /// There is no baseline, so asking to compare one is a mistake.
    Refused,
    /// A person is writing the script.
    Tried,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub job: Job,
    /// A script whose header makes the desktop. Its steps are not played.
    pub script: String,
    pub pictures: Pictures,
    /// Whether a window shows the screen, in which a person can point at widgets.
    pub shows: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Reply(Result<Value>),
    Ended(Box<Played>),
}

struct Desk {
    reader: LiveReader,
    pictures: Pictures,
    secrets: Secrets,
    viewer: Option<Viewer>,
    /// The selector of what was last clicked in the viewer.
    pointed: Option<String>,
    last_failure: Option<Failure>,
    /// A crash or a hang, which fails the test even if the client goes on.
    mishap: Option<Failure>,
}

pub fn work() -> Result<u8> {
    if !worker::attach_to_parent()? {
        return Ok(1);
    }
    let mut line = String::new();
    stdin().lock().read_line(&mut line)?;
    let order = serde_json::from_str(&line).blame(Error::Input, "bad job")?;
    let played = play(order)
        .unwrap_or_else(|error| Played { failures: vec![(error, None)], ..Played::default() });
    // Nobody may be left to read it.
    Ok(write_line(&mut stdout(), &Answer::Ended(played.into())).is_err().into())
}

fn play(Order { mut job, script, pictures, shows }: Order) -> Result<Played> {
    let (test, port) = (&mut job.test, Port::claim(&job.judge.program)?);
    let (row, negative) = (test.row.clone(), test.negative.clone());
    let variables = Variables { row, negative, port: port.number };
    let script = Script::parse(&Source::new(&test.script, script.as_bytes())?, &variables)?;
    if test.settings.gl == Auto::Auto && !script.launches {
        // Any program may come.
        test.settings.gl = Auto::On;
    }
    let desk = Desk {
        reader: LiveReader::new(&script, &variables),
        pictures,
        secrets: Secrets::of(test, Some(&script)),
        viewer: shows.then(Viewer::connect).transpose()?,
        pointed: None,
        last_failure: None,
        mishap: None,
    };
    let live = Live { director: Box::new(desk), is_judged: pictures == Pictures::Judged };
    Ok(crate::runner::play_loaded(&job, Ok((script, Some(port))), Some(live)))
}

impl Director for Desk {
    fn direct(&mut self, production: &mut Production) -> Result<(), Failure> {
        let failure = self.serve(production).map_err(|error| (error, None))?;
        production.player.session.await_exit(false);
        production.player.session.renew_deadline();
        let is_meant = |(error, _): &Failure| {
            failure.as_ref().is_some_and(|it| it.contains(&error.to_string()))
        };
        let known = self.mishap.take().or(self.last_failure.take().filter(is_meant));
        known.or(failure.map(|why| (Error::Failed(why), None))).map_or(Ok(()), Err)
    }
}

impl Desk {
    /// Answers requests until `finish`, and gives the failure that this names.
    fn serve(&mut self, production: &mut Production) -> Result<Option<String>> {
        let screen = production.player.session.display().bounds();
        self.viewer.as_mut().map(|viewer| viewer.open("xqa shell", screen)).transpose()?;
        let mut outcome = Ok(Value::Null);
        loop {
            write_line(&mut stdout(), &Answer::Reply(outcome))?;
            self.show_until_asked(&mut production.player.session)?;
            let request = read_request(&mut stdin().lock()).ok_or(Error::Interrupted)?;
            production.player.session.renew_deadline();
            outcome = match request {
                Ok(Request::Finish { failure }) => return Ok(failure),
                request => request.and_then(|request| self.answer(production, request)),
            };
            outcome = outcome.map_err(|error| error.reworded(|it| self.secrets.conceal_parts(it)));
            if outcome == Err(Error::Interrupted) {
                return Err(Error::Interrupted);
            }
        }
    }

    fn answer(&mut self, production: &mut Production, request: Request) -> Result<Value> {
        let session = &mut production.player.session;
        Ok(match request {
            Request::Do { command, arguments, line } => {
                self.play(production, &spell(&command, &arguments)?, line)?
            }
            Request::Play { text, line } => self.play(production, &text, line)?,
            Request::Tree { as_text: true } => {
                widgets::text(&widgets::listed(session, Widget::is_mute)?).into()
            }
            Request::Tree { as_text: false } => {
                widgets::json(&widgets::listed(session, Widget::is_mute)?)?
            }
            Request::Selectors {} => {
                let tree = session.widgets()?;
                let showing = shortest_selectors(&tree).into_iter().skip(1);
                let showing = showing.filter(|it| !it.0.is_stand_in()).map(|it| it.1.to_string());
                json!({"showing": Vec::from_iter(showing), "pointed": self.pointed})
            }
            Request::Picture { path, selector } => {
                save_picture(session, &path, selector).map(|()| Value::Null)?
            }
            Request::Output {} => {
                String::from_utf8_lossy(&self.secrets.conceal(session.output())).into()
            }
            Request::Processes {} => json!(session.living_programs()),
            _ => return Err(Error::Input("a desktop is running; `finish` it first".into())),
        })
    }

    /// Gives what the last step has read or decided.
    fn play(
        &mut self,
        production: &mut Production,
        text: &str,
        line: Option<u32>,
    ) -> Result<Value> {
        // Blank lines give the text its place in the client's file.
        let above = u64::from(line.unwrap_or(1).saturating_sub(1)).min(MAX_BYTES);
        let text = "\n".repeat(above as usize) + text;
        let source = Source::new(&production.player.test.script, text.as_bytes())?;
        let (mut value, mut place) = (Value::Null, None);
        let played = self.reader.feed(&source, |step| {
            place = Some(place_of_step(&step));
            if self.pictures == Pictures::Refused && matches!(step.command, Command::Compare { .. })
            {
                return Err(Error::Input(
                    "only a test with a name has a baseline to compare with".into(),
                ));
            }
            let session = &mut production.player.session;
            if !matches!(step.command, Command::ExpectExit(_)) {
                session.await_exit(false);
                session.account_for_exits(Ok(()))?;
            }
            session.await_exit(true);
            production.advance(&step)?;
            let memory = &production.player.memory;
            value = match &step.command {
                Command::Read { variable, .. } | Command::ReadClipboard { variable } => {
                    json!(memory.values.get(variable))
                }
                Command::If { number, .. } => json!(memory.answers.get(number)),
                _ => Value::Null,
            };
            Ok(())
        });
        let Err(error) = played else { return Ok(value) };
        self.last_failure = Some((error.clone(), place.clone()));
        if matches!(error, Error::Crashed(_) | Error::Hung(_)) && self.mishap.is_none() {
            self.mishap.clone_from(&self.last_failure);
        }
        Err(match place {
            Some(place) => error.reworded(|why| format!("{place}\n{why}")),
            None => error,
        })
    }

    fn show_until_asked(&mut self, session: &mut Session) -> Result<()> {
        const MOMENT: Duration = Duration::from_millis(100);
        let is_asked = || {
            let ready =
                poll(&mut [PollFd::new(&stdin(), PollFlags::IN)], Some(&Timespec::default()));
            ready != Ok(0)
        };
        while let Some(viewer) = &mut self.viewer
            && !is_asked()
        {
            session.renew_deadline();
            let pointer = session.pointer()?;
            let inputs = viewer.update(session, Some(pointer), MOMENT)?;
            for pair in inputs.windows(2) {
                if let [Input::Motion(point), Input::Press { .. }] = *pair {
                    let spot =
                        Spot::at(point, &session.widgets()?, &session.display().top_levels()?);
                    let target = match spot.selector.is_empty() {
                        true => format!("at {} {}", point.x, point.y),
                        false => spot.selector,
                    };
                    warn(format!("\r\n{}\r", crate::base::text::printable(&target)));
                    self.pointed = Some(target);
                }
            }
            self.viewer.take_if(|_| inputs.contains(&Input::Close));
        }
        Ok(())
    }
}

fn save_picture(session: &mut Session, path: &Path, selector: Option<String>) -> Result<()> {
    let selector = selector.map(|it| it.parse::<Selector>()).transpose().map_err(Error::Input)?;
    session.catch_up()?;
    let rect = match selector {
        Some(selector) => Subject::of(session, Some(&selector.into()))?.rect,
        None => session.display().bounds(),
    };
    let png = session.true_screen()?.picture().crop(rect).to_png()?;
    fs_err::write(path, png).blame(Error::Input, "cannot save the picture")
}
