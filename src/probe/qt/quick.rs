//! What Qt Quick's items leave out of their accessible interfaces, or tell wrongly.

use super::accessible::Accessible;
use super::values::QString;
use crate::record::{Record, Value};

/// Whether it hides what is typed into it.
pub unsafe fn is_password_field(item: Accessible) -> bool {
    let mode = || item.variant(c"echoMode")?.number();
    item.inherits(c"QQuickTextInput") && mode() != Some(0.0)
}

pub unsafe fn mend(item: Accessible, record: &mut Record<QString>) -> Option<()> {
    item.inherits(c"QQuickItem").then_some(())?;
    let flag = |name| Some(item.variant(name)?.number()? != 0.0);
    record.enabled &= flag(c"enabled")?;
    if is_password_field(item) {
        record.value = Value::Hidden(item.variant(c"length")?.number()? as usize);
    }
    item.inherits(c"QQuickAbstractButton").then_some(())?;
    if item.inherits(c"QQuickMenuBarItem") {
        record.role = "menuitem";
    }
    if record.role == "tab" {
        record.checked = flag(c"checked");
    }
    if record.label.has_mnemonic() {
        let label = &raw const record.label;
        record.label = call!(_ZN14QPlatformTheme15removeMnemonicsERK7QString(label => *const QString) -> QString);
    }
    Some(())
}
