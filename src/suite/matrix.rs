//! `Matrix` and `Table`: one test for each row.

use super::{Root, Test};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::pairwise::options::{Options, Output};
use crate::pairwise::{Generator, Model, Seed, SeedReader, Table, row_name};
use crate::script::{Matrix, Script, Variables};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const MAX_ROWS: usize = 10_000;
/// Leaves room for the suite's folder in a path of 4096 bytes.
const MAX_NAME_BYTES: usize = 3_000;

/// The tests that a script is: one for each row of its matrix, or itself, as far as they launch
/// anything. What the rows include is added to `included`.
pub(super) fn tests(
    root: &Root,
    path: &Path,
    script: &Script,
    included: &mut HashSet<PathBuf>,
) -> Result<Vec<Test>> {
    let Some(matrix) = &script.header.matrix else {
        return script.launches.then(|| root.script_test(path, script)).into_iter().collect();
    };
    let (source, plain) = (Source::read(path)?, root.script_test(path, script)?);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let named = match matrix.is_table {
        true => rows_of_table(matrix, &stem),
        false => rows_of_model(matrix, &stem, &recorded_rows(&plain, &stem)),
    };
    let mut tests = Vec::new();
    for (name, variables) in named.map_err(|error| matrix.position.locate(error))? {
        if name.len() > MAX_NAME_BYTES {
            let why =
                format!("a row's names and values are over the limit of {MAX_NAME_BYTES} bytes");
            return Err(matrix.position.error(why));
        }
        let script = Script::parse(&source, &variables)?;
        included.extend(script.includes.iter().cloned());
        if !script.launches {
            continue;
        }
        let test = as_row(root.script_test(path, &script)?, &stem, &name);
        tests.push(Test { row: variables.row, negative: variables.negative, ..test });
    }
    Ok(tests)
}

/// Gives the test of the file `stem` a longer name, and a baseline of that name.
pub(super) fn as_row(mut test: Test, stem: &str, name: &str) -> Test {
    test.name += &name[stem.len()..];
    let shared = test.shared.as_mut().map(|(vis, prt)| (vis, prt));
    for (vis, prt) in [(&mut test.vis, &mut test.prt)].into_iter().chain(shared) {
        vis.set_file_name(row_name::to_path(name, "vis"));
        prt.set_file_name(row_name::to_path(name, "prt"));
    }
    test
}

/// By the names of their tests.
type Rows = BTreeMap<String, Variables>;

fn rows_of_table(table: &Matrix, stem: &str) -> Result<Rows> {
    let named = |(name, row): super::table::Row| {
        (format!("{stem}@{}", row_name::escape(&name)), Variables { row, ..Variables::default() })
    };
    Ok(super::table::rows(&Source::read(&table.model)?, MAX_ROWS)?.into_iter().map(named).collect())
}

/// Aliases and repeated values can give two rows one name, and they are then one test.
fn rows_of_model(matrix: &Matrix, stem: &str, recorded: &BTreeSet<String>) -> Result<Rows> {
    let table = rows(matrix, stem, recorded)?;
    let named = table.rows.iter().map(|row| {
        let cells = || table.names.iter().zip(row);
        // `${Answer}` is the result parameter `$Answer`, unless there is also an `Answer`.
        let results = cells().filter_map(|(name, cell)| {
            Some((name.strip_prefix('$')?.to_owned(), cell.text.clone()))
        });
        let variables = Variables {
            row: results
                .chain(cells().map(|(name, cell)| (name.clone(), cell.text.clone())))
                .collect(),
            negative: cells().find(|(_, cell)| cell.negative).map(|(name, _)| name.clone()),
            port: 0,
        };
        (row_name::of(stem, &table, row), variables)
    });
    Ok(named.collect())
}

/// The names of the script's rows that have a baseline, be it the platform's or a shared one.
pub(super) fn recorded_rows(plain: &Test, stem: &str) -> BTreeSet<String> {
    let files = [&plain.vis].into_iter().chain(plain.shared.as_ref().map(|(vis, _)| vis));
    files.filter_map(|vis| vis.parent()).flat_map(|folder| rows_in(folder, stem)).collect()
}

