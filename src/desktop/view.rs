//! Decides which paths a desktop's programs see, and what those really are.

use super::{Desktop, Folder, Variables, executable};
use crate::base::error::{Error, Result};
use crate::probe::view::{
    self, HIDDEN_FILE, Kind, PathText, Rule, SEEN_DESKTOP, SEEN_DISPLAY, Toward,
};
use crate::probe::{RULE_BYTES, Seal};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;

/// Where programs see the script's folder. The folders above it stand for the real ones, since
/// programs drop a `..` together with the name before it, and never ask the kernel.
const SEEN_SOURCE: &str = "/xqa/up4/up3/up2/up1/xqa-source";

/// The machine's folders of which each desktop has its own, and their names in its folder.
pub const PRIVATE: [(&str, &str); 2] = [("/tmp", "tmp"), ("/dev/shm", "shm")];
pub const X_SOCKETS: &str = "/tmp/.X11-unix";

/// What a test needs of the machine's files.
#[derive(Clone)]
pub struct Needs {
    /// The script's folder.
    pub source: PathBuf,
    /// The checkout, whose path is to show nowhere.
    pub checkout: PathBuf,
    /// Paths that stay the machine's, and abstract sockets after an `@`.
    pub shared: BTreeSet<PathBuf>,
    /// Paths that are to seem absent.
    pub hidden: Vec<PathBuf>,
}

/// With no rules, programs see the real paths.
#[derive(Default, Clone)]
pub struct View(Vec<u8>);

/// The entry of `/tmp` or `/dev/shm` that holds `path`, or that folder itself.
pub fn top_entry(path: &Path) -> Option<&Path> {
    let (private, _) = PRIVATE.iter().find(|(private, _)| path.starts_with(private))?;
    path.ancestors().find(|it| it.parent() == Some(private.as_ref())).or(Some(private.as_ref()))
}

impl View {
    /// `display` is the number of the desktop's own server.
    pub(super) fn new(folder: &Folder, needs: &Needs, display: Option<u32>) -> Result<Self> {
        let mut view = Self::default();
        for (seen, own) in PRIVATE {
            view.add(Kind::Private, seen, folder.join(own));
        }
        view.add(Kind::Alias, SEEN_DESKTOP, folder.seen_part());
        view.add(Kind::OneWay, folder.path(), folder.path());
        match display {
            Some(number) => {
                view.add(Kind::Display, SEEN_DISPLAY, format!(":{number}"));
                let socket = |name: &str| format!("{X_SOCKETS}/X{name}");
                let real = socket(&number.to_string());
                view.add(Kind::OneWay, socket(&SEEN_DISPLAY[1..]), &real);
                view.add(Kind::OneWay, &real, &real);
            }
            None => view.add(Kind::OneWay, X_SOCKETS, X_SOCKETS),
        }
        // Other paths lie in these, which must keep their names.
        let is_general = |it: &Path| it.parent().is_none() || PRIVATE.iter().any(|p| it == p.0);
        if !is_general(&needs.source) {
            let reals = needs.source.ancestors().chain(std::iter::repeat(Path::new("/")));
            let seens = Path::new(SEEN_SOURCE).ancestors().filter(|it| it.parent().is_some());
            for (seen, real) in seens.zip(reals) {
                let is_own = real.starts_with(&needs.checkout) && !is_general(real);
                view.add(if is_own { Kind::Alias } else { Kind::OneWay }, seen, real);
            }
        }
        needs.hidden.iter().for_each(|path| view.add(Kind::OneWay, path, folder.join("absent")));
        for path in &needs.shared {
            // Of two equal rules the later wins, so all of `/tmp` can be shared.
            view.add(Kind::OneWay, path, path);
            if let Some(parent) = path.parent().map(|it| view.to_real(it))
                && parent.starts_with(folder.path())
            {
                fs_err::create_dir_all(parent)?;
            }
        }
        if view.0.len() > RULE_BYTES {
            return Err(Error::Input(format!(
                "the paths of `share` and of the script's folder take more than {RULE_BYTES} bytes; \
                 share a folder above them"
            )));
        }
        Ok(view)
    }

