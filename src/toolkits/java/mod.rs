//! Swing and AWT, as `probe/toolkits/java` describes them.

mod shape;

use super::probed::Probed;
use super::{Found, Reach, Toolkit, Value};
use crate::base::error::Result;
use crate::desktop::Desktop;
use crate::model::{Quirks, Widget};
use crate::probe::ToolkitBit;

const PROBED: Probed = Probed {
    name: "Java",
    bit: ToolkitBit::Java,
    word: "java",
    flags: ["true", "false"],
    mend: shape::mend,
};

pub struct Java;

impl Toolkit for Java {
    fn name(&self) -> &'static str {
        PROBED.name
    }

    fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        PROBED.add_windows(desktop, reach, found, |window, _| shape::strip_markup(window))
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        Quirks { needs_click_for_focus: true, ..widget.quirks }
    }

    fn property(
        &self,
        desktop: &mut Desktop,
        widget: &Widget,
        name: &str,
    ) -> Result<Option<Value>> {
        PROBED.property(desktop, widget, name)
    }

    fn is_modal(&self, desktop: &mut Desktop, window: &Widget) -> Result<bool> {
        Ok(PROBED.property(desktop, window, "modal")? == Some(Value::flag(true)))
    }
}
