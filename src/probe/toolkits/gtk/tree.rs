//! Walks the showing widgets, each parent before its children.

use super::kinds::{self, Kinds};
use super::objects::*;
use super::{is_version_4, rows};
use crate::mailbox::Answer;
use crate::sys::*;

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Tree {
        rows: [isize; 2],
    },
    /// The widget is looked for, since it may have been destroyed after the supervisor saw it.
    Property {
        widget: Object,
        name: &'a CStr,
    },
}

struct Walk<'a, 'b> {
    wanted: Wanted<'a>,
    answer: &'a mut Answer<'b>,
    kinds: Kinds,
    /// What has a surface of its own in GTK 4, and what has children in GTK 3.
    native: Type,
    container: Type,
}

pub unsafe fn describe_all(wanted: Wanted, answer: &mut Answer) -> Option<()> {
    // Before GTK is started, even the list of windows is not safe to ask for.
    (type_named(c"GtkWindow")? != 0).then_some(())?;
    let (native, container) = (type_named(c"GtkNative")?, type_named(c"GtkContainer")?);
    let mut walk = Walk { wanted, answer, kinds: Kinds::in_use(), native, container };
    let windows = call!(gtk_window_list_toplevels() -> Object);
    consume_list(windows, |window| _ = walk.visit(window, window, 0, None))
}

impl Walk<'_, '_> {
    /// `top` is the nearest widget that has an X window. `tab` is for the label of a notebook's
    /// page in GTK 3, and says whether the page is the current one.
    unsafe fn visit(
        &mut self,
        widget: Object,
        top: Object,
        depth: usize,
        tab: Option<bool>,
    ) -> Option<()> {
        (call!(gtk_widget_get_mapped(widget => Object) -> c_int) != 0).then_some(())?;
        let top = if is_a(widget, self.native)? { widget } else { top };
        let (class, role) = self.kinds.of(widget)?;
        match self.wanted {
            Wanted::Tree { rows } => {
                let mut record = Record::new(depth, role, place(widget, top)?);
                record.window = if widget == top { x_window(top)? } else { 0 };
                kinds::describe(widget, class, &mut record)?;
                if tab.is_some() {
                    (record.role, record.checked) = ("tab", tab);
                }
                record.write(self.answer);
                if class == b"GtkTreeView" {
                    rows::describe(widget, &record, rows, self.answer);
                }
            }
            Wanted::Property { widget: wanted, name } if wanted == widget => {
                self.answer.field(property(widget, name)?);
            }
            Wanted::Property { .. } => {}
        }
        let has_tabs = class == b"GtkNotebook" && !is_version_4();
        for_each_child(widget, self.container, &mut |child| {
            let tab = if has_tabs { tab_state(widget, child) } else { None };
            self.visit(child, top, depth + 1, tab);
        })
    }
}

unsafe fn for_each_child(
    widget: Object,
    container: Type,
    mut visit: &mut dyn FnMut(Object),
) -> Option<()> {
    type Callback = unsafe extern "C" fn(Object, Object);
    unsafe extern "C" fn forward(child: Object, visit: Object) {
        (*visit.cast::<&mut dyn FnMut(Object)>())(child);
    }
    if is_version_4() {
        let mut child = call!(gtk_widget_get_first_child(widget => Object) -> Object);
        while !child.is_null() {
            visit(child);
            child = call!(gtk_widget_get_next_sibling(child => Object) -> Object);
        }
    } else if is_a(widget, container)? {
        let visit = (&raw mut visit).cast();
        call!(gtk_container_forall(widget => Object, forward => Callback, visit => Object));
    }
    Some(())
}

unsafe fn tab_state(notebook: Object, child: Object) -> Option<bool> {
    for number in 0.. {
        let page = call!(gtk_notebook_get_nth_page(notebook => Object, number => c_int) -> Object);
        let page = present(page)?;
        if child == call!(gtk_notebook_get_tab_label(notebook => Object, page => Object) -> Object)
        {
            return Some(
                number == call!(gtk_notebook_get_current_page(notebook => Object) -> c_int),
            );
        }
    }
    None
}

unsafe fn x_window(top: Object) -> Option<usize> {
    if is_version_4() {
        let surface = present(call!(gtk_native_get_surface(top => Object) -> Object))?;
        return Some(call!(gdk_x11_surface_get_xid(surface => Object) -> usize));
    }
    const TOP_LEVEL: c_int = 1;
    const TEMPORARY: c_int = 3;
    let window = present(call!(gtk_widget_get_window(top => Object) -> Object))?;
    let kind = call!(gdk_window_get_window_type(window => Object) -> c_int);
    matches!(kind, TOP_LEVEL | TEMPORARY).then_some(())?;
    Some(call!(gdk_x11_window_get_xid(window => Object) -> usize))
}

pub unsafe fn scale_of(widget: Object) -> Option<c_int> {
    Some(call!(gtk_widget_get_scale_factor(widget => Object) -> c_int))
}

/// In pixels, from the corner of the X window of `top`.
unsafe fn place(widget: Object, top: Object) -> Option<[c_int; 4]> {
    let mut rect = [0; 4];
    if is_version_4() {
        let (mut bounds, mut x, mut y) = ([0f32; 4], 0f64, 0f64);
        call!(gtk_widget_compute_bounds(widget => Object, top => Object, &mut bounds => *mut [f32; 4]) -> c_int);
        call!(gtk_native_get_surface_transform(top => Object, &mut x => *mut f64, &mut y => *mut f64));
        rect = [bounds[0] + x as f32, bounds[1] + y as f32, bounds[2], bounds[3]].map(|it| it as _);
    } else {
        call!(gtk_widget_get_allocation(widget => Object, &mut rect => *mut [c_int; 4]));
        let [x, y, ..] = &mut rect;
        call!(gtk_widget_translate_coordinates(widget => Object, top => Object, 0 => c_int, 0 => c_int, x => *mut c_int, y => *mut c_int) -> c_int);
    }
    let scale = scale_of(top)?;
    Some(rect.map(|length| length.saturating_mul(scale)))
}
