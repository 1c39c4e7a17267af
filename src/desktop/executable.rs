//! Finds a program's file, and tells from it what the program needs and allows.

use crate::base::error::{Error, Result};
use crate::probe::PAGE_FILE;
use elf::{ElfStream, abi, endian::AnyEndian, file::Class};
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Libraries that bring in neither OpenGL nor a toolkit that uses D-Bus.
const PLAIN_LIBRARIES: &[&str] = &[
    "libX",
    "libMrm.",
    "libUil.",
    "libICE.",
    "libSM.",
    "libxkbfile.",
    "libfontconfig.",
    "libfreetype.",
    "libpng",
    "libjpeg.",
    "libz.",
    "libtinfo.",
    "libutempter.",
    "libc.",
    "libm.",
    "libdl.",
    "libpthread.",
    "librt.",
    "libstdc++.",
    "libgcc_s.",
    "ld-linux",
];

pub fn is_executable(path: &Path) -> bool {
    std::fs::metadata(path)
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Looks in `folder`, then, for a bare name, along `search_path`.
pub fn find(name: &str, folder: Option<&Path>, search_path: Option<&OsStr>) -> Option<PathBuf> {
    let along_path =
        search_path.filter(|_| !name.contains('/')).into_iter().flat_map(std::env::split_paths);
    let places = folder.map(Path::to_owned).into_iter().chain(along_path);
    let mut candidates =
        places.map(|place| place.join(name)).chain(name.starts_with('/').then(|| name.into()));
    std::path::absolute(candidates.find(|path| is_executable(path))?).ok()
}

/// A program that xqa itself needs.
pub fn require(name: &str, package: &str) -> Result<PathBuf> {
    find(name, None, std::env::var_os("PATH").as_deref()).ok_or_else(|| {
        Error::Machine(format!("`{name}` is not in PATH; install the package {package}"))
    })
}

fn open(path: &Path) -> Option<ElfStream<AnyEndian, File>> {
    ElfStream::open_stream(File::open(path).ok()?).ok()
}

fn is_go(file: &mut ElfStream<AnyEndian, File>) -> bool {
    matches!(file.section_header_by_name(".go.buildinfo"), Ok(Some(_)))
}

/// Whether it links to Xlib, Xt or Motif and to nothing that could load more of a desktop.
pub fn is_plain_x_program(path: &Path) -> bool {
    let libraries = || {
        let mut file = open(path)?;
        let needed = file.dynamic().ok()??.iter().filter(|entry| entry.d_tag == abi::DT_NEEDED);
        let offsets: Vec<_> = needed.map(|entry| entry.d_val() as usize).collect();
        let table = *file.section_header_by_name(".dynstr").ok()??;
        let names = file.section_data_as_strtab(&table).ok()?;
        offsets
            .into_iter()
            .map(|offset| names.get(offset).ok().map(str::to_owned))
            .collect::<Option<Vec<_>>>()
    };
    libraries().is_some_and(|names| {
        names.iter().any(|name| name.starts_with("libX"))
            && names.iter().all(|name| PLAIN_LIBRARIES.iter().any(|plain| name.starts_with(plain)))
    })
}

/// Why the probe cannot govern this program's time, if it cannot; it completes "it is …".
pub fn obstacle(path: &Path) -> Option<&'static str> {
    let mut file = open(path)?;
    if file.ehdr.class == Class::ELF32 {
        Some("a 32-bit program")
    } else if !file.segments().iter().any(|segment| segment.p_type == abi::PT_INTERP) {
        Some("statically linked")
    } else if is_set_id(path) {
        Some("setuid or setgid")
    } else {
        is_go(&mut file).then_some("written in Go, whose runtime bypasses the C library")
    }
}

/// Whether it has Rust's `rustix`, which makes system calls by itself. Such a program uses the C
/// library too, so nothing else tells.
pub fn makes_own_file_calls(path: &Path) -> bool {
    let search = || {
        let mut file = open(path)?;
        let mut has = |section: &str, mark: &[u8]| {
            let section = *file.section_header_by_name(section).ok()??;
            memchr::memmem::find(file.section_data(&section).ok()?.0, mark)
        };
        // Rust's standard library imports this, and few others do.
        has(".dynstr", b"gnu_get_libc_version")?;
        has(".rodata", b"/backend/linux_raw/")
    };
    search().is_some()
}

pub fn is_set_id(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o6000 != 0)
}

/// Whether a running process has the probe and can be governed by it.
pub fn is_entered(pid: i32) -> bool {
    let has_page = match std::fs::read(format!("/proc/{pid}/maps")) {
        Ok(maps) => {
            maps.is_empty() || String::from_utf8_lossy(&maps).contains(&format!("/{PAGE_FILE}\n"))
        }
        Err(error) => error.kind() != std::io::ErrorKind::PermissionDenied,
    };
    has_page && !open(format!("/proc/{pid}/exe").as_ref()).is_some_and(|mut file| is_go(&mut file))
}
