//! Describes the widget tree.
//!
//! The question lists the resources wanted, each as class, resource and form. The answer gives for
//! each widget, parents first: depth, address, name, classes, window, x, y, width, height, border,
//! managed, sensitive and focused; then names and values, up to an empty name.
//!
//! Its `unsafe` relies on Xt's lists of shells, children and pop-ups holding only living widgets,
//! whose class is checked before a field is read.

use super::records::{self, Widget, classes, is_a};
use super::resources;
use crate::mailbox::{Answer, Question};
use crate::sys::*;

struct Walk<'a, 'b> {
    wanted: &'a Question<'a>,
    with_hidden: bool,
    answer: &'a mut Answer<'b>,
}

pub unsafe fn describe_all(
    wanted: &Question,
    with_hidden: bool,
    answer: &mut Answer,
) -> Option<()> {
    let mut walk = Walk { wanted, with_hidden, answer };
    records::for_each_shell(&mut |shell| walk.visit(shell, 0, true, core::ptr::null_mut()))
}

impl Walk<'_, '_> {
    /// A hidden widget may still own a showing popup, which then comes at its parent's depth.
    unsafe fn visit(
        &mut self,
        widget: Widget,
        depth: usize,
        parent_shows: bool,
        mut focus: Widget,
    ) {
        if (*widget).being_destroyed || !is_a(widget, c"Rect") {
            return;
        }
        let shows = if is_a(widget, c"Shell") {
            focus = focus_in(widget);
            (*widget).window != 0 && ((*widget).popped_up != 0 || !is_a(widget, c"OverrideShell"))
        } else {
            parent_shows
                && ((*widget).managed != 0 || is_a(widget, c"Core") && (*widget).window != 0)
        };
        let is_described = shows || self.with_hidden;
        if is_described {
            self.describe(widget, depth, widget == focus);
        }
        let tear_off = super::parts::tear_off_control(widget);
        for &child in
            records::children(widget).iter().chain(&tear_off).chain(records::popups(widget))
        {
            self.visit(child, depth + usize::from(is_described), shows, focus);
        }
    }

    unsafe fn describe(&mut self, widget: Widget, depth: usize, is_focused: bool) {
        let answer = &mut *self.answer;
        answer.field(depth);
        answer.field(widget as usize);
        answer.text_field(
            toolkit!(XtName(Widget) -> *const c_char)
                .map_or(core::ptr::null(), |name| name(widget)),
        );
        for class in classes(widget) {
            answer.append_text(class.as_ptr());
            answer.append_text(c" ".as_ptr());
        }
        answer.field("");
        answer.field(if is_a(widget, c"Core") { (*widget).window } else { 0 });
        [(*widget).x, (*widget).y].into_iter().for_each(|place| answer.field(place));
        [(*widget).width, (*widget).height, (*widget).border_width]
            .into_iter()
            .for_each(|size| answer.field(size));
        let is_sensitive = (*widget).sensitive != 0 && (*widget).ancestor_sensitive != 0;
        [(*widget).managed != 0, is_sensitive, is_focused]
            .into_iter()
            .for_each(|flag| answer.field(u8::from(flag)));
        let mut wanted = self.wanted.rest();
        while let (Some(class), Some(resource), Some(form)) =
            (wanted.word(), wanted.word(), wanted.word())
        {
            if is_a(widget, class) {
                resources::describe_as(widget, resource, form.to_bytes(), answer);
            }
        }
        answer.field("");
    }
}

/// The widget that gets the keys whenever this shell does.
unsafe fn focus_in(shell: Widget) -> Widget {
    let find = match toolkit!(XmGetFocusWidget(Widget) -> Widget) {
        motif @ Some(_) if is_a(shell, c"VendorShell") || is_a(shell, c"XmMenuShell") => motif,
        _ => toolkit!(XtGetKeyboardFocusWidget(Widget) -> Widget),
    };
    find.filter(|_| (*shell).window != 0).map_or(core::ptr::null_mut(), |find| find(shell))
}
