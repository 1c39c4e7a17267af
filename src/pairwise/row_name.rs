//! A row's name, such as `find@Locale=de,Theme=dark`. It holds all of the row's values and nothing
//! of its position, so it outlives changes to the model, and the values can be read back from it.

use super::table::{Cell, Table};
use std::path::{Path, PathBuf};

/// With an extension, this still fits the 255 bytes of a file name.
const PIECE_BYTES: usize = 200;
/// Starts each further piece of a long name, so that none is hidden or is `..`.
const CONTINUED: char = '+';

pub fn escape(text: &str) -> String {
    let escape = |c: char| match c.is_alphanumeric() || "-_.+~".contains(c) {
        true => c.to_string(),
        false => c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    };
    text.chars().map(escape).collect()
}

fn unescape(text: &str) -> Option<String> {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

/// Result parameters follow from the others, and are left out.
pub fn of(stem: &str, table: &Table, row: &[Cell]) -> String {
    let mut cells: Vec<_> =
        table.names.iter().zip(row).filter(|(name, _)| !name.starts_with('$')).collect();
    cells.sort_by_key(|&(name, _)| name);
    let pairs =
        cells.iter().map(|(name, cell)| format!("{}={}", escape(name), escape(&table.spell(cell))));
    format!("{stem}@{}", Vec::from_iter(pairs).join(","))
}

/// The stem, and each parameter with its value. `None` if this is no row's name.
pub fn parse(name: &str) -> Option<(&str, Vec<(String, String)>)> {
    let (stem, pairs) = name.rsplit_once('@')?;
    let pair = |pair: &str| {
        pair.split_once('=').and_then(|(name, value)| unescape(name).zip(unescape(value)))
    };
    Some((stem, pairs.split(',').map(pair).collect::<Option<_>>()?))
}

/// The row's file. A name too long for one continues in folders.
pub fn to_path(mut name: &str, extension: &str) -> PathBuf {
    let mut path = String::new();
    while name.len() > PIECE_BYTES {
        let (piece, rest) = name.split_at(name.floor_char_boundary(PIECE_BYTES));
        path += &format!("{piece}/{CONTINUED}");
        name = rest;
    }
    format!("{path}{name}.{extension}").into()
}

pub fn from_path(path: &Path) -> Option<String> {
    Some(path.to_str()?.rsplit_once('.')?.0.replace(&format!("/{CONTINUED}"), ""))
}
