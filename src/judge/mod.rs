//! Judges one play of a test: its pictures at each checkpoint, and its output at the end.
//!
//! A judge changes no baseline unless a person tells it to. It leaves what it saw in the test's
//! results folder, from where [`store_recording`] and `xqa accept` take it.

mod advice;
mod ask;
mod checkpoint;
mod film;
mod finish;
mod lines;
mod matching;
mod numbers;
mod osf;
mod output;
mod pending;
mod pids;
mod problems;
mod remarks;
mod secrets;
mod steady;
mod store;
mod versions;

pub use crate::results::{Place, Verdict};
pub use crate::visual::{Baseline, Tolerance};
pub use ask::{Answer, Person, Question};
pub use osf::OsfVerdict;
pub use pending::{Choice, Pending, Taking};
pub use store::store_recording;
pub use versions::compare_baselines;

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::model::Widget;
use crate::results::{Advice, Problem, ProblemKind};
use crate::suite::Secrets;
use crate::visual::{Album, Checkpoint, Digest, Picture, PixelHash, Rules, Snapshot, Vis};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// The first play of `-r`.
    Record,
    /// The second play of `-r`, which is compared with the first.
    Confirm,
    #[default]
    Compare,
    /// `-c`: opens no `.vis`, and compares the `.prt` only if there is one.
    NoPictures,
    /// `-m`: compares, and asks a person about each difference.
    Ask,
}

impl Mode {
    fn records(self) -> bool {
        matches!(self, Self::Record | Self::Confirm)
    }

    /// What a picture or the output that differs is said to have done.
    fn verb(self) -> &'static str {
        match self {
            Self::Confirm => "differs between the two plays, so nothing was recorded",
            _ => "changed",
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    pub mode: Mode,
    /// The test's own, which alone may be written.
    pub baseline: Baseline,
    /// What a platform with no baseline of its own is compared with.
    pub shared: Option<Baseline>,
    /// Why the baseline may not be written.
    pub refusal: Option<String>,
    /// `--replace-osf`
    pub replaces_osf: bool,
    /// The suite's root, whose path is no part of the output.
    pub root: PathBuf,
    pub secrets: Secrets,
    /// Whether the play is to tell which files its processes have loaded.
    pub lists_files: bool,
    /// The test's results folder. Both plays of a recording use the same one.
    pub folder: PathBuf,
    /// The test's or its program's name, for the dialog and the files of `-W`.
    pub program: String,
    /// Whether the `.prt` may start with the `#` header of QATS's recordings.
    pub classic: bool,
    /// `-a`
    pub every_pixel: bool,
    /// `-W`
    pub dump_failures: bool,
    /// `-C`; red if it is empty.
    pub colour: String,
    /// Regular expressions for volatile output, each with its replacement.
    pub patterns: Vec<(String, String)>,
    /// Regular expressions for the lines of output that are left out.
    pub ignore: Vec<String>,
    /// The relative error by which numbers in the output may differ.
    pub number_tolerance: f64,
}

impl Setup {
    fn compared(&self) -> &Baseline {
        self.shared.as_ref().unwrap_or(&self.baseline)
    }
}

/// What a checkpoint looks at. The judge asks only for what it needs: for a pass, the hash.
pub trait Scene {
    /// The picture's place on the root window.
    fn rect(&self) -> Rect;
    fn hash(&mut self) -> Result<PixelHash>;
    fn picture(&mut self) -> Result<Picture>;
    /// The widget that is pictured and all inside it, placed on the root window.
    fn widgets(&mut self) -> Result<Widget>;
    /// Every widget on the screen, since any of them may show a secret in the picture.
    fn desktop(&mut self) -> Result<Widget> {
        self.widgets()
    }
    /// For the dialog of `-m`, which explains a difference before the play has ended.
    fn environment(&mut self) -> Option<crate::visual::Environment> {
        None
    }
}

/// A `CompareVisual` or `CompareScreen`.
#[derive(Debug, Clone)]
pub struct Check<'a> {
    /// Unique in the test. One that the script does not give is numbered, as in `okButton~2`.
    pub name: &'a str,
    pub selector: &'a str,
    /// The name for QATS's lines.
    pub widget: &'a str,
    pub place: &'a Place,
    /// On the root window.
    pub masks: &'a [Rect],
    pub tolerance: Tolerance,
    pub hidden: Option<Hidden>,
    /// Whether the line has the option `shown`.
    pub allows_hidden: bool,
}

