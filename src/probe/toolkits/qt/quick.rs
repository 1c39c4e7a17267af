//! What is particular to Qt Quick: its frames, and what its accessible interfaces leave out.
//!
//! Its `unsafe` relies on valid interfaces, whose objects are read only through their properties.

use super::accessible::{Accessible, inherits, variant};
use super::values::{Object, QString};
use crate::clock::Tally;
use crate::sys::loaded_library;
use crate::toolkits::Role;
use crate::toolkits::ToolkitBit;
use crate::toolkits::record::{Record, Value};

/// Marks a handle that is no id of an accessible interface.
pub const NO_INTERFACE: usize = 1 << 62;

unsafe fn library() -> Object {
    loaded_library(if super::is_version_6() { c"libQt6Quick.so.6" } else { c"libQt5Quick.so.5" })
}

/// The `ListView` or `GridView` that lies between an item and its accessible parent, unless that
/// is only the inside of a menu or a bar. Such a view has no interface of its own.
pub unsafe fn view_around(item: Accessible, parent: Accessible) -> Option<Object> {
    item.inherits(c"QQuickItem").then_some(())?;
    let above = |&item: &Object| {
        Some(call_in!(library(), _ZNK10QQuickItem10parentItemEv(item => Object) -> Object))
            .filter(|it| !it.is_null())
    };
    let ancestors = core::iter::successors(above(&item.object()?), above);
    let view = ancestors
        .take_while(|&it| Some(it) != parent.object())
        .find(|&it| inherits(it, c"QQuickItemView"))?;
    let is_inside = above(&view) == parent.object()
        && [c"QQuickPopupItem", c"QQuickContainer"].into_iter().any(|class| parent.inherits(class));
    (!is_inside).then_some(view)
}

/// `scale` is the pixels to each of Qt's units.
pub unsafe fn view_record(
    view: Object,
    depth: usize,
    scale: f64,
) -> Option<Record<'static, QString>> {
    #[repr(C)]
    struct QPointF(f64, f64);
    let QPointF(x, y) = call_in!(library(), _ZNK10QQuickItem10mapToSceneERK7QPointF(view => Object, &QPointF(0.0, 0.0) => *const QPointF) -> QPointF);
    let number = |name| variant(view, name)?.number();
    let rect = [x, y, number(c"width")?, number(c"height")?].map(|it| (it * scale) as i32);
    let mut record = Record::new(depth, Role::List, rect);
    (record.handle, record.class) = (view as usize | NO_INTERFACE, "QQuickItemView");
    record.name = variant(view, c"objectName")?.text()?;
    record.enabled = number(c"enabled")? != 0.0;
    Some(record)
}

/// Whether a buffer swap can take no time. Qt Quick spaces its frames by timers, and could not be
/// asked while it slept in a swap. Many frames at one instant are somebody else's.
pub unsafe fn paces_this_frame() -> bool {
    const MOST_FRAMES: u32 = 16;
    static FRAMES: Tally = Tally::new();
    crate::toolkits::is_thread_of(ToolkitBit::Qt)
        && !library().is_null()
        && FRAMES.count() <= MOST_FRAMES
}

/// Whether it hides what is typed into it.
pub unsafe fn is_password_field(item: Accessible) -> bool {
    let mode = || item.variant(c"echoMode")?.integer();
    item.inherits(c"QQuickTextInput") && mode() != Some(0)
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
