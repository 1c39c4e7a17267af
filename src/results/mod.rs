//! What a run found, and the folder that keeps it.

mod folder;
mod model;

pub use folder::{DEFAULT_FOLDER, ResultsFolder, RunFolder, replace_file, safe_name};
pub use model::{
    Counts, OUTPUT_FILE, OUTPUT_NAME, PictureChange, Place, Problem, ProblemKind, RESULTS_VERSION,
    Results, Run, Shard, Status, TestResult, Verdict,
};
