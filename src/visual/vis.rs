//! The `.vis` file: a zip of PNGs, widget trees and a manifest. See docs/formats.md.

use super::{Environment, PixelHash};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub const VIS_VERSION: u32 = 1;
/// Raise this whenever the pauses between steps or the order of timers change, since they decide
/// what pictures show.
pub const TIMING_VERSION: u32 = 2;

const MANIFEST: &str = "manifest.json";
const ENVIRONMENT: &str = "environment.json";
const MAX_JSON_BYTES: u64 = 32 << 20;
const MAX_PNG_BYTES: u64 = 512 << 20;

/// Stands for some bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(pub u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self::default().then(bytes)
    }

    /// Stands for what `self` does, followed by `bytes`.
    pub fn then(self, bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&digits, 16).map(Self)
    }
}

/// One picture. Entries are named after hashes alone, so no name in a file becomes a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub width: u32,
    pub height: u32,
    pub hash: PixelHash,
    pub tree: Option<Digest>,
}

impl Shot {
    pub fn of(picture: &super::Picture) -> Self {
        Self { width: picture.width, height: picture.height, hash: picture.hash(), tree: None }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub fn picture_entry(&self) -> String {
        format!("pictures/{}.png", self.hash)
    }

    pub fn tree_entry(&self) -> Option<String> {
        self.tree.map(|tree| format!("trees/{tree}.json"))
    }

    pub fn entries(&self) -> impl Iterator<Item = String> + use<> {
        [self.picture_entry()].into_iter().chain(self.tree_entry())
    }
}

/// One `CompareVisual` or `CompareScreen`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The script's own, or a numbered one such as `okButton~2`.
    pub name: String,
    pub selector: String,
    /// Stands for all the steps before it. With `after`, it finds a numbered checkpoint again in
    /// an edited script.
    pub route: Digest,
    /// Stands for the last step before it.
    pub after: Digest,
    /// Whether the test had secrets, which were taken out of its pictures.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub concealed: bool,
    /// The right answers, of which there is at least one.
    pub pictures: Vec<Shot>,
}

impl Checkpoint {
    /// For a numbered name, which changes when a checkpoint is added before it, the rest.
    pub fn stem(&self) -> Option<&str> {
        self.name.split_once('~').map(|(stem, _)| stem)
    }

    /// All that a comparison depends on.
    fn content(&self) -> impl PartialEq {
        let hashes = Vec::from_iter(self.pictures.iter().map(|shot| shot.hash));
        (&self.name, &self.selector, self.concealed, hashes)
    }

    pub fn shot(&self, hash: PixelHash) -> Option<&Shot> {
        self.pictures.iter().find(|shot| shot.hash == hash)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub timing: u32,
    pub checkpoints: Vec<Checkpoint>,
}

impl Manifest {
    pub fn new(checkpoints: Vec<Checkpoint>) -> Self {
        Self { version: VIS_VERSION, timing: TIMING_VERSION, checkpoints }
    }

    fn entries(&self) -> BTreeSet<String> {
        self.checkpoints.iter().flat_map(|point| &point.pictures).flat_map(Shot::entries).collect()
    }

    /// Whether the two have the same pictures under the same names, whatever led to them.
    pub fn shows_the_same(&self, other: &Self) -> bool {
        self.checkpoints
            .iter()
            .map(Checkpoint::content)
            .eq(other.checkpoints.iter().map(Checkpoint::content))
    }
}

/// Parses a stored JSON object, and refuses one whose `version` is past `newest`.
pub fn parse_versioned<T: DeserializeOwned>(json: &[u8], newest: u32) -> io::Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let Header { version } = serde_json::from_slice(json)?;
    if version > newest {
        let cause = format!("its format is version {version}, and this xqa reads up to {newest}");
        return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
    }
    Ok(serde_json::from_slice(json)?)
}

/// Reads all of the entry `name`, unless it is larger than one of its kind may be.
pub(super) fn read_entry(name: &str, source: impl Read) -> io::Result<Vec<u8>> {
    let limit = if name.ends_with(".png") { MAX_PNG_BYTES } else { MAX_JSON_BYTES };
    let mut bytes = Vec::new();
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("{name} is past the limit of {} MB", limit >> 20)));
    }
    Ok(bytes)
}

/// An open `.vis` file. Opening reads the manifest and nothing else.
pub struct Vis {
    pub manifest: Manifest,
    zip: ZipArchive<BufReader<File>>,
}

impl Vis {
    pub fn open(file: File) -> io::Result<Self> {
        let damaged =
            |cause| io::Error::other(format!("it is truncated, or no .vis file ({cause})"));
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let json = read_entry(MANIFEST, zip.by_name(MANIFEST).map_err(damaged)?)?;
        let manifest: Manifest = parse_versioned(&json, VIS_VERSION)?;
        if manifest.checkpoints.iter().any(|checkpoint| checkpoint.pictures.is_empty()) {
            return Err(io::Error::other("it has a checkpoint with no picture"));
        }
        Ok(Self { manifest, zip })
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    pub fn read(&mut self, name: &str) -> io::Result<Vec<u8>> {
        let entry = self.zip.by_name(name)?;
        // Stored as it is, a picture can cost no more memory than the file's own size.
        if name.ends_with(".png") && entry.size() / 64 > entry.compressed_size().max(1 << 16) {
            return Err(io::Error::other(format!("{name} unpacks past the limit")));
        }
        let size = entry.size();
        read_entry(name, entry.take(size.saturating_add(1)))
    }

    pub fn environment(&mut self) -> io::Result<Environment> {
        Ok(serde_json::from_slice(&self.read(ENVIRONMENT)?)?)
    }

    /// Whether every entry is there, with the right checksum.
    pub fn is_whole(&mut self) -> bool {
        self.manifest.entries().iter().all(|name| self.read(name).is_ok())
    }

    /// Writes a `.vis` file whose bytes depend on its content alone.
    pub fn write(
        out: impl Write + Seek,
        manifest: &Manifest,
        environment: &Environment,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> io::Result<()> {
        let mut out = Unfailing { out, position: 0, end: 0, outcome: Ok(()) };
        let mut zip = ZipWriter::new(&mut out).set_auto_large_file();
        let mut add = |name: &str, bytes: Vec<u8>| {
            let packed = name.ends_with(".png");
            let method =
                if packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options = SimpleFileOptions::default()
                .last_modified_time(zip::DateTime::DEFAULT)
                .compression_method(method);
            zip.start_file(name, options)?;
            zip.write_all(&bytes)
        };
        add(MANIFEST, serde_json::to_vec(manifest)?)?;
        add(ENVIRONMENT, serde_json::to_vec(environment)?)?;
        for name in manifest.entries() {
            add(&name, fetch(&name)?)?;
        }
        zip.finish()?;
        out.outcome
    }
}

/// Holds back the first error and carries on as if there were none. After a failed write,
/// `ZipWriter` tries to finish the file as it is dropped, and may panic at that.
struct Unfailing<W> {
    out: W,
    position: u64,
    end: u64,
    outcome: io::Result<()>,
}

impl<W: Write> Write for Unfailing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.outcome.is_ok() {
            self.outcome = self.out.write_all(bytes);
        }
        self.position += bytes.len() as u64;
        self.end = self.end.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<W: Seek> Seek for Unfailing<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => self.end.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        if self.outcome.is_ok() && position != self.position {
            self.outcome = self.out.seek(SeekFrom::Start(position)).map(drop);
        }
        self.position = position;
        Ok(position)
    }
}