fn rows_in(folder: &Path, stem: &str) -> BTreeSet<String> {
    let prefix = format!("{stem}@");
    let is_row = |entry: &walkdir::DirEntry| {
        entry.depth() > 1 || entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
    };
    let entries =
        walkdir::WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_row).flatten();
    entries
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "vis" || it == "prt"))
        .filter_map(|entry| row_name::from_path(entry.path().strip_prefix(folder).ok()?))
        .filter(|name| name.rsplit_once('@').is_some_and(|(own, _)| own == stem))
        .collect()
}

fn rows(matrix: &Matrix, stem: &str, recorded: &BTreeSet<String>) -> Result<Table> {
    let words = matrix.options.iter().map(OsString::from);
    let options =
        Options::parse(&Vec::from_iter([matrix.model.clone().into()].into_iter().chain(words)))?;
    let from_clock = matrix.options.iter().any(|word| matches!(&**word, "/r" | "/R" | "-r" | "-R"));
    if from_clock || !matches!(options.output, Output::Text) {
        return Err(Error::Input(
            "`Matrix` takes /o, /d, /a, /n, /c, /e, /r:N and --effort".into(),
        ));
    }
    let model = Model::read_strictly(&matrix.model, options.syntax)?;
    let mut generator = Generator::new(&model, options.order)?;
    let (reader, mut notes) = (SeedReader::new(&model), Vec::new());
    let seed_file = options.seeds.map(|file| matrix.position.path().with_file_name(file));
    let wanted =
        seed_file.map(|file| reader.read(&file, &mut notes)).transpose()?.unwrap_or_default();
    let wanted = generator.usable(&wanted, &mut notes).into_iter().cloned().collect::<Vec<_>>();
    if let Some(note) = notes.pop() {
        return Err(Error::Input(note));
    }
    let kept: Vec<Seed> =
        recorded.iter().filter_map(|name| whole_seed(&model, &reader, name)).collect();
    let kept: Vec<Seed> = generator.usable(&kept, &mut notes).into_iter().cloned().collect();
    let mut suffices = wanted.is_empty();
    generator.verify(&kept, |_| suffices = false);

    // While a first recording is under way, or was cut short, its rows stay what they were.
    let mut table = None;
    if !suffices || !model.sub_models.is_empty() {
        let fresh = generator.generate(&wanted, options.search, &mut notes)?;
        let names: BTreeSet<_> =
            fresh.rows.iter().map(|row| row_name::of(stem, &fresh, row)).collect();
        table = kept.iter().all(|seed| names.contains(&seed.origin)).then_some(fresh);
    }
    let table = match table {
        Some(table) => table,
        None => {
            let count = kept.len();
            let mut table =
                generator.generate(&[kept, wanted].concat(), options.search, &mut notes)?;
            // Each recorded row gives its sub-models a value, so combining those anew never ends.
            if suffices && table.rows.len() > count {
                let is_recorded =
                    |row: &&Vec<_>| recorded.contains(&row_name::of(stem, &table, row));
                table.rows = table.rows.iter().filter(is_recorded).cloned().collect();
            }
            table
        }
    };
    if table.rows.len() > MAX_ROWS {
        return Err(Error::Input(format!(
            "the model gives {} rows, over the limit of {MAX_ROWS}",
            table.rows.len()
        )));
    }
    Ok(table)
}

/// `None` if the model has changed so that no row can have this name.
fn whole_seed(model: &Model, reader: &SeedReader, name: &str) -> Option<Seed> {
    let (_, pairs) = row_name::parse(name)?;
    let mut seed = reader.blank(name.to_owned());
    let is_whole =
        pairs.len() == model.parameters.iter().filter(|parameter| !parameter.is_result()).count();
    let mut set = |(name, value): &(String, String)| {
        let column = model.find(name).filter(|&column| model.parameters[column].name == *name);
        column.is_some_and(|column| reader.set_exactly(&mut seed, column, value))
    };
    (is_whole && pairs.iter().all(&mut set)).then_some(seed)
}
