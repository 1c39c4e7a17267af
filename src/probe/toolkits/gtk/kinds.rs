//! The role of each class of widget, and where it keeps its label, value and state.
//!
//! Its `unsafe` relies on each widget coming from the walk in progress, and on `class` being a
//! class of it, so that the functions of that class take it.

use super::objects::*;
use super::{is_version_2, is_version_4};
use crate::sys::*;
use crate::toolkits::{Role, utf8};

const ROLES: [(&CStr, Role); 47] = [
    (c"GtkLabel", Role::Label),
    (c"GtkImage", Role::Image),
    (c"GtkWindow", Role::Window),
    (c"GtkModelButton", Role::MenuItem),
    (c"GtkRadioButton", Role::Radio),
    (c"GtkToggleButton", Role::CheckBox),
    (c"GtkCheckButton", Role::CheckBox),
    (c"GtkSwitch", Role::CheckBox),
    (c"GtkButton", Role::Button),
    (c"GtkMenuButton", Role::Button),
    (c"GtkSeparatorMenuItem", Role::Separator),
    (c"GtkMenuItem", Role::MenuItem),
    (c"GtkPopoverMenuBarItem", Role::MenuItem),
    (c"GtkMenuBar", Role::MenuBar),
    (c"GtkPopoverMenuBar", Role::MenuBar),
    (c"GtkMenu", Role::Menu),
    (c"GtkPopover", Role::Menu),
    (c"GtkToolbar", Role::ToolBar),
    (c"GtkSpinButton", Role::SpinBox),
    (c"GtkEntry", Role::Entry),
    (c"GtkText", Role::Entry),
    (c"GtkSearchEntry", Role::Entry),
    (c"GtkPasswordEntry", Role::Entry),
    (c"GtkTextView", Role::Text),
    (c"GtkComboBox", Role::ComboBox),
    (c"GtkDropDown", Role::ComboBox),
    (c"GtkCellView", Role::Label),
    (c"GtkScale", Role::Slider),
    (c"GtkScrollbar", Role::ScrollBar),
    (c"GtkScrolledWindow", Role::ScrollPane),
    (c"GtkProgressBar", Role::Progress),
    (c"GtkLevelBar", Role::Progress),
    (c"GtkTreeView", Role::Table),
    (c"GtkColumnView", Role::Table),
    (c"GtkListBox", Role::List),
    (c"GtkFlowBox", Role::List),
    (c"GtkListBase", Role::List),
    (c"GtkListBoxRow", Role::Item),
    (c"GtkFlowBoxChild", Role::Item),
    (c"GtkNotebook", Role::TabList),
    (c"GtkStackSwitcher", Role::TabList),
    (c"GtkSeparator", Role::Separator),
    (c"GtkOptionMenu", Role::ComboBox),
    (c"GtkTearoffMenuItem", Role::Separator),
    (c"GtkExpander", Role::Panel),
    (c"GtkTreeExpander", Role::Panel),
    (c"GtkPicture", Role::Image),
];

/// The parts of GTK 4's widgets are of private classes, but their names in style sheets are public.
const STYLE_ROLES: [(&str, Role); 4] = [
    ("tab", Role::Tab),
    ("row", Role::Item),
    ("cell", Role::Cell),
    ("modelbutton", Role::MenuItem),
];

const SELECTED: c_uint = 1 << 2;
const INSENSITIVE: c_uint = 1 << 3;
const CHECKED: c_uint = 1 << 11;

pub struct Kinds([Type; ROLES.len()]);

impl Kinds {
    pub unsafe fn in_use() -> Self {
        Self(ROLES.map(|(class, _)| type_named(class).unwrap_or(0)))
    }

