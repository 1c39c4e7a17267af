//! The dialog's window, and the few ways to draw in it.

use super::font::{Face, Font};
use crate::base::geometry::Rect;
use crate::visual::{Picture, channels};
use x11rb::connection::Connection;
use x11rb::image::{BitsPerPixel, Image, ImageOrder, PixelLayout, ScanlinePad};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeGCAux, Char2b, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _,
    CreateGCAux, CreateWindowAux, EventMask, PropMode, Rectangle, Screen, VisualClass, Window,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use xkeysym::Keysym;

pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// For a machine with no outline font. Every server has the last.
const FONTS: [&str; 3] = ["-misc-fixed-medium-r-normal--13-*-*-*-*-70-iso10646-1", "7x13", "fixed"];

x11rb::atom_manager! {
    Atoms: AtomsCookie { WM_PROTOCOLS, WM_DELETE_WINDOW, _NET_WM_NAME, UTF8_STRING, }
}

/// How a colour becomes a pixel value.
enum Colours {
    Direct(PixelLayout),
    /// Five levels each of red, green and blue, for a screen with a colour map.
    Cube(Vec<u32>),
}

pub struct Canvas {
    pub x: RustConnection,
    pub window: Window,
    pub size: (i32, i32),
    /// Of one character.
    pub cell: (i32, i32),
    ascent: i32,
    /// By [`Face`].
    fonts: [Option<Font>; 3],
    screen: Screen,
    atoms: Atoms,
    pen: u32,
    colours: Colours,
    is_shown: bool,
}

impl Canvas {
    pub fn connect() -> Fallible<Self> {
        let (x, screen) = x11rb::connect(None)?;
        let screen = x.setup().roots[screen].clone();
        let atoms = Atoms::new(&x)?.reply()?;
        let (window, pen, font) = (x.generate_id()?, x.generate_id()?, x.generate_id()?);
        for name in FONTS {
            if x.open_font(font, name.as_bytes())?.check().is_ok() {
                break;
            }
        }
        let metrics = x.query_text_extents(font, &glyphs("M"))?.reply()?;
        let cell = (
            metrics.overall_width.max(1),
            i32::from(metrics.font_ascent + metrics.font_descent) + 3,
        );
        x.create_gc(pen, screen.root, &CreateGCAux::new().font(font).graphics_exposures(0))?;
        let colours = Colours::of(&x, &screen)?;
        let ascent = i32::from(metrics.font_ascent) + 1;
        let (size, fonts) = ((1, 1), [None, None, None]);
        Ok(Self {
            x,
            window,
            size,
            cell,
            ascent,
            fonts,
            screen,
            atoms,
            pen,
            colours,
            is_shown: false,
        })
    }

    /// Takes smooth fonts in the place of the server's, if this machine has them.
    pub fn with_fonts(mut self) -> Self {
        self.fonts = [Face::Plain, Face::Bold, Face::Fixed].map(Font::find);
        if self.fonts.iter().any(Option::is_some) {
            self.cell.1 = Font::line_height();
        }
        self
    }

    pub fn width_of(&self, text: &str, face: Face) -> i32 {
        let font = self.fonts[face as usize].as_ref();
        font.map_or(glyphs(text).len() as i32 * self.cell.0, |font| font.width(text))
    }

    /// Shows the window, and makes it at least `wanted` as far as the screen allows.
    pub fn show(&mut self, title: &str, wanted: (i32, i32), background: u32) -> Fallible {
        let room = (
            i32::from(self.screen.width_in_pixels) - 40,
            i32::from(self.screen.height_in_pixels) - 80,
        );
        self.size = (wanted.0.min(room.0).max(self.size.0), wanted.1.min(room.1).max(self.size.1));
        let area = Rect::new(0, 0, self.size.0, self.size.1);
        if !self.is_shown {
            let events = EventMask::KEY_PRESS
                | EventMask::BUTTON_PRESS
                | EventMask::BUTTON_RELEASE
                | EventMask::POINTER_MOTION
                | EventMask::STRUCTURE_NOTIFY;
            self.create(self.window, self.screen.root, area, background, events)?;
            let (protocols, close) = (self.atoms.WM_PROTOCOLS, [self.atoms.WM_DELETE_WINDOW]);
            self.x.change_property32(
                PropMode::REPLACE,
                self.window,
                protocols,
                AtomEnum::ATOM,
                &close,
            )?;
            self.set_text(
                self.window,
                AtomEnum::WM_CLASS.into(),
                AtomEnum::STRING.into(),
                b"xqa\0Xqa\0",
            )?;
        }
        self.name(self.window, title)?;
        let size = ConfigureWindowAux::new().width(area.width as u32).height(area.height as u32);
        self.x.configure_window(self.window, &size)?;
        self.x.map_window(self.window)?;
        self.is_shown = true;
        Ok(())
    }

