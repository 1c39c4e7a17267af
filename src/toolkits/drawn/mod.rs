//! What is drawn on the screen, whatever drew it: words and icons.
//!
//! Text is not guessed at. The probe notes each glyph that FreeType draws, the X server tells those
//! of its own fonts, and a letter is read only where the screen has just those pixels.

mod atlas;
mod core_fonts;
#[path = "../../probe/toolkits/glyph_log.rs"]
#[expect(dead_code, reason = "the probe writes what xqa reads")]
mod glyph_log;
mod icon;
mod phrases;
mod reading;
mod spotting;

pub use icon::Icon;
pub use phrases::{Phrase, Words};

use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::desktop::Desktop;
use glyph_log::Header;
use std::os::unix::fs::FileExt;

/// Reads the screen of one desktop.
#[derive(Default)]
pub struct Reader {
    atlas: atlas::Atlas,
    core_fonts: core_fonts::CoreFonts,
    /// How many bytes of the log are in the atlas.
    logged: usize,
}

impl Reader {
    /// All that is written in an area.
    pub fn read(&mut self, desktop: &mut Desktop, area: Rect) -> Result<Vec<Phrase>> {
        self.update(desktop, "")?;
        Ok(self.atlas.read(desktop.screen()?.picture(), area))
    }

    /// Each place in an area at which `wanted` is written.
    pub fn find(&mut self, desktop: &mut Desktop, area: Rect, wanted: &str) -> Result<Vec<Words>> {
        self.update(desktop, wanted)?;
        Ok(self.atlas.find(desktop.screen()?.picture(), area, &crate::model::readable(wanted)))
    }

    fn update(&mut self, desktop: &Desktop, wanted: &str) -> Result<()> {
        self.core_fonts.update(desktop, wanted, &mut self.atlas)?;
        let log = match std::fs::File::open(desktop.folder.join(glyph_log::FILE)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(()),
            log => log?,
        };
        let mut used = [0; glyph_log::START];
        log.read_at(&mut used, 0)?;
        let used = u32::from_ne_bytes(used) as usize;
        if glyph_log::START + used > glyph_log::BYTES {
            return Err(Error::Failed(format!(
                "the screen's words cannot be read: the programs have drawn more than the limit of \
                 {} MiB of glyphs",
                glyph_log::BYTES >> 20
            )));
        }
        let mut fresh = vec![0; used.saturating_sub(self.logged)];
        log.read_exact_at(&mut fresh, (glyph_log::START + self.logged) as u64)?;
        let mut rest = &fresh[..];
        // An entry that is claimed but not yet written waits for the next look.
        while let Some(header) = Header::from_bytes(rest).filter(|it| it.pixels() > 0)
            && let Some((pixels, after)) = rest[Header::BYTES..].split_at_checked(header.pixels())
        {
            self.atlas.add(header, pixels);
            rest = after;
        }
        self.logged += fresh.len() - rest.len();
        Ok(())
    }
}
