//! Tk, through the protocol of its `send` command (`tkUnixSend.c`): programs list themselves in a
//! property of the root window, and evaluate what is appended to a property of their own.

mod input;

use super::{Found, Reach, Toolkit, Value, records};
use crate::base::error::Result;
use crate::desktop::{Desktop, unless_gone};
use crate::model::{Handle, Quirks, Widget};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, PropMode, Window};
use x11rb::wrapper::ConnectionExt as _;

const DESCRIBE: &str = include_str!("describe.tcl");
const FIELD_END: char = '\x1f';

pub struct Tk;

impl Toolkit for Tk {
    fn name(&self) -> &'static str {
        "Tk"
    }

    fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        found.extend(windows(desktop, reach)?);
        Ok(())
    }

    fn in_the_way(&self, desktop: &mut Desktop, click: &super::Click) -> Result<Option<String>> {
        input::in_the_way(desktop, click)
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        // Each of its widgets is an X window.
        Quirks { takes_no_keys: true, is_opaque: true, ..widget.quirks }
    }

    fn property(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        name: &str,
    ) -> Result<Option<Value>> {
        option(desktop, &widget.handle, name)
    }

    fn is_modal(&self, desktop: &mut Desktop, window: &Widget) -> Result<bool> {
        Ok(evaluate(desktop, &window.handle, "grab current .")?.as_ref()
            == Some(&window.handle.path))
    }
}

/// Each interpreter's window and name.
fn interpreters(desktop: &Desktop) -> Result<Vec<(Window, String)>> {
    let display = &desktop.display;
    let name = display.atoms.InterpRegistry;
    let registry =
        display.x.get_property(false, display.root, name, AtomEnum::STRING, 0, 1 << 16)?;
    let registry = registry.reply()?.value;
    let entry = |entry: &str| {
        let (window, name) = entry.split_once(' ')?;
        Some((Window::from_str_radix(window, 16).ok()?, name.to_owned()))
    };
    Ok(String::from_utf8_lossy(&registry).split('\0').filter_map(entry).collect())
}

/// None after an error, and while the program is not in its event loop.
fn send(desktop: &mut Desktop, window: Window, name: &str, script: &str) -> Result<Option<String>> {
    let (inbox, property) = (desktop.display.inbox()?, desktop.display.atoms.Comm);
    let x = &desktop.display.x;
    // A request that a busy program has not read is replaced, and its late answer dropped.
    x.delete_property(inbox, property)?;
    let request = format!("\0c\0-n {name}\0-r {inbox:x} 1\0-s {script}\0");
    x.change_property8(PropMode::REPLACE, window, property, AtomEnum::STRING, request.as_bytes())?;
    desktop.settle()?;
    let reply =
        desktop.display.x.get_property(true, inbox, property, AtomEnum::STRING, 0, 1 << 28)?;
    let reply = unless_gone(reply.reply())?.map(|reply| reply.value).unwrap_or_default();
    let option = |letter| reply.split(|&byte| byte == 0).find_map(|line| line.strip_prefix(letter));
    Ok(option(b"-r ").filter(|_| option(b"-c ").is_none()).map(decode))
}

/// Tcl 8 keeps text as UTF-8, but for NUL, which has two bytes, and characters beyond U+FFFF, which
/// are two surrogates of three bytes each.
fn decode(mut rest: &[u8]) -> String {
    let mut plain = Vec::with_capacity(rest.len());
    loop {
        rest = match *rest {
            [0xed, a @ 0xa0..=0xaf, b, 0xed, c @ 0xb0..=0xbf, d, ref tail @ ..] => {
                let unit =
                    |high: u8, low: u8| 0xd000 | u16::from(high & 63) << 6 | u16::from(low & 63);
                plain.extend(String::from_utf16_lossy(&[unit(a, b), unit(c, d)]).bytes());
                tail
            }
            [0xc0, 0x80, ref tail @ ..] => {
                plain.push(0);
                tail
            }
            [byte, ref tail @ ..] => {
                plain.push(byte);
                tail
            }
            [] => return String::from_utf8_lossy(&plain).into(),
        };
    }
}

fn windows(desktop: &mut Desktop, reach: Reach) -> Result<Vec<Found>> {
    let mut interpreters = interpreters(desktop)?;
    interpreters.sort();
    let pids = desktop.display.pids(&interpreters.iter().map(|it| it.0).collect::<Vec<_>>())?;
    let mut found = Vec::new();
    for ((window, name), pid) in interpreters.into_iter().zip(pids) {
        let Some(pid) = pid.filter(|&pid| desktop.is_tested(pid)) else {
            continue;
        };
        let Reach { first, last, .. } = reach;
        let script = format!(
            "lindex [list [namespace eval ::xqa {{{DESCRIBE}\ndescribe {first} {last}}}] \
             [namespace delete ::xqa]] 0"
        );
        let answer = send(desktop, window, &name, &script)?.unwrap_or_default();
        let handle =
            |path: &str| Handle { path: path.into(), ..Handle::new(Tk.name(), pid, window.into()) };
        let tops = records::windows(
            &desktop.display,
            answer.split(FIELD_END),
            &records::Reader { handle: &handle, mend: |_| {} },
        )?;
        let mut tops = Vec::from_iter(tops.into_iter().map(|(top, _)| top));
        // Tk tells of a window inside the one that it gives to the window manager.
        let ids = tops.iter().map(|top| top.window);
        let families = desktop.display.ask_each(ids, |x, window| x.query_tree(window))?;
        let wrappers: Vec<_> =
            families.iter().map(|it| it.as_ref().map_or(0, |it| it.parent)).collect();
        for ((top, wrapper), rect) in
            tops.iter_mut().zip(&wrappers).zip(desktop.display.rects(&wrappers)?)
        {
            (top.window, top.rect) = (*wrapper, rect);
        }
        found.extend(tops.into_iter().map(|top| (pid, top)));
    }
    Ok(found)
}

/// In the interpreter of a widget, whose handle has that interpreter's window as its number.
fn evaluate(desktop: &mut Desktop, widget: &Handle, script: &str) -> Result<Option<String>> {
    let own = interpreters(desktop)?.into_iter().find(|it| u64::from(it.0) == widget.number);
    own.map_or(Ok(None), |(window, name)| send(desktop, window, &name, script))
}

/// A word of Tcl that means just this text.
fn literal(text: &str) -> String {
    text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect()
}

/// Any option of `configure`, named without its dash.
fn option(desktop: &mut Desktop, widget: &Handle, name: &str) -> Result<Option<Value>> {
    let (path, name) = (literal(&widget.path), literal(name));
    // An error would change the program's `errorInfo`, so the option is looked for first.
    let script = format!("lsearch -exact -index 0 -inline [{path} configure] -{name}");
    if evaluate(desktop, widget, &script)?.is_none_or(|found| found.is_empty()) {
        return Ok(None);
    }
    Ok(evaluate(desktop, widget, &format!("{path} cget -{name}"))?.map(Value::Text))
}
