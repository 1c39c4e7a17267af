//! What a session shows: its pixels, windows and widgets.

use super::Session;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::desktop::{Desktop, Display, Owner, Screen};
use crate::model::{Role, Selector, Widget};
use crate::toolkits::{self, Reach};
use crate::visual::{Environment, Picture};

impl Session {
    pub fn display(&self) -> &Display {
        &self.desktop.display
    }

    /// Whether the X server is the test's own, and not one that was running before.
    pub fn is_own_server(&self) -> bool {
        self.desktop.is_own_server()
    }

    /// For the functions of `toolkits`, which read a desktop and give it no input.
    pub fn for_toolkit(&mut self) -> &mut Desktop {
        &mut self.desktop
    }

    /// The screen as it is now.
    pub fn screen(&mut self) -> Result<&mut Screen> {
        self.desktop.screen()
    }

    /// The screen, for a verdict on it.
    pub fn true_screen(&mut self) -> Result<&mut Screen> {
        if self.desktop.is_rootless {
            return Err(Error::Machine(
                "this display is rootless, as Xwayland mostly is, so it has no pictures to compare; \
                 use `--show` to watch a test, or `-c` to play it here"
                    .into(),
            ));
        }
        self.screen()
    }

    /// `area` of the screen, with a number on each of `marks` and their labels at the side.
    pub fn sketch(&mut self, area: Rect, marks: &[(Rect, String)]) -> Result<Picture> {
        self.desktop.sketch(area, marks)
    }

    /// How many times a window has appeared on the root window.
    pub fn windows_mapped(&self) -> u64 {
        self.desktop.windows_mapped
    }

    /// What the pictures so far depend on.
    pub fn environment(&mut self) -> Environment {
        self.note_mapped_files();
        self.desktop.environment()
    }

    /// Remembers the libraries and fonts of the programs, which may end before the test does.
    pub fn note_mapped_files(&mut self) {
        self.desktop.note_mapped_files();
    }

    /// The entries of the menu that the window manager is showing, if they can be read.
    pub fn window_menu(&mut self) -> Result<Vec<Widget>> {
        let manager =
            self.desktop.supervisor.processes().find(|it| it.owner == Owner::WindowManager);
        let Some(pid) = manager.map(|it| it.pid) else { return Ok(Vec::new()) };
        let each = toolkits::ALL.iter().map(|it| it.posted_entries(&mut self.desktop, pid));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// All that is showing.
    pub fn widgets(&mut self) -> Result<Widget> {
        self.widgets_within(Reach::VIEW)
    }

    pub fn widgets_within(&mut self, reach: Reach) -> Result<Widget> {
        if self.haste == super::time::Haste::Starting {
            self.catch_up()?;
        }
        self.reading_pollers(|it| toolkits::snapshot(&mut it.desktop, &it.programs.names(), reach))
    }

    /// All that is showing, with as many rows out of view as it takes for `is_enough`.
    pub fn widgets_until(&mut self, is_enough: impl Fn(&Widget) -> bool) -> Result<Widget> {
        let (mut tree, mut rows) = (Widget::default(), 0);
        for reach in Reach::SEARCH {
            tree = self.widgets_within(reach)?;
            let is_row =
                |it: &&Widget| matches!(it.role, Role::Row | Role::Item) && !it.is_stand_in();
            let before = std::mem::replace(&mut rows, tree.walk().filter(is_row).count());
            // A view may hold the first hundred rows already.
            if is_enough(&tree) || rows == 0 || (rows == before && rows < 100) {
                break;
            }
        }
        Ok(tree)
    }

    pub fn widgets_reaching(&mut self, selector: &Selector) -> Result<Widget> {
        if selector.names_drawn() {
            let mut tree = self.widgets_with_drawn(selector)?;
            if selector.names_words() && selector.find_all(&tree).is_empty() {
                // The failure is to list the nearest.
                self.add_phrases(&mut tree, |_| true)?;
            }
            return Ok(tree);
        }
        match selector.row_number() {
            Some(number) => self.widgets_within(Reach::row(number)),
            None => self
                .widgets_until(|tree| selector.find_all(tree).iter().any(|it| !it.is_stand_in())),
        }
    }

    /// All that is showing, for finding `selector` in. Where time is not xqa's, nothing says when
    /// a widget is due, so it is waited for.
    pub fn widgets_for(&mut self, selector: &Selector) -> Result<Widget> {
        let tree = self.widgets_reaching(selector)?;
        if !selector.find_all(&tree).is_empty() {
            return Ok(tree);
        }
        if !self.is_paced() {
            let is_found = |tree: &Widget| !selector.find_all(tree).is_empty();
            let tree =
                self.with_late_pages(tree, |session| session.widgets_reaching(selector), is_found)?;
            return self.require_first_window().map(|()| tree);
        }
        self.wait_for_widgets(|_, tree| Ok(!selector.find_all(tree).is_empty()))?;
        self.widgets_reaching(selector)
    }

    /// `tree`, or if that has a web page and is not `is_enough`, what `look` finds a moment later.
    pub fn with_late_pages(
        &mut self,
        mut tree: Widget,
        look: impl Fn(&mut Self) -> Result<Widget>,
        is_enough: impl Fn(&Widget) -> bool,
    ) -> Result<Widget> {
        const MOMENT: std::time::Duration = std::time::Duration::from_millis(500);
        for _ in 0..2 {
            if tree.walk().any(|it| it.quirks.is_described_late) && !is_enough(&tree) {
                self.wait(MOMENT)?;
                tree = look(self)?;
            }
        }
        Ok(tree)
    }

    /// Lets time pass until `holds`, for at most the `wait_limit` setting. False if it never did.
    pub fn wait_for_widgets(
        &mut self,
        holds: impl FnMut(&mut Self, &Widget) -> Result<bool>,
    ) -> Result<bool> {
        self.wait_reaching(None, holds)
    }

    /// The same, looking at every instant and stopping there. Rows out of view are looked at only for a
    /// selector that speaks of rows.
    pub fn wait_reaching(
        &mut self,
        selector: Option<&Selector>,
        mut holds: impl FnMut(&mut Self, &Widget) -> Result<bool>,
    ) -> Result<bool> {
        let start = self.now();
        let has_held = self.wait_until(self.settings.wait_limit, |session| {
            let tree = match selector {
                Some(selector) if selector.names_drawn() => session.widgets_with_drawn(selector)?,
                Some(selector) if selector.names_a_row() => session.widgets_reaching(selector)?,
                _ => session.widgets()?,
            };
            holds(session, &tree)
        })?;
        if self.now() > start {
            self.owe(super::Owed::Time(super::FRAMES));
        }
        Ok(has_held)
    }
}
