//! A model's rows as the entries of a `RUN.custom`.

use super::run_custom::{entry_list, join_entry};
use crate::pairwise::{Cell, Fault, Problem, Table, row_name};
use std::path::Path;

const FILE_FLAGS: [&str; 3] = ["-S", "-V", "-O"];

/// `${name}` in the command is the row's value. Baselines that it does not name are the row's own.
pub fn matrix_entries(table: &Table, command: &str) -> Result<String, Problem> {
    let bad = |why: &str| Fault::Option.because(format!("--run-custom: {why}"));
    let words = shlex::split(command).ok_or_else(|| bad("a quote is not closed"))?;
    let (program, arguments) = words.split_first().ok_or_else(|| bad("no program is named"))?;
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let mut arguments = arguments.iter().map(String::as_str);
    while let Some(word) = arguments.next() {
        match FILE_FLAGS.contains(&word) && !others.contains(&"--") {
            true => files.push((
                word,
                arguments.next().ok_or_else(|| bad(&format!("{word} needs a value")))?,
            )),
            false => others.push(word),
        }
    }
    let entry = |row: &Vec<Cell>| {
        let fill = |word: &str| substitute(word, table, row).map_err(|why| bad(&why));
        let mut entry = vec![fill(program)?];
        let script =
            files.iter().find(|file| file.0 == "-S").map_or(program.as_str(), |file| file.1);
        let stem = fill(script)?;
        let name = row_name::of(
            &Path::new(&stem).file_stem().unwrap_or_default().to_string_lossy(),
            table,
            row,
        );
        for (flag, file) in &files {
            entry.extend([flag.to_string(), fill(file)?]);
        }
        for (flag, extension) in [("-V", "vis"), ("-O", "prt")] {
            if files.iter().all(|file| file.0 != flag) {
                entry.extend([
                    flag.to_owned(),
                    row_name::to_path(&name, extension).display().to_string(),
                ]);
            }
        }
        for word in &others {
            // A value such as `-r` is the program's, not xqa's.
            let filled = fill(word)?;
            if filled != *word
                && filled.starts_with('-')
                && filled.len() == 2
                && !entry.iter().any(|it| it == "--")
            {
                entry.push("--".to_owned());
            }
            entry.push(filled);
        }
        Ok(join_entry(&entry))
    };
    Ok(entry_list(table.rows.iter().map(entry).collect::<Result<Vec<_>, Problem>>()?))
}

fn substitute(mut word: &str, table: &Table, row: &[Cell]) -> Result<String, String> {
    let mut filled = String::new();
    while let Some((before, after)) = word.split_once("${") {
        let (name, rest) = after.split_once('}').ok_or("a `${` has no `}`")?;
        let column = table.names.iter().position(|known| known == name);
        let column = column
            .or_else(|| table.names.iter().position(|known| known.strip_prefix('$') == Some(name)));
        let unknown = || {
            format!(
                "the model has no parameter `{name}`{}",
                crate::base::source::suggestion(name, &table.names)
            )
        };
        filled.extend([before, &row[column.ok_or_else(unknown)?].text]);
        word = rest;
    }
    Ok(filled + word)
}
