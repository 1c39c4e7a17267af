//! `CompareFile`.

use crate::base::error::{Blame, Error, Result};
use crate::session::Session;
use std::io::Read;
use std::path::Path;

const LARGEST_FILE: u64 = 16 << 20;

pub fn print_file(session: &mut Session, path: &Path) -> Result<()> {
    let real = session.resolve(path);
    let mut bytes = Vec::new();
    let read = std::fs::metadata(&real).and_then(|file| {
        match file.is_file() && file.len() <= LARGEST_FILE {
            true => std::fs::File::open(&real)?.read_to_end(&mut bytes),
            false => Err(std::io::Error::other(format!(
                "it is no file of at most {} MiB",
                LARGEST_FILE >> 20
            ))),
        }
    });
    read.blame(Error::Failed, format_args!("cannot compare {}", path.display()))?;
    let name = path.display();
    if bytes.contains(&0) {
        let hash = xxhash_rust::xxh3::xxh3_64(&bytes);
        session.print(format!("File {name}: {} bytes with hash x{hash:016x}", bytes.len()));
    } else {
        let is_unfinished = bytes.last().is_some_and(|&last| last != b'\n');
        session.print(format!("File {name}:"));
        session.print(bytes);
        session.print(format!(
            "End of {name}{}",
            if is_unfinished { ", with no final newline" } else { "" }
        ));
    }
    Ok(())
}
