//! What QATS prints and dumps when a picture fails.

use super::{Check, Judge};
use crate::base::error::Result;
use crate::results::safe_name;
use crate::visual::{Difference, Picture, Rules};

pub const VISERROR: &str = "     VISERROR** : CompareVisual: ";
pub const NO_IMAGE: &str =
    "     AUTOWARNING** : No known good image exists in image file for this testcase\n";
pub const ANSWER: &str = "Failure on Visual Comparison - ";
pub const ACCEPTED: &str = "Failure on Visual Comparison - Accepted\n";
pub const NOT_ACCEPTED: &str = "Failure on Visual Comparison - Not accepted\n";

/// The most lines that `-a` adds to one test's output.
const MAX_PIXEL_LINES: usize = 100_000;

/// The counts that run through a play.
#[derive(Default)]
pub struct Lines {
    pixel_lines: usize,
    dumps: usize,
}

impl Judge {
    pub(super) fn failure_lines(
        &mut self,
        check: &Check,
        recorded: Option<usize>,
        new: &Picture,
        rules: &Rules,
    ) -> Result<String> {
        let Some(recorded) = recorded else { return Ok(NO_IMAGE.into()) };
        self.dump(new)?;
        let shot = self.recorded.checkpoints[recorded].pictures[0];
        let lists_pixels = self.setup.every_pixel && !self.is_exposed(recorded);
        let old = lists_pixels.then(|| self.album.picture(&shot).ok()).flatten();
        Ok(self.difference_lines(check, shot.size(), old.as_ref(), new, rules))
    }

    /// `old` is needed only for `-a`.
    pub(super) fn difference_lines(
        &mut self,
        check: &Check,
        (width, height): (u32, u32),
        old: Option<&Picture>,
        new: &Picture,
        rules: &Rules,
    ) -> String {
        let widget = check.widget.replace('\n', " ");
        if (width, height) != new.size() {
            return format!(
                "{VISERROR}Expected {width} x {height} and found {} x {} for {widget}\n",
                new.width, new.height
            );
        }
        let mut lines = String::new();
        if self.setup.every_pixel
            && let Some(old) = old
        {
            let difference = Difference::between(old, new, rules);
            let room = MAX_PIXEL_LINES - self.lines.pixel_lines;
            for (x, y) in difference.points().take(room) {
                let [was, is] = [old, new].map(|picture| picture.row(y as u32)[x as usize]);
                lines += &format!(
                    "{VISERROR}picture {widget}: pixel at x={x}:y={y}: expected {was}: received {is}\n"
                );
                self.lines.pixel_lines += 1;
            }
            if let more @ 1.. = difference.count.saturating_sub(room as u64) {
                lines +=
                    &format!("{VISERROR}picture {widget}: {more} more pixels are not listed\n");
            }
        }
        lines + &format!("{VISERROR}Visual image of widget {widget} incorrect!!\n")
    }

    /// `-W`
    pub(super) fn dump(&mut self, picture: &Picture) -> Result<()> {
        if self.setup.dump_failures {
            let program = self.setup.program.rsplit('/').next().unwrap_or_default();
            let name = format!("{}_fail{}", safe_name(program), self.lines.dumps);
            fs_err::write(self.setup.folder.join(name), xwd(picture))?;
            self.lines.dumps += 1;
        }
        Ok(())
    }
}

/// An X window dump, as `X11/XWDFile.h` lays it out: a 24-bit TrueColor ZPixmap with no name.
fn xwd(picture: &Picture) -> Vec<u8> {
    let (width, height) = picture.size();
    let format = [104, 7, 2, 24, width, height, 0, 1, 32, 1, 32, 32, width * 4];
    let visual = [4, 0xff_0000, 0xff00, 0xff, 8, 256, 0];
    let window_and_name = [width, height, 0, 0, 0, 0];
    let words = format.iter().chain(&visual).chain(&window_and_name).chain(&picture.pixels);
    words.flat_map(|word| word.to_be_bytes()).collect()
}
