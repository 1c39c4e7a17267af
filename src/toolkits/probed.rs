//! Asks the probe about the toolkits for which it writes widget records.

use super::records::{self, Reader};
use super::{Click, Found, Reach, Value, record};
use crate::base::error::{Error, Result};
use crate::desktop::Desktop;
use crate::model::{Handle, Widget};
use crate::probe::ToolkitBit;

/// Puts a question to the probe. None while the program is in no state to answer.
pub fn ask(desktop: &mut Desktop, pid: i32, question: &[&str]) -> Result<Option<String>> {
    let answer = desktop.ask(pid, question)?;
    match answer.as_ref().and_then(|it| it.strip_suffix('\0')) {
        Some(record::FAULT) => Err(Error::Failed(
            "xqa cannot read this program's widgets: its toolkit faults when asked. The program \
             has not crashed, and `CompareScreen`, keys and coordinates still serve"
                .into(),
        )),
        _ => Ok(answer),
    }
}

pub struct Probed {
    pub name: &'static str,
    pub bit: ToolkitBit,
    /// The first word of a question for it.
    pub word: &'static str,
    /// How it spells true and false.
    pub flags: [&'static str; 2],
    /// See [`Reader::mend`].
    pub mend: fn(&mut Widget),
}

impl Probed {
    /// `mend` gets each window, and whether that is a pop-up.
    pub fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
        mend: impl Fn(&mut Widget, bool),
    ) -> Result<()> {
        for pid in desktop.askable(self.bit) {
            if found.iter().any(|(known, _)| *known == pid) {
                continue;
            }
            let [first, last, overflow] = reach.words();
            let question = [self.word, "rows", &first, &last, &overflow];
            let answer = ask(desktop, pid, &question)?.unwrap_or_default();
            let handle = |number: &str| Handle::new(self.name, pid, number.parse().unwrap_or(0));
            // A set of characters is the quicker pattern where the fields are short.
            for (mut window, is_pop_up) in records::windows(
                &desktop.display,
                answer.split(['\0']),
                &Reader { handle: &handle, mend: self.mend },
            )? {
                mend(&mut window, is_pop_up);
                // A forked child has a copy of its parent's widgets.
                if found.iter().all(|(_, known)| known.window != window.window) {
                    found.push((pid, window));
                }
            }
        }
        Ok(())
    }

    /// What the probe says of a click: a number for what holds the input, or 0, and then the widget at
    /// the point and each around it.
    pub fn takers(&self, desktop: &mut Desktop, click: &Click) -> Result<Vec<u64>> {
        let (window, point) = (click.window(), click.point);
        let numbers = [point.x - window.rect.x, point.y - window.rect.y, window.rect.width]
            .map(|it| it.to_string());
        let [anchor, top] = [click.anchor(), window].map(|it| it.handle.number.to_string());
        let question = [self.word, "takes", &anchor, &top, &numbers[0], &numbers[1], &numbers[2]];
        let answer = ask(desktop, window.handle.pid, &question)?.unwrap_or_default();
        Ok(answer.split_terminator('\0').filter_map(|it| it.parse().ok()).collect())
    }

    /// Names the widget that those numbers say is in the way.
    pub fn rival(&self, click: &Click, takers: &[u64]) -> Option<String> {
        let pid = click.window().handle.pid;
        let at =
            |&number: &u64| move |it: &Widget| it.handle == Handle::new(self.name, pid, number);
        match takers.split_first()? {
            (0, hits) => click.rival(hits.iter().map(at)),
            (holder, _) => Some(
                click.name_of(at(holder)).map_or("a grab".into(), |it| format!("the grab of {it}")),
            ),
        }
    }

    /// Any property of the widget's object that can be put into words.
    pub fn property(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        name: &str,
    ) -> Result<Option<Value>> {
        let question = [self.word, "property", &widget.handle.number.to_string(), name];
        let answer = ask(desktop, widget.handle.pid, &question)?;
        Ok(answer.as_deref().and_then(|it| it.strip_suffix('\0')).map(|text| match text {
            _ if self.flags.contains(&text) => Value::flag(text == self.flags[0]),
            _ if text.parse::<f64>().is_ok() => Value::word(text),
            _ => Value::Text(text.into()),
        }))
    }
}
