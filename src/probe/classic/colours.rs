//! Gives each colour resource of each widget the colour of its code, whatever the program asks.
//!
//! Its `unsafe` relies on being called with a widget that Xt has just made or changed, on the
//! program's own thread, where requests to the X server are allowed.

use crate::contract::{CLASSES, FLAT_VARIABLE, FORCED_VARIABLE, GADGETS, codes};
use crate::palette::PALETTE;
use crate::records::{Widget, children, get_or, is_a};
use crate::sys::*;
use crate::{Arg, is_asked};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};

type Display = *mut c_void;

/// The display whose widgets are forced: the program's first.
static DISPLAY: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
static PIXELS: [AtomicUsize; PALETTE.len()] = [const { AtomicUsize::new(0) }; PALETTE.len()];

#[repr(C)]
struct Colour {
    pixel: usize,
    rgb: [u16; 3],
    flags: [u8; 2],
}

/// The start of the record that Xt passes to a hook.
#[repr(C)]
struct Change {
    kind: *const c_char,
    widget: Widget,
}

/// Called for every shell that has no parent. Motif makes one itself before any other widget.
pub unsafe fn watch(display: Display) -> Option<()> {
    type Hook = unsafe extern "C" fn(Widget, *mut c_void, *const Change);
    if !(is_asked(FORCED_VARIABLE) || is_asked(FLAT_VARIABLE)) || !DISPLAY.load(Relaxed).is_null() {
        return None;
    }
    DISPLAY.store(display, Relaxed);
    let screen = toolkit!(XDefaultScreen(Display) -> c_int)?(display);
    let colormap = toolkit!(XDefaultColormap(Display, c_int) -> usize)?(display, screen);
    for (pixel, rgb) in PIXELS.iter().zip(PALETTE) {
        let rgb = [16, 8, 0].map(|shift| (rgb >> shift & 0xff) as u16 * 0x101);
        let mut colour = Colour { pixel: 0, rgb, flags: [0; 2] };
        toolkit!(XAllocColor(Display, usize, *mut Colour))?(display, colormap, &mut colour);
        pixel.store(colour.pixel, Relaxed);
    }
    let hooks = toolkit!(XtHooksOfDisplay(Display) -> Widget)?(display);
    let add = toolkit!(XtAddCallback(Widget, *const c_char, Hook, usize))?;
    add(hooks, c"createHook".as_ptr(), created, 0);
    add(hooks, c"changeHook".as_ptr(), changed, 0);
    Some(())
}

/// A manager's own gadgets were made before it, and may have copied its first colours since.
unsafe extern "C" fn created(_: Widget, _: *mut c_void, change: *const Change) {
    recolour((*change).widget);
    children((*change).widget).iter().for_each(|&child| recolour(child));
}

unsafe extern "C" fn changed(_: Widget, _: *mut c_void, change: *const Change) {
    if CStr::from_ptr((*change).kind) == c"XtsetValues" {
        recolour((*change).widget);
    }
}

unsafe fn recolour(widget: Widget) {
    if is_asked(FORCED_VARIABLE) {
        force(widget);
    }
    if is_asked(FLAT_VARIABLE) && !is_a(widget, c"Shell") && is_a(widget, c"Rect") {
        crate::pixmaps::flatten_all(widget);
    }
}

unsafe fn force(widget: Widget) -> Option<()> {
    // Forcing runs the change hook again, and a widget may refuse a colour.
    static BUSY: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    if !is_a(widget, c"Rect") || (*widget).being_destroyed || BUSY.load(Relaxed) == widget.cast() {
        return None;
    }
    let of = |table, widget| codes(table, |class| is_a(widget, class));
    let common = of(CLASSES, widget).or_else(|| of(CLASSES, (*widget).parent))?;
    let (mut args, mut count) = ([Arg { name: core::ptr::null(), value: 0 }; 12], 0);
    for &(code, name) in common.iter().chain(of(GADGETS, widget).unwrap_or_default()) {
        let value = PIXELS[usize::from(code)].load(Relaxed);
        if get_or(widget, name, value) != value {
            args[count] = Arg { name: name.as_ptr(), value };
            count += 1;
        }
    }
    if count > 0 {
        let set = toolkit!(XtSetValues(Widget, *const Arg, c_uint))?;
        let outer = BUSY.swap(widget.cast(), Relaxed);
        set(widget, args.as_ptr(), count as c_uint);
        BUSY.store(outer, Relaxed);
    }
    Some(())
}
