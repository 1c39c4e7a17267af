//! The end of a step: time passes until each program is back at its events.

use super::Session;
use crate::base::error::{Error, Result};
use crate::desktop::{ClientState, Doing};
use crate::model::Widget;
use crate::toolkits::has_plain_window;
use std::collections::HashMap;
use std::time::Duration;

/// How long a program with a window may stay away before it is not responding, unless `wait_limit` is
/// longer; and the same in real time.
const LONG_STRETCH: Duration = Duration::from_secs(120);
const LONG_REAL_STRETCH: Duration = Duration::from_secs(20);
/// After this, a program that has no window is no longer waited for, one that sleeps beside another's
/// new window is taken to wait for that, and one that keeps looking for events is taken to poll.
const PATIENCE: Duration = Duration::from_secs(10);
/// A program that used to wait for events may look for them while it shows the progress of a callback.
const PATIENCE_WITH_FORMER_LISTENER: Duration = Duration::from_secs(60);
/// A program that polls looks for events at least this often.
const LONGEST_POLL: Duration = Duration::from_secs(2);
/// How long the probe goes on holding a poller.
const HOLD: Duration = Duration::from_millis(1);

/// What is known of an X client from earlier instants.
#[derive(Default)]
struct Habits {
    has_listened: bool,
    /// How many windows had appeared when it was last at its events.
    windows_then: u64,
    polls: bool,
    /// Whether it has used up the `PATIENCE` since it last listened.
    was_waited_for: bool,
    /// Whether it has no widgets even at its events.
    has_no_toolkit: bool,
}

impl Habits {
    /// A program that used to wait for events, and now lets input pile up, only seems to look for them.
    fn last_look(&self, client: &ClientState) -> Option<Duration> {
        if self.has_listened { client.caught_up_at } else { client.looked_at }
    }
}

#[derive(Default)]
pub struct Attention {
    habits: HashMap<i32, Habits>,
    /// When the programs last had something to react to.
    pub last_input: Duration,
    held_at: Duration,
}

impl Session {
    /// The clients that are not at their events.
    fn absent_clients(&mut self) -> Vec<ClientState> {
        let (mut clients, now) = (self.desktop.supervisor.clients(), self.now());
        let Attention { habits, last_input, held_at } = &mut self.attention;
        clients.retain(|client| {
            let habits = habits.entry(client.connector).or_default();
            let windows_then = self.desktop.windows_mapped;
            if client.doing == Doing::Listening {
                habits.windows_then = windows_then;
                // A poller that is being held has not changed its ways.
                if now > *held_at + HOLD || !habits.polls {
                    *habits = Habits { has_listened: true, windows_then, ..Habits::default() };
                }
                return false;
            }
            let has_looked = |at| at >= *last_input && now - at <= LONGEST_POLL;
            let is_polling = habits.polls && habits.last_look(client).is_some_and(has_looked);
            if is_polling {
                habits.windows_then = windows_then;
            }
            !is_polling
        });
        clients
    }

    /// Whether the step need not wait for a client, which has been away for `away`.
    fn is_excused(
        &mut self,
        client: &ClientState,
        absent: &[ClientState],
        away: Duration,
    ) -> Result<bool> {
        let (windows, now) = (self.test_windows()?, self.now());
        let habits = self.attention.habits.entry(client.connector).or_default();
        habits.was_waited_for |= away >= PATIENCE;
        let patience = if habits.has_listened { PATIENCE_WITH_FORMER_LISTENER } else { PATIENCE };
        if away >= patience && habits.last_look(client).is_some_and(|at| now - at <= LONGEST_POLL) {
            habits.polls = true;
            return Ok(true);
        }
        let is_absent = |pid| absent.iter().any(|it| it.connector == pid);
        let is_new = |frame| self.desktop.mapped_at.get(&frame) >= Some(&habits.windows_then);
        let waits_for_another =
            windows.iter().any(|it| it.pid.is_some_and(|pid| !is_absent(pid)) && is_new(it.frame));
        let has_window = windows.iter().any(|it| it.pid == Some(client.connector));
        Ok(match client.doing {
            Doing::Listening | Doing::Prompting | Doing::StoppedByDebugger => true,
            Doing::Blocked if waits_for_another => true,
            Doing::Dozing if waits_for_another => habits.was_waited_for,
            _ => !has_window && habits.was_waited_for,
        })
    }

