//! Keeps uncompressed copies of the X server's fonts, which the probe gives it in their place.
//! Inflating the fonts of a UTF-8 font set is otherwise a large part of starting a program.

use super::{Folder, Variables, cache};
use crate::probe::{CACHE_VARIABLE, FontCopy, SERVER_FILES};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

const LARGEST_FONT: u64 = 32 << 20;

/// `variables` are the server's.
pub fn offer_copies(variables: &mut Variables) {
    cache::folder().inspect(|it| variables.set(&*CACHE_VARIABLE.to_string_lossy(), it));
}

/// The files that the server has opened so far.
pub fn opened(folder: &Folder) -> Vec<PathBuf> {
    let list = std::fs::read_to_string(folder.join(SERVER_FILES)).unwrap_or_default();
    list.split_terminator('\0').map(PathBuf::from).collect()
}

pub fn keep_copies(folder: &Folder) {
    let packed =
        opened(folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "gz"));
    packed.for_each(|path| _ = keep_copy(&path));
}

/// The server goes by a font's name, so the copy is still gzip, of stored blocks.
fn keep_copy(path: &Path) -> Option<()> {
    let (file, mut trailer) = (std::fs::File::open(path).ok()?, [0; 8]);
    file.read_exact_at(&mut trailer, file.metadata().ok()?.len().checked_sub(8)?).ok()?;
    let name = FontCopy(trailer).to_string();
    (!cache::folder()?.join(&name).exists()).then_some(())?;
    cache::store(&name, || {
        let mut font = Vec::new();
        GzDecoder::new(file).take(LARGEST_FONT).read_to_end(&mut font).ok()?;
        let mut copy = GzEncoder::new(Vec::new(), Compression::none());
        copy.write_all(&font).ok()?;
        copy.finish().ok().filter(|copy| copy.ends_with(&trailer))
    })
}