/// The part of a widget that is not in its picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hidden {
    pub pixels: u64,
    /// What hides it, in words that follow "by", such as `the screen's edge`.
    pub by: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Ending<'a> {
    /// Without xqa's remarks.
    pub output: &'a [u8],
    /// The process ids that the output may hold.
    pub pids: &'a [i32],
    /// That of `${port}`, which varies as process ids do.
    pub port: Option<u16>,
    /// The desktop's folder, as its programs see it.
    pub desktop: &'a str,
    /// The names under which they see the folders of the checkout, each with its real path, the
    /// innermost first.
    pub aliases: &'a [(String, String)],
    /// Whether the script played to its end, with no failure but the judge's own.
    pub complete: bool,
}

impl<'a> Ending<'a> {
    /// A complete play that printed `output`, and nothing that the machine chose.
    pub fn of(output: &'a [u8]) -> Self {
        Self { output, pids: &[], port: None, desktop: "<desktop>", aliases: &[], complete: true }
    }
}

/// A checkpoint of this play.
struct Seen {
    /// It has exactly one picture.
    checkpoint: Checkpoint,
    place: Place,
    /// Of the picture, on the root window.
    origin: Point,
    rules: Rules,
    /// The recorded checkpoint that it has been found to pass against.
    passes: Option<usize>,
    answer: Option<Answer>,
    /// Why its picture may not become a baseline.
    refusal: Option<String>,
    hidden: Option<Hidden>,
}

pub struct Judge {
    setup: Setup,
    person: Option<Box<dyn Person>>,
    snapshot: Snapshot,
    album: Album,
    /// What this play is compared with.
    recorded: matching::Recorded,
    /// The first play, when this is the second.
    first_play: Option<Pending>,
    /// Why the `.vis` cannot be used.
    vis_fault: Option<io::Error>,
    /// How many images there are, when the `.vis` is OSF's.
    osf_images: Option<usize>,
    remarks: Vec<remarks::Remark>,
    advice: Vec<Advice>,
    loaded: std::collections::BTreeSet<String>,
    seen: Vec<Seen>,
    /// The names of the pictures that this play need not reach.
    excused: std::collections::HashSet<String>,
    checkpoints: usize,
    problems: Vec<Problem>,
    notes: Vec<String>,
    /// The lines for the answers that a person gave once the play had ended.
    late_answers: String,
    environment_changes: Vec<String>,
    lines: lines::Lines,
    film: film::Film,
    route: Digest,
    last_step: Digest,
    is_step_off_route: bool,
}

