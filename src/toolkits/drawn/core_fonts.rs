//! The glyphs of the X server's own fonts. The server lists the fonts that each client holds, and
//! draws them for xqa as it does for that client.

use super::atlas::Atlas;
use super::glyph_log::Header;
use crate::base::error::Result;
use crate::desktop::{Desktop, Display, unless_gone};
use std::collections::HashSet;
use x11rb::image::Image;
use x11rb::protocol::res::{ConnectionExt as _, ResourceIdSpec};
use x11rb::protocol::xproto::{
    AtomEnum, Charinfo, ConnectionExt as _, CreateGCAux, Font, GcontextWrapper, PixmapWrapper,
    QueryFontReply, Rectangle,
};

/// Latin, Greek, Cyrillic, punctuation and currencies. Other letters are fetched when asked for.
const USUAL: [std::ops::RangeInclusive<u16>; 5] =
    [0x21..=0x7e, 0xa1..=0x17f, 0x386..=0x45f, 0x2010..=0x2027, 0x20ac..=0x20ac];

#[derive(Default)]
pub struct CoreFonts {
    /// Each font with its owner, since a later client may get the same id.
    known: HashSet<(i32, Font)>,
    further: Vec<u16>,
}

impl CoreFonts {
    pub fn update(&mut self, desktop: &Desktop, wanted: &str, atlas: &mut Atlas) -> Result<()> {
        for code in wanted
            .encode_utf16()
            .filter(|code| *code > 0xa0 && !USUAL.iter().any(|it| it.contains(code)))
        {
            if !self.further.contains(&code) {
                self.further.push(code);
                self.known.clear();
            }
        }
        let display = &desktop.display;
        // X.Org compares a wanted type with its own numbers, and not with atoms. Asking for every
        // type would have it measure windows and pens too, at some of which it crashes.
        const FONT_IN_X_ORG: u32 = 4;
        let fonts = [FONT_IN_X_ORG, AtomEnum::FONT.into()]
            .map(|type_| ResourceIdSpec { resource: 0, type_ });
        let sizes = display.x.res_query_resource_bytes(0, &fonts)?.reply()?.sizes;
        let resources = sizes.iter().map(|it| it.size.spec);
        let mut fonts: Vec<_> = resources
            .filter(|it| it.type_ == u32::from(AtomEnum::FONT))
            .map(|it| it.resource)
            .collect();
        fonts.sort_unstable();
        for (&font, pid) in fonts.iter().zip(display.pids(&fonts)?) {
            if pid.is_some_and(|pid| desktop.is_tested(pid) && self.known.insert((pid, font))) {
                add_font(
                    display,
                    font,
                    USUAL.into_iter().flatten().chain(self.further.clone()),
                    atlas,
                )?;
            }
        }
        Ok(())
    }
}

fn property(display: &Display, font: &QueryFontReply, name: &str) -> Result<Option<u32>> {
    let name = display.x.intern_atom(true, name.as_bytes())?.reply()?.atom;
    Ok(font.properties.iter().find(|it| it.name == name).map(|it| it.value))
}

/// The last code up to which the font's are those of Unicode.
fn last_code(display: &Display, font: &QueryFontReply) -> Result<u16> {
    let mut charset = Vec::new();
    for name in ["CHARSET_REGISTRY", "CHARSET_ENCODING"] {
        let Some(atom) = property(display, font, name)? else { return Ok(0) };
        charset.push(
            unless_gone(display.x.get_atom_name(atom)?.reply())?
                .map(|it| it.name)
                .unwrap_or_default(),
        );
    }
    Ok(match &*charset.join(&b'-').to_ascii_lowercase() {
        b"iso10646-1" => u16::MAX,
        b"iso8859-1" => 0xff,
        other if other.starts_with(b"iso8859") || other.starts_with(b"iso646") => 0x7e,
        _ => 0,
    })
}

fn metrics(font: &QueryFontReply, code: u16) -> Option<Charinfo> {
    let (rows, columns) =
        (font.min_byte1..=font.max_byte1, font.min_char_or_byte2..=font.max_char_or_byte2);
    let (row, column) = ((code >> 8) as u8, code & 255);
    (rows.contains(&row) && columns.contains(&column)).then_some(())?;
    let index =
        usize::from(row - rows.start()) * columns.len() + usize::from(column - columns.start());
    let info =
        if font.char_infos.is_empty() { font.max_bounds } else { *font.char_infos.get(index)? };
    (info.right_side_bearing > info.left_side_bearing && info.ascent + info.descent > 0)
        .then_some(info)
}

fn add_font(
    display: &Display,
    id: Font,
    codes: impl Iterator<Item = u16>,
    atlas: &mut Atlas,
) -> Result<()> {
    const COLUMNS: usize = 32;
    const LARGEST: i16 = 250;
    let x = &display.x;
    let Some(font) = unless_gone(x.query_font(id)?.reply())? else { return Ok(()) };
    let last = last_code(display, &font)?;
    let glyphs: Vec<_> = codes
        .filter(|&code| code <= last)
        .filter_map(|code| Some((code, metrics(&font, code)?)))
        .collect();
    let (least, most) = (font.min_bounds, font.max_bounds);
    let cell = [
        most.right_side_bearing.saturating_sub(least.left_side_bearing),
        most.ascent.saturating_add(most.descent),
    ];
    if glyphs.is_empty() || cell.iter().any(|length| !(1..=LARGEST).contains(length)) {
        return Ok(());
    }
    let corner =
        |index: usize| [(index % COLUMNS) as i16 * cell[0], (index / COLUMNS) as i16 * cell[1]];
    let (width, height) =
        (COLUMNS as u16 * cell[0] as u16, (corner(glyphs.len())[1] + cell[1]) as u16);
    let sheet = PixmapWrapper::create_pixmap(x, 1, display.root, width, height)?;
    let pen = |ink| {
        GcontextWrapper::create_gc(x, sheet.pixmap(), &CreateGCAux::new().foreground(ink).font(id))
    };
    x.poly_fill_rectangle(
        sheet.pixmap(),
        pen(0)?.gcontext(),
        &[Rectangle { x: 0, y: 0, width, height }],
    )?;
    let pen = pen(1)?;
    for (index, (code, info)) in glyphs.iter().enumerate() {
        let ([left, top], [high, low]) = (corner(index), code.to_be_bytes());
        x.poly_text16(
            sheet.pixmap(),
            pen.gcontext(),
            left - info.left_side_bearing,
            top + info.ascent,
            &[1, 0, high, low],
        )?;
    }
    let (image, _) = Image::get(x, sheet.pixmap(), 0, 0, width, height)?;
    let size = property(display, &font, "PIXEL_SIZE")?
        .map_or((font.font_ascent + font.font_descent).into(), |it| it as i32);
    for (index, (code, info)) in glyphs.into_iter().enumerate() {
        let [left, top] = corner(index).map(|it| it as u16);
        let [width, height] =
            [info.right_side_bearing - info.left_side_bearing, info.ascent + info.descent]
                .map(|it| it as u16);
        let places = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
        let pixels: Vec<_> = places.map(|(x, y)| image.get_pixel(x, y) as u8 * 255).collect();
        let header = Header {
            width: width.into(),
            height: height.into(),
            left: info.left_side_bearing.into(),
            top: info.ascent.into(),
            advance: info.character_width.into(),
            size,
            letters: [code.into(), 0, 0],
        };
        atlas.add(header, &pixels);
    }
    Ok(())
}
