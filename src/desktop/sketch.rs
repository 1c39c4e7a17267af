//! Draws numbered boxes and their legend on a copy of the screen.

use super::Desktop;
use super::pixels::Format;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::visual::Picture;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ChangeGCAux, ConnectionExt, CreateGCAux, ImageFormat, Rectangle, SubwindowMode,
};

/// A character of the font `fixed`, which every server has.
const CELL: (i32, i32) = (6, 13);
const ASCENT: i32 = 11;
const LONGEST_LABEL: usize = 48;

fn rectangle(area: Rect) -> Rectangle {
    Rectangle {
        x: area.x as i16,
        y: area.y as i16,
        width: area.width as u16,
        height: area.height as u16,
    }
}

impl Desktop {
    /// `area` of the screen, with a number on each of `marks` and their labels at the side.
    pub fn sketch(&mut self, area: Rect, marks: &[(Rect, String)]) -> Result<Picture> {
        let (x, screen) = (&self.display.x, self.display.screen());
        let rows = (area.height / CELL.1).max(50);
        let longest = marks.iter().map(|(_, label)| label.chars().count().min(LONGEST_LABEL)).max();
        let column_width = (longest.unwrap_or(0) as i32 + 6) * CELL.0;
        let columns = marks.len().div_ceil(rows as usize).min(40) as i32;
        let height = area.height.max(rows.min(marks.len() as i32) * CELL.1);
        let whole = rectangle(Rect::new(0, 0, area.width + columns * column_width, height));

        let (sheet, pen, font) = (x.generate_id()?, x.generate_id()?, x.generate_id()?);
        let red = x.alloc_color(screen.default_colormap, 0xd000, 0, 0)?.reply()?.pixel;
        x.create_pixmap(screen.root_depth, sheet, screen.root, whole.width, whole.height)?;
        x.open_font(font, b"fixed")?;
        let values =
            CreateGCAux::new().font(font).foreground(screen.white_pixel).graphics_exposures(0);
        x.create_gc(pen, sheet, &values.subwindow_mode(SubwindowMode::INCLUDE_INFERIORS))?;
        x.poly_fill_rectangle(sheet, pen, &[whole])?;
        let source = rectangle(area);
        x.copy_area(
            screen.root,
            sheet,
            pen,
            source.x,
            source.y,
            0,
            0,
            source.width,
            source.height,
        )?;

        let boxes = marks.iter().map(|(mark, _)| mark.moved(-area.x, -area.y));
        let outlines = boxes
            .clone()
            .map(|it| rectangle(Rect { width: it.width - 1, height: it.height - 1, ..it }));
        x.change_gc(pen, &ChangeGCAux::new().foreground(red))?;
        x.poly_rectangle(sheet, pen, &outlines.collect::<Vec<_>>())?;
        let write = |(left, top): (i32, i32), text: &str, (ink, paper)| {
            let latin1: Vec<_> =
                text.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
            x.change_gc(pen, &ChangeGCAux::new().foreground(ink).background(paper))?;
            x.image_text8(sheet, pen, left as i16, (top + ASCENT) as i16, &latin1).map(drop)
        };
        for ((index, outline), (_, label)) in (0..rows * columns).zip(boxes).zip(marks) {
            write((outline.x, outline.y), &(index + 1).to_string(), (screen.white_pixel, red))?;
            let line = format!("{:4} {label:.LONGEST_LABEL$}", index + 1);
            let place = (area.width + index / rows * column_width, index % rows * CELL.1);
            write(place, &line, (screen.black_pixel, screen.white_pixel))?;
        }

        let bytes = x
            .get_image(ImageFormat::Z_PIXMAP, sheet, 0, 0, whole.width, whole.height, !0)?
            .reply()?
            .data;
        let mut format = Format::of(&self.display)?;
        format.update_palette(&self.display)?;
        let mut picture = Picture::filled(whole.width.into(), whole.height.into(), 0);
        for (y, row) in (0..).zip(bytes.chunks_exact(format.row_bytes(whole.width.into()))) {
            format.decode(row, picture.row_mut(y));
        }
        Ok(picture)
    }
}
