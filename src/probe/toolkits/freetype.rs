//! Notes each glyph that FreeType draws, with the letters that it stands for, so that the supervisor
//! can read them off the screen. Toolkits keep their glyphs, so this happens once for each.
//!
//! Its `unsafe` relies on the public records of `freetype.h` from 2.10 on, which are read only after
//! FreeType has reported success, and on each writer of the log owning the bytes that it has claimed.

use super::glyph_log::{self, Header};
use crate::page;
use crate::sys::*;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize, Ordering::SeqCst};

#[repr(C)]
struct Bitmap {
    rows: c_uint,
    width: c_uint,
    pitch: c_int,
    buffer: *const u8,
    grays: u16,
    mode: u8,
    palette_mode: u8,
    palette: usize,
}

#[repr(C)]
struct Slot {
    library: usize,
    face: *const Face,
    next: usize,
    index: c_uint,
    generic: [usize; 2],
    /// The width, height, left and top bearing, and more, in 64ths of a pixel.
    metrics: [c_long; 8],
    linear_advance: [c_long; 2],
    advance: [c_long; 2],
    format: u32,
    bitmap: Bitmap,
    left: c_int,
    top: c_int,
    outline: usize,
}

impl Slot {
    /// From the pen to the top left corner of its outline as that was loaded, in pixels.
    fn bearings(&self) -> [c_int; 2] {
        [self.metrics[2] >> 6, (self.metrics[3] + 63) >> 6].map(|it| it as c_int)
    }
}

#[repr(C)]
struct Face {
    before: [usize; 19],
    slot: *const Slot,
    size: *const Size,
    charmap: *const CharMap,
}

#[repr(C)]
struct Size {
    before: [usize; 3],
    pixels: [u16; 2],
}

#[repr(C)]
struct CharMap {
    face: usize,
    encoding: u32,
}

const LARGEST: c_uint = 250;
const FREETYPE: &CStr = c"libfreetype.so.6";

static LOG: AtomicPtr<u8> = AtomicPtr::new(null_mut());
/// The slots that were loaded last, by a hash of their address.
static LOADED: [AtomicUsize; 61] = [const { AtomicUsize::new(0) }; 61];

/// A browser shuts its renderers off from all files before they draw.
#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: unsafe extern "C" fn() = {
    unsafe extern "C" fn open_early() {
        if !loaded_library(FREETYPE).is_null() {
            keeping_errno(|| _ = log());
        }
    }
    open_early
};

unsafe fn log() -> Option<*mut u8> {
    const CREATE_AND_UPDATE: c_int = 0o102;
    const READ_AND_WRITE: c_int = 3;
    const MAP_SHARED: c_int = 1;
    unsafe extern "C" {
        fn ftruncate(fd: c_int, length: usize) -> c_int;
    }
    if LOG.load(SeqCst).is_null() {
        page::get()?;
        let path = page::path_of(glyph_log::FILE);
        let fd = kernel!(OPENAT, AT_FDCWD, path.as_ptr(), CREATE_AND_UPDATE | O_CLOEXEC, 0o600);
        if ftruncate(fd as c_int, glyph_log::BYTES) == 0 {
            let address = kernel!(MMAP, 0, glyph_log::BYTES, READ_AND_WRITE, MAP_SHARED, fd, 0);
            LOG.store(address.max(0) as *mut u8, SeqCst);
        }
        kernel!(CLOSE, fd);
    }
    Some(LOG.load(SeqCst)).filter(|log| !log.is_null())
}

/// One process may hold two copies of FreeType, so each caller keeps the one that it would have had.
unsafe fn real<F>(caller: *const c_void, name: &'static CStr) -> F {
    type Entry = (AtomicUsize, AtomicPtr<c_void>);
    static KNOWN: [Entry; 128] = [const { (AtomicUsize::new(0), AtomicPtr::new(null_mut())) }; 128];
    let key = caller as usize ^ (name.as_ptr() as usize).rotate_left(32);
    let is_own = |(known, _): &&Entry| {
        known.compare_exchange(0, key, SeqCst, SeqCst).err().is_none_or(|it| it == key)
    };
    let entry = KNOWN.iter().find(is_own).map(|(_, address)| address);
    let address = hidden_from(caller, entry.unwrap_or(&AtomicPtr::default()), [name, FREETYPE]);
    if address.is_null() {
        abort();
    }
    core::mem::transmute_copy(&address)
}

/// By the font's table of characters, or else by a glyph's name such as `f_f_i`.
unsafe fn letters(face: &Face, index: c_uint, caller: *const c_void) -> [u32; 3] {
    type Next = unsafe extern "C" fn(*const Face, usize, *mut c_uint) -> usize;
    type Name = unsafe extern "C" fn(*const Face, c_uint, *mut u8, c_uint) -> c_int;
    if face.charmap.as_ref().is_some_and(|it| it.encoding == u32::from_be_bytes(*b"unic")) {
        let (next, mut code, mut found) = (real::<Next>(caller, c"FT_Get_Next_Char"), 0x1f, 1);
        while found != 0 && index != 0 {
            code = next(face, code, &mut found);
            if found == index {
                return [code as u32, 0, 0];
            }
        }
    }
    let mut name = [0; 8];
    real::<Name>(caller, c"FT_Get_Glyph_Name")(face, index, name.as_mut_ptr(), 8);
    match name.map(|byte| if byte == b'.' { 0 } else { byte }) {
        [first @ 1..=255, 0, ..] => [first, 0, 0].map(u32::from),
        [first, b'_', second, 0, ..] | [first @ b'f', second, 0, ..] => {
            [first, second, 0].map(u32::from)
        }
        [first, b'_', second, b'_', third, 0, ..] => [first, second, third].map(u32::from),
        _ => [char::REPLACEMENT_CHARACTER.into(), 0, 0],
    }
}

