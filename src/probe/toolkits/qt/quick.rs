//! What is particular to Qt Quick: its frames, and what its accessible interfaces leave out.
//!
//! Its `unsafe` relies on valid interfaces, whose objects are read only through their properties.

use super::accessible::Accessible;
use super::values::QString;
use crate::clock::Tally;
use crate::sys::loaded_library;
use crate::toolkits::Role;
use crate::toolkits::ToolkitBit;
use crate::toolkits::record::{Record, Value};

/// Whether a buffer swap can take no time. Qt Quick spaces its frames by timers, and could not be
/// asked while it slept in a swap. Many frames at one instant are somebody else's.
pub unsafe fn paces_this_frame() -> bool {
    const MOST_FRAMES: u32 = 16;
    static FRAMES: Tally = Tally::new();
    let file = if super::is_version_6() { c"libQt6Quick.so.6" } else { c"libQt5Quick.so.5" };
    crate::toolkits::is_thread_of(ToolkitBit::Qt)
        && !loaded_library(file).is_null()
        && FRAMES.count() <= MOST_FRAMES
}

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
        record.role = Role::MenuItem;
    }
    if record.role == Role::Tab {
        record.checked = flag(c"checked");
    }
    if record.label.has_mnemonic() {
        let label = &raw const record.label;
        record.label = call!(_ZN14QPlatformTheme15removeMnemonicsERK7QString(label => *const QString) -> QString);
    }
    Some(())
}
