//! A copy of the screen. Only what the server reports as damaged is read and hashed again.

use super::display::Display;
use super::pixels::Format;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::visual::{Picture, PixelHash, row_hash};
use memmap2::Mmap;
use rustix::fs::{MemfdFlags, ftruncate, memfd_create};
use x11rb::connection::Connection;
use x11rb::protocol::damage::{self, ConnectionExt as _};
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};

/// Large areas are read in bands, which stay in the processor's cache.
const BAND_BYTES: usize = 512 << 10;

pub struct Screen {
    copy: Picture,
    /// None for a row that has changed since it was hashed.
    row_hashes: Vec<Option<u64>>,
    /// The rows that have changed since [`Screen::take_changed_rows`].
    changed: Vec<bool>,
    damaged: Option<Rect>,
    damage: damage::Damage,
    format: Format,
    /// Missing where the server is on another machine.
    shared: Option<(shm::Seg, Mmap)>,
}

impl Screen {
    /// `is_black` says that nothing has been drawn yet, so that untouched rows need never be read.
    pub(super) fn new(display: &Display, is_black: bool) -> Result<Self> {
        let (x, bounds) = (&display.x, display.bounds());
        x.damage_query_version(1, 1)?.reply()?;
        let damage = x.generate_id()?;
        x.damage_create(damage, display.root, damage::ReportLevel::BOUNDING_BOX)?;
        if is_black {
            // The server reports a window as wholly damaged at first.
            x.damage_subtract(damage, x11rb::NONE, x11rb::NONE)?.check()?;
            while x.poll_for_event()?.is_some() {}
        }
        let copy = Picture::filled(bounds.width as u32, bounds.height as u32, 0);
        Ok(Self {
            row_hashes: vec![Some(row_hash(copy.row(0))); bounds.height as usize],
            changed: vec![false; bounds.height as usize],
            copy,
            damaged: (!is_black).then_some(bounds),
            damage,
            format: Format::of(display)?,
            shared: display.is_local().then(|| share_memory(display)).flatten(),
        })
    }

    pub(super) fn note_damage(&mut self, area: Rect) {
        self.damaged = Some(self.damaged.map_or(area, |earlier| earlier.union(area)));
    }

    pub(super) fn refresh(&mut self, display: &Display) -> Result<()> {
        if self.format.update_palette(display)? {
            self.damaged = Some(display.bounds());
        }
        let Some(area) = self.damaged.take().and_then(|area| area.intersection(display.bounds()))
        else {
            return Ok(());
        };
        display.x.damage_subtract(self.damage, x11rb::NONE, x11rb::NONE)?;
        let stride = self.format.row_bytes(area.width as usize);
        let band_height = (BAND_BYTES / stride) as i32;
        let mut row = vec![0; area.width as usize];
        for top in (area.y..area.bottom()).step_by(band_height as usize) {
            let (root, left, width) = (display.root, area.x as i16, area.width as u16);
            let height = band_height.min(area.bottom() - top) as u16;
            let sent;
            let bytes: &[u8] = if let Some((segment, memory)) = &self.shared {
                let format = ImageFormat::Z_PIXMAP.into();
                display
                    .x
                    .shm_get_image(root, left, top as i16, width, height, !0, format, *segment, 0)?
                    .reply()?;
                memory
            } else {
                sent = display
                    .x
                    .get_image(ImageFormat::Z_PIXMAP, root, left, top as i16, width, height, !0)?
                    .reply()?;
                &sent.data
            };
            for (y, bytes) in (top as usize..).zip(bytes.chunks_exact(stride).take(height.into())) {
                self.format.decode(bytes, &mut row);
                let known =
                    &mut self.copy.row_mut(y as u32)[area.x as usize..area.right() as usize];
                if *known != *row {
                    known.copy_from_slice(&row);
                    (self.row_hashes[y], self.changed[y]) = (None, true);
                }
            }
        }
        Ok(())
    }

    pub fn picture(&self) -> &Picture {
        &self.copy
    }

    /// The hash of `picture().crop(area)`, for an area on the screen.
    pub fn hash(&mut self, area: Rect) -> PixelHash {
        let is_full_width = area.width as u32 == self.copy.width;
        let hash_row = |y: i32| {
            let hash =
                || row_hash(&self.copy.row(y as u32)[area.x as usize..area.right() as usize]);
            if is_full_width {
                *self.row_hashes[y as usize].get_or_insert_with(hash)
            } else {
                hash()
            }
        };
        PixelHash::of_rows(
            area.width as u32,
            &(area.y..area.bottom()).map(hash_row).collect::<Vec<_>>(),
        )
    }

    pub fn take_changed_rows(&mut self) -> impl Iterator<Item = (u32, &[u32])> {
        let flags = (0..).zip(&mut self.changed);
        flags
            .filter_map(|(y, is_changed)| std::mem::take(is_changed).then(|| (y, self.copy.row(y))))
    }

    /// The colour that a pixel value stands for, as `0xRRGGBB`.
    pub fn colour_of(&self, pixel: u32) -> u32 {
        self.format.colour_of(pixel)
    }
}

fn share_memory(display: &Display) -> Option<(shm::Seg, Mmap)> {
    let file = memfd_create("xqa-screen", MemfdFlags::CLOEXEC).ok()?;
    ftruncate(&file, BAND_BYTES as u64).ok()?;
    #[expect(unsafe_code, reason = "shared memory")]
    // SAFETY: only the X server writes to it, and only while a request of ours waits for its reply.
    let memory = unsafe { Mmap::map(&file) }.ok()?;
    let segment = display.x.generate_id().ok()?;
    display.x.shm_attach_fd(segment, file, false).ok()?.check().ok()?;
    Some((segment, memory))
}
