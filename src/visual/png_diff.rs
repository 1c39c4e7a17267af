//! Compares two PNG files without holding either as a whole picture.

use super::{Difference, PngRows, Rules};
use std::io;
use std::sync::mpsc;

/// Decodes the two side by side, in bands small enough to stay in the processor's cache.
/// An error comes with the index of the file that caused it.
pub fn diff_pngs(
    [mut old, mut new]: [PngRows; 2],
    rules: &Rules,
) -> Result<Difference, (usize, io::Error)> {
    let (old_width, new_width) = (old.width as usize, new.width as usize);
    let rows = ((1 << 15) / old_width.max(new_width)).max(1);
    let starts = (0..old.height.max(new.height) as usize).step_by(rows);
    let band = |png: &mut PngRows, start: usize, pixels: &mut Vec<u32>| {
        pixels
            .resize((png.height as usize).saturating_sub(start).min(rows) * png.width as usize, 0);
        png.read(pixels)
    };
    let ((filled, full), (emptied, empty)) = (mpsc::sync_channel(8), mpsc::channel());
    std::thread::scope(|scope| {
        let mut new_starts = starts.clone();
        scope.spawn(move || {
            new_starts.try_for_each(|start| {
                let mut pixels = empty.try_recv().unwrap_or_default();
                filled.send(band(&mut new, start, &mut pixels).map(|()| pixels))
            })
        });
        let (mut difference, mut old_band) = (Difference::default(), Vec::new());
        for (start, new_band) in starts.zip(full) {
            band(&mut old, start, &mut old_band).map_err(|cause| (0, cause))?;
            let new_band: Vec<u32> = new_band.map_err(|cause| (1, cause))?;
            let (mut old_rows, mut new_rows) =
                (old_band.chunks(old_width), new_band.chunks(new_width));
            for y in start..start + rows {
                let (old, new) = (old_rows.next(), new_rows.next());
                difference.add_row(
                    y as i32,
                    old.unwrap_or_default(),
                    new.unwrap_or_default(),
                    rules,
                );
            }
            emptied.send(new_band).ok();
        }
        Ok(difference)
    })
}
