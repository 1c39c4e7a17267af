//! `xqa vis list|export|diff|merge`

use crate::base::error::{Blame, Error, Result};
use crate::model::Widget;
use crate::report::say;
use crate::results::{replace_file, safe_name};
use crate::visual::align::{align, key};
use crate::visual::{
    Difference, Gallery, Manifest, PngRows, Rules, Tolerance, Vis, diff_pngs, explain, parse_colour,
};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Name the pictures, with their sizes and hashes
    List {
        file: PathBuf,
        /// Print their widgets and the environment too, as text for `git diff`
        #[arg(short, long)]
        long: bool,
    },
    /// Write one PNG for each picture
    Export { file: PathBuf, folder: PathBuf },
    /// Say how two .vis or PNG files differ; the exit status is 1 if they do
    Diff(Diff),
    /// Git's merge driver: put the changes from BASE to THEIRS into OURS; the exit status is 1 on a conflict
    Merge { base: PathBuf, ours: PathBuf, theirs: PathBuf },
}

#[derive(clap::Args)]
struct Diff {
    old: PathBuf,
    new: PathBuf,
    /// Write a PNG for each changed picture into DIR, with the differences painted on the new one
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The colour of differences
    #[arg(short = 'C', long, alias = "color", default_value = "red", value_parser = colour)]
    colour: u32,
    /// How many pixels may differ
    #[arg(long, default_value_t = 0)]
    pixels: u64,
    /// By how much a pixel's red, green or blue may be off before the pixel counts
    #[arg(long, default_value_t = 0)]
    distance: u8,
    /// The structural similarity, from 0 to 1, from which a picture passes
    #[arg(long, value_parser = crate::settings::fraction)]
    similarity: Option<f64>,
}

fn colour(text: &str) -> Result<u32, &'static str> {
    parse_colour(text).ok_or("use a name such as blue, or #0000ff")
}

pub fn run(args: Args) -> Result<u8> {
    match args.command {
        Command::List { file, long } => list(Gallery::open(&file)?, long),
        Command::Export { file, folder } => {
            let mut gallery = Gallery::open(&file)?;
            for index in 0..gallery.entries.len() {
                write_png(&gallery.view(index)?.picture, &gallery, index, &folder)?;
            }
        }
        Command::Merge { base, ours, theirs } => return merge(&base, &ours, &theirs),
        Command::Diff(diff) => return Ok(u8::from(!diff.is_equal()?)),
    }
    Ok(0)
}

fn merge(base: &Path, ours: &Path, theirs: &Path) -> Result<u8> {
    let open = |path: &Path| {
        std::fs::File::open(path).and_then(Vis::open).blame(Error::Input, path.display())
    };
    // Git gives an empty file where both sides have added the test.
    let is_empty = base.metadata().is_ok_and(|file| file.len() == 0);
    let base = if is_empty { Vec::new() } else { open(base)?.manifest.checkpoints };
    let (mut our_vis, mut their_vis) = (open(ours)?, open(theirs)?);
    let merged =
        crate::visual::merge(&base, &our_vis.manifest.checkpoints, &their_vis.manifest.checkpoints);
    let timing = our_vis.manifest.timing.min(their_vis.manifest.timing);
    let manifest = Manifest { timing, ..Manifest::new(merged.checkpoints) };
    let mut bytes = std::io::Cursor::new(Vec::new());
    our_vis
        .environment()
        .and_then(|environment| {
            let fetch = |entry: &str| our_vis.read(entry).or_else(|_| their_vis.read(entry));
            Vis::write(&mut bytes, &manifest, &environment, fetch)
        })
        .blame(Error::Input, "a side is damaged")?;
    let folder = std::path::absolute(ours)?.with_file_name("");
    replace_file(ours, &folder, |out| out.write_all(bytes.get_ref()))?;
    merged.conflicts.iter().for_each(|it| say(format_args!("xqa: conflict: {it}")));
    if !merged.conflicts.is_empty() {
        say(
            "The file has our side of each. Finish the merge, run the test, and accept what is right.",
        );
    }
    Ok((!merged.conflicts.is_empty()).into())
}

fn list(mut gallery: Gallery, long: bool) {
    for index in 0..gallery.entries.len() {
        let entry = &gallery.entries[index];
        let (name, (width, height), hash) = (&entry.name, entry.shot.size(), entry.shot.hash);
        say(format!("{name}  {width}x{height}  {hash}  {}", entry.selector).trim_end());
        if let Some(tree) = long.then(|| gallery.tree(index)).flatten() {
            list_widgets(&tree, 1);
        }
    }
    if let Some(environment) = gallery.environment.filter(|_| long) {
        say(format_args!("server {}\nscreen {}", environment.server, environment.screen));
        for (kind, files) in [("library", environment.libraries), ("font", environment.fonts)] {
            files.iter().for_each(|(name, version)| say(format_args!("{kind} {name} {version}")));
        }
    }
}

