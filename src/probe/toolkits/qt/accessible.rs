//! `QAccessibleInterface` and its companions. The numbers are those of `qaccessible.h`: the values
//! of its enumerations, and the places of virtual functions, after the two of a destructor.
//!
//! Its `unsafe` relies on those places and the Itanium C++ ABI, and on `isValid` having held for
//! each interface, which Qt's cache keeps alive.

use super::values::{Object, QList, QString, QVariant};
use super::{is_version_6, quick};
use crate::sys::*;
use crate::toolkits::Role;
use crate::toolkits::record::{Record, Value};
use core::ptr::NonNull;

/// Calls the virtual function at a place in an object's table.
macro_rules! method {
    ($object:expr, $place:tt ($($argument:expr => $kind:ty),*) $(-> $result:ty)?) => {{
        let object: Object = $object;
        let table = *object.cast::<*const unsafe extern "C" fn(Object $(, $kind)*) $(-> $result)?>();
        (*table.add($place))(object $(, $argument)*)
    }};
}
pub(super) use method;

const DISABLED: u64 = 1;
const SELECTED: u64 = 1 << 1;
const FOCUSED: u64 = 1 << 3;
const CHECKED: u64 = 1 << 6;
const EXPANDED: u64 = 1 << 11;
const EXPANDABLE: u64 = 1 << 14;
const INVISIBLE_OR_OFF_SCREEN: u64 = 3 << 17;
const PASSWORD: u64 = 1 << 27;
const MULTI_LINE: u64 = 1 << 33;

const TEXT_INTERFACE: c_int = 0;
const VALUE_INTERFACE: c_int = 2;
const TABLE_INTERFACE: c_int = 5;
const CELL_INTERFACE: c_int = 6;

fn role_of(number: c_int, state: u64) -> Role {
    match number {
        0x08 | 0x09 | 0x12 | 0x13 | 0x1f | 0x20 => Role::Window,
        0x02 => Role::MenuBar,
        0x0b => Role::Menu,
        0x0c => Role::MenuItem,
        0x16 => Role::ToolBar,
        0x1e | 0x2b | 0x38..=0x3a => Role::Button,
        0x2c => Role::CheckBox,
        0x2d => Role::Radio,
        0x29 => Role::Label,
        0x01 | 0x2a | 0x32 | 0x37 | 0x81 if state & MULTI_LINE != 0 => Role::Text,
        0x01 | 0x2a | 0x32 | 0x37 => Role::Entry,
        0x2e => Role::ComboBox,
        0x34 => Role::SpinBox,
        0x31 | 0x33 => Role::Slider,
        0x03 => Role::ScrollBar,
        0x30 => Role::Progress,
        0x21 => Role::List,
        0x22 => Role::Item,
        0x18 | 0x23 => Role::Table,
        0x19 => Role::Header,
        0x1c => Role::Row,
        0x1b | 0x1d | 0x24 => Role::Cell,
        0x3c => Role::TabList,
        0x25 | 0x26 => Role::Tab,
        0x28 => Role::Image,
        0x15 => Role::Separator,
        _ => Role::Panel,
    }
}

unsafe fn widgets_library() -> Object {
    loaded_library(if is_version_6() { c"libQt6Widgets.so.6" } else { c"libQt5Widgets.so.5" })
}

pub unsafe fn inherits(object: Object, class: &CStr) -> bool {
    !method!(object, 1(class.as_ptr() => *const c_char) -> Object).is_null()
}

pub unsafe fn variant(object: Object, name: &CStr) -> Option<QVariant> {
    Some(
        call!(_ZNK7QObject8propertyEPKc(object => Object, name.as_ptr() => *const c_char) -> QVariant),
    )
}

/// Its left, top, right and bottom pixels, in Qt's units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct QRect(pub [c_int; 4]);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Accessible(NonNull<c_void>);

impl Accessible {
    pub unsafe fn valid(interface: Object) -> Option<Self> {
        NonNull::new(interface).filter(|_| method!(interface, 2() -> bool)).map(Self)
    }

    pub unsafe fn with_id(id: c_uint) -> Option<Self> {
        Self::valid(call!(_ZN11QAccessible19accessibleInterfaceEj(id => c_uint) -> Object))
    }

    pub fn raw(self) -> Object {
        self.0.as_ptr()
    }

    pub unsafe fn id(self) -> Option<c_uint> {
        Some(call!(_ZN11QAccessible8uniqueIdEP20QAccessibleInterface(self => Self) -> c_uint))
    }

    pub unsafe fn object(self) -> Option<Object> {
        NonNull::new(method!(self.raw(), 3() -> Object)).map(NonNull::as_ptr)
    }

    pub unsafe fn children(self) -> impl Iterator<Item = Self> {
        (0..method!(self.raw(), 10() -> c_int))
            .filter_map(move |index| Self::valid(method!(self.raw(), 9(index => c_int) -> Object)))
    }

    pub unsafe fn rect(self) -> QRect {
        method!(self.raw(), 14() -> QRect)
    }

    pub unsafe fn state(self) -> State {
        State(method!(self.raw(), 16() -> u64))
    }

    unsafe fn companion(self, kind: c_int) -> Option<Object> {
        NonNull::new(method!(self.raw(), 20(kind => c_int) -> Object)).map(NonNull::as_ptr)
    }

    pub unsafe fn table(self) -> Option<Object> {
        self.companion(TABLE_INTERFACE)
    }

    pub unsafe fn column_headers(self) -> Option<QList> {
        Some(method!(self.companion(CELL_INTERFACE)?, 3() -> QList))
    }

