//! The pictures in the dialog: the recorded one, the current one and their differences, which
//! scroll and zoom together.

use crate::base::geometry::{Point, Rect};
use crate::results::PictureChange;
use crate::visual::{Album, Difference, Picture, channels};
use std::io;
use std::path::Path;

/// Where a pane shows no picture.
const BACKDROP: [u32; 2] = [0xd9_dce1, 0xe6_e8ec];

pub struct Pane {
    pub caption: String,
    picture: Picture,
    /// Whether the differences are painted over it.
    pub overlaid: bool,
    faint: bool,
}

pub struct Panes {
    pub panes: Vec<Pane>,
    difference: Difference,
    regions: Vec<Rect>,
    region: usize,
    colour: u32,
    /// A power of two.
    scale: f64,
    /// The point of the pictures that is in the middle of each pane.
    centre: (f64, f64),
    /// The size of a pane.
    pub port: (i32, i32),
}

impl Panes {
    pub fn load(change: &PictureChange, folder: &Path, colour: u32) -> io::Result<Self> {
        let mut album = Album { folder: Some(folder.into()), vis: None };
        let mut panes = Vec::new();
        for (name, shot) in [("Recorded", change.recorded), ("Current", change.current)] {
            let Some(shot) = shot else { continue };
            let caption = format!("{name}, {}x{}", shot.width, shot.height);
            panes.push(Pane {
                caption,
                picture: album.picture(&shot)?,
                overlaid: false,
                faint: false,
            });
        }
        let mut difference = Difference::default();
        if let (Some(overlay), [_, current]) = (&change.overlay, &panes[..]) {
            difference = Difference::from_overlay(&Picture::from_png(&album.read(overlay)?)?);
            let picture = current.picture.clone();
            panes.push(Pane {
                caption: "Differences".into(),
                picture,
                overlaid: true,
                faint: true,
            });
        }
        let regions = difference.regions();
        let (centre, port) = ((0.0, 0.0), (1, 1));
        let mut panes =
            Self { panes, difference, regions, region: 0, colour, scale: 1.0, centre, port };
        panes.jump(0);
        Ok(panes)
    }

    pub fn extent(&self) -> (i32, i32) {
        let all = self.panes.iter().map(|pane| pane.picture.bounds()).reduce(Rect::union);
        all.map_or((1, 1), |all| (all.width, all.height))
    }

    pub fn zoom(&mut self, steps: i32) {
        self.scale = (self.scale * 2_f64.powi(steps)).clamp(1.0 / 16.0, 32.0);
    }

    /// By pixels of the screen.
    pub fn pan(&mut self, dx: i32, dy: i32) {
        let Point { x, y } = self.origin();
        let middle = |start: i32, port: i32| f64::from(start + port / 2) / self.scale;
        self.centre = (middle(x + dx, self.port.0), middle(y + dy, self.port.1));
    }

    /// To another changed region.
    pub fn jump(&mut self, by: isize) {
        let count = self.regions.len().max(1) as isize;
        self.region = (self.region as isize + by).rem_euclid(count) as usize;
        if let Some(region) = self.regions.get(self.region) {
            // The middle of a frame or of a scatter may show no difference at all.
            let middle = region.centre();
            let inside = self.difference.spans.iter().filter(|span| region.contains(span.origin()));
            let nearest =
                inside.map(|span| Point::new(middle.x.clamp(span.x, span.right() - 1), span.y));
            let Point { x, y } = nearest
                .min_by_key(|at| (at.x - middle.x).abs() + (at.y - middle.y).abs())
                .unwrap_or(middle);
            self.centre = (x.into(), y.into());
        }
    }

    /// The pane's top left corner on the scaled picture.
    fn origin(&self) -> Point {
        let start = |centre: f64, port: i32, extent: i32| {
            let last = (f64::from(extent) * self.scale) as i32 - port;
            ((centre * self.scale) as i32 - port / 2).min(last).max(0)
        };
        let extent = self.extent();
        Point::new(
            start(self.centre.0, self.port.0, extent.0),
            start(self.centre.1, self.port.1, extent.1),
        )
    }

    fn unscaled(&self, length: i32) -> i32 {
        (f64::from(length) / self.scale) as i32
    }

    /// An area of the picture as it lies in a pane. It never shrinks to nothing.
    fn in_pane(&self, area: Rect, origin: Point) -> Rect {
        let scaled = |length: i32| f64::from(length) * self.scale;
        let (width, height) = (scaled(area.width).ceil() as i32, scaled(area.height).ceil() as i32);
        Rect::new(scaled(area.x) as i32 - origin.x, scaled(area.y) as i32 - origin.y, width, height)
    }

    pub fn render(&self, pane: &Pane) -> Picture {
        let origin = self.origin();
        let mut view = Picture::filled(self.port.0 as u32, self.port.1 as u32, 0);
        let columns: Vec<_> =
            (0..self.port.0).map(|x| self.unscaled(origin.x + x) as usize).collect();
        for y in 0..self.port.1 {
            let source = self.unscaled(origin.y + y) as u32;
            let source = if source < pane.picture.height { pane.picture.row(source) } else { &[] };
            for (x, pixel) in view.row_mut(y as u32).iter_mut().enumerate() {
                *pixel = match source.get(columns[x]) {
                    Some(&colour) if pane.faint => faded(colour),
                    Some(&colour) => colour,
                    None => BACKDROP[(x / 8 + y as usize / 8) % 2],
                };
            }
        }
        if pane.overlaid {
            for &span in &self.difference.spans {
                view.fill(self.in_pane(span, origin), self.colour);
            }
        }
        if let Some(&region) = self.regions.get(self.region).filter(|_| pane.faint) {
            let Rect { x, y, width, height } = self.in_pane(region, origin);
            let (x, y, width, height) = (x - 4, y - 4, width + 7, height + 7);
            let sides = [
                (x, y, width, 1),
                (x, y + height, width + 1, 1),
                (x, y, 1, height),
                (x + width, y, 1, height),
            ];
            for (x, y, width, height) in sides {
                view.fill(Rect::new(x, y, width, height), 0x1f_5fbf);
            }
        }
        view
    }

    /// The zoom, the region, and the pixels under `pointer`, which is relative to a pane.
    pub fn status(&self, pointer: Option<Point>) -> String {
        let mut status = format!("Zoom {}%", self.scale * 100.0);
        if let Some(region) = self.regions.get(self.region) {
            status += &format!("   Change {} of {}: {region}", self.region + 1, self.regions.len());
        }
        if let Some(pointer) = pointer {
            let origin = self.origin();
            let (x, y) = (self.unscaled(origin.x + pointer.x), self.unscaled(origin.y + pointer.y));
            status += &format!("   At {x},{y}:");
            for pane in self.panes.iter().filter(|pane| !pane.faint) {
                let name = pane.caption.split(',').next().unwrap_or_default().to_lowercase();
                let value =
                    pane.picture.pixel(x, y).map_or("none".into(), |pixel| format!("#{pixel:06x}"));
                status += &format!(" {name} {value}");
            }
        }
        status
    }
}

fn faded(colour: u32) -> u32 {
    let [red, green, blue] = channels(colour).map(u32::from);
    (192 + (red + 2 * green + blue) / 16) * 0x01_0101
}