    /// The nearest class that has a role, and that role.
    pub unsafe fn of(&self, widget: Object) -> Option<(&'static [u8], Role)> {
        let mut kind = type_of(widget);
        while kind != 0 {
            if let Some(index) = self.0.iter().position(|&known| known == kind) {
                return Some((ROLES[index].0.to_bytes(), ROLES[index].1));
            }
            kind = call!(g_type_parent(kind => Type) -> Type);
        }
        let by_style = STYLE_ROLES.iter().find(|(name, _)| Some(*name) == style_name(widget));
        Some((b"", by_style.map_or(Role::Panel, |(_, role)| *role)))
    }
}

unsafe fn style_name<'a>(widget: Object) -> Option<&'a str> {
    is_version_4().then_some(())?;
    Some(utf8(call!(gtk_widget_get_css_name(widget => Object) -> *const c_char)))
}

/// Fills in all but the place. `class` is the one that gave the role.
pub unsafe fn describe(widget: Object, class: &[u8], record: &mut Record) -> Option<()> {
    let state = state(widget)?;
    record.handle = widget as usize;
    record.class = utf8(call!(g_type_name(type_of(widget) => Type) -> *const c_char));
    record.name = Owned::copy(name(widget, record.class)?)?;
    record.expanded = is_expanded(widget, class);
    record.enabled = state & INSENSITIVE == 0;
    record.focused = call!(gtk_widget_has_focus(widget => Object) -> c_int) != 0;
    record.label = label(widget, class).unwrap_or_default();
    record.value = value(widget, class).unwrap_or(Value::None);
    if !matches!(
        record.role,
        Role::Panel | Role::Label | Role::Separator | Role::ScrollBar | Role::ScrollPane
    ) {
        record.hint = hint(widget, record.role).unwrap_or_default();
    }
    if record.role == Role::CheckBox && is_version_4() {
        let mark = present(call!(gtk_widget_get_first_child(widget => Object) -> Object));
        if mark.and_then(|mark| style_name(mark)) == Some("radio") {
            record.role = Role::Radio;
        }
    }
    record.checked = match record.role {
        Role::CheckBox | Role::Radio | Role::Tab => Some(state & CHECKED != 0),
        Role::Item => Some(state & SELECTED != 0),
        Role::MenuItem => match property(widget, c"role") {
            Some(role) if role.bytes().ends_with(b"NORMAL") => None,
            _ => flag(widget, c"active"),
        },
        _ => None,
    };
    Some(())
}

unsafe fn state(widget: Object) -> Option<c_uint> {
    if !is_version_2() {
        return Some(call!(gtk_widget_get_state_flags(widget => Object) -> c_uint));
    }
    let is_sensitive = call!(gtk_widget_is_sensitive(widget => Object) -> c_int) != 0;
    let is_checked = flag(widget, c"active") == Some(true);
    Some(if is_sensitive { 0 } else { INSENSITIVE } | if is_checked { CHECKED } else { 0 })
}

unsafe fn is_expanded(widget: Object, class: &[u8]) -> Option<bool> {
    match class {
        b"GtkExpander" => flag(widget, c"expanded"),
        b"GtkTreeExpander" => {
            let row = present(call!(gtk_tree_expander_get_list_row(widget => Object) -> Object))?;
            // The row's own `expandable` would have the program make the model of its children.
            let mark = present(call!(gtk_widget_get_first_child(widget => Object) -> Object));
            let next =
                |&it: &Object| present(call!(gtk_widget_get_next_sibling(it => Object) -> Object));
            core::iter::successors(mark, next).find(|&it| style_name(it) == Some("expander"))?;
            flag(row, c"expanded")
        }
        _ => None,
    }
}

/// The name for style sheets, or else the id in the file that GtkBuilder read.
unsafe fn name(widget: Object, class: &str) -> Option<*const c_char> {
    let own = call!(gtk_widget_get_name(widget => Object) -> *const c_char);
    if utf8(own) != class && !utf8(own).is_empty() {
        return Some(own);
    }
    let id = match is_version_4() {
        true => call!(gtk_buildable_get_buildable_id(widget => Object) -> *const c_char),
        false => call!(gtk_buildable_get_name(widget => Object) -> *const c_char),
    };
    Some(if utf8(id).starts_with("___object_") { core::ptr::null() } else { id })
}

