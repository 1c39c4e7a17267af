//! The values that are never stored or printed, and how text is rid of them.

use super::Test;
use crate::script::Script;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Mutex;

/// A shorter value is a secret only if the setting `secrets` names it. A stretch of a secret that
/// is this long counts as the secret, since messages cut long texts short.
const TELLING_LENGTH: usize = 8;

/// Those of the tests that this process has looked into.
static REMEMBERED: Mutex<Secrets> = Mutex::new(Secrets(Vec::new()));

/// Each value after its variable's name, the longest value first.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secrets(Vec<(String, String)>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.names()).finish()
    }
}

fn is_secret(name: &str, value: &str, named: &[String]) -> bool {
    let upper = name.to_ascii_uppercase();
    let looks_secret = ["PASSWORD", "PASSWD", "PASSPHRASE", "TOKEN", "SECRET"]
        .iter()
        .any(|word| upper.contains(word))
        || matches!(upper.rsplit(['_', '-']).next(), Some("KEY" | "APIKEY"));
    !value.trim().is_empty()
        && (named.iter().any(|it| it == name)
            || looks_secret && value.chars().count() >= TELLING_LENGTH)
}

fn callers_variables() -> impl Iterator<Item = (String, String)> {
    let as_text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Some((name.into_string().ok()?, value.into_string().ok()?))
    };
    std::env::vars_os().filter_map(as_text)
}

/// Whether `text` reads the variable, as a script or a `RUN.custom` would.
fn reads(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        let goes_on = text[start + name.len()..].starts_with(crate::model::is_name_character);
        ["${env:", "${", "$"].iter().any(|opening| text[..start].ends_with(opening)) && !goes_on
    })
}

/// The parts of a test into which variables have been filled.
fn texts_of(test: &mut Test) -> impl Iterator<Item = &mut String> {
    let settings = &mut test.settings;
    let commands = [&mut settings.setup, &mut settings.assess, &mut settings.cleanup];
    let lists = [
        &mut test.program,
        &mut test.tags,
        &mut test.locks,
        &mut settings.volatile,
        &mut settings.ignore,
    ];
    let lists = commands.into_iter().flatten().chain(lists);
    test.env.iter_mut().map(|(_, value)| value).chain(lists.flatten())
}

/// No variable or argument can hold a NUL.
fn packed(name: &str) -> String {
    format!("\0{name}\0")
}

impl Secrets {
    /// Those of `variables` that look like secrets, or that are `named`.
    pub fn among(variables: impl IntoIterator<Item = (String, String)>, named: &[String]) -> Self {
        let mut secrets = Self::default();
        secrets.extend(variables.into_iter().filter(|(name, value)| is_secret(name, value, named)));
        secrets
    }

    /// Every secret of the caller's, for a message that belongs to no one test.
    pub fn of_caller(named: &[String]) -> Self {
        Self::among(callers_variables(), named)
    }

    /// The caller's variables that the setting `secrets` names.
    pub fn named(named: &[String]) -> Self {
        Self::among(callers_variables().filter(|(name, _)| named.contains(name)), named)
    }

    /// Those that a test reads or passes on. `script` spares reading it again.
    pub fn of(test: &Test, script: Option<&Script>) -> Self {
        let settings = &test.settings;
        let sources = std::cell::LazyCell::new(|| {
            let included = match script {
                Some(script) => script.includes.clone(),
                None => test.load_script(0).map(|script| script.includes).unwrap_or_default(),
            };
            let own = [test.script.clone(), test.folder.join("RUN.custom")];
            let texts = own.into_iter().chain(included).flat_map(std::fs::read);
            String::from_utf8_lossy(&texts.collect::<Vec<_>>().join(&b'\n')).into_owned()
        });
        let candidates =
            callers_variables().filter(|it| is_secret(&it.0, &it.1, &settings.secrets));
        let mut secrets = Self::default();
        secrets.extend(candidates.filter(|(name, value)| {
            settings.pass_env.contains(name)
                || test.program.iter().any(|word| word.contains(value))
                || reads(&sources, name)
        }));
        secrets.extend(Self::among(test.env.iter().cloned(), &settings.secrets).0);
        secrets
    }

    /// A value keeps the name under which it came first.
    fn extend(&mut self, more: impl IntoIterator<Item = (String, String)>) {
        for (name, value) in more {
            if !self.values().any(|known| known == value) {
                self.0.push((name, value));
            }
        }
        self.0.sort_by(|a, b| b.1.len().cmp(&a.1.len()).then(a.0.cmp(&b.0)));
    }

    /// Keeps these out of all that this process prints from now on.
    pub fn remember(self) {
        REMEMBERED.lock().expect("no thread panics").extend(self.0);
    }

