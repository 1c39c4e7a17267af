//! Xt's records, as `CoreP.h`, `CompositeP.h`, `ShellP.h` and `InitialI.h` lay them out.
//!
//! Its `unsafe` relies on those layouts, which are Xt's ABI, and on reading a field only after the
//! class that has it was found.

use crate::sys::*;
use core::ptr::null_mut;

pub type Widget = *mut Record;
type Pointer = *mut c_void;

#[repr(C)]
pub struct Class {
    pub superclass: *const Class,
    pub name: *const c_char,
}

/// An object has the fields up to `constraints`, a gadget those up to `ancestor_sensitive`, a
/// widget those up to `mapped_when_managed`, a composite those up to `insert_position`.
#[repr(C)]
pub struct Record {
    itself: Widget,
    pub class: *const Class,
    pub parent: Widget,
    name_quark: c_int,
    pub being_destroyed: bool,
    destroy_callbacks: Pointer,
    constraints: Pointer,
    pub x: i16,
    pub y: i16,
    pub width: u16,
    pub height: u16,
    pub border_width: u16,
    pub managed: u8,
    pub sensitive: u8,
    pub ancestor_sensitive: u8,
    event_table: Pointer,
    translations: [Pointer; 4],
    accelerators: Pointer,
    border: [usize; 2],
    popups: *const Widget,
    popup_count: c_uint,
    name: *const c_char,
    screen: Pointer,
    colormap: usize,
    pub window: usize,
    depth: c_uint,
    background: [usize; 2],
    visible: u8,
    mapped_when_managed: u8,
    children: *const Widget,
    child_count: c_uint,
    slot_count: c_uint,
    insert_position: Pointer,
    geometry: Pointer,
    create_popup_child: Pointer,
    grab_kind: c_int,
    spring_loaded: u8,
    pub popped_up: u8,
}

#[repr(C)]
struct Application {
    next: *mut Application,
}

#[repr(C)]
struct Process {
    default_application: *mut Application,
    applications: *mut Application,
}

pub unsafe fn list<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if start.is_null() { &[] } else { core::slice::from_raw_parts(start, count) }
}

pub unsafe fn free<T>(block: *const T) {
    if let Some(free) = toolkit!(XtFree(*const c_void)) {
        free(block.cast());
    }
}

/// Leaves the default where the widget lacks the resource.
pub unsafe fn get_or<T>(widget: Widget, resource: &CStr, mut value: T) -> T {
    if let Some(get) = toolkit!(XtGetValues(Widget, *const [usize; 2], c_uint)) {
        get(widget, &[resource.as_ptr() as usize, &raw mut value as usize], 1);
    }
    value
}

/// The names of the widget's class and its superclasses. Xt lets a class have none.
pub unsafe fn classes(widget: Widget) -> impl Iterator<Item = &'static CStr> {
    core::iter::successors((*widget).class.as_ref(), |class| class.superclass.as_ref())
        .map(|class| if class.name.is_null() { c"" } else { CStr::from_ptr(class.name) })
}

pub unsafe fn is_a(widget: Widget, class: &CStr) -> bool {
    classes(widget).any(|name| name == class)
}

pub unsafe fn children<'a>(widget: Widget) -> &'a [Widget] {
    if is_a(widget, c"Composite") {
        list((*widget).children, (*widget).child_count as usize)
    } else {
        &[]
    }
}

pub unsafe fn popups<'a>(widget: Widget) -> &'a [Widget] {
    if is_a(widget, c"Core") { list((*widget).popups, (*widget).popup_count as usize) } else { &[] }
}

pub unsafe fn holds(widget: Widget, wanted: Widget) -> bool {
    widget == wanted
        || children(widget).iter().chain(popups(widget)).any(|&child| holds(child, wanted))
}

/// Visits the shells that have no parent, of every display of every application context.
pub unsafe fn for_each_shell(visit: &mut dyn FnMut(Widget)) -> Option<()> {
    let displays_of = toolkit!(XtGetDisplays(*mut Application, *mut *mut Pointer, *mut c_uint))?;
    let hooks_of = toolkit!(XtHooksOfDisplay(Pointer) -> Widget)?;
    let mut application = (*toolkit!(_XtGetProcessContext() -> *const Process)?()).applications;
    while !application.is_null() {
        let (mut displays, mut count) = (null_mut(), 0);
        displays_of(application, &mut displays, &mut count);
        for &display in list(displays, count as usize) {
            let hooks = hooks_of(display);
            let shells: *const Widget = get_or(hooks, c"shells", core::ptr::null());
            list(shells, get_or(hooks, c"numShells", 0u32) as usize)
                .iter()
                .for_each(|&shell| visit(shell));
        }
        free(displays);
        application = (*application).next;
    }
    Some(())
}
