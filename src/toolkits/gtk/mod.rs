//! GTK 3 and GTK 4, as `probe/gtk` describes them.

use super::probed::Probed;
use super::{Found, Reach, Toolkit, Value};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::model::{Quirks, Widget};
use crate::probe::ToolkitBit;

const PROBED: Probed =
    Probed { name: "GTK", bit: ToolkitBit::Gtk, word: "gtk", flags: ["TRUE", "FALSE"] };

pub struct Gtk;

impl Toolkit for Gtk {
    fn name(&self) -> &'static str {
        PROBED.name
    }

    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("GDK_BACKEND", "x11"),
            ("GSK_RENDERER", "cairo"),
            ("GSETTINGS_BACKEND", "memory"),
            ("GIO_USE_VFS", "local"),
            ("GIO_USE_VOLUME_MONITOR", "unix"),
            // The probe reads GTK's widgets, which is quicker than its bridge to AT-SPI.
            ("NO_AT_BRIDGE", "1"),
            ("GTK_A11Y", "test"),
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

    fn quirks(&self, _: &Widget) -> Quirks {
        Quirks { jumps_with_first_button: true, ..Quirks::default() }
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
