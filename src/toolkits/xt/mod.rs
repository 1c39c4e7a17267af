//! Motif, Athena and other widgets of Xt, as `probe/xt` describes them.

mod input;
pub mod motif;
mod nodes;
mod resources;
mod widgets;

pub use nodes::{Node, Wanted};

use super::{Component, Found, Reach, Toolkit, Value, hints};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::desktop::Desktop;
use crate::model::{Handle, Quirks, Role, Widget};
use crate::script::{Direction, SliderValue, Target};
use motif::{ScrollBar, Tree};

pub fn handle(pid: i32, node: &Node) -> Handle {
    Handle::new(Xt.name(), pid, node.address)
}

/// All the widgets of its program, and its own place among them.
fn tree_around(desktop: &mut Desktop, widget: &Widget) -> Result<Option<(Tree, usize)>> {
    let tree = Tree::read(desktop, widget.handle.pid, &[])?;
    Ok(tree.and_then(|tree| tree.at_address(widget.handle.number).map(|node| (tree, node))))
}

pub struct Xt;

impl Toolkit for Xt {
    fn name(&self) -> &'static str {
        "Xt"
    }

    fn add_windows(&self, desktop: &mut Desktop, _: Reach, found: &mut Vec<Found>) -> Result<()> {
        found.extend(widgets::windows(desktop)?);
        Ok(())
    }

    fn in_the_way(&self, desktop: &mut Desktop, click: &super::Click) -> Result<Option<String>> {
        input::in_the_way(desktop, click)
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        Quirks {
            lies_over_later_siblings: true,
            opens_menu: widget.class.contains("Cascade"),
            // Only Athena has a menu that is a shell.
            needs_button_held: widget.quirks.needs_button_held
                || (widget.role == Role::Menu && widget.window != 0),
            needs_click_for_focus: true,
            ignores_typing: true,
            ..widget.quirks
        }
    }

    fn property(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        name: &str,
    ) -> Result<Option<Value>> {
        resources::read(desktop, widget.handle.pid, widget.handle.number, name)
    }

    /// Athena does not tell the window manager, but its transient shells nearly always grab.
    fn is_modal(&self, desktop: &mut Desktop, window: &Widget) -> Result<bool> {
        match window.walk().any(|it| it.class.starts_with("Xm")) {
            true => hints::say_modal(&desktop.display, window.window),
            false => Ok(window.class == "TransientShell"),
        }
    }

    fn component(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        target: &Target,
    ) -> Result<Option<Component>> {
        let Some((tree, node)) = tree_around(desktop, widget)? else { return Ok(None) };
        let region = tree.locate(desktop, node, target.component, target.place)?;
        Ok(region
            .map(|it| Component { widget: handle(tree.pid, &tree.nodes[it.node]), drawn: it.part }))
    }

    fn slider_way(
        &self,
        desktop: &mut Desktop,
        bar: &Widget,
        pointer: Point,
        value: SliderValue,
    ) -> Result<Option<(Direction, i32)>> {
        let Some((tree, node)) = tree_around(desktop, bar)? else { return Ok(None) };
        let bar = ScrollBar::of(&tree, node).filter(|bar| bar.parts()[0].1.contains(pointer));
        Ok(bar.map(|bar| {
            let decimals =
                bar.scale(&tree).and_then(|scale| tree.nodes[scale].number("decimalPoints"));
            let value = match value {
                SliderValue::Number(number) => {
                    SliderValue::Number(number * 10f64.powi(decimals.unwrap_or(0) as i32))
                }
                end => end,
            };
            bar.way_to(&tree, value)
        }))
    }

    fn posted_entries(&self, desktop: &mut Desktop, manager: i32) -> Result<Vec<Widget>> {
        let wanted = [["XmLabelGadget", "labelString", "XmString"]];
        let nodes = nodes::nodes(desktop, manager, false, &wanted)?.unwrap_or_default();
        let entries = nodes.iter().filter(|node| node.is_showing && node.is_a("XmLabelGadget"));
        let entry = |node: &Node| Widget {
            role: Role::MenuItem,
            label: node.resource("labelString").unwrap_or_default().into(),
            enabled: node.is_sensitive,
            rect: node.rect,
            ..Widget::default()
        };
        Ok(entries.map(entry).collect())
    }
}