    fn create(
        &self,
        id: Window,
        parent: Window,
        area: Rect,
        colour: u32,
        events: EventMask,
    ) -> Fallible {
        let values = CreateWindowAux::new()
            .background_pixel(self.colours.pixel(colour))
            .event_mask(events | EventMask::EXPOSURE);
        let Rectangle { x, y, width, height } = rectangle(area);
        let class = WindowClass::INPUT_OUTPUT;
        self.x.create_window(0, id, parent, x, y, width, height, 0, class, 0, &values)?;
        Ok(())
    }

    fn set_text(&self, window: Window, property: u32, kind: u32, text: &[u8]) -> Fallible {
        self.x.change_property8(PropMode::REPLACE, window, property, kind, text)?;
        Ok(())
    }

    fn name(&self, window: Window, name: &str) -> Fallible {
        let latin1: Vec<_> =
            name.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
        self.set_text(window, AtomEnum::WM_NAME.into(), AtomEnum::STRING.into(), &latin1)?;
        self.set_text(window, self.atoms._NET_WM_NAME, self.atoms.UTF8_STRING, name.as_bytes())
    }

    /// A named child window. Its clicks reach the main window, with it as their `child`.
    pub fn add_button(&self, label: &str, colour: u32) -> Fallible<Window> {
        let button = self.x.generate_id()?;
        self.create(button, self.window, Rect::new(-1, -1, 1, 1), colour, EventMask::NO_EVENT)?;
        self.name(button, label)?;
        self.x.map_window(button)?;
        Ok(button)
    }

    pub fn place(&self, window: Window, area: Rect) -> Fallible {
        let place = ConfigureWindowAux::new().x(area.x).y(area.y);
        self.x
            .configure_window(window, &place.width(area.width as u32).height(area.height as u32))?;
        Ok(())
    }

    pub fn remove(&self, window: Window) -> Fallible {
        self.x.destroy_window(window)?;
        Ok(())
    }

