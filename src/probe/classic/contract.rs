//! What xqa and this library both know: how to ask for each job, and QATS's colour codes.

use core::ffi::CStr;

/// Set to realise and manage each widget as it is created.
pub const EARLY_VARIABLE: &CStr = c"XQA_MOTIF_EARLY";
/// Set to force the colours.
pub const FORCED_VARIABLE: &CStr = c"XQA_MOTIF_FORCED";
/// Set to give each pixmap two colours.
pub const FLAT_VARIABLE: &CStr = c"XQA_MOTIF_FLAT";

/// The type of a message to the panel's shell, which is X's `NOTICE`. Its first number is one of
/// the three below.
pub const PANEL_ATOM: u32 = 62;
pub const CONTINUE: u32 = 0;
pub const EXIT: u32 = 1;
pub const LEAVE_MAIN_LOOP: u32 = 2;

/// The resource that each code stands for.
pub type Codes = &'static [(u8, &'static CStr)];

pub const BACKGROUND: &CStr = c"background";
pub const FOREGROUND: &CStr = c"foreground";
pub const BOTTOM_SHADOW: &CStr = c"bottomShadowColor";
pub const TOP_SHADOW: &CStr = c"topShadowColor";
const BORDER: &CStr = c"borderColor";
const HIGHLIGHT: &CStr = c"highlightColor";
const ARM: &CStr = c"armColor";
const SELECT: &CStr = c"selectColor";
const UNSELECT: &CStr = c"unselectColor";

/// The first class that a widget belongs to decides.
#[rustfmt::skip]
pub const CLASSES: &[(&CStr, Codes)] = &[
    (c"Shell", &[(0, BACKGROUND), (1, BORDER)]),
    (c"XmScrollBar", &[(0, BACKGROUND), (1, BORDER), (2, BOTTOM_SHADOW), (3, FOREGROUND),
        (4, HIGHLIGHT), (5, TOP_SHADOW), (6, c"troughColor")]),
    (c"XmPushButton", &[(0, ARM), (1, BACKGROUND), (2, BORDER), (3, BOTTOM_SHADOW),
        (4, FOREGROUND), (5, HIGHLIGHT), (6, TOP_SHADOW)]),
    (c"XmToggleButton", &[(0, BACKGROUND), (1, BORDER), (2, BOTTOM_SHADOW), (3, FOREGROUND),
        (4, HIGHLIGHT), (5, SELECT), (6, TOP_SHADOW), (9, UNSELECT)]),
    (c"XmContainer", &[(0, BACKGROUND), (1, BORDER), (2, BOTTOM_SHADOW), (5, FOREGROUND),
        (6, HIGHLIGHT), (7, TOP_SHADOW), (8, SELECT)]),
    (c"XmIconGadget", &[(0, BACKGROUND), (1, BOTTOM_SHADOW), (2, FOREGROUND), (3, HIGHLIGHT),
        (8, TOP_SHADOW)]),
    (c"XmNotebook", &[(0, BACKGROUND), (1, c"backPageBackground"), (2, c"backPageForeground"),
        (4, BORDER), (5, BOTTOM_SHADOW), (6, FOREGROUND), (7, c"frameBackground"), (8, HIGHLIGHT),
        (9, TOP_SHADOW)]),
    (c"Core", &[(0, BACKGROUND), (1, BORDER), (2, BOTTOM_SHADOW), (3, FOREGROUND),
        (4, HIGHLIGHT), (5, TOP_SHADOW)]),
];

/// Other gadgets have their parent's codes, and these besides.
pub const GADGETS: &[(&CStr, Codes)] = &[
    (c"XmPushButtonGadget", &[(0, ARM)]),
    (c"XmToggleButtonGadget", &[(0, SELECT), (4, UNSELECT)]),
];

pub fn codes(table: &[(&CStr, Codes)], is_a: impl Fn(&CStr) -> bool) -> Option<Codes> {
    table.iter().find(|(class, _)| is_a(class)).map(|&(_, codes)| codes)
}
