//! Reads resources as text.
//!
//! Its `unsafe` relies on the size that is read matching the resource's declaration or the
//! supervisor's table, and on freeing only what Motif documents as a copy.

use super::records::{self, Class, Widget, free, get_or, is_a, list};
use crate::mailbox::Answer;
use crate::sys::*;
use core::ptr::{null, null_mut};

type XmString = *mut c_void;

#[repr(C)]
struct Resource {
    name: *const c_char,
    class: *const c_char,
    kind: *const c_char,
    size: c_uint,
    offset: c_uint,
    default: [usize; 2],
}

/// Motif keeps some resources, such as a gadget's colours, in objects of their own.
#[repr(C)]
struct Secondary {
    base: [usize; 2],
    names: [usize; 2],
    resources: *mut Resource,
    count: c_uint,
}

#[repr(C)]
struct Enumeration {
    name: *const c_char,
    words: *const *const c_char,
    values: *const u8,
    count: u8,
}

/// Athena's `XawTextBlock`.
#[repr(C)]
struct TextBlock {
    first: c_int,
    length: c_int,
    start: *const u8,
    format: usize,
}

/// Answers with the resource's type, its name and value, and the value's word if it has one.
pub unsafe fn describe(widget: Widget, name: &CStr, answer: &mut Answer) -> Option<()> {
    let (kind, size) = declaration(widget, name)?;
    let is_motif_text = is_a(widget, c"XmText") || is_a(widget, c"XmTextField");
    let form: &[u8] = match (kind.to_bytes(), size) {
        (b"String", _) if is_motif_text && name == c"value" => b"owned string",
        (form @ (b"String" | b"XmString"), _) => form,
        (b"Position" | b"HorizontalPosition" | b"VerticalPosition" | b"Short", 2) => b"i16",
        (_, 1) => b"u8",
        (_, 2) => b"u16",
        (_, 4) => b"i32",
        (_, 8) => b"i64",
        _ => return None,
    };
    answer.text_field(kind.as_ptr());
    describe_as(widget, name, form, answer);
    if size == 1 {
        describe_enumerator(kind, get_or(widget, name, 0), answer);
    }
    Some(())
}

/// Answers with a name and a value; for a list, with one such pair an item.
pub unsafe fn describe_as(widget: Widget, name: &CStr, form: &[u8], answer: &mut Answer) {
    if form == b"XmList" {
        describe_items(widget, answer);
        return;
    }
    if form == b"XawList" {
        super::athena::describe_items(widget, answer);
        return;
    }
    answer.text_field(name.as_ptr());
    // A shell would ask the X server where it is.
    let place = || if name == c"x" { (*widget).x } else { (*widget).y };
    match form {
        _ if name == c"x" || name == c"y" => answer.field(place()),
        // What a password field holds stays in the program.
        b"XawText" if get_or(widget, c"echo", 1u8) == 0 => answer.field(""),
        b"XawText" if append_athena_file(widget, answer).is_some() => answer.field(""),
        b"String" | b"XawText" => answer.text_field(get_or(widget, name, null())),
        b"owned string" => {
            let text = get_or(widget, name, null());
            answer.text_field(text);
            free(text);
        }
        b"XmString" => {
            let string = get_or(widget, name, null_mut());
            append_compound_string(string, answer);
            answer.field("");
            if let Some(free) = toolkit!(XmStringFree(XmString)) {
                free(string);
            }
        }
        b"pixels" => answer.field(super::parts::pixels(widget, name)),
        b"u8" => answer.field(get_or(widget, name, 0u8)),
        b"i16" => answer.field(get_or(widget, name, 0i16)),
        b"u16" => answer.field(get_or(widget, name, 0u16)),
        b"i32" => answer.field(get_or(widget, name, 0i32)),
        _ => answer.field(get_or(widget, name, 0i64)),
    }
}

/// Appends what an Athena text holds, if that came from a file: its `string` is then only the name.
unsafe fn append_athena_file(text: Widget, answer: &mut Answer) -> Option<()> {
    use core::fmt::Write;
    const FILE: c_int = 0;
    let source_of =
        toolkit!(XawTextGetSource(Widget) -> Widget).filter(|_| is_a(text, c"Simple"))?;
    let read = toolkit!(XawTextSourceRead(Widget, c_long, *mut TextBlock, c_int) -> c_long)?;
    let source =
        Some(source_of(text)).filter(|it| !it.is_null() && get_or(*it, c"type", -1) == FILE)?;
    let pieces = || {
        let mut position = 0;
        core::iter::from_fn(move || {
            let mut block = TextBlock { first: 0, length: 0, start: null(), format: 0 };
            let next = read(source, position, &mut block, 1 << 20);
            (next > core::mem::replace(&mut position, next))
                .then_some((block.start, block.length as usize))
        })
    };
    if is_a(source, c"MultiSrc") {
        for &code in pieces().flat_map(|(start, length)| list(start.cast::<u32>(), length)) {
            _ = answer.write_char(char::from_u32(code).filter(|_| code != 0).unwrap_or('\u{fffd}'));
        }
        return Some(());
    }
    // A character's bytes may lie in two pieces, so these are joined first.
    let size: usize = pieces().map(|(_, length)| length).sum();
    let joined = toolkit!(XtMalloc(c_uint) -> *mut u8)?(size.try_into().ok()?);
    pieces().fold(joined, |end, (start, length)| {
        end.copy_from_nonoverlapping(start, length);
        end.add(length)
    });
    answer.append_bytes(list(joined, size));
    free(joined);
    Some(())
}

