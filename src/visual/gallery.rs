//! Any file of pictures, as `xqa vis` sees it: a `.vis` of xqa or of QATS, or one PNG.

use super::osf::Recording;
use super::{Album, Environment, Picture, PixelHash, Shot, Side, Vis};
use crate::base::error::{Blame, Error, Result};
use crate::base::source::shown;
use std::path::Path;

pub struct Entry {
    /// A checkpoint's further right answers have `+2`, `+3` and so on after its name.
    pub name: String,
    pub selector: String,
    pub shot: Shot,
}

enum Store {
    Vis(Album),
    Osf(Recording),
    Png(Picture),
}

pub struct Gallery {
    pub entries: Vec<Entry>,
    pub environment: Option<Environment>,
    path: String,
    store: Store,
}

impl Gallery {
    pub fn is_png(path: &Path) -> bool {
        use std::io::Read;
        let mut magic = [0; 4];
        let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic));
        read.is_ok() && magic == *b"\x89PNG"
    }

    pub fn open(file: &Path) -> Result<Self> {
        let path = shown(file);
        let numbered = |index: usize, picture: &Picture| Entry {
            name: (index + 1).to_string(),
            selector: String::new(),
            shot: Shot::of(picture),
        };
        if Self::is_png(file) {
            let picture = std::fs::read(file).and_then(|png| Picture::from_png(&png));
            let picture = picture.blame(Error::Input, &path)?;
            let entries = vec![numbered(0, &picture)];
            return Ok(Self { entries, environment: None, path, store: Store::Png(picture) });
        }
        if Recording::is_at(file) {
            let recording = Recording::open(file)?;
            let entries = (0..recording.sizes().len())
                .map(|index| Ok(numbered(index, &recording.image(index)?.picture())))
                .collect::<Result<_>>()?;
            return Ok(Self { entries, environment: None, path, store: Store::Osf(recording) });
        }
        let mut vis = std::fs::File::open(file).and_then(Vis::open).blame(Error::Input, &path)?;
        let mut entries = Vec::new();
        for checkpoint in &vis.manifest.checkpoints {
            for (number, &shot) in (1..).zip(&checkpoint.pictures) {
                let suffix = if number == 1 { String::new() } else { format!("+{number}") };
                let (name, selector) =
                    (checkpoint.name.clone() + &suffix, checkpoint.selector.clone());
                entries.push(Entry { name, selector, shot });
            }
        }
        let environment = Some(vis.environment().blame(Error::Input, &path)?);
        Ok(Self {
            entries,
            environment,
            path,
            store: Store::Vis(Album { folder: None, vis: Some(vis) }),
        })
    }

    pub fn hashes(&self) -> impl Iterator<Item = (&str, PixelHash)> {
        self.entries.iter().map(|entry| (entry.name.as_str(), entry.shot.hash))
    }

    pub fn view(&mut self, index: usize) -> Result<Side> {
        let picture = match &mut self.store {
            Store::Vis(album) => {
                return album.view(&self.entries[index].shot).blame(Error::Input, &self.path);
            }
            Store::Osf(recording) => recording.image(index)?.picture(),
            Store::Png(picture) => picture.clone(),
        };
        Ok(Side { picture, tree: None })
    }

    pub fn tree(&mut self, index: usize) -> Option<crate::model::Widget> {
        let Store::Vis(album) = &mut self.store else { return None };
        album.tree(&self.entries[index].shot)
    }
}
