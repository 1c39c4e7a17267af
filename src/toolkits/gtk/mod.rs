//! GTK 2, 3 and 4, as `probe/toolkits/gtk` describes them.

mod input;
mod shape;

use super::probed::Probed;
use super::{Found, Reach, Toolkit, Value};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::model::{Quirks, Widget};
use crate::probe::ToolkitBit;

const PROBED: Probed = Probed {
    name: "GTK",
    bit: ToolkitBit::Gtk,
    word: "gtk",
    flags: ["TRUE", "FALSE"],
    mend: shape::mend,
};

pub struct Gtk;

impl Toolkit for Gtk {
    fn name(&self) -> &'static str {
        PROBED.name
    }

    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("GDK_BACKEND", "x11"),
            ("GSK_RENDERER", "cairo"),
            ("GIO_USE_VFS", "local"),
            ("GIO_USE_VOLUME_MONITOR", "unix"),
            // The probe reads GTK's widgets, which is quicker than its bridge to AT-SPI.
            ("NO_AT_BRIDGE", "1"),
            ("GTK_A11Y", "test"),
            // Firefox keeps an accessible tree only with this.
            ("GNOME_ACCESSIBILITY", "1"),
        ]
    }

    fn x_error(&self) -> Option<&'static str> {
        Some("received an X Window System error")
    }

    fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        PROBED.add_windows(desktop, reach, found, |_, _| {})
    }

    fn in_the_way(&self, desktop: &mut Desktop, click: &super::Click) -> Result<Option<String>> {
        input::in_the_way(desktop, click)
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        // GTK 2 has a class for each direction, and the buttons the other way round.
        let is_version_2 = ["GtkHSc", "GtkVSc"].iter().any(|it| widget.class.starts_with(it));
        Quirks { jumps_with_first_button: !is_version_2, overhangs_panels: true, ..widget.quirks }
    }

    fn property(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        name: &str,
    ) -> Result<Option<Value>> {
        PROBED.property(desktop, widget, name)
    }
}