    pub fn remembered() -> Self {
        REMEMBERED.lock().expect("no thread panics").clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, value)| value.as_str())
    }

    /// The name of the secret that `text` is.
    pub fn name_of(&self, text: &str) -> Option<&str> {
        self.0.iter().find(|(_, value)| value.trim() == text.trim()).map(|(name, _)| name.as_str())
    }

    /// Puts `${NAME}` for each secret in a test's variables, words and settings.
    pub fn conceal_in(&self, test: &mut Test) {
        for text in texts_of(test) {
            *text = String::from_utf8_lossy(&self.conceal(text.as_bytes())).into_owned();
        }
    }

    /// Those that another process can find again in its environment or in the script.
    fn recoverable(test: &Test) -> Self {
        let mut secrets = Self::of_caller(&test.settings.secrets);
        let own = test.load_script(0).map(|script| script.header.env).unwrap_or_default();
        secrets.extend(Self::among(own, &test.settings.secrets).0);
        secrets
    }

    /// Makes a test fit to be stored for another process, which calls [`Self::unpack`].
    pub fn pack(test: &mut Test) {
        if !Self::of(test, None).is_empty() {
            for (name, value) in Self::recoverable(test).0 {
                let packed = packed(&name);
                let replace = |part: &str| part.replace(&value, &packed);
                for text in texts_of(test) {
                    // Every other part is the name of a secret that is already packed.
                    let parts = text.split('\0').zip([true, false].into_iter().cycle());
                    let parts =
                        parts.map(|(it, is_text)| if is_text { replace(it) } else { it.into() });
                    *text = Vec::from_iter(parts).join("\0");
                }
            }
        }
    }

    pub fn unpack(test: &mut Test) {
        if texts_of(test).any(|text| text.contains('\0')) {
            for (name, value) in Self::recoverable(test).0 {
                texts_of(test).for_each(|text| *text = text.replace(&packed(&name), &value));
            }
        }
    }

    /// Puts `${NAME}` for each whole secret, also a quoted one, and for each line of a longer one.
    pub fn conceal<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let mut text = Cow::Borrowed(text);
        for (name, value) in &self.0 {
            let quoted = [format!("{value:?}"), crate::model::quote(value)];
            let lines = value.lines().filter(|line| line.len() >= TELLING_LENGTH);
            let unquoted = quoted.iter().map(|it| &it[1..it.len() - 1]);
            for form in unquoted.chain([value.trim()]).chain(lines) {
                if memmem::find(&text, form.as_bytes()).is_some() {
                    let stand_in = format!("${{{name}}}");
                    text = crate::base::text::replaced(&text, form.as_bytes(), stand_in.as_bytes())
                        .into();
                }
            }
        }
        text
    }

    /// As [`Self::conceal`], and also for what is left of a secret in a text that was cut short.
    pub fn conceal_parts(&self, text: &str) -> String {
        let mut text = String::from_utf8_lossy(&self.conceal(text.as_bytes())).into_owned();
        for (name, value) in &self.0 {
            let (mut kept, mut rest) = (String::new(), text.as_str());
            while let Some(first) = rest.chars().next() {
                let ends = rest.char_indices().map(|(start, letter)| start + letter.len_utf8());
                let stretch =
                    ends.skip(TELLING_LENGTH - 1).take_while(|&end| value.contains(&rest[..end]));
                match stretch.last() {
                    Some(end) => {
                        kept += &format!("${{{name}}}");
                        rest = &rest[end..];
                    }
                    None => {
                        kept.push(first);
                        rest = &rest[first.len_utf8()..];
                    }
                }
            }
            text = kept;
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(pairs: &[(&str, &str)]) -> Secrets {
        Secrets::among(pairs.iter().map(|&(a, b)| (a.into(), b.into())), &["PIN".into()])
    }

    #[test]
    fn a_secret_is_known_by_its_name_and_length() {
        let found = secrets(&[
            ("api_key", "12345678"),
            ("KEYBOARD", "us-international"),
            ("MONKEY", "capuchin monkey"),
            ("TOKEN", "1234567"),
            ("PIN", "42"),
        ]);
        assert_eq!(Vec::from_iter(found.names()), ["api_key", "PIN"]);
    }

    #[test]
    fn quoted_and_shortened_secrets_are_concealed() {
        let found = secrets(&[("TOKEN", "he said \"open sesame\""), ("SECRET", "he said ")]);
        assert_eq!(found.conceal_parts(r#"is "he said \"open sesame\"""#), r#"is "${TOKEN}""#);
        assert_eq!(found.conceal_parts("...n sesame!"), "...${TOKEN}!");
        assert_eq!(found.conceal_parts("sesame"), "sesame");
    }

    #[test]
    fn a_packed_test_holds_no_secret_and_unpacks_whole() {
        let folder = tempfile::tempdir().unwrap();
        let script = folder.path().join("t.scr");
        std::fs::write(&script, "Env A_TOKEN=0123456789\nEnv PIN=A\nLaunch x\n").unwrap();
        let env = vec![("A_TOKEN".into(), "0123456789".into()), ("PIN".into(), "A".into())];
        let mut test =
            Test { script, env, program: vec!["-A0123456789".into()], ..Test::default() };
        test.settings.secrets.push("PIN".into());
        let mut packed = test.clone();
        Secrets::pack(&mut packed);
        assert!(!serde_json::to_string(&packed).unwrap().contains("0123456789"));
        Secrets::unpack(&mut packed);
        assert_eq!(packed, test);
    }

    #[test]
    fn only_the_whole_name_is_a_reading() {
        assert!(reads("Key ${env:TOKEN}", "TOKEN") && reads("set a = $TOKEN", "TOKEN"));
        assert!(!reads("# TOKEN ${env:TOKEN_FILE} ${env:MY_TOKEN}", "TOKEN"));
    }
}