    fn add(&mut self, kind: Kind, seen: impl AsRef<OsStr>, real: impl AsRef<OsStr>) {
        let [seen, real] = [seen.as_ref(), real.as_ref()]
            .map(|path| path.as_bytes().strip_suffix(b"/").unwrap_or(path.as_bytes()));
        Rule { kind, seen, real }.encode(&mut self.0);
    }

    /// Commands know the checkout by its real name, since `make` and `git` store and compare paths.
    pub(super) fn publish(&self, seal: &Seal) {
        let mut for_commands = Vec::new();
        for rule in view::View(&self.0).rules() {
            let is_source = view::below(SEEN_SOURCE.as_bytes(), rule.seen).is_some();
            Rule { kind: if is_source { Kind::OneWay } else { rule.kind }, ..rule }
                .encode(&mut for_commands);
        }
        for (rules, bytes) in [(&seal.for_programs, &self.0), (&seal.for_commands, &for_commands)] {
            rules.bytes.iter().zip(bytes).for_each(|(cell, &byte)| cell.store(byte, SeqCst));
            rules.length.store(bytes.len() as u32, SeqCst);
        }
    }

    /// Where a path that a program names really is.
    pub fn to_real(&self, seen: &Path) -> PathBuf {
        let mut real = PathText::default();
        let rules = Some(view::View(&self.0)).filter(|_| seen.is_absolute());
        match rules.and_then(|rules| rules.to_real(seen.as_os_str().as_bytes(), &mut real)) {
            Some(_) => OsStr::from_bytes(real.bytes()).into(),
            None => seen.into(),
        }
    }

    /// A text with each path in it as programs see it.
    pub fn text_as_seen(&self, text: &str) -> String {
        self.rewrite(text, Toward::Seen)
    }

    /// The same for a program that the probe cannot enter.
    pub fn text_as_real(&self, text: &str) -> String {
        self.rewrite(text, Toward::Real)
    }

    fn rewrite(&self, text: &str, toward: Toward) -> String {
        let mut out = Vec::new();
        match view::View(&self.0).rewrite(text.as_bytes(), toward, |part| out.extend(part)) {
            true => String::from_utf8_lossy(&out).into(),
            false => text.into(),
        }
    }
}

impl Desktop {
    /// A program's arguments and variables. The seen paths that a script has spelled out, such as
    /// `/tmp/out`, become real ones for the loader, and for a program that the probe cannot enter.
    pub fn as_given_to(&self, program: &Path, words: &[String]) -> (Vec<String>, Variables) {
        let (mut words, mut variables) = (words.to_vec(), self.variables.clone());
        let is_outside = executable::obstacle(program).is_some();
        if is_outside {
            words.iter_mut().for_each(|word| *word = self.view.text_as_real(word));
        }
        for (name, value) in &mut variables.all {
            if let Some(text) = value.to_str()
                && (is_outside || view::must_be_real(name.as_bytes()))
            {
                *value = self.view.text_as_real(text).into();
            }
        }
        (words, variables)
    }
}

/// A sentence on the machine's files that programs looked for and were not shown.
pub(super) fn note_on_hidden(folder: &Folder) -> Option<String> {
    const MOST: usize = 20;
    let list = std::fs::read(folder.join(HIDDEN_FILE)).ok()?;
    let list = String::from_utf8_lossy(&list);
    let paths: BTreeSet<_> =
        list.split_terminator('\0').filter(|path| !path.starts_with(X_SOCKETS)).collect();
    let named = Vec::from_iter(paths.iter().copied().take(MOST)).join(", ");
    let more = paths.len().checked_sub(MOST + 1).map(|it| format!(" and {} more", it + 1));
    (!paths.is_empty()).then(|| {
        format!(
            "the test has its own /tmp and /dev/shm, which hid the machine's {named}{}; \
             `Set share PATH` shows one",
            more.unwrap_or_default()
        )
    })
}
