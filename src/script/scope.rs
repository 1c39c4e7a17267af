//! What each name in `${…}` means while a script is read.

use super::Variables;
use super::late::{FOLDERS, Meaning};
use crate::base::error::{Error, Result};
use crate::base::source::{Position, suggestion};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default)]
pub(super) struct Scope {
    pub given: Variables,
    /// Of the innermost `Call`.
    pub parameters: HashMap<String, Meaning>,
    /// Those of `Let` and `Read` so far, each with its value if the text alone gives that.
    variables: HashMap<String, Option<String>>,
    /// Those whose value has been used before the play, as a count or a picture's name.
    pub relied_on: HashSet<String>,
    pub uses_port: bool,
    /// The first use of a name that only a row can give.
    pub unknown: Option<Error>,
}

impl Scope {
    /// None for a name that is unknown.
    pub fn meaning(&mut self, name: &str, position: &Position) -> Result<Option<Meaning>> {
        let row = || self.given.row.get(name).cloned().map(Meaning::Text);
        let variable = |foreseen| Meaning::Variable { key: name.into(), foreseen };
        let own = || self.variables.get(name).cloned().map(variable);
        let folder = || Some(variable(Some(FOLDERS.iter().find(|it| it.0 == name)?.1.into())));
        let found = self.parameters.get(name).cloned().or_else(row).or_else(own).or_else(folder);
        if found.is_some() {
            return Ok(found);
        }
        Ok(Some(Meaning::Text(match (name, name.strip_prefix("env:")) {
            (_, Some(variable)) => std::env::var(variable)
                .map_err(|cause| position.error(format!("`{variable}`: {cause}")))?,
            ("port", _) => {
                self.uses_port = true;
                self.given.port.to_string()
            }
            ("dir", _) => {
                let own = std::path::absolute(position.path())?;
                own.parent().unwrap_or(&own).to_string_lossy().into_owned()
            }
            _ => {
                if self.unknown.is_none() {
                    let known = self.fixed_names().chain(self.variables.keys().map(|it| &**it));
                    self.unknown = Some(position.error(format!(
                        "unknown variable `{name}`{}\nWrite `${{env:{name}}}` for the \
                         caller's variable, or `\\${{` for the text itself.",
                        suggestion(name, known)
                    )));
                }
                return Ok(None);
            }
        })))
    }

    fn fixed_names(&self) -> impl Iterator<Item = &str> {
        let given = self.parameters.keys().chain(self.given.row.keys());
        given.map(String::as_str).chain(["port", "dir", "work", "home"])
    }

    /// For a line that is not read, so that those after it may still name its variable.
    pub fn mention(&mut self, name: &str) {
        if self.fixed_names().all(|fixed| fixed != name) {
            self.variables.entry(name.into()).or_default();
        }
    }

    pub fn set(
        &mut self,
        name: &str,
        foreseen: Option<String>,
        repeats: bool,
    ) -> Result<(), String> {
        if self.fixed_names().any(|fixed| fixed == name) {
            return Err(format!(
                "`${{{name}}}` has a value that cannot change; choose another name"
            ));
        }
        if repeats && self.relied_on.contains(name) {
            return Err(format!(
                "`{name}` is needed before the play, so `Repeat` cannot change it"
            ));
        }
        self.variables.insert(name.into(), foreseen);
        Ok(())
    }
}
