//! Recognises the baselines of other platforms.
//!
//! `visuals/rhel9/find.vis` is the baseline of `find` on the platform `rhel9`, and equally that of
//! `rhel9/find` on none. Nothing lists a suite's platforms, so only its tests' names can tell.

use super::prune::real;
use crate::suite::{Options, Suite};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Marks the place of the platform in a baseline's path.
const ANY: &str = "xqa-any-platform";

/// For each folder that platforms lie in, the baselines that one of them would have.
pub struct Platforms(HashMap<PathBuf, HashSet<String>>);

#[derive(Default)]
pub struct Foreign {
    platforms: HashSet<PathBuf>,
    /// Folders that runs with no platform record into. Those below may be a platform's.
    plain: HashSet<PathBuf>,
}

impl Foreign {
    pub fn holds(&self, folder: &Path) -> bool {
        self.plain.contains(folder) || folder.ancestors().any(|it| self.platforms.contains(it))
    }
}

/// All rows of a matrix count as one, since each platform may have other rows.
fn key(baseline: &Path) -> String {
    baseline.to_string_lossy().split('@').next().unwrap_or_default().into()
}

impl Platforms {
    /// The options with which to read the suites for [`Self::new`].
    pub fn on_any(options: &Options) -> Options {
        let mut options = options.clone();
        options.settings.push(format!("platform={ANY}"));
        options
    }

    pub fn new<'a>(suites: impl Iterator<Item = &'a Suite>) -> Self {
        let mut places = HashMap::<_, HashSet<_>>::new();
        for path in suites.flat_map(|suite| &suite.tests).flat_map(|it| [&it.vis, &it.prt]) {
            if let Some(platform) = path.ancestors().find(|it| it.ends_with(ANY))
                && let (Some(place), Ok(below)) = (platform.parent(), path.strip_prefix(platform))
            {
                places.entry(real(place)).or_default().insert(key(below));
            }
        }
        Self(places)
    }

    /// The folders in which one of the `unused` files would serve a platform other than `own`.
    pub fn others<'a>(
        &self,
        own: Option<&str>,
        unused: impl Iterator<Item = &'a PathBuf>,
    ) -> Foreign {
        let mut foreign = Foreign::default();
        for file in unused {
            for (place, baselines) in file.ancestors().filter_map(|it| self.0.get_key_value(it)) {
                let mut below = file.strip_prefix(place).unwrap_or(file).iter();
                if own.is_some() && baselines.contains(&key(below.as_path())) {
                    foreign.plain.extend(file.parent().map(PathBuf::from));
                }
                if let Some(platform) = below.next().filter(|it| it.to_str() != own)
                    && baselines.contains(&key(below.as_path()))
                {
                    foreign.platforms.insert(place.join(platform));
                }
            }
        }
        foreign
    }
}