    pub unsafe fn inherits(self, class: &CStr) -> bool {
        self.object().is_some_and(|object| inherits(object, class))
    }

    pub unsafe fn variant(self, name: &CStr) -> Option<QVariant> {
        variant(self.object()?, name)
    }

    /// As text. A password field tells none of its strings.
    pub unsafe fn property(self, name: &CStr) -> Option<QString> {
        let value = self.variant(name)?;
        match value.is_string()? {
            true if self.state().0 & PASSWORD != 0 || quick::is_password_field(self) => None,
            true => value.text(),
            false => value.text().filter(|text| !text.is_empty()),
        }
    }

    /// The widget that shows at a point of this one, which is a `QWidget`.
    pub unsafe fn widget_at(self, [x, y]: [c_int; 2]) -> Option<Self> {
        let QRect([left, top, ..]) = self.rect();
        let (own, point) = (self.object()?, [x - left, y - top]);
        let found = call_in!(widgets_library(), _ZNK7QWidget7childAtERK6QPoint(own => Object, &point => *const [c_int; 2]) -> Object);
        Self::of(found)
    }

    /// Where an action is in this menu or menu bar. Its own interface knows only the first of the
    /// menus that hold it.
    pub unsafe fn rect_of_action(self, action: Self) -> Option<QRect> {
        let (own, action) =
            (self.object()?, action.object().filter(|&it| inherits(it, c"QAction"))?);
        let QRect(inner) = if inherits(own, c"QMenu") {
            call_in!(widgets_library(), _ZNK5QMenu14actionGeometryEP7QAction(own => Object, action => Object) -> QRect)
        } else {
            inherits(own, c"QMenuBar").then_some(())?;
            call_in!(widgets_library(), _ZNK8QMenuBar14actionGeometryEP7QAction(own => Object, action => Object) -> QRect)
        };
        let QRect(outer) = self.rect();
        Some(QRect(core::array::from_fn(|at| inner[at] + outer[at % 2])))
    }

    pub unsafe fn of(object: Object) -> Option<Self> {
        Self::valid(
            call!(_ZN11QAccessible24queryAccessibleInterfaceEP7QObject(object => Object) -> Object),
        )
    }

    /// Those of its object's children that are of `class`, whether or not it lists them itself.
    pub unsafe fn parts(self, class: &CStr) -> impl Iterator<Item = Self> {
        let all = self.object().map_or(&[][..], |object| QList::children_of(object));
        let is_wanted = move |&part: &Object| inherits(part, class);
        // An answer may add a child, and so move the list.
        (0..all.len()).filter_map(move |index| {
            Self::of(QList::children_of(self.object()?).get(index).copied().filter(is_wanted)?)
        })
    }

    /// The mangled name of its C++ class, from the type information before its table.
    pub unsafe fn implementation<'a>(self) -> &'a str {
        let information = *(*self.raw().cast::<*const *const [*const c_char; 2]>()).sub(1);
        information.as_ref().map_or("", |[_, name]| crate::toolkits::utf8(*name))
    }

    /// All but its handle.
    pub unsafe fn record(
        self,
        depth: usize,
        state: State,
        rect: [c_int; 4],
    ) -> Record<'static, QString> {
        const NAME: c_int = 0;
        let has = |flags| state.0 & flags != 0;
        let mut record =
            Record::new(depth, role_of(method!(self.raw(), 15() -> c_int), state.0), rect);
        record.label = method!(self.raw(), 12(NAME => c_int) -> QString);
        record.enabled = !has(DISABLED);
        record.expanded = (has(EXPANDABLE) && record.role == Role::Cell).then_some(has(EXPANDED));
        record.focused = has(FOCUSED) && record.role != Role::Tab;
        record.checked = match record.role {
            Role::CheckBox | Role::Radio => Some(has(CHECKED)),
            // The current tab is marked as focused, and only by later versions as selected.
            Role::Tab => Some(has(SELECTED | FOCUSED)),
            Role::Item | Role::Row | Role::Cell => Some(has(SELECTED)),
            _ => has(CHECKED).then_some(true),
        };
        record.value = match record.role {
            // The name of a combo box is its choice.
            Role::ComboBox => Value::Text(core::mem::take(&mut record.label)),
            role => self.value(role).unwrap_or(Value::None),
        };
        self.add_identity(&mut record);
        quick::mend(self, &mut record);
        record
    }

    unsafe fn value(self, role: Role) -> Option<Value<QString>> {
        match role {
            Role::Entry | Role::Text => {
                let text = self.companion(TEXT_INTERFACE)?;
                let length = method!(text, 13() -> c_int);
                Some(Value::Text(method!(text, 9(0 => c_int, length => c_int) -> QString)))
            }
            Role::SpinBox | Role::Slider | Role::ScrollBar | Role::Progress => {
                method!(self.companion(VALUE_INTERFACE)?, 2() -> QVariant)
                    .number()
                    .map(Value::Number)
            }
            _ => None,
        }
    }

    unsafe fn add_identity(self, record: &mut Record<QString>) -> Option<()> {
        let object = self.object()?;
        record.name = call!(_ZNK7QObject10objectNameEv(object => Object) -> QString);
        let description = method!(object, 0() -> Object);
        let class = call!(_ZNK11QMetaObject9classNameEv(description => Object) -> *const c_char);
        record.class = crate::toolkits::utf8(class);
        Some(())
    }
}

#[derive(Clone, Copy)]
pub struct State(u64);

impl State {
    pub fn is_showing(self) -> bool {
        self.0 & INVISIBLE_OR_OFF_SCREEN == 0
    }
}
