//! Smooth text, drawn by xqa itself, so that the X server needs no fonts and no extension.

use crate::visual::{Picture, channels};
use ab_glyph::{Font as _, FontVec, PxScale, ScaleFont};

#[derive(Debug, Clone, Copy)]
pub enum Face {
    Plain,
    Bold,
    /// For a diff, whose columns matter.
    Fixed,
}

/// Where distributions keep DejaVu.
const FOLDERS: [&str; 5] =
    ["truetype/dejavu", "dejavu-sans-fonts", "dejavu-sans-mono-fonts", "dejavu", "TTF"];
const HEIGHT: f32 = 16.0;

pub struct Font(FontVec);

impl Font {
    /// DejaVu, or else what fontconfig suggests.
    pub fn find(face: Face) -> Option<Self> {
        let (file, pattern) = match face {
            Face::Plain => ("DejaVuSans.ttf", "sans-serif"),
            Face::Bold => ("DejaVuSans-Bold.ttf", "sans-serif:bold"),
            Face::Fixed => ("DejaVuSansMono.ttf", "monospace"),
        };
        let suggested = std::iter::once_with(|| {
            let answer =
                std::process::Command::new("fc-match").args(["-f", "%{file}", pattern]).output();
            String::from_utf8(answer.ok()?.stdout).ok()
        });
        let usual = FOLDERS.iter().map(|folder| format!("/usr/share/fonts/{folder}/{file}"));
        let mut paths = usual.chain(suggested.flatten());
        paths.find_map(|path| FontVec::try_from_vec(std::fs::read(path).ok()?).ok()).map(Self)
    }

    pub fn line_height() -> i32 {
        HEIGHT as i32 + 4
    }

    pub fn width(&self, text: &str) -> i32 {
        let font = self.0.as_scaled(PxScale::from(HEIGHT));
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>().ceil() as i32
    }

    /// One line, cut off at `room` pixels.
    pub fn draw(&self, text: &str, room: i32, ink: u32, paper: u32) -> Picture {
        let font = self.0.as_scaled(PxScale::from(HEIGHT));
        let width = (self.width(text) + 1).min(room).max(1);
        let mut line = Picture::filled(width as u32, Self::line_height() as u32, paper);
        let mut pen = 0.0;
        for mut glyph in text.chars().map(|letter| font.scaled_glyph(letter)) {
            glyph.position = ab_glyph::point(pen, font.ascent().round() + 2.0);
            pen += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                if let Some(under) = line.pixel(x, y) {
                    line.row_mut(y as u32)[x as usize] = blend(under, ink, coverage);
                }
            });
            if pen > width as f32 {
                break;
            }
        }
        line
    }
}

fn blend(under: u32, ink: u32, coverage: f32) -> u32 {
    channels(under).into_iter().zip(channels(ink)).fold(0, |colour, (under, ink)| {
        let (under, ink) = (f32::from(under), f32::from(ink));
        colour << 8 | (under + (ink - under) * coverage.min(1.0)).round() as u32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_proportional_and_smooth() {
        let [plain, fixed] =
            [Face::Plain, Face::Fixed].map(|it| Font::find(it).expect("a font is installed"));
        assert!(
            plain.width("iii") < plain.width("WWW") && fixed.width("iii") == fixed.width("WWW")
        );
        let shades =
            std::collections::HashSet::<u32>::from_iter(plain.draw("Wo", 99, 0, 0xff_ffff).pixels);
        assert!(shades.len() > 10);
    }
}
