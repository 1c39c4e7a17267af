//! What a run found, and the folder that keeps it.

mod causes;
mod folder;
mod model;
mod open;

pub use causes::{Cause, Causes};
pub use folder::{DEFAULT_FOLDER, ResultsFolder, RunFolder, SUMMARY_FILE, replace_file, safe_name};
pub use model::{
    Advice, Counts, OUTPUT_FILE, OUTPUT_NAME, PictureChange, Place, Problem, ProblemKind, Purpose,
    RESULTS_VERSION, Recording, Remedy, Results, Run, Shard, Status, TestResult, Verdict,
    WHOLE_RUN,
};
pub use open::{Open, OpenFailure};
