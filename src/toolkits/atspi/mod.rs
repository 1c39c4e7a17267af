//! Programs on the accessibility bus that the probe cannot read, such as those with Qt linked in. A
//! level of the tree is fetched at a time, since each batch of calls costs a round trip.

mod calls;
mod table;
mod walk;

use super::{Found, Reach, Toolkit, accessible, shape};
use crate::base::error::Result;
use crate::desktop::bus::ROOT;
use crate::desktop::{Desktop, TopLevel};
use crate::model::{Quirks, Role, Widget};
use crate::probe::ToolkitBit;
use walk::Walk;

pub struct AtSpi;

impl Toolkit for AtSpi {
    fn name(&self) -> &'static str {
        "AT-SPI"
    }

    fn add_windows(
        &self,
        desktop: &mut Desktop,
        reach: Reach,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        found.extend(windows(desktop, reach, found)?);
        Ok(())
    }

    fn quirks(&self, widget: &Widget) -> Quirks {
        let is_found_by_number = matches!(widget.role, Role::Row | Role::Item | Role::Cell);
        Quirks { hides_scroll_bars: true, is_found_by_number, ..widget.quirks }
    }
}

fn windows(desktop: &mut Desktop, reach: Reach, known: &[Found]) -> Result<Vec<Found>> {
    let mut pids = desktop.accessible_pids();
    pids.retain(|pid| known.iter().all(|(owner, _)| owner != pid));
    // What the probe can read keeps its names, also while it gives no answer.
    let probed = desktop.askable(ToolkitBit::Qt);
    pids.retain(|&pid| desktop.is_tested(pid) && !probed.contains(&pid));
    if pids.is_empty() {
        return Ok(Vec::new());
    }
    let mut top_levels = desktop.display.top_levels()?;
    top_levels.sort_by_key(|top| top.client);
    let ids: Vec<_> = top_levels.iter().map(|top| top.client).collect();
    let owners = desktop.display.pids(&ids)?;
    let mut found = Vec::new();
    for pid in pids {
        let own = top_levels.iter().zip(&owners).filter(|(_, owner)| **owner == Some(pid));
        let own: Vec<_> = own.map(|(top, _)| top).collect();
        let windows = Walk { desktop, pid, reach }.windows(&own)?;
        found.extend(windows.into_iter().map(|window| (pid, window)));
    }
    desktop.settle()?;
    Ok(found)
}

impl Walk<'_> {
    /// AT-SPI does not tell an object's X window, so they are paired by rectangle and title.
    fn windows(&mut self, top_levels: &[&TopLevel]) -> Result<Vec<Widget>> {
        let ids: Vec<_> = top_levels.iter().map(|top| top.client).collect();
        let display = &self.desktop.display;
        let (rects, titles) = (display.rects(&ids)?, display.titles(&ids)?);
        let listed = self.ask([calls::children(ROOT)])?[0].objects();
        let mut candidates: Vec<_> = self.describe(&listed)?.into_iter().flatten().collect();
        // Qt lists neither pop-ups nor dialogs that have a parent, but reports each window as shown
        // after all that is in it.
        let mut shown =
            self.desktop.accessible(self.pid).map(|it| it.shown.clone()).unwrap_or_default();
        let mut windows = Vec::new();
        for ((top, &rect), title) in top_levels.iter().zip(&rects).zip(titles) {
            let fit = |it: &Widget| {
                let is_titled = !title.is_empty() && it.role == Role::Window && it.label == title;
                2 * u8::from(it.rect == rect) + u8::from(is_titled)
            };
            let best = |all: &[Widget]| {
                (0..all.len()).rev().filter(|&at| fit(&all[at]) > 0).max_by_key(|&at| fit(&all[at]))
            };
            while best(&candidates).is_none() && !shown.is_empty() {
                let mut latest = shown.split_off(shown.len().saturating_sub(8));
                latest.reverse();
                let extents = self.ask(latest.iter().map(|path| calls::extents(path)))?;
                let mut extents = extents.iter().map(calls::Reply::rect);
                latest.retain(|_| extents.next().flatten().is_some_and(|it| rects.contains(&it)));
                candidates.extend(self.describe(&latest)?.into_iter().flatten());
            }
            let Some(index) = best(&candidates) else { continue };
            windows.push((Widget { window: top.client, ..candidates.remove(index) }, top, rect));
        }
        let (mut widgets, places): (Vec<_>, Vec<_>) =
            windows.into_iter().map(|(widget, top, rect)| (widget, (top, rect))).unzip();
        self.fill(&mut widgets)?;
        for (widget, (top, rect)) in widgets.iter_mut().zip(places) {
            if calls::counts_from_window(walk::path_of(widget)) {
                shape::shift(widget, rect.origin());
            }
            widget.rect = rect;
            widget.role = accessible::top_role(widget.role, top.is_override_redirect);
        }
        Ok(widgets)
    }
}
