//! The widget tree, with a selector for each widget, for people and for programs.

use crate::base::error::{Blame, Error, Result};
use crate::base::text::printable;
use crate::model::{Widget, shortest_selectors};
use crate::session::Session;

/// All that is showing, with the words that are drawn in each widget that `has_words`.
pub fn listed(session: &mut Session, has_words: impl Fn(&Widget) -> bool) -> Result<Widget> {
    let tree = session.widgets()?;
    let mut tree = session.with_late_pages(tree, Session::widgets, |_| false)?;
    session.add_phrases(&mut tree, has_words).map(|()| tree)
}

pub fn text(tree: &Widget) -> String {
    let mut depths = Vec::new();
    let mut pending = vec![(tree, 0)];
    while let Some((widget, depth)) = pending.pop() {
        depths.push(depth);
        pending.extend(widget.children.iter().rev().map(|child| (child, depth + 1)));
    }
    let rows = shortest_selectors(tree)
        .into_iter()
        .zip(depths)
        .skip(1)
        .filter(|((it, _), _)| !it.is_stand_in())
        .map(|((widget, selector), depth)| {
            let mut summary: String = widget.summary().chars().take(100).collect();
            summary.extend(widget.expanded.map(|it| if it { " expanded" } else { " collapsed" }));
            let left = format!("{}{selector}", "  ".repeat(depth - 1));
            printable(&format!("{left:44}  {summary}  {} {}", widget.class, widget.rect))
        });
    rows.collect::<Vec<String>>().join("\n")
}

pub fn json(tree: &Widget) -> Result<serde_json::Value> {
    fn add_selectors(widget: &mut serde_json::Value, selectors: &mut impl Iterator<Item = String>) {
        widget["selector"] = selectors.next().into();
        let children = widget.get_mut("children").and_then(serde_json::Value::as_array_mut);
        children.into_iter().flatten().for_each(|child| add_selectors(child, selectors));
    }
    let mut value = serde_json::to_value(tree).blame(Error::Machine, "cannot write JSON")?;
    add_selectors(
        &mut value,
        &mut shortest_selectors(tree).into_iter().map(|(_, selector)| selector.to_string()),
    );
    Ok(value)
}
