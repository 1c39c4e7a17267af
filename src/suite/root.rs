//! A suite's root and settings, and how a script or an entry in it becomes a test.

use super::entry::{Entry, either_case};
use super::{Instructions, Options, Test};
use crate::base::error::{Blame, Error, Result};
use crate::script::{Command, Script};
use crate::settings::Settings;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Root {
    /// The folder of the nearest `xqa.toml`, or else the current one.
    pub folder: PathBuf,
    /// Those of `xqa.toml` and the command line.
    pub settings: Settings,
    options: Options,
    caller_autovpath: Option<PathBuf>,
}

fn may_be_baseline(word: &str) -> bool {
    word.ends_with(".vis") || word.ends_with(".prt")
}

/// What follows the `=` of an option, or else the whole word.
fn value_of(word: &str) -> &str {
    word.split_once('=').map_or(word, |(_, value)| value)
}

/// A script's fixtures, and the files that it names in full and that could be taken for baselines.
fn inputs_of(script: &Script) -> Vec<PathBuf> {
    let header = &script.header;
    let commands = script.commands().flat_map(|command| match command {
        Command::Launch(words) | Command::Run(words) | Command::System(words) => &words[..],
        _ => &[],
    });
    let hooks = header.setup.iter().chain(&header.assess).flat_map(|hook| &hook.words);
    let words = commands.chain(hooks).chain(header.env.iter().map(|(_, value)| value));
    let words = words.flat_map(|word| word.split_whitespace().chain([word.as_str()]));
    let named = words.filter(|word| may_be_baseline(word)).map(|word| Path::new(value_of(word)));
    let fixtures = header.fixtures.iter().map(|fixture| fixture.source.as_path());
    fixtures.chain(named.filter(|path| path.is_absolute())).flat_map(Path::canonicalize).collect()
}

impl Root {
    /// The suite that holds `folder`, a real path.
    pub fn of(folder: &Path, options: &Options) -> Result<Self> {
        let here = std::env::current_dir().blame(Error::Input, "the current folder")?;
        let marked = folder.ancestors().find(|folder| folder.join("xqa.toml").is_file());
        let mut settings = match marked {
            Some(root) => Settings::load(&root.join("xqa.toml"))?,
            None => Settings::default(),
        };
        options.apply(&mut settings)?;
        super::Secrets::named(&settings.secrets).remember();
        let autovpath = std::env::var_os("AUTOVPATH").filter(|path| !path.is_empty());
        let unmarked = if folder.starts_with(&here) { &here } else { folder };
        Ok(Self {
            folder: marked.unwrap_or(unmarked).to_owned(),
            settings,
            options: Options {
                visuals: options.visuals.as_ref().map(|it| here.join(it)),
                ..options.clone()
            },
            caller_autovpath: autovpath.map(|path| here.join(path)),
        })
    }

