//! `Table`: rows of values, as a spreadsheet saves them.

use crate::base::error::{Blame, Error, Result};
use crate::base::source::{Source, shown};
use std::collections::{BTreeMap, HashSet};

/// A row's first cell, and all its cells by the names of their columns.
pub type Row = (String, BTreeMap<String, String>);

/// The separator of the cells, and the text from the line of names on.
fn separator(text: &str, is_tsv: bool) -> (u8, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    if let Some(&[named]) = first.strip_prefix("sep=").map(str::as_bytes) {
        return (named, rest);
    }
    let unquoted: String = first.split('"').step_by(2).collect();
    let found = [b'\t', b';', b','].into_iter().find(|&it| unquoted.contains(char::from(it)));
    (found.unwrap_or(if is_tsv { b'\t' } else { b',' }), text)
}

pub fn rows(source: &std::sync::Arc<Source>, most: usize) -> Result<Vec<Row>> {
    for (start, line) in source.lines() {
        source.at(start..start + line.len()).require_utf8()?;
    }
    let file = shown(&source.path);
    let is_tsv = source.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tsv"));
    let (separator, text) = separator(source.text.trim_start_matches('\n'), is_tsv);
    let lines_before = source.text[..source.text.len() - text.len()].matches('\n').count() as u64;
    // A quote that is never closed swallows this last line.
    let text = format!("{text}\n\0");
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let (mut names, mut is_padded) = (Vec::<String>::new(), false);
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record.blame(Error::Input, &file)?;
        let line = lines_before + record.position().map_or(0, csv::Position::line);
        let refuse = |why: String| Err(Error::Input(format!("{file}:{line}: {why}")));
        if record.iter().any(|cell| cell.ends_with("\n\0")) {
            return refuse("the closing \" is missing".into());
        }
        let Some(filled) = Vec::from_iter(&record)
            .iter()
            .rposition(|cell| !cell.trim().is_empty() && *cell != "\0")
        else {
            continue;
        };
        if names.is_empty() {
            names = record.iter().take(filled + 1).map(|name| name.trim().into()).collect();
            is_padded = record.iter().any(|name| name != name.trim());
            let mut distinct = HashSet::new();
            if names.iter().any(|name| name.is_empty() || !distinct.insert(name)) {
                return refuse("each column needs a name of its own in this line".into());
            }
            continue;
        }
        if record.len() < names.len() || filled >= names.len() {
            let (cells, columns) = (record.len(), names.len());
            return refuse(format!("the table has {columns} columns, but this row has {cells}"));
        }
        let name = record[0].trim().to_owned();
        if name.is_empty() || !seen.insert(name.clone()) {
            return refuse(format!(
                "the first cell names a row's test, and `{name}` is not unique"
            ));
        }
        if rows.len() == most {
            return refuse(format!("a table is limited to {most} rows"));
        }
        let cells = record.iter().map(|cell| if is_padded { cell.trim() } else { cell }.into());
        rows.push((name, names.iter().cloned().zip(cells).collect()));
    }
    match rows.is_empty() {
        true => Err(Error::Input(format!("{file} has no rows below its line of names"))),
        false => Ok(rows),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &[u8]) -> Result<Vec<Row>> {
        rows(&Source::new("t.csv".as_ref(), text)?, 3)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_rows() {
        let clean = read(b"name\tx\na\t1 2\nb\t\n").unwrap();
        assert_eq!((&*clean[0].0, &*clean[0].1["x"], &*clean[1].1["x"]), ("a", "1 2", ""));
        for text in [
            "\u{feff}name,x\r\na,1 2\r\nb,\r\n,\r\n",
            "\"name\";\"x\"\n\"a\";\"1 2\"\n\"b\";\"\"",
            "sep=|\nname|x\na|1 2\nb|\n",
            "\nname, x\ra, 1 2\r\rb, \r",
            "name,x,,\na,1 2,,\nb,,,\n",
        ] {
            assert_eq!(read(text.as_bytes()).unwrap(), clean, "{text}");
        }
    }

    #[test]
    fn a_doubtful_table_is_refused_at_its_line() {
        for (text, why) in [
            (&b"n,x\na,1,5\n"[..], "t.csv:2: the table has 2 columns"),
            (b"n,x\na\n", "this row has 1"),
            (b"n,x\na,\"1\nb,2\n", "t.csv:2: the closing"),
            (b"n,x\na,1\na,2\n", "t.csv:3: the first cell"),
            (b"n,n\na,1\n", "a name of its own"),
            (b"n,x\n", "no rows"),
            (b"n\na\nb\nc\nd\n", "limited to 3"),
            (b"n\n\xe9\n", "not UTF-8"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(why), "{error}");
        }
    }
}