    /// Waits for an event, unless xqa is interrupted.
    pub fn next_event(&self) -> Fallible<Option<x11rb::protocol::Event>> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        self.x.flush()?;
        while !crate::base::interrupt::is_interrupted() {
            if let Some(event) = self.x.poll_for_event()? {
                return Ok(Some(event));
            }
            // A signal ends the wait at once; the limit is for one that came just before it.
            let limit = Timespec { tv_sec: 1, tv_nsec: 0 };
            poll(&mut [PollFd::new(self.x.stream(), PollFlags::IN)], Some(&limit)).ok();
        }
        Ok(None)
    }

    pub fn is_close(&self, message: &ClientMessageEvent) -> bool {
        message.type_ == self.atoms.WM_PROTOCOLS
            && message.data.as_data32()[0] == self.atoms.WM_DELETE_WINDOW
    }

    /// Asks each time, since the layout may have changed.
    pub fn keysym(&self, keycode: u8, shifted: bool) -> Fallible<Keysym> {
        let keysyms = self.x.get_keyboard_mapping(keycode, 1)?.reply()?.keysyms;
        let chosen =
            keysyms.get(usize::from(shifted)).filter(|&&keysym| keysym != 0).or(keysyms.first());
        Ok(Keysym::new(chosen.copied().unwrap_or_default()))
    }

    fn ink(&self, colour: u32) -> Fallible {
        self.x.change_gc(self.pen, &ChangeGCAux::new().foreground(self.colours.pixel(colour)))?;
        Ok(())
    }

    pub fn fill(&self, window: Window, area: Rect, colour: u32) -> Fallible {
        self.ink(colour)?;
        self.x.poly_fill_rectangle(window, self.pen, &[rectangle(area)])?;
        Ok(())
    }

    /// Writes a line whose cell starts at `x`, `y`, in `colour` on `paper`.
    pub fn text(
        &self,
        window: Window,
        (x, y): (i32, i32),
        text: &str,
        face: Face,
        (colour, paper): (u32, u32),
    ) -> Fallible {
        if let Some(font) = &self.fonts[face as usize] {
            return self.put_in(window, &font.draw(text, self.size.0 - x, colour, paper), x, y);
        }
        let glyphs = glyphs(text);
        let items = glyphs.chunks(254).flat_map(|item| {
            [item.len() as u8, 0]
                .into_iter()
                .chain(item.iter().flat_map(|glyph| [glyph.byte1, glyph.byte2]))
        });
        self.ink(colour)?;
        self.x.poly_text16(
            window,
            self.pen,
            x as i16,
            (y + self.ascent) as i16,
            &items.collect::<Vec<_>>(),
        )?;
        Ok(())
    }

    pub fn put(&self, picture: &Picture, x: i32, y: i32) -> Fallible {
        self.put_in(self.window, picture, x, y)
    }

    fn put_in(&self, window: Window, picture: &Picture, x: i32, y: i32) -> Fallible {
        let (width, height, depth) =
            (picture.width as u16, picture.height as u16, self.screen.root_depth);
        let is_plain = depth == 24 && self.colours.pixel(0x12_3456) == 0x12_3456;
        let image = if is_plain {
            let order = if cfg!(target_endian = "little") {
                ImageOrder::LsbFirst
            } else {
                ImageOrder::MsbFirst
            };
            let bytes = bytemuck::cast_slice(&picture.pixels).into();
            Image::new(width, height, ScanlinePad::Pad32, depth, BitsPerPixel::B32, order, bytes)?
        } else {
            let mut image = Image::allocate_native(width, height, depth, self.x.setup())?;
            for (y, row) in (0..).zip(picture.rows()) {
                (0..)
                    .zip(row)
                    .for_each(|(x, &colour)| image.put_pixel(x, y, self.colours.pixel(colour)));
            }
            image
        };
        image.put(&self.x, window, self.pen, x as i16, y as i16)?;
        Ok(())
    }
}

impl Colours {
    fn of(x: &RustConnection, screen: &Screen) -> Fallible<Self> {
        let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let visual = visuals.find(|visual| visual.visual_id == screen.root_visual);
        if let Some(visual) = visual.filter(|visual| visual.class == VisualClass::TRUE_COLOR) {
            return Ok(Self::Direct(PixelLayout::from_visual_type(*visual)?));
        }
        let requests = (0..125).map(|n: u16| {
            let [red, green, blue] = [n / 25, n / 5 % 5, n % 5].map(|level| level * 0x3fff);
            x.alloc_color(screen.default_colormap, red, green, blue)
        });
        let requests = requests.collect::<Result<Vec<_>, _>>()?;
        let pixels =
            requests.into_iter().map(|it| it.reply().map_or(screen.black_pixel, |it| it.pixel));
        Ok(Self::Cube(pixels.collect()))
    }

    fn pixel(&self, colour: u32) -> u32 {
        let channels = channels(colour);
        match self {
            Self::Direct(layout) => {
                layout.encode(channels.map(|level| u16::from(level) * 0x101).into())
            }
            Self::Cube(pixels) => {
                pixels[channels.iter().fold(0, |n, &level| n * 5 + (usize::from(level) + 32) / 64)]
            }
        }
    }
}

/// No window is wider than this many characters.
fn glyphs(text: &str) -> Vec<Char2b> {
    let codes = text.chars().take(1000).map(|letter| u16::try_from(letter).unwrap_or(0xfffd));
    codes.map(u16::to_be_bytes).map(|[byte1, byte2]| Char2b { byte1, byte2 }).collect()
}

fn rectangle(area: Rect) -> Rectangle {
    let [width, height] = [area.width, area.height].map(|length| length.max(0) as u16);
    Rectangle { x: area.x as i16, y: area.y as i16, width, height }
}
