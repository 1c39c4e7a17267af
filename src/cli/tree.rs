//! `xqa tree`: the widgets of a program, with a selector for each.

use super::launch::{launch_only, preamble, script_for, split_line};
use crate::base::error::{Blame, Error, Result};
use crate::base::geometry::Rect;
use crate::model::{Role, Selector, Widget, shortest_selectors};
use crate::play::Subject;
use crate::report::say;
use crate::report::widgets::{json, listed, text};
use crate::runner::Rehearsal;
use crate::session::{Port, Session};
use crate::suite::{self, Suite};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Play this script first: to its end, or up to and including LINE
    #[arg(
        value_name = "X.scr[:LINE]",
        required_unless_present = "program",
        conflicts_with = "program"
    )]
    script: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a picture of the screen, with the widgets numbered and their selectors beside it
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
    /// List all the text that is drawn, and not only that which no toolkit tells of
    #[arg(long)]
    words: bool,
    /// Print only where this selector matches; it can be given several times
    #[arg(long, value_name = "SELECTOR", conflicts_with_all = ["words", "json"])]
    find: Vec<Selector>,
    /// Have --picture write just this, for `picture:` to find: a selector, or WIDTHxHEIGHT+X+Y
    #[arg(long, value_name = "WHAT", requires = "picture")]
    cut: Option<String>,
    #[command(flatten)]
    suite: suite::Options,
    /// The program and its arguments
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let (path, line) = split_line(args.script.as_deref().unwrap_or_default());
    let line = line.unwrap_or(usize::MAX);
    let (test, (script, _port)) = if args.script.is_some() {
        let mut suite = Suite::find(&[PathBuf::from(path)], &args.suite)?;
        suite.require_sound()?;
        let test = suite.tests.swap_remove(0);
        let loaded = Port::load_script(&test)?;
        (test, loaded)
    } else {
        let path = script_for(&args.program);
        launch_only(&path, &preamble(&path, &args.program, &[], &args.suite)?, &args.suite)
            .map(|(test, script)| (test, (script, None)))?
    };
    let is_wanted = |step: &crate::script::Step| {
        step.origin().path() != test.script || step.origin().line() <= line
    };
    Rehearsal::of(&test, &script).visit(is_wanted, |production, played| {
        // The tree at a failing step is what its author needs to see.
        let session = &mut production.player.session;
        let tree = listed(session, |it| args.find.is_empty() && (args.words || it.is_mute()));
        if let Ok(tree) = &tree {
            match (&args.picture, &args.cut) {
                (Some(path), Some(what)) => cut_out(session, what, path)?,
                (Some(path), None) => save_picture(session, tree, path)?,
                (None, _) => {}
            }
            match &args.find[..] {
                [] => say(&if args.json { format!("{:#}", json(tree)?) } else { text(tree) }),
                selectors => selectors.iter().try_for_each(|it| list_matches(session, it))?,
            }
        }
        played.and(tree).map(|_| 0)
    })
}

/// One line, with a tab before each rectangle.
fn list_matches(session: &mut Session, selector: &Selector) -> Result<()> {
    let selector = selector.clone().beside(Path::new("."));
    let tree = match selector.names_drawn() {
        true => session.widgets_with_drawn(&selector)?,
        false => session.widgets_reaching(&selector)?,
    };
    let places = selector.find_all(&tree).into_iter().map(|it| format!("\t{}", it.rect));
    say(format!("{selector}{}", String::from_iter(places)));
    Ok(())
}

fn cut_out(session: &mut Session, what: &str, path: &Path) -> Result<()> {
    let numbers: Option<Vec<i32>> = what.split(['x', '+']).map(|it| it.parse().ok()).collect();
    let rect = match numbers.as_deref() {
        Some(&[width, height, x, y]) => Rect::new(x, y, width, height),
        _ => {
            let selector: Selector = what.parse().blame(Error::Input, "--cut")?;
            Subject::of(session, Some(&selector.into()))?.rect
        }
    };
    let screen = session.screen()?.picture();
    if rect.intersection(screen.bounds()) != Some(rect) {
        return Err(Error::Input(format!("--cut: {rect} is not wholly on the screen")));
    }
    Ok(fs_err::write(path, screen.crop(rect).to_png()?)?)
}

/// Containers would hide the widgets that people look for, so only those with no parts are marked.
fn save_picture(session: &mut Session, tree: &Widget, path: &Path) -> Result<()> {
    let is_marked = |widget: &Widget| {
        widget.role != Role::Separator
            && (widget.children.is_empty()
                || (!widget.label.is_empty() && widget.role != Role::Window))
    };
    let marked = shortest_selectors(tree).into_iter().filter(|(widget, _)| is_marked(widget));
    let on_screen = marked.filter_map(|(widget, selector)| {
        Some((widget.rect.intersection(tree.rect)?, selector.to_string()))
    });
    let windows = tree.children.iter().flat_map(|app| &app.children).map(|window| window.rect);
    let area = windows.reduce(Rect::union).and_then(|area| area.intersection(tree.rect));
    let picture = session.sketch(area.unwrap_or(tree.rect), &on_screen.collect::<Vec<_>>())?;
    Ok(fs_err::write(path, picture.to_png()?)?)
}
