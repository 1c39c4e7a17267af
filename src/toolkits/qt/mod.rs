//! Qt 5 and Qt 6, with Qt Quick, as `probe/toolkits/qt` describes them.

mod shape;

pub use shape::mark_scroll_pane;

mod input;

use super::probed::Probed;
use super::{Found, Reach, Toolkit, Value, accessible};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::model::{Quirks, Widget};
use crate::probe::ToolkitBit;

const PROBED: Probed = Probed {
    name: "Qt",
    bit: ToolkitBit::Qt,
    word: "qt",
    flags: ["true", "false"],
    mend: shape::mend,
};

pub struct Qt;

impl Toolkit for Qt {
    fn name(&self) -> &'static str {
        PROBED.name
    }

    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("QT_QPA_PLATFORM", "xcb"),
            ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
            // What xqa asks must not show in the output.
            ("QT_LOGGING_RULES", "qt.accessibility*=false"),
            // With a thread of its own for drawing, an animated Qt Quick never rests in its event loop.
            ("QSG_RENDER_LOOP", "basic"),
            // The one built-in theme that reads a file of the home.
            ("QT_QPA_PLATFORMTHEME", "kde"),
            ("KDE_SESSION_VERSION", "5"),
            ("QT_HASH_SEED", "0"),
        ]
    }

    fn x_error(&self) -> Option<&'static str> {
        Some("XCB error")
    }

    fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        PROBED.add_windows(desktop, reach, found, |window, is_pop_up| {
            shape::reshape(window);
            window.role = accessible::top_role(window.role, is_pop_up);
        })
    }

    fn in_the_way(&self, desktop: &mut Desktop, click: &super::Click) -> Result<Option<String>> {
        input::in_the_way(desktop, click)
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        let is_quick = widget.class.starts_with("QQuick") || widget.class.contains("_QML");
        Quirks { hides_scroll_bars: true, jumps_with_first_button: is_quick, ..widget.quirks }
    }

    fn property(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        name: &str,
    ) -> Result<Option<Value>> {
        // Qt's own sizes are not in pixels, and not always those of what takes a click.
        if matches!(name, "width" | "height") {
            return Ok(None);
        }
        PROBED.property(desktop, widget, name)
    }
}