/// Each value is `x y width height selected text`, with a zero size for a row out of view.
unsafe fn describe_items(widget: Widget, answer: &mut Answer) -> Option<()> {
    use core::fmt::Write;
    let bounds =
        toolkit!(XmListPosToBounds(Widget, c_int, *mut i16, *mut i16, *mut u16, *mut u16) -> u8)?;
    let is_selected = toolkit!(XmListPosSelected(Widget, c_int) -> u8)?;
    let items: *const XmString = get_or(widget, c"items", null());
    for (position, &item) in (1..).zip(list(items, get_or(widget, c"itemCount", 0i32) as usize)) {
        let (mut x, mut y, mut width, mut height) = (0, 0, 0, 0);
        bounds(widget, position, &mut x, &mut y, &mut width, &mut height);
        answer.field("item");
        _ = write!(answer, "{x} {y} {width} {height} {} ", is_selected(widget, position));
        append_compound_string(item, answer);
        answer.field("");
    }
    Some(())
}

unsafe fn append_compound_string(string: XmString, answer: &mut Answer) -> Option<()> {
    const TEXT: c_uint = 2;
    const SEPARATOR: c_uint = 4;
    const LOCALE_TEXT: c_uint = 5;
    const TAB: c_uint = 12;
    const END: c_uint = 126;
    let next = toolkit!(XmStringGetNextTriple(*mut c_void, *mut c_uint, *mut *mut u8) -> u8)?;
    let mut context = null_mut();
    if string.is_null()
        || toolkit!(XmStringInitContext(*mut *mut c_void, XmString) -> u8)?(&mut context, string)
            == 0
    {
        return None;
    }
    loop {
        let (mut length, mut value) = (0, null_mut());
        let component = c_uint::from(next(context, &mut length, &mut value));
        match component {
            TEXT | LOCALE_TEXT => answer.append_bytes(list(value, length as usize)),
            SEPARATOR => answer.append_bytes(b"\n"),
            TAB => answer.append_bytes(b"\t"),
            _ => {}
        }
        free(value);
        if component == END {
            toolkit!(XmStringFreeContext(*mut c_void))?(context);
            return Some(());
        }
    }
}

unsafe fn describe_enumerator(kind: &CStr, value: u8, answer: &mut Answer) -> Option<()> {
    const INVALID: u16 = 0x1fff;
    let id = Some(toolkit!(XmRepTypeGetId(*const c_char) -> u16)?(kind.as_ptr()))
        .filter(|&id| id != INVALID)?;
    let record = toolkit!(XmRepTypeGetRecord(u16) -> *mut Enumeration)?(id).as_ref()?;
    let values = list(record.values, record.count.into());
    let index = if values.is_empty() {
        Some(value.into())
    } else {
        values.iter().position(|&each| each == value)
    };
    if let Some(&word) = index.and_then(|index| list(record.words, record.count.into()).get(index))
    {
        answer.text_field(word);
    }
    free(record);
    Some(())
}

/// The type and size with which the widget, its parent or Motif declares the resource.
unsafe fn declaration(widget: Widget, name: &CStr) -> Option<(&'static CStr, c_uint)> {
    let mut found = None;
    // The lists are copies, but the strings in them are permanent.
    let mut search = |resources: *mut Resource, count: c_uint| {
        let resource = list(resources, count as usize)
            .iter()
            .find(|each| !each.name.is_null() && CStr::from_ptr(each.name) == name);
        found = found.or(resource.map(|resource| (CStr::from_ptr(resource.kind), resource.size)));
        free(resources);
    };
    let (mut resources, mut count) = (null_mut(), 0);
    toolkit!(XtGetResourceList(*const Class, *mut *mut Resource, *mut c_uint))?(
        (*widget).class,
        &mut resources,
        &mut count,
    );
    search(resources, count);
    if let Some(parent) = (*widget).parent.as_mut().filter(|_| !records::is_a(widget, c"Shell")) {
        let constraints =
            toolkit!(XtGetConstraintResourceList(*const Class, *mut *mut Resource, *mut c_uint))?;
        constraints(parent.class, &mut resources, &mut count);
        search(resources, count);
    }
    if let Some(secondaries) =
        toolkit!(XmGetSecondaryResourceData(*const Class, *mut *mut *mut Secondary) -> c_uint)
    {
        let mut blocks = null_mut();
        let count = secondaries((*widget).class, &mut blocks);
        for &block in list(blocks, count as usize) {
            search((*block).resources, (*block).count);
            free(block);
        }
        free(blocks);
    }
    found
}
