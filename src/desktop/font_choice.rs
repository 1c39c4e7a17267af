//! Gives programs a fontconfig set-up of xqa's own. The machine's has a file from each font package,
//! by which a newly installed font takes over generic names and other fonts' names.

use super::{Folder, Variables};
use crate::base::error::{Error, Result};
use crate::base::source::shown;
use std::path::PathBuf;

const RULES: &str = include_str!("fonts.conf");
const USUAL_FOLDERS: &str = r#"<dir>/usr/share/fonts</dir><dir>/usr/local/share/fonts</dir>
  <dir prefix="xdg">fonts</dir><dir>~/.fonts</dir>"#;

/// `only` is the setting `fonts`.
pub fn configure(folder: &Folder, variables: &mut Variables, only: &[PathBuf]) -> Result<()> {
    if let Some(missing) = only.iter().find(|it| !it.is_dir()) {
        return Err(Error::Input(format!("`fonts`: there is no folder {}", shown(missing))));
    }
    let element = |path: &PathBuf| {
        format!("<dir>{}</dir>", path.to_string_lossy().replace('&', "&amp;").replace('<', "&lt;"))
    };
    let folders = if only.is_empty() {
        USUAL_FOLDERS.into()
    } else {
        only.iter().map(element).collect::<String>()
    };
    let path = folder.runtime().join("fonts.conf");
    fs_err::write(&path, RULES.replace("<dir/>", &folders))?;
    variables.set_default("FONTCONFIG_FILE", path);
    Ok(())
}
