//! Pictures and widget trees by their hash: new ones in a folder, recorded ones in a `.vis`.

use super::vis::read_entry;
use super::{Digest, Picture, Shot, Side, Vis};
use crate::model::Widget;
use std::io;
use std::path::{Component, Path, PathBuf};

pub struct Album {
    /// It is laid out as a `.vis` file is.
    pub folder: Option<PathBuf>,
    pub vis: Option<Vis>,
}

impl Album {
    fn loose(&self, entry: &str) -> Option<PathBuf> {
        let stays_inside =
            Path::new(entry).components().all(|it| matches!(it, Component::Normal(_)));
        let path = self.folder.as_ref().filter(|_| stays_inside)?.join(entry);
        path.symlink_metadata().is_ok_and(|found| found.is_file()).then_some(path)
    }

    pub fn has(&self, entry: &str) -> bool {
        self.vis.as_ref().is_some_and(|vis| vis.has(entry)) || self.loose(entry).is_some()
    }

    pub fn read(&mut self, entry: &str) -> io::Result<Vec<u8>> {
        match (self.loose(entry), &mut self.vis) {
            (Some(path), _) => read_entry(entry, fs_err::File::open(path)?),
            (None, Some(vis)) if vis.has(entry) => vis.read(entry),
            _ => Err(io::Error::other(format!("{entry} is missing"))),
        }
    }

    /// Puts a file into the folder.
    pub fn add(&self, entry: &str, bytes: &[u8]) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Err(io::ErrorKind::Unsupported.into()) };
        let path = folder.join(entry);
        fs_err::create_dir_all(path.parent().unwrap_or(folder))?;
        fs_err::write(path, bytes)
    }

    /// Makes sure that the folder has its own copy of a shot, to be shown without the `.vis`.
    pub fn unpack(&mut self, shot: &Shot) -> io::Result<()> {
        for entry in shot.entries() {
            if self.loose(&entry).is_none() {
                let bytes = self.read(&entry)?;
                self.add(&entry, &bytes)?;
            }
        }
        Ok(())
    }

    pub fn add_tree(&self, shot: &mut Shot, tree: &Widget) -> io::Result<()> {
        let json = serde_json::to_vec(tree)?;
        shot.tree = Some(Digest::of(&json));
        let new_entry = shot.tree_entry().filter(|entry| !self.has(entry));
        new_entry.map_or(Ok(()), |entry| self.add(&entry, &json))
    }

    pub fn picture(&mut self, shot: &Shot) -> io::Result<Picture> {
        let entry = shot.picture_entry();
        let picture = Picture::from_png(&self.read(&entry)?)?;
        if (picture.size(), picture.hash()) != (shot.size(), shot.hash) {
            return Err(io::Error::other(format!("{entry} holds another picture")));
        }
        Ok(picture)
    }

    /// A tree only explains, so one that cannot be read is left out.
    pub fn tree(&mut self, shot: &Shot) -> Option<Widget> {
        serde_json::from_slice(&self.read(&shot.tree_entry()?).ok()?).ok()
    }

    pub fn view(&mut self, shot: &Shot) -> io::Result<Side> {
        Ok(Side { picture: self.picture(shot)?, tree: self.tree(shot) })
    }
}
