//! Follows a component's name from a widget to the child or the part that it means.

use super::{Region, ScrollBar, Tree};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::script::{Anchor, Component};

/// The components that are children of a dialog box, a combo box or a menu, with the names that
/// Motif gives them. A longer component starts with the longest of these that fits.
#[rustfmt::skip]
const NAMED: &[(&str, &[&str])] = &[
    ("OkButton", &["OK"]), ("CancelButton", &["Cancel"]), ("HelpButton", &["Help"]),
    ("ApplyButton", &["Apply"]), ("FilterButton", &["Apply"]),
    ("MessageLabel", &["Message"]), ("SymbolLabel", &["Symbol"]),
    ("SelectionLabel", &["Selection"]), ("FileSelectionLabel", &["Selection"]),
    ("SelectionListLabel", &["Items"]), ("FileListLabel", &["Items"]), ("DirListLabel", &["Dir"]),
    ("SelectionText", &["Text"]), ("FileSelectionText", &["Text"]),
    ("SelectionList", &["ItemsList", "List"]), ("FileList", &["ItemsList"]), ("DirList", &["DirList"]),
    ("FileFilterText", &["FilterText"]), ("FileFilterLabel", &["FilterLabel"]),
    ("DirFilterText", &["DirText"]), ("DirFilterLabel", &["DirL"]),
    ("OptionButton", &["OptionButton"]), ("Label", &["OptionLabel", "Selection"]),
    ("ScaleLabel", &["Title"]), ("TearOffButton", &["TearOffControl"]),
];

/// The classes whose children Motif names.
const BOXES: [&str; 5] = ["XmMessageBox", "XmSelectionBox", "XmComboBox", "XmRowColumn", "XmScale"];

/// The components that a resource of a scrolled or main window names.
const HELD: [(&str, &str); 6] = [
    ("HorizScrollBar", "horizontalScrollBar"),
    ("VertScrollBar", "verticalScrollBar"),
    ("MenuBar", "menuBar"),
    ("CommandWindow", "commandWindow"),
    ("MessageWindow", "messageWindow"),
    ("WorkWindow", "workWindow"),
];

impl Tree {
    /// What `component` and `place` mean in a widget; none if it has no such thing in view.
    pub fn locate(
        &self,
        desktop: &mut Desktop,
        widget: usize,
        component: Option<Component>,
        place: Anchor,
    ) -> Result<Option<Region>> {
        let name = component.map(Component::canonical).unwrap_or_default();
        let instance = if let Anchor::Instance(number) = place { number } else { 0 };
        let Ok(instance) = usize::try_from(instance) else { return Ok(None) };
        let Some((node, rest)) = self.descend(widget, name.get(1..).unwrap_or(""), instance) else {
            return Ok(None);
        };
        let is_end = matches!(place, Anchor::Min | Anchor::Max);
        let is_list = self.nodes[node].is_a("XmList");
        let part = match rest {
            "" | "Char" | "TextChar" if is_end && self.is_text(node) => {
                Some(self.corner(node, place == Anchor::Max))
            }
            "" if !(is_end && is_list) => return Ok(Some(node.into())),
            "" | "Item" | "ListItem" => {
                let rows = self.rows(desktop, node)?;
                if place == Anchor::Max { rows.last() } else { rows.get(instance) }.copied()
            }
            "Char" | "TextChar" => {
                let cells = self.characters(desktop, node)?;
                cells.into_iter().find(|cell| cell.0 as usize == instance).map(|cell| cell.1)
            }
            "DecrementBtn" => self.spin_arrows(node).map(|arrows| arrows[0]),
            "IncrementBtn" => self.spin_arrows(node).map(|arrows| arrows[1]),
            "ComboBoxDropDownButton" => self.drop_down_button(node),
            _ => ScrollBar::of(self, node)
                .and_then(|bar| bar.parts().into_iter().find(|part| part.0 == rest))
                .map(|part| part.1),
        };
        Ok(part.map(|part| Region { node, part: Some(part) }))
    }

    /// Goes down as far as the name leads through widgets, and returns what is left of it.
    fn descend<'a>(&self, node: usize, name: &'a str, instance: usize) -> Option<(usize, &'a str)> {
        let widget = &self.nodes[node];
        // A dialog's shell stands for the box in it.
        if widget.is_a("XmDialogShell") && !name.is_empty() {
            return self.descend(*self.children[node].first()?, name, instance);
        }
        if let Some((word, names)) =
            NAMED.iter().filter(|it| name.starts_with(it.0)).max_by_key(|it| it.0.len())
        {
            return self.descend(self.built_in(node, names)?, &name[word.len()..], instance);
        }
        if let Some((word, resource)) = HELD.iter().find(|it| name.starts_with(it.0)) {
            let is_scrolled = widget.is_a("XmList") || self.is_text(node);
            let window = if is_scrolled { widget.parent? } else { node };
            let held = self.at_address(self.nodes[window].number(resource)? as u64)?;
            return Some((held, &name[word.len()..]));
        }
        if let Some(part) = name.strip_prefix("ScrollBar") {
            return Some((self.children_of_class(node, "XmScrollBar").next()?, part));
        }
        let child = match name {
            "Separator" if widget.is_a("XmPanedWindow") => {
                self.children_of_class(node, "XmSeparatorGadget").nth_back(instance)
            }
            "Separator" if widget.is_a("XmMainWindow") => {
                self.children_of_class(node, "XmSeparatorGadget").nth(instance.saturating_sub(1))
            }
            "Separator" => self.built_in(node, &["Separator"]),
            "Sash" => self.children_of_class(node, "XmSash").nth_back(instance),
            "ScrolledWindow" => {
                let directories = self.built_in(node, &["DirList"]).filter(|_| instance == 0);
                self.nodes[directories.or_else(|| self.built_in(node, &["ItemsList", "List"]))?]
                    .parent
            }
            "OutlineBtn" => self.outline_button(node),
            _ => return Some((node, name)),
        };
        Some((child?, ""))
    }

    fn built_in(&self, node: usize, names: &[&str]) -> Option<usize> {
        BOXES.iter().find(|class| self.nodes[node].is_a(class))?;
        let is_direct = |&child: &usize| {
            self.nodes[child].parent == Some(node) || self.nodes[child].is_a("XmList")
        };
        names.iter().find_map(|name| self.named(node, name).filter(is_direct))
    }

    fn children_of_class(
        &self,
        node: usize,
        class: &str,
    ) -> impl DoubleEndedIterator<Item = usize> {
        self.children[node].iter().copied().filter(move |&child| self.nodes[child].is_a(class))
    }

    /// The button on an icon's row.
    fn outline_button(&self, icon: usize) -> Option<usize> {
        let row = self.nodes[icon].rect;
        self.children[self.nodes[icon].parent?].iter().copied().find(|&sibling| {
            let button = &self.nodes[sibling];
            button.name == "OutlineButton"
                && button.is_showing
                && (row.y..row.bottom()).contains(&button.rect.centre().y)
        })
    }
}
