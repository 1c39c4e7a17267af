//! The parts of Motif widgets: which child or rectangle a component such as `RSlider` is.

mod components;
mod parts;
mod scroll_bar;

pub use scroll_bar::ScrollBar;

use super::nodes::{self, Node, Wanted};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::desktop::Desktop;

const WANTED: &[Wanted] = &[
    ["XmScrollBar", "orientation", "u8"],
    ["XmScrollBar", "processingDirection", "u8"],
    ["XmScrollBar", "showArrows", "u8"],
    ["XmScrollBar", "minimum", "i32"],
    ["XmScrollBar", "maximum", "i32"],
    ["XmScrollBar", "value", "i32"],
    ["XmScrollBar", "sliderSize", "i32"],
    ["XmScale", "minimum", "i32"],
    ["XmScale", "maximum", "i32"],
    ["XmScale", "value", "i32"],
    ["XmScale", "decimalPoints", "i16"],
    ["XmScrolledWindow", "horizontalScrollBar", "i64"],
    ["XmScrolledWindow", "verticalScrollBar", "i64"],
    ["XmScrolledWindow", "workWindow", "i64"],
    ["XmMainWindow", "menuBar", "i64"],
    ["XmMainWindow", "commandWindow", "i64"],
    ["XmMainWindow", "messageWindow", "i64"],
    ["XmSpinBox", "arrowSize", "pixels"],
    ["XmSpinBox", "arrowLayout", "u8"],
    ["XmSpinBox", "layoutDirection", "u8"],
    ["XmComboBox", "arrowSize", "pixels"],
    ["XmComboBox", "comboBoxType", "u8"],
    ["XmComboBox", "layoutDirection", "u8"],
];

/// The classes whose parts depend on [`INSETS`].
const INSET_CLASSES: [&str; 5] =
    ["XmScrollBar", "XmText", "XmTextField", "XmSpinBox", "XmComboBox"];
const INSETS: [&str; 4] = ["highlightThickness", "shadowThickness", "marginWidth", "marginHeight"];

/// All the widgets of one Xt program, hidden ones too.
pub struct Tree {
    pub pid: i32,
    pub nodes: Vec<Node>,
    /// Each node's children, and then its popups.
    pub children: Vec<Vec<usize>>,
    /// Whether characters are placed as if no text were scrolled sideways, as QATS placed them.
    pub ignores_scrolling: bool,
}

/// A widget, or a part of one that is no widget.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub node: usize,
    pub part: Option<Rect>,
}

impl From<usize> for Region {
    fn from(node: usize) -> Self {
        Self { node, part: None }
    }
}

impl Tree {
    /// None while the program cannot answer.
    pub fn read(desktop: &mut Desktop, pid: i32, also: &[Wanted]) -> Result<Option<Self>> {
        let insets = INSET_CLASSES.map(|class| INSETS.map(|name| [class, name, "pixels"]));
        let wanted = [WANTED, insets.as_flattened(), also].concat();
        let Some(nodes) = nodes::nodes(desktop, pid, true, &wanted)? else { return Ok(None) };
        let mut children = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(index);
            }
        }
        Ok(Some(Self { pid, nodes, children, ignores_scrolling: false }))
    }

    pub fn at_address(&self, address: u64) -> Option<usize> {
        self.nodes.iter().position(|node| node.address == address)
    }

    /// Inside the border.
    pub fn rect(&self, region: Region) -> Rect {
        let Node { rect, border, .. } = self.nodes[region.node];
        let inner =
            Rect { width: rect.width - 2 * border, height: rect.height - 2 * border, ..rect };
        region.part.unwrap_or(inner.moved(border, border))
    }

    /// The node, and its ancestors up to its shell.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent =
            |&node: &usize| self.nodes[node].parent.filter(|_| !self.nodes[node].is_a("Shell"));
        std::iter::successors(Some(node), parent)
    }

    pub fn shell(&self, node: usize) -> &Node {
        &self.nodes[self.lineage(node).last().unwrap_or(node)]
    }

    /// What `XtNameToWidget` finds for `*name`: the shallowest match below `top`.
    pub fn named(&self, top: usize, name: &str) -> Option<usize> {
        let mut level = self.children[top].clone();
        while !level.is_empty() {
            if let Some(&found) = level.iter().find(|&&node| self.nodes[node].name == name) {
                return Some(found);
            }
            level = level.iter().flat_map(|&node| &self.children[node]).copied().collect();
        }
        None
    }

    pub fn is_text(&self, node: usize) -> bool {
        self.nodes[node].is_a("XmText") || self.nodes[node].is_a("XmTextField")
    }

    /// A small number among the resources that were read; 0 if the widget lacks it.
    fn size(&self, node: usize, resource: &str) -> i32 {
        self.nodes[node].number(resource).unwrap_or(0) as i32
    }
}
