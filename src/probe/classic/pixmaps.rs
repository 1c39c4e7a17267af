//! Rewrites a widget's pixmaps in two colours, as they are in QATS's recordings: its background
//! where they are like their top left pixel, and its foreground elsewhere.
//!
//! Its `unsafe` relies on a living widget on the program's own thread, and on each image being
//! destroyed once, after its last use.

use crate::contract::{BACKGROUND, FOREGROUND};
use crate::records::{Widget, get_or};
use crate::sys::*;
use core::ptr::null;

type Pointer = *mut c_void;

#[rustfmt::skip]
const RESOURCES: [&CStr; 9] = [
    c"labelPixmap", c"labelInsensitivePixmap", c"armPixmap", c"selectPixmap",
    c"selectInsensitivePixmap", c"symbolPixmap", c"cascadePixmap", c"largeIconPixmap",
    c"smallIconPixmap",
];

pub unsafe fn flatten_all(widget: Widget) {
    /// None, `ParentRelative` and `XmUNSPECIFIED_PIXMAP` are the numbers up to this one.
    const LAST_SPECIAL: usize = 2;
    let pixmaps = RESOURCES.map(|name| get_or(widget, name, 0usize));
    pixmaps.into_iter().filter(|&it| it > LAST_SPECIAL).for_each(|it| _ = flatten(widget, it));
}

unsafe fn flatten(widget: Widget, pixmap: usize) -> Option<()> {
    const Z_PIXMAP: c_int = 2;
    let display = toolkit!(XtDisplayOfObject(Widget) -> Pointer)?(widget);
    let (mut root, [mut x, mut y, mut width, mut height, mut border, mut depth]) = (0, [0; 6]);
    type Out = *mut c_int;
    toolkit!(XGetGeometry(Pointer, usize, *mut usize, Out, Out, Out, Out, Out, Out))?(
        display,
        pixmap,
        &mut root,
        &mut x,
        &mut y,
        &mut width,
        &mut height,
        &mut border,
        &mut depth,
    );
    // A bitmap is drawn in the widget's colours anyway.
    (depth > 1).then_some(())?;
    let get_image =
        toolkit!(XGetImage(Pointer, usize, c_int, c_int, c_int, c_int, usize, c_int) -> Pointer)?;
    let image = get_image(display, pixmap, 0, 0, width, height, !0, Z_PIXMAP);
    image.as_ref()?;
    let get = toolkit!(XGetPixel(Pointer, c_int, c_int) -> usize)?;
    let put = toolkit!(XPutPixel(Pointer, c_int, c_int, usize))?;
    let (corner, colours) =
        (get(image, 0, 0), [BACKGROUND, FOREGROUND].map(|it| get_or(widget, it, 0)));
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        put(image, x, y, colours[usize::from(get(image, x, y) != corner)]);
    }
    let context = toolkit!(XCreateGC(Pointer, usize, usize, *const c_void) -> Pointer)?(
        display,
        pixmap,
        0,
        null(),
    );
    toolkit!(XPutImage(
        Pointer, usize, Pointer, Pointer, c_int, c_int, c_int, c_int, c_int, c_int
    ))?(display, pixmap, context, image, 0, 0, 0, 0, width, height);
    toolkit!(XFreeGC(Pointer, Pointer))?(display, context);
    toolkit!(XDestroyImage(Pointer))?(image);
    Some(())
}