    /// Lets time pass until each program is back at its events, or waits for another that is, or a
    /// debugger has stopped it. True if that took any time.
    pub fn await_attention(&mut self) -> Result<bool> {
        let start = self.now();
        loop {
            let (absent, away) = (self.absent_clients(), self.now() - start);
            let mut awaited = None;
            for client in &absent {
                if !self.is_excused(client, &absent, away)? {
                    awaited = awaited.or(Some(*client));
                }
            }
            let Some(client) = awaited else { return Ok(!away.is_zero()) };
            let stretch = if self.is_paced() { LONG_REAL_STRETCH } else { LONG_STRETCH };
            let limit = stretch.max(self.settings.wait_limit);
            if away >= limit {
                return Err(self.not_responding(&client, limit));
            }
            let marks =
                [PATIENCE, PATIENCE_WITH_FORMER_LISTENER].into_iter().filter(|&it| it > away);
            self.desktop.tick_towards(start + marks.fold(limit, Duration::min))?;
        }
    }

    /// The widgets that `read` gives. Some toolkits answer only at their events, so if a program that
    /// polls has none, time passes until it next looks for events, and it is held there.
    pub(super) fn reading_pollers(
        &mut self,
        read: impl Fn(&mut Self) -> Result<Widget>,
    ) -> Result<Widget> {
        let tree = read(self)?;
        let may_answer = |it: &Habits| it.polls && !it.has_no_toolkit;
        if !self.attention.habits.values().any(may_answer) {
            return Ok(tree);
        }
        let mut silent = self.desktop.supervisor.clients();
        silent.retain(|it| {
            it.can_be_held
                && self.attention.habits.get(&it.connector).is_some_and(may_answer)
                && has_plain_window(&tree, it.connector)
        });
        if silent.is_empty() {
            return Ok(tree);
        }
        self.desktop.supervisor.hold_pollers(self.now() + LONGEST_POLL);
        let is_silent = |client: &ClientState| silent.iter().any(|it| it.pid == client.pid);
        let are_held = self.wait_until(LONGEST_POLL, |session| {
            let clients = session.desktop.supervisor.clients();
            Ok(clients.iter().all(|it| !is_silent(it) || it.doing == Doing::Listening))
        })?;
        self.attention.held_at = self.now();
        self.desktop.supervisor.hold_pollers(self.now() + Duration::from_nanos(1));
        let tree = read(self)?;
        for pid in silent.iter().map(|it| it.connector) {
            let habits = self.attention.habits.entry(pid).or_default();
            habits.has_no_toolkit = are_held && has_plain_window(&tree, pid);
        }
        Ok(tree)
    }

    fn not_responding(&mut self, client: &ClientState, limit: Duration) -> Error {
        let (name, backtrace) = self.desktop.supervisor.describe_client(client);
        let state = if client.doing == Doing::Stopped { "it is stopped" } else { "it is blocked" };
        Error::Hung(format!(
            "`{name}` is not responding: it took no event for {limit:?}, and {state}{}{backtrace}",
            if backtrace.is_empty() { "" } else { " in" }
        ))
    }

    /// The name of a program whose windows show, but whose widgets cannot be read just now.
    pub fn unreadable_program(&mut self) -> Result<Option<String>> {
        let absent = self.absent_clients();
        let windows = if absent.is_empty() { Vec::new() } else { self.test_windows()? };
        let shows =
            |client: &&ClientState| windows.iter().any(|it| it.pid == Some(client.connector));
        let process =
            absent.iter().find(shows).and_then(|it| self.desktop.supervisor.process(it.pid));
        Ok(process.map(|process| process.name.clone()))
    }
}
