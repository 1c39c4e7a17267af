//! Lists what a desktop's pictures depend on, to explain why they changed.

use super::{Desktop, fonts};
use crate::visual::Environment;
use std::collections::BTreeSet;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use x11rb::connection::Connection;

const FONT_ENDINGS: [&str; 9] =
    [".pcf", ".pcf.gz", ".bdf", ".bdf.gz", ".ttf", ".ttc", ".otf", ".otb", ".pfb"];

impl Desktop {
    /// Remembers the files that the test's programs have mapped, which go when a program ends.
    pub fn note_mapped_files(&mut self) {
        for process in
            self.supervisor.processes().filter(|it| matches!(it.owner, super::Owner::Program(_)))
        {
            let maps = std::fs::read(format!("/proc/{}/maps", process.pid)).unwrap_or_default();
            let maps = String::from_utf8_lossy(&maps);
            let paths: BTreeSet<_> =
                maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).collect();
            self.mapped_files.extend(paths.into_iter().map(PathBuf::from));
        }
    }

    pub fn environment(&self) -> Environment {
        let (setup, screen) = (self.display.x.setup(), self.display.screen());
        let dpi = f64::from(screen.width_in_pixels) * 25.4
            / f64::from(screen.width_in_millimeters.max(1));
        let mut environment = Environment {
            server: format!("{} {}", String::from_utf8_lossy(&setup.vendor), setup.release_number),
            screen: format!(
                "{}x{}x{}, {dpi:.0} dpi",
                screen.width_in_pixels, screen.height_in_pixels, screen.root_depth
            ),
            ..Environment::default()
        };
        let opened = fonts::opened(&self.folder);
        let paths: BTreeSet<_> = opened.iter().chain(&self.mapped_files).collect();
        for path in paths.into_iter().filter(|path| path.parent() != Some(self.folder.path())) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if FONT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                environment.fonts.extend(fingerprint(path).map(|print| (name.to_string(), print)));
            } else if let Some((library, version)) = name.split_once(".so")
                && let Some(print) = fingerprint(path)
            {
                let version = format!("{} ({print})", version.trim_start_matches('.'));
                environment.libraries.insert(format!("{library}.so"), version.trim_start().into());
            }
        }
        environment
    }
}

/// A hash of a file's size and start, where a library has its build id and a font its checksums.
fn fingerprint(path: &Path) -> Option<String> {
    let (file, mut start) = (std::fs::File::open(path).ok()?, vec![0; 32 << 10]);
    let length = file.read_at(&mut start, 0).ok()?;
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&start[..length], file.metadata().ok()?.len());
    Some(format!("{:08x}", hash as u32))
}