    /// The one suite that holds all of `folders`.
    pub(super) fn holding<'a>(
        folders: impl Iterator<Item = &'a Path> + Clone,
        options: &Options,
    ) -> Result<Self> {
        let shared =
            |a: &'a Path, b: &Path| a.ancestors().find(|it| b.starts_with(it)).unwrap_or(a);
        let root = Self::of(folders.clone().reduce(shared).unwrap_or(Path::new("/")), options)?;
        let mut between = folders.flat_map(|it| it.ancestors().take_while(|&it| it != root.folder));
        match between.find(|folder| folder.join("xqa.toml").is_file()) {
            Some(other) => Err(Error::Input(format!(
                "{} has its own xqa.toml; a run takes the tests of one suite",
                crate::base::source::shown(other)
            ))),
            None => Ok(root),
        }
    }

    /// The test that a script with a `Launch` is.
    pub fn script_test(&self, path: &Path, script: &Script) -> Result<Test> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut test =
            self.test(path.parent().unwrap_or(path), &stem, path.into(), Some(script))?;
        self.place_baseline(&mut test, None, |folder| {
            (folder.join(format!("{stem}.vis")), folder.join(format!("{stem}.prt")))
        });
        Ok(test)
    }

    /// The test that an entry is. `env` is what its `RUN.custom` sets.
    pub(super) fn entry_test(
        &self,
        folder: &Path,
        entry: Entry,
        script: Option<&Script>,
        env: &[(String, String)],
    ) -> Result<Test> {
        if let Some(matrix) = script.and_then(|script| script.header.matrix.as_ref()) {
            let why = "`Matrix` needs a script with its own `Launch`; see `xqa pict --run-custom`";
            return Err(matrix.position.error(why));
        }
        let mut test = self.test(folder, entry.name(), entry.script_in(folder), script)?;
        let base = entry.base_name();

        let autovpath = env.iter().rev().find(|(name, _)| name == "AUTOVPATH");
        let autovpath = autovpath.filter(|it| !it.1.is_empty()).map(|(_, path)| folder.join(path));
        let prefixes = autovpath.is_some() || self.caller_autovpath.is_some();
        let baseline = |baselines: &Path, named: &Option<String>, extension| match named {
            // As in QATS, AUTOVPATH goes in front of an absolute name too.
            Some(name) if prefixes => baselines.join(name.trim_start_matches('/')),
            Some(name) => baselines.join(name),
            None => baselines.join(format!("{base}.{extension}")),
        };
        self.place_baseline(&mut test, autovpath, |folder| {
            (baseline(folder, &entry.vis, "vis"), baseline(folder, &entry.prt, "prt"))
        });
        let arguments = entry.program[1..].iter().filter(|word| may_be_baseline(word));
        test.inputs.extend(arguments.flat_map(|word| folder.join(value_of(word)).canonicalize()));

        let opened_as = PathBuf::from(entry.instructions.clone().unwrap_or(format!("{base}.Dat")));
        test.instructions =
            either_case(&folder.join(&opened_as)).map(|source| Instructions { source, opened_as });

        let defaults = format!("./{}.defaults", folder.file_name().unwrap_or_default().display());
        let resources =
            folder.join(&defaults).is_file().then(|| ("XFILESEARCHPATH".into(), defaults));
        let exported = env.iter().filter(|(name, _)| name != "AUTOVPATH").cloned();
        test.env.splice(0..0, resources.into_iter().chain(exported));
        Ok(Test { program: entry.program, flags: entry.flags, ..test })
    }

    fn test(
        &self,
        folder: &Path,
        stem: &str,
        path: PathBuf,
        script: Option<&Script>,
    ) -> Result<Test> {
        let no_header = Default::default();
        let header = script.map_or(&no_header, |script| &script.header);
        let mut settings = self.settings.clone();
        for line in &header.settings {
            let base = line.position.path().parent().unwrap_or(folder);
            settings.set(&line.key, &line.values, base).map_err(|why| line.position.error(why))?;
        }
        if !header.settings.is_empty() {
            self.options.apply(&mut settings)?;
        }
        Ok(Test {
            name: self.below(folder).join(stem).to_string_lossy().into_owned(),
            root: self.folder.clone(),
            folder: folder.to_owned(),
            script: path,
            classic: script.is_some_and(|script| script.classic),
            program: Vec::new(),
            instructions: None,
            env: header.env.clone(),
            vis: PathBuf::new(),
            prt: PathBuf::new(),
            shared: None,
            inputs: script.map(inputs_of).unwrap_or_default(),
            input_in_baseline: None,
            dropped: None,
            shares_baseline_with: None,
            settings,
            flags: Default::default(),
            tags: header.tags.clone(),
            requires: header.requires.clone(),
            locks: header.locks.clone(),
            row: Default::default(),
            negative: None,
        })
    }

    fn below<'a>(&self, folder: &'a Path) -> &'a Path {
        folder.strip_prefix(&self.folder).unwrap_or(Path::new(""))
    }

    /// Where the baselines of a script in `folder` would be, if it set nothing itself.
    pub fn baselines_of(&self, folder: &Path) -> PathBuf {
        let test =
            Test { folder: folder.into(), settings: self.settings.clone(), ..Test::default() };
        self.baseline_folder(&test, None, self.settings.platform.as_ref())
    }

    /// `files` gives the `.vis` and the `.prt` in a folder of baselines.
    fn place_baseline(
        &self,
        test: &mut Test,
        own_autovpath: Option<PathBuf>,
        files: impl Fn(&Path) -> (PathBuf, PathBuf),
    ) {
        let on = |platform| files(&self.baseline_folder(test, own_autovpath.clone(), platform));
        let platform = test.settings.platform.as_ref();
        let (own, shared) = (on(platform), platform.map(|_| on(None)));
        test.shared = shared.filter(|shared| shared.0 != own.0 && shared.1 != own.1);
        (test.vis, test.prt) = own;
    }

    fn baseline_folder(
        &self,
        test: &Test,
        own_autovpath: Option<PathBuf>,
        platform: Option<&String>,
    ) -> PathBuf {
        let mirrored = |top: &PathBuf| (top.clone(), self.below(&test.folder));
        // A RUN.custom names the folder of its own tests, so nothing is mirrored below that.
        let (mut folder, below) = (self.options.visuals.as_ref().map(mirrored))
            .or_else(|| self.caller_autovpath.as_ref().map(mirrored))
            .or_else(|| own_autovpath.map(|top| (top, Path::new(""))))
            .or_else(|| test.settings.visuals.as_ref().map(mirrored))
            .unwrap_or_else(|| (test.folder.clone(), Path::new("")));
        folder.extend(platform);
        folder.extend(below);
        folder
    }
}