unsafe fn label_text(label: Object) -> Option<Owned> {
    Owned::copy(call!(gtk_label_get_text(label => Object) -> *const c_char))
}

unsafe fn label(widget: Object, class: &[u8]) -> Option<Owned> {
    match class {
        b"GtkLabel" => label_text(widget),
        b"GtkWindow" => property(widget, c"title"),
        b"GtkCellView" => super::rows::shown_by_cell_view(widget),
        _ => None,
    }
}

unsafe fn hint(widget: Object, role: Role) -> Option<Owned> {
    let of = |name| property(widget, name)?.unless_empty();
    if role == Role::Image {
        return of(c"icon-name");
    }
    let caption = || {
        let mut first = None;
        let labels = call!(gtk_widget_list_mnemonic_labels(widget => Object) -> Object);
        consume_list(labels, |label| first = first.or(Some(label)))?;
        label_text(
            first.filter(|&it| is_a(it, type_named(c"GtkLabel").unwrap_or(0)) == Some(true))?,
        )
    };
    let accessible = || accessible_name(widget, role)?.unless_empty();
    caption()
        .or_else(accessible)
        .or_else(|| of(c"tooltip-text"))
        .or_else(|| of(c"placeholder-text"))
}

unsafe fn accessible_name(widget: Object, role: Role) -> Option<Owned> {
    if is_version_4() {
        // The only public way to read it: a failed check returns what was found.
        const LABEL: c_int = 4;
        type Check = unsafe extern "C" fn(Object, c_int, ...) -> *mut c_char;
        (call!(gtk_test_accessible_has_property(widget => Object, LABEL => c_int) -> c_int) != 0)
            .then_some(())?;
        let check = function!(super::library(), gtk_test_accessible_check_property())?;
        let check = core::mem::transmute::<unsafe extern "C" fn(), Check>(check);
        return Some(Owned(check(widget, LABEL, c"".as_ptr())));
    }
    // GTK 3 makes the accessible object on demand, and that of a table slows every change to it.
    matches!(
        role,
        Role::Button | Role::CheckBox | Role::Radio | Role::Entry | Role::SpinBox | Role::Slider
    )
    .then_some(())?;
    let accessible = call!(gtk_widget_get_accessible(widget => Object) -> Object);
    Owned::copy(call!(atk_object_get_name(accessible => Object) -> *const c_char))
}

unsafe fn value(widget: Object, class: &[u8]) -> Option<Value> {
    Some(match class {
        b"GtkEntry" | b"GtkText" | b"GtkSpinButton" => {
            let text = property(widget, c"text")?;
            match flag(widget, c"visibility") {
                Some(false) => Value::Hidden(utf8(text.0).chars().count()),
                _ => Value::Text(text),
            }
        }
        b"GtkTextView" => {
            let buffer = call!(gtk_text_view_get_buffer(widget => Object) -> Object);
            Value::Text(property(buffer, c"text")?)
        }
        b"GtkScrollbar" if is_version_4() => {
            let adjustment = call!(gtk_scrollbar_get_adjustment(widget => Object) -> Object);
            Value::Number(call!(gtk_adjustment_get_value(adjustment => Object) -> f64))
        }
        b"GtkScale" | b"GtkScrollbar" => {
            Value::Number(call!(gtk_range_get_value(widget => Object) -> f64))
        }
        b"GtkProgressBar" => {
            Value::Number(call!(gtk_progress_bar_get_fraction(widget => Object) -> f64))
        }
        b"GtkLevelBar" => Value::Number(call!(gtk_level_bar_get_value(widget => Object) -> f64)),
        _ => Value::None,
    })
}
