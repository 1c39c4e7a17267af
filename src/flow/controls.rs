//! What can be done on the screen: the windows and pop-up menus, and the controls in each.

use super::model::Action;
use crate::base::error::Result;
use crate::model::{Handle, Role, Selector, Widget, shortest_selectors};
use crate::session::Session;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// The choices of a drop-down list are data, and all alike to the program.
const MOST_CHOICES: usize = 3;

/// What a control looks as if it did. Trying them in this order saves launches: a menu leaves the
/// desktop fresh, a dialog needs a fresh one, and the last kinds can share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Promise {
    Menu,
    Dialog,
    Command,
    Setting,
}

impl Promise {
    fn of(widget: &Widget, action: Action) -> Self {
        match widget.role {
            _ if widget.quirks.opens_menu => Self::Menu,
            _ if widget.label.ends_with(['.', '…']) => Self::Dialog,
            Role::Tab => Self::Command,
            _ if action == Action::Edit || widget.checked.is_some() => Self::Setting,
            _ => Self::Command,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub role: Role,
    pub action: Action,
    pub name: String,
    pub label: String,
    /// Inside its window; none in a pop-up menu.
    pub selector: Option<String>,
    pub value: String,
    pub is_enabled: bool,
    pub is_checked: bool,
    pub promise: Promise,
    #[serde(skip)]
    handle: Handle,
}

impl Control {
    fn new(widget: &Widget, action: Action, selector: Option<String>) -> Self {
        Self {
            role: widget.role,
            action,
            name: widget.name.clone(),
            label: widget.label.clone(),
            selector,
            value: widget.value.iter().flat_map(|it| it.chars()).take(20).collect(),
            is_enabled: widget.enabled,
            is_checked: widget.checked == Some(true),
            promise: Promise::of(widget, action),
            handle: widget.handle.clone(),
        }
    }

    /// Within one play. A selector may change as other widgets come and go.
    pub fn is_same(&self, other: &Self) -> bool {
        match self.handle.is_none() {
            true => self.selector == other.selector,
            false => self.handle == other.handle,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SeenWindow {
    pub id: u32,
    pub name: String,
    pub title: String,
    pub selector: String,
    pub is_modal: bool,
    pub controls: Vec<Control>,
}

impl SeenWindow {
    /// Whether it is one more of the same kind, such as an editor's second document.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let is_shared =
            |it: &&Control| other.controls.iter().any(|own| own.selector == it.selector);
        let (shared, all) = (self.controls.iter().filter(is_shared).count(), self.controls.len());
        !self.is_modal && self.name == other.name && all > 3 && shared * 5 >= all * 4
    }
}

pub struct Sight {
    pub windows: Vec<SeenWindow>,
    pub menus: Vec<Vec<Control>>,
    tree: Widget,
}

impl Sight {
    /// Unnamed windows of the start are counted, since a main window's title changes.
    pub fn take(session: &mut Session, is_start: bool) -> Result<Self> {
        let (tree, top_levels) = (session.widgets()?, session.display().top_levels()?);
        // The folder's name is another in each test, so nothing can be found by it. A long path
        // may be shown without its start.
        let folder = session.folder().path().to_string_lossy().into_owned();
        let (folder, whole_path) = (folder[folder.len() - 8..].to_owned(), folder);
        let (mut windows, mut menus) = (Vec::new(), Vec::new());
        for top in tree.children.iter().flat_map(|app| &app.children) {
            if top_levels.iter().any(|it| it.client == top.window && it.is_override_redirect) {
                let entries = entries(top, &folder);
                let is_menu = !entries.is_empty() || top.walk().any(|it| it.role == Role::Menu);
                menus.extend(is_menu.then_some(entries));
                continue;
            }
            // A popover may be drawn inside its window.
            let popovers = top.walk().filter(|it| it.role == Role::Menu);
            menus.extend(popovers.map(|it| entries(it, &folder)));
            let has_steady_title = !is_start && !top.label.contains(&folder);
            windows.push(SeenWindow {
                id: top.window,
                name: top.name.clone(),
                title: top.label.replace(&whole_path, ""),
                selector: window_selector(&tree, top, has_steady_title),
                is_modal: crate::toolkits::of(top).is_modal(session.for_toolkit(), top)?,
                controls: controls(top, &folder),
            });
        }
        Ok(Self { windows, menus, tree })
    }

    pub fn find(&self, selector: &str) -> Option<&SeenWindow> {
        let found = selector.parse::<Selector>().ok()?.find_all(&self.tree);
        self.with_id(found.first()?.window)
    }

    pub fn with_id(&self, id: u32) -> Option<&SeenWindow> {
        self.windows.iter().find(|window| window.id == id)
    }
}

fn window_selector(tree: &Widget, window: &Widget, has_steady_title: bool) -> String {
    let is_usable = |word: &str| !word.is_empty() && !word.contains(char::is_control);
    // A window that has no name may give its class.
    let has_name = is_usable(&window.name) && window.name != window.class;
    let named = has_name.then(|| Selector::named(&window.name));
    let titled = (has_steady_title && is_usable(&window.label))
        .then(|| Selector::labelled(Some(Role::Window), &window.label));
    let is_exact =
        |it: &Selector| matches!(it.find_all(tree)[..], [it] if std::ptr::eq(it, window));
    named.into_iter().chain(titled).find(is_exact).map_or_else(
        || {
            let mut windows = tree.walk().filter(|it| it.role == Role::Window);
            format!("window:[{}]", windows.position(|it| std::ptr::eq(it, window)).unwrap_or(0) + 1)
        },
        |selector| selector.to_string(),
    )
}

fn entries(menu: &Widget, folder: &str) -> Vec<Control> {
    use Role::*;
    let (mut labels, mut choices) = (HashSet::new(), 0);
    let entries = menu.walk().filter(|it| {
        let is_choice = matches!(it.role, Item | Row);
        choices += usize::from(is_choice);
        (matches!(it.role, MenuItem | Button | CheckBox | Radio)
            || (is_choice && choices <= MOST_CHOICES))
            && !it.label.trim().is_empty()
            && !it.label.contains(folder)
            && labels.insert(&it.label)
    });
    entries.map(|it| Control::new(it, Action::Pick, None)).collect()
}

fn controls(window: &Widget, folder: &str) -> Vec<Control> {
    use Role::*;
    let root = Widget { role: Desktop, children: window.children.clone(), ..Widget::default() };
    let (mut controls, mut skipped) = (Vec::new(), 0);
    for (widget, selector) in shortest_selectors(&root) {
        if skipped > 0 {
            skipped -= 1;
            continue;
        }
        let holds = |role| widget.walk().skip(1).any(|it| it.role == role);
        let mut selector = selector.to_string();
        let action = match widget.role {
            Menu | ScrollBar => None,
            MenuItem => Some(Action::Pick),
            Button if widget.quirks.needs_button_held => Some(Action::Hold),
            ComboBox if holds(Button) => continue,
            SpinBox if holds(Entry) => continue,
            Button | CheckBox | Radio | Tab | Slider | ComboBox => Some(Action::Click),
            Entry | Text | SpinBox => Some(Action::Edit),
            List | Table => widget.choices().first().map(|first| {
                selector += &format!(".{}:[1]", first.role);
                Action::Click
            }),
            _ => continue,
        };
        skipped = widget.walk().count() - 1;
        let is_steady = !selector.contains(folder) && !widget.label.contains(folder);
        let action = action.filter(|_| is_steady && !widget.rect.is_empty());
        controls.extend(action.map(|action| Control::new(widget, action, Some(selector))));
    }
    controls
}
