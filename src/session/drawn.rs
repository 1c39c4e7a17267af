//! Adds what is only drawn, words and icons, to a tree of widgets.

use super::Session;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::desktop::TopLevel;
use crate::model::{Drawn, Role, Selector, Widget};
use crate::toolkits::Reach;
use crate::toolkits::drawn::{Icon, Phrase, Words};

fn widget_of(words: Words) -> Widget {
    let mut widget =
        Widget { role: Role::Words, label: words.text, rect: words.rect, ..Widget::default() };
    widget.quirks.is_part_of_phrase = !words.is_whole;
    widget
}

fn windows_area(tree: &Widget) -> Rect {
    tree.children
        .iter()
        .map(|app| app.rect)
        .filter(|it| !it.is_empty())
        .reduce(Rect::union)
        .unwrap_or_default()
}

/// Which of the windows in `tree` shows at a point, as the indices of its program and of itself.
fn window_at(tree: &Widget, top_levels: &[TopLevel], point: Point) -> Option<[usize; 2]> {
    let top = top_levels.iter().rfind(|top| top.frame_rect.contains(point))?;
    tree.children.iter().enumerate().find_map(|(app, it)| {
        let is_there = |it: &Widget| it.window == top.client && it.rect.contains(point);
        Some([app, it.children.iter().position(is_there)?])
    })
}

impl Session {
    /// All that is showing, and what is drawn that `selector` might mean.
    pub fn widgets_with_drawn(&mut self, selector: &Selector) -> Result<Widget> {
        let mut tree =
            self.widgets_within(selector.row_number().map_or(Reach::VIEW, Reach::row))?;
        self.add_drawn(&mut tree, selector).map(|()| tree)
    }

    /// Adds what the parts `words:` and `picture:` of a selector might mean.
    pub fn add_drawn(&mut self, tree: &mut Widget, selector: &Selector) -> Result<()> {
        for wanted in selector.drawn()? {
            let area = windows_area(tree);
            let found: Vec<_> = match wanted {
                Drawn::Words(text) => self
                    .reader
                    .find(&mut self.desktop, area, text)?
                    .into_iter()
                    .map(widget_of)
                    .collect(),
                Drawn::AnyWords => {
                    let phrases = self.phrases_in(area)?;
                    let all =
                        phrases.iter().flat_map(|it| [it.whole()].into_iter().chain(it.words()));
                    all.map(widget_of).collect()
                }
                Drawn::Picture { name, path } => {
                    let places = Icon::read(&path)?
                        .find(self.desktop.screen()?.picture(), self.settings.distance);
                    let widget = |rect| Widget {
                        role: Role::Picture,
                        label: name.into(),
                        rect,
                        ..Widget::default()
                    };
                    places.into_iter().map(widget).collect()
                }
            };
            self.graft(tree, found, |_| true)?;
        }
        Ok(())
    }

    /// Adds the phrases that are drawn straight onto widgets that are `is_wanted`.
    pub fn add_phrases(
        &mut self,
        tree: &mut Widget,
        is_wanted: impl Fn(&Widget) -> bool,
    ) -> Result<()> {
        let holders = tree.children.iter().flat_map(|app| &app.children).flat_map(Widget::walk);
        let areas = holders.filter(|it| is_wanted(it) && !it.rect.is_empty()).map(|it| it.rect);
        let Some(area) = areas.reduce(Rect::union) else { return Ok(()) };
        let phrases = self.phrases_in(area)?;
        self.graft(tree, phrases.iter().map(|it| widget_of(it.whole())).collect(), is_wanted)
    }

    /// The text in an area of a window of `tree`, or of any window for none: a line for each baseline.
    pub fn words_in(
        &mut self,
        tree: &Widget,
        window: Option<&Widget>,
        area: Rect,
    ) -> Result<String> {
        let (mut phrases, top_levels) = (self.phrases_in(area)?, self.display().top_levels()?);
        phrases.retain(|phrase| {
            let centre = phrase.whole().rect.centre();
            let shown = window_at(tree, &top_levels, centre)
                .map(|[app, at]| tree.children[app].children[at].window);
            area.contains(centre)
                && shown.is_some_and(|shown| window.is_none_or(|it| it.window == shown))
        });
        let line =
            |line: &[Phrase]| Vec::from_iter(line.iter().map(|it| it.whole().text)).join(" ");
        Ok(Vec::from_iter(phrases.chunk_by(|a, b| a.baseline == b.baseline).map(line)).join("\n"))
    }

    /// The phrases that lie at least in part in an area.
    pub fn phrases_in(&mut self, area: Rect) -> Result<Vec<Phrase>> {
        let mut phrases = self.reader.read(&mut self.desktop, area)?;
        phrases.retain(|it| it.is_text);
        Ok(phrases)
    }

    /// Puts each of `found` into the widget that it is drawn on, unless it is there already.
    fn graft(
        &self,
        tree: &mut Widget,
        found: Vec<Widget>,
        is_wanted: impl Fn(&Widget) -> bool,
    ) -> Result<()> {
        let top_levels = self.display().top_levels()?;
        for widget in found {
            let centre = widget.rect.centre();
            let Some([app, window]) = window_at(tree, &top_levels, centre) else { continue };
            let window = &mut tree.children[app].children[window];
            let steps = window.steps_to(centre, &|it| !it.role.is_drawn());
            let holder = steps.into_iter().fold(window, |parent, step| &mut parent.children[step]);
            let is_same = |it: &Widget| {
                (it.role, it.rect, &it.label) == (widget.role, widget.rect, &widget.label)
            };
            if is_wanted(holder) && !holder.children.iter().any(is_same) {
                holder.children.push(Widget { enabled: holder.enabled, ..widget });
            }
        }
        Ok(())
    }
}
