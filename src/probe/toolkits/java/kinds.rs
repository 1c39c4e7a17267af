//! The role of each class of component, and where it keeps its label, value and state.
//!
//! Its `unsafe` relies on what `jni.rs` does.

use super::Record;
use super::jni::{Object, Text};
use crate::toolkits::Role;
use crate::toolkits::record::Value;
use core::fmt::Write;

/// Without `javax.swing.` or `java.awt.`; only Swing's start with a J.
const ROLES: [(&str, Role); 39] = [
    ("JComponent", Role::Panel),
    ("JLayeredPane", Role::Panel),
    ("JInternalFrame", Role::Panel),
    ("table.JTableHeader", Role::Panel),
    ("CellRendererPane", Role::Panel),
    ("JMenuBar", Role::MenuBar),
    ("JPopupMenu", Role::Menu),
    ("JMenuItem", Role::MenuItem),
    ("JCheckBoxMenuItem", Role::MenuItem),
    ("JRadioButtonMenuItem", Role::MenuItem),
    ("JToolBar", Role::ToolBar),
    ("AbstractButton", Role::Button),
    ("JToggleButton", Role::CheckBox),
    ("JRadioButton", Role::Radio),
    ("JLabel", Role::Label),
    ("JTextField", Role::Entry),
    ("text.JTextComponent", Role::Text),
    ("JComboBox", Role::ComboBox),
    ("JSpinner", Role::SpinBox),
    ("JSlider", Role::Slider),
    ("JScrollBar", Role::ScrollBar),
    ("JScrollPane", Role::ScrollPane),
    ("JProgressBar", Role::Progress),
    ("JList", Role::List),
    ("JTable", Role::Table),
    ("JTree", Role::Table),
    ("JTabbedPane", Role::TabList),
    ("JSeparator", Role::Separator),
    ("Window", Role::Window),
    ("Button", Role::Button),
    ("Checkbox", Role::CheckBox),
    ("Label", Role::Label),
    ("TextField", Role::Entry),
    ("TextArea", Role::Text),
    ("Choice", Role::ComboBox),
    ("List", Role::List),
    ("Scrollbar", Role::ScrollBar),
    ("ScrollPane", Role::ScrollPane),
    ("Container", Role::Panel),
];

pub type ClassName = crate::sys::Text<200>;

pub fn spelled(name: Text) -> ClassName {
    let mut spelled = ClassName::of(&[]);
    _ = write!(spelled, "{name}");
    spelled
}

/// The nearest class that has a role, and that role.
pub unsafe fn of(component: Object) -> (&'static str, Role) {
    let known = |name| {
        let name = spelled(name);
        let name = crate::toolkits::utf8(name.as_ptr());
        let short = name.strip_prefix("javax.swing.").or(name.strip_prefix("java.awt."))?;
        ROLES.into_iter().find(|(known, _)| *known == short)
    };
    component.classes().find_map(known).unwrap_or(("", Role::Panel))
}

pub unsafe fn hides_text(component: Object) -> bool {
    component.is_a("javax.swing.JPasswordField") || component.flag(c"echoCharIsSet") == Some(true)
}

/// Fills in all but the class and the place. `class` is the one that gave the role.
pub unsafe fn describe(component: Object, class: &str, record: &mut Record) -> Option<()> {
    record.handle = component.handle().unwrap_or(0);
    // `getName` would make one up, and count on from there.
    if component.flag_field(c"nameExplicitlySet")? {
        record.name = component.text(c"getName").unwrap_or_default();
    }
    record.enabled = component.flag(c"isEnabled")?;
    record.focused = component.flag(c"isFocusOwner")?;
    if record.role == Role::Panel && class != "JInternalFrame" {
        return Some(());
    }
    let label = match (class, record.role) {
        ("Window" | "JInternalFrame", _) => component.text(c"getTitle"),
        ("Button" | "Checkbox", _) => component.text(c"getLabel"),
        (_, Role::Button | Role::CheckBox | Role::Radio | Role::MenuItem | Role::Label) => {
            component.text(c"getText")
        }
        _ => None,
    };
    record.label = label.unwrap_or_default();
    if record.label.length() == 0 && (class.contains('J') || class == "AbstractButton") {
        record.hint = hint(component).unwrap_or_default();
    }
    record.checked = match class {
        "JToggleButton" | "JRadioButton" | "JCheckBoxMenuItem" | "JRadioButtonMenuItem" => {
            component.flag(c"isSelected")
        }
        "Checkbox" => component.flag(c"getState"),
        _ => None,
    };
    if class == "Checkbox" && component.field(c"group", c"Ljava/awt/CheckboxGroup;").is_some() {
        record.role = Role::Radio;
    }
    record.value = value(component, class, record.role).unwrap_or(Value::None);
    Some(())
}

/// Its caption, its accessible name or its tooltip. Asking for an accessible context would make one.
unsafe fn hint(component: Object) -> Option<Text> {
    let caption = || {
        let key = super::jni::static_field(
            c"javax/swing/JLabel",
            c"LABELED_BY_PROPERTY",
            c"Ljava/lang/String;",
        )?;
        let label = component.call(
            c"getClientProperty",
            c"(Ljava/lang/Object;)Ljava/lang/Object;",
            &[key.raw()],
        )?;
        label.text(c"getText")?.unless_empty()
    };
    let accessible = || {
        let context =
            component.field(c"accessibleContext", c"Ljavax/accessibility/AccessibleContext;")?;
        Text::of(context.field(c"accessibleName", c"Ljava/lang/String;")?).unless_empty()
    };
    caption().or_else(accessible).or_else(|| component.text(c"getToolTipText"))
}

unsafe fn value(component: Object, class: &str, role: Role) -> Option<Value<Text>> {
    Some(match (class, role) {
        (_, Role::Entry) if hides_text(component) => {
            Value::Hidden(component.text(c"getText")?.length() as usize)
        }
        (_, Role::Entry | Role::Text) => Value::Text(component.text(c"getText")?),
        (_, Role::Slider | Role::ScrollBar | Role::Progress) => {
            Value::Number(component.number(c"getValue")?.into())
        }
        ("Choice", _) => Value::Text(component.text(c"getSelectedItem").unwrap_or_default()),
        ("JComboBox", _) => {
            Value::Text(super::rows::shown_by_combo_box(component).unwrap_or_default())
        }
        _ => Value::None,
    })
}