fn list_widgets(widget: &Widget, depth: usize) {
    let words = [
        Some(format!("{}:{:?}", widget.role, widget.label)),
        Some(widget.name.clone()).filter(|name| !name.is_empty()),
        Some(widget.rect.to_string()),
        widget.value.as_ref().map(|value| format!("value {value:?}")),
        (widget.checked == Some(true)).then(|| "checked".into()),
        (!widget.enabled).then(|| "disabled".into()),
        widget.focused.then(|| "focused".into()),
    ];
    say("  ".repeat(depth) + &words.into_iter().flatten().collect::<Vec<_>>().join(" "));
    widget.children.iter().for_each(|child| list_widgets(child, depth + 1));
}

/// The number in front keeps the order, and keeps equal names apart.
fn write_png(
    picture: &crate::visual::Picture,
    of: &Gallery,
    index: usize,
    folder: &Path,
) -> Result<()> {
    let digits = of.entries.len().to_string().len().max(3);
    let name = safe_name(&of.entries[index].name.replace(['~', '+'], "-"));
    let path = folder.join(format!("{:0digits$}-{name}.png", index + 1));
    fs_err::create_dir_all(folder)?;
    replace_file(&path, folder, |out| out.write_all(&picture.to_png()?))?;
    say(path.display());
    Ok(())
}

impl Diff {
    fn is_equal(&self) -> Result<bool> {
        let Self { pixels, distance, similarity, .. } = *self;
        let tolerance = Tolerance { pixels, colour_distance: distance, similarity };
        let rules = Rules { masks: Vec::new(), tolerance };
        let are_pngs = Gallery::is_png(&self.old) && Gallery::is_png(&self.new);
        let is_equal = if are_pngs && similarity.is_none() && self.output.is_none() {
            self.compare_pngs(&rules)?
        } else {
            self.compare_galleries(&rules)?
        };
        if is_equal {
            say(if rules.is_exact() {
                "The pictures are the same."
            } else {
                "The pictures match."
            });
        }
        Ok(is_equal)
    }

    fn compare_pngs(&self, rules: &Rules) -> Result<bool> {
        let paths = [&self.old, &self.new];
        let files = [fs_err::read(paths[0])?, fs_err::read(paths[1])?];
        let open = |n: usize| PngRows::new(&files[n]).blame(Error::Input, paths[n].display());
        let pngs = [open(0)?, open(1)?];
        let [old, new] = pngs.each_ref().map(|png| (png.width, png.height));
        let difference = diff_pngs(pngs, rules)
            .map_err(|(n, cause)| Error::Input(format!("{}: {cause}", paths[n].display())))?;
        let is_equal = old == new && difference.count <= rules.tolerance.pixels;
        if !is_equal {
            say(difference.describe(old, new));
        }
        Ok(is_equal)
    }

    fn compare_galleries(&self, rules: &Rules) -> Result<bool> {
        let (mut old, mut new) = (Gallery::open(&self.old)?, Gallery::open(&self.new)?);
        // A PNG or a QATS recording has no names, so its pictures pair up by their order.
        let has_names = old.environment.is_some() && new.environment.is_some();
        let [old_keys, new_keys] = [&old, &new].map(|gallery| {
            let keys = |(name, hash): (&str, _)| {
                let name = if has_names { name } else { "" };
                let stem = name.split('~').next();
                [key((name, hash)), key((stem, hash)), key(name), key(stem)]
            };
            gallery.hashes().map(keys).collect::<Vec<_>>()
        });
        let is_same_list =
            old_keys.iter().map(|keys| keys[2]).eq(new_keys.iter().map(|keys| keys[2]));
        let mut is_equal = true;
        for pair in align(&old_keys, if is_same_list { &old_keys } else { &new_keys }) {
            match pair {
                (Some(a), Some(b)) if old.entries[a].shot.hash == new.entries[b].shot.hash => {
                    continue;
                }
                (Some(a), Some(b)) => {
                    let (was, mut is) = (old.view(a)?, new.view(b)?);
                    if rules.allow(&was.picture, &is.picture) {
                        continue;
                    }
                    let difference = Difference::between(&was.picture, &is.picture, rules);
                    let summary = difference.describe(was.picture.size(), is.picture.size());
                    say(format_args!("picture {} changed: {summary}", new.entries[b].name));
                    explain(&was, &is, &difference)
                        .iter()
                        .for_each(|it| say(format_args!("  {it}")));
                    if let Some(folder) = &self.output {
                        difference
                            .spans
                            .iter()
                            .for_each(|&span| is.picture.fill(span, self.colour));
                        write_png(&is.picture, &new, b, folder)?;
                    }
                }
                (Some(a), None) => say(format_args!("picture {} was removed", old.entries[a].name)),
                (None, Some(b)) => say(format_args!("picture {} was added", new.entries[b].name)),
                (None, None) => continue,
            }
            is_equal = false;
        }
        if let Some((old, new)) = old.environment.zip(new.environment) {
            old.changes(&new).iter().for_each(|change| say(format_args!("environment: {change}")));
        }
        Ok(is_equal)
    }
}