impl Judge {
    pub fn new(setup: Setup) -> Result<Self> {
        fs_err::create_dir_all(&setup.folder)?;
        let snapshot = setup.compared().read();
        let (mut vis, vis_fault) = match setup.mode {
            Mode::NoPictures => (None, None),
            _ => match snapshot.try_clone_vis().and_then(Vis::open) {
                Ok(vis) => (Some(vis), None),
                Err(_) if crate::visual::osf::Recording::is_at(&setup.compared().vis) => {
                    (None, Some(io::Error::other("it is a QATS recording, for a classic test")))
                }
                Err(_) if crate::visual::is_lfs_pointer(&setup.compared().vis) => {
                    (None, Some(io::Error::new(io::ErrorKind::ResourceBusy, "Git LFS")))
                }
                Err(fault) => (None, Some(fault)),
            },
        };
        let recording = setup.mode.records();
        if recording {
            // A recording reuses the old file's pictures, but must mend a damaged one.
            vis.take_if(|vis| !vis.is_whole());
        }
        let first_play = (setup.mode == Mode::Confirm).then(|| Pending::load(&setup.folder));
        let first_play = first_play.transpose()?;
        let checkpoints = match (&first_play, &vis) {
            (Some(first), _) => first.rows.iter().filter_map(|row| row.new.clone()).collect(),
            (None, Some(vis)) => vis.manifest.checkpoints.clone(),
            (None, None) => Vec::new(),
        };
        Ok(Self {
            person: None,
            snapshot,
            album: Album { folder: Some(setup.folder.clone()), vis },
            recorded: matching::Recorded::new(checkpoints),
            first_play,
            vis_fault: vis_fault.filter(|_| !recording),
            osf_images: None,
            remarks: Vec::new(),
            advice: Vec::new(),
            loaded: Default::default(),
            seen: Vec::new(),
            excused: Default::default(),
            checkpoints: 0,
            problems: Vec::new(),
            notes: Vec::new(),
            late_answers: String::new(),
            environment_changes: Vec::new(),
            lines: lines::Lines::default(),
            film: film::Film::default(),
            route: Digest::default(),
            last_step: Digest::default(),
            is_step_off_route: false,
            setup,
        })
    }

    /// Notes the files that the processes have mapped, if the play is to tell them.
    pub fn note_loaded_files(&mut self, pids: impl FnOnce() -> Vec<i32>) {
        for pid in self.setup.lists_files.then(pids).unwrap_or_default() {
            let maps = std::fs::read_to_string(format!("/proc/{pid}/maps")).unwrap_or_default();
            self.loaded
                .extend(maps.lines().filter_map(|line| Some(line[line.find('/')?..].to_owned())));
        }
    }

    /// For a picture in a branch of an optional `If` that is not taken.
    pub fn excuse(&mut self, picture: &str) {
        self.excused.insert(picture.into());
    }

    /// For a step that only some plays have, and by which no later picture may therefore be known.
    pub fn leave_step_off_route(&mut self) {
        self.is_step_off_route = true;
    }

    /// Follows every command, with the rows of the screen that changed since the last call.
    pub fn step<'a>(
        &mut self,
        place: &Place,
        screen: (u32, u32),
        changed_rows: impl IntoIterator<Item = (u32, &'a [u32])>,
    ) {
        if !std::mem::take(&mut self.is_step_off_route) {
            let words = place.text.split_whitespace().take_while(|word| !word.starts_with('#'));
            self.last_step =
                words.fold(Digest::default(), |so_far, word| so_far.then(word.as_bytes()));
            self.route = self.route.then(&self.last_step.0.to_le_bytes());
        }
        // Between pictures, nothing says where on the screen a secret is.
        if self.setup.secrets.is_empty() {
            self.film.add(place, screen, changed_rows);
        }
    }
}

/// Names a baseline file that cannot be used, and the remedy.
fn baseline_problem(path: &Path, fault: &io::Error) -> Problem {
    let path = crate::base::source::shown(path);
    let message = match fault.kind() {
        io::ErrorKind::NotFound => format!(
            "the baseline {path} is missing; record it with `xqa -r`, or take this run's with \
             `xqa accept`"
        ),
        io::ErrorKind::Unsupported => format!(
            "the baseline {path} is from a newer xqa: {fault}; upgrade xqa, or record it again \
             with `xqa -r`"
        ),
        io::ErrorKind::ResourceBusy => {
            format!("the baseline {path} is a Git LFS pointer; fetch it with `git lfs pull`")
        }
        _ => format!(
            "the baseline {path} cannot be read: {fault}; restore it, or record it again with \
             `xqa -r`"
        ),
    };
    Problem::new(ProblemKind::Baseline, message)
}