unsafe fn note(
    slot: &Slot,
    bitmap: &Bitmap,
    [left, top]: [c_int; 2],
    caller: *const c_void,
) -> Option<()> {
    const ONE_BIT: u8 = 1;
    const GRAY: u8 = 2;
    const THREE_STRIPES: u8 = 5;
    let width = if bitmap.mode == THREE_STRIPES { bitmap.width / 3 } else { bitmap.width };
    let is_known = matches!(bitmap.mode, ONE_BIT | GRAY | THREE_STRIPES) && bitmap.pitch > 0;
    let fits = [width, bitmap.rows].iter().all(|length| (1..=LARGEST).contains(length));
    (is_known && fits && !bitmap.buffer.is_null()).then_some(())?;
    let (log, face) = (log()?, slot.face.as_ref()?);
    let used = AtomicU32::from_ptr(log.cast());
    (used.load(SeqCst) as usize <= glyph_log::BYTES).then_some(())?;
    let header = Header {
        width: width as i32,
        height: bitmap.rows as i32,
        left,
        top,
        advance: ((slot.advance[0] + 32) >> 6) as i32,
        size: face.size.as_ref()?.pixels[1].into(),
        letters: letters(face, slot.index, caller),
    };
    let length = Header::BYTES + header.pixels();
    let start = glyph_log::START + used.fetch_add(length as u32, SeqCst) as usize;
    (start + length <= glyph_log::BYTES).then_some(())?;
    let entry = core::slice::from_raw_parts_mut(log.add(start), length);
    entry[..Header::BYTES].copy_from_slice(header.to_bytes().as_flattened());
    for (y, row) in entry[Header::BYTES..].chunks_mut(width as usize).enumerate() {
        let byte = |x: usize| *bitmap.buffer.add(y * bitmap.pitch as usize + x);
        for (x, coverage) in row.iter_mut().enumerate() {
            *coverage = match bitmap.mode {
                ONE_BIT => (byte(x / 8) >> (7 - x % 8) & 1) * 255,
                GRAY => byte(x),
                _ => {
                    ((0..3).map(|at| u32::from(byte(3 * x + at)) * [77, 150, 29][at]).sum::<u32>()
                        >> 8) as u8
                }
            };
        }
    }
    Some(())
}

unsafe fn note_if_drawn(slot: &Slot, caller: *const c_void) {
    if slot.format == u32::from_be_bytes(*b"bits") {
        // WebRender moves each outline to the origin first.
        let is_moved = slot.left == 0 && slot.top as c_uint == slot.bitmap.rows;
        let corner = if is_moved { slot.bearings() } else { [slot.left, slot.top] };
        keeping_errno(|| _ = note(slot, &slot.bitmap, corner, caller));
    }
}

hook_with_caller!(FT_Load_Glyph => load, "rcx", "x3");
hook_with_caller!(FT_Render_Glyph => render, "rdx", "x2");
hook_with_caller!(FT_Outline_Get_Bitmap => render_outline, "rcx", "x3");

unsafe extern "C" fn load(
    face: *const Face,
    index: c_uint,
    flags: i32,
    caller: *const c_void,
) -> c_int {
    type Load = unsafe extern "C" fn(*const Face, c_uint, i32) -> c_int;
    let error = real::<Load>(caller, c"FT_Load_Glyph")(face, index, flags);
    if error == 0 {
        let slot = (*face).slot;
        LOADED[slot as usize % LOADED.len()].store(slot as usize, SeqCst);
        note_if_drawn(&*slot, caller);
    }
    error
}

unsafe extern "C" fn render(slot: *const Slot, mode: c_int, caller: *const c_void) -> c_int {
    type Render = unsafe extern "C" fn(*const Slot, c_int) -> c_int;
    let error = real::<Render>(caller, c"FT_Render_Glyph")(slot, mode);
    if error == 0 {
        note_if_drawn(&*slot, caller);
    }
    error
}

/// Skia moves the outline in a slot to the corner of a bitmap of its own.
unsafe extern "C" fn render_outline(
    library: usize,
    outline: usize,
    bitmap: *const Bitmap,
    caller: *const c_void,
) -> c_int {
    type Render = unsafe extern "C" fn(usize, usize, *const Bitmap) -> c_int;
    let error = real::<Render>(caller, c"FT_Outline_Get_Bitmap")(library, outline, bitmap);
    let address = outline.wrapping_sub(core::mem::offset_of!(Slot, outline));
    if error == 0 && LOADED[address % LOADED.len()].load(SeqCst) == address {
        let slot = &*(address as *const Slot);
        keeping_errno(|| _ = note(slot, &*bitmap, slot.bearings(), caller));
    }
    error
}
