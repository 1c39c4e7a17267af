//! Walks the showing widgets, each parent before its children.
//!
//! Its `unsafe` relies on GTK's own lists holding only living widgets. An address from the
//! supervisor is only compared.

use super::kinds::{self, Kinds};
use super::objects::*;
use super::{atk, is_version_2, is_version_4, rows};
use crate::mailbox::Answer;
use crate::sys::*;
use crate::toolkits::Role;
use crate::toolkits::record::Extent;

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Tree(Extent),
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
    is_in_overflow: bool,
}

pub unsafe fn describe_all(wanted: Wanted, answer: &mut Answer) -> Option<()> {
    // Before GTK is started, even the list of windows is not safe to ask for.
    (type_named(c"GtkWindow")? != 0).then_some(())?;
    let (native, container) = (type_named(c"GtkNative")?, type_named(c"GtkContainer")?);
    let mut walk =
        Walk { wanted, answer, kinds: Kinds::in_use(), native, container, is_in_overflow: false };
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
        if call!(gtk_widget_get_mapped(widget => Object) -> c_int) == 0 {
            return self.visit_overflowed(widget, top, depth, tab);
        }
        let top = if is_a(widget, self.native)? { widget } else { top };
        let (class, role) = self.kinds.of(widget)?;
        match self.wanted {
            Wanted::Tree(extent) => {
                let mut record = Record::new(depth, role, place(widget, top)?);
                record.window = if widget == top { x_window(top)? } else { 0 };
                kinds::describe(widget, class, &mut record)?;
                if tab.is_some() {
                    (record.role, record.checked) = (Role::Tab, tab);
                }
                self.answer.record(&record);
                if class == b"GtkTreeView" {
                    rows::describe(widget, &record, extent.rows, self.answer);
                }
                atk::describe_guests(widget, &record, extent, self.answer);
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

    /// A tab or a tool that is meant to show, but for which its bar has no room, is not mapped.
    unsafe fn visit_overflowed(
        &mut self,
        widget: Object,
        top: Object,
        depth: usize,
        tab: Option<bool>,
    ) -> Option<()> {
        matches!(self.wanted, Wanted::Tree(Extent { with_overflow: true, .. })).then_some(())?;
        flag(widget, c"visible").filter(|&is_visible| is_visible)?;
        let (class, role) = self.kinds.of(widget)?;
        let is_in_bar =
            tab.is_some() || role == Role::Tab || is_a(widget, type_named(c"GtkToolItem")?)?;
        (is_in_bar || self.is_in_overflow).then_some(())?;
        let mut record = Record::new(depth, role, [0; 4]);
        kinds::describe(widget, class, &mut record)?;
        record.has_overflowed = true;
        if tab.is_some() {
            (record.role, record.checked) = (Role::Tab, tab);
        }
        self.answer.record(&record);
        let was_in_overflow = core::mem::replace(&mut self.is_in_overflow, true);
        for_each_child(widget, self.container, &mut |child| {
            _ = self.visit(child, top, depth + 1, None)
        });
        self.is_in_overflow = was_in_overflow;
        Some(())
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
    let temporary = if is_version_2() { 4 } else { 3 };
    let window = present(call!(gtk_widget_get_window(top => Object) -> Object))?;
    let kind = call!(gdk_window_get_window_type(window => Object) -> c_int);
    // In GTK 2 the kind between these is a dialog.
    (kind == TOP_LEVEL || (3..=temporary).contains(&kind)).then_some(())?;
    Some(match is_version_2() {
        true => call!(gdk_x11_drawable_get_xid(window => Object) -> usize),
        false => call!(gdk_x11_window_get_xid(window => Object) -> usize),
    })
}

pub unsafe fn scale_of(widget: Object) -> Option<c_int> {
    if is_version_2() {
        return Some(1);
    }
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
