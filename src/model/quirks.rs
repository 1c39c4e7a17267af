//! Where a widget departs from the usual behaviour of its role. Its toolkit sets these, so that no
//! other code has to know which toolkit that is.

use crate::base::geometry::Rect;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Quirks {
    /// It lies over its later siblings, and not under them.
    pub lies_over_later_siblings: bool,
    /// It lets no click through to a widget under it.
    pub is_opaque: bool,
    /// A plain container does not cut off what it draws beyond that.
    pub overhangs_panels: bool,
    /// It is a window that is drawn inside another, such as a document of many.
    pub is_inner_window: bool,
    /// It is a menu or a dialog that is drawn inside its window.
    pub is_inner_pop_up: bool,
    /// It is a table or list whose scroll bars are not among its children.
    pub hides_scroll_bars: bool,
    /// It is a row or a cell that its toolkit finds only by number, whatever its handle.
    pub is_found_by_number: bool,
    /// It is known to open a menu.
    pub opens_menu: bool,
    /// It is a menu, or opens one, that lasts only while the button is down.
    pub needs_button_held: bool,
    /// Its slider jumps to the pointer with the first button, and not with the second.
    pub jumps_with_first_button: bool,
    /// It is a slider that never takes the focus from a click, so its trough is clicked instead.
    pub takes_no_keys: bool,
    /// It is a slider that takes the focus from a click, but not from a drag.
    pub needs_click_for_focus: bool,
    /// It is a spin box that takes no notice of what is typed into its field.
    pub ignores_typing: bool,
    /// It is a table or list whose rows show in this part of it, counted from its corner.
    pub viewport: Option<Rect>,
    /// It is a row whose expander is this far from its left edge.
    pub expander: Option<i32>,
    /// It is a tab, a tool or a menu for which its bar has no room, so it has no place.
    pub has_overflowed: bool,
    /// It is the button that shows what its bar has no room for.
    pub shows_overflow: bool,
    /// Its toolkit says that none of it shows, though it has a place.
    pub is_off_screen: bool,
    /// It holds a web page, which another process describes a moment after it is asked or changed.
    pub is_described_late: bool,
    /// It is an X window of which no toolkit tells anything.
    pub is_bare_window: bool,
    /// It is drawn words that have others close beside them.
    pub is_part_of_phrase: bool,
    /// It is an arrow that scrolls the tabs of its bar.
    pub scrolls_tabs: bool,
    /// It is a list that has widgets only for the rows around its view.
    pub builds_rows_in_view: bool,
}
