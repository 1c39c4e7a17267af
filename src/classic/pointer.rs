//! Where QATS put the pointer for a target.

use super::Classic;
use super::regions::Regions;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::model::Selector;
use crate::script::{Anchor, Direction, Target};
use crate::session::Session;
use crate::toolkits::xt::motif::{Region, Tree};

const STRIDE: f64 = 10.0;

/// The directions that QATS took when none was given, each once in a whole run.
const EXITS: [Direction; 4] = [Direction::Left, Direction::Right, Direction::Up, Direction::Down];
const TRIES: usize = 5;

/// The centre, or else the nearest point on a line through it that the target owns together with
/// its neighbour.
fn point_within(rect: Rect, owns: impl Fn(Point) -> bool) -> Option<Point> {
    let centre = rect.centre();
    let reaches = (1..=rect.width.max(rect.height) / 2)
        .flat_map(|distance| [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|way| (way, distance)));
    let at = |(dx, dy): (i32, i32), distance: i32| centre.moved(dx * distance, dy * distance);
    let mut pairs = reaches.map(|(way, distance)| [at(way, distance - 1), at(way, distance)]);
    Some(centre)
        .filter(|&it| owns(it))
        .or_else(|| pairs.find(|pair| pair.iter().all(|&it| owns(it))).map(|pair| pair[1]))
}

/// Scans outwards from one edge of `from`, and along that edge from its middle, for two points in
/// a row that the target owns. The pointer stops two pixels past the first.
fn point_beyond(
    from: Rect,
    bounds: Rect,
    direction: Direction,
    owns: impl Fn(Point) -> bool,
) -> Option<Point> {
    let (centre, way) = (from.centre(), direction.offset(1));
    let (start, room, half) = match direction {
        Direction::Left => (Point { x: from.x, ..centre }, from.x - bounds.x, from.height / 2),
        Direction::Right => {
            (Point { x: from.right(), ..centre }, bounds.right() - from.right(), from.height / 2)
        }
        Direction::Up => (Point { y: from.y, ..centre }, from.y - bounds.y, from.width / 2),
        Direction::Down => {
            (Point { y: from.bottom(), ..centre }, bounds.bottom() - from.bottom(), from.width / 2)
        }
    };
    let along = |out: i32| {
        let sides = (0..half).flat_map(|side| [-side, side]);
        sides.map(move |side| {
            start.moved(way.x * out + way.y.abs() * side, way.y * out + way.x.abs() * side)
        })
    };
    let first = (0..room).flat_map(along).find(|&it| owns(it) && owns(it.moved(way.x, way.y)))?;
    Some(first.moved(2 * way.x, 2 * way.y))
}

/// In a straight line, ten pixels at a time. The program handled nothing on the way, and Xt
/// dropped the crossings that had piled up. So only a drag stops at every step; other moves
/// stop where the window manager could see a change.
pub fn travel(session: &mut Session, to: Point) -> Result<()> {
    let is_held = (1..=5).any(|button| session.is_down(button));

    let screen = session.display().bounds();
    let to = Point::new(to.x.clamp(0, screen.width - 1), to.y.clamp(0, screen.height - 1));
    let mut at = session.pointer()?;
    let tops = session.display().top_levels()?;
    let is_drag = is_held
        && !tops
            .iter()
            .any(|top| top.is_override_redirect && top.frame_rect.intersection(screen).is_some());
    let clients = session.display().rects(&Vec::from_iter(tops.iter().map(|top| top.client)))?;
    let zone = |point| {
        tops.iter()
            .rposition(|top| top.frame_rect.contains(point))
            .map(|top| (top, clients[top].contains(point)))
    };
    while at != to {
        let before = zone(at);
        let (dx, dy) = (f64::from(to.x - at.x), f64::from(to.y - at.y));
        let share = (STRIDE / dx.hypot(dy)).min(1.0);
        at = at.moved((dx * share + 0.5).floor() as i32, (dy * share + 0.5).floor() as i32);
        if is_drag || at == to || zone(at) != before {
            session.move_pointer(at)?;
        }
    }
    Ok(())
}

impl Classic<'_, '_> {
    /// False if the pointer could not get there.
    pub(super) fn locate(&mut self, target: &Target) -> Result<bool> {
        let (tree, node) = self.find(&target.widget, &[])?;
        // Without a component, a number means nothing, and an end means something only in a text.
        let is_ignored = target.component.is_none() && !tree.is_text(node);
        let place = if is_ignored { Anchor::Centre } else { target.place };
        let region =
            tree.locate(self.player.session.for_toolkit(), node, target.component, place)?;
        let Some(region) = region.filter(|it| tree.shell(it.node).window != 0) else {
            self.warn("Requested object does not exist - xisMovePointerTo ()");
            return Ok(false);
        };
        let origin = tree.rect(region).origin();
        match target.place {
            Anchor::Offset(offset) => {
                travel(&mut self.player.session, origin.moved(offset.x, offset.y))?
            }
            Anchor::Min | Anchor::Max if tree.is_text(region.node) => {
                travel(&mut self.player.session, origin)?
            }
            _ => return self.move_over(&tree, Some(region), None),
        }
        Ok(true)
    }

    /// The pointer leaves all of the program's windows, whichever widget is named.
    pub(super) fn leave(&mut self, widget: &Selector, direction: Option<Direction>) -> Result<()> {
        let (tree, _) = self.find(widget, &[])?;
        self.move_over(&tree, None, direction).map(drop)
    }

    /// No target is the root window.
    pub(super) fn move_over(
        &mut self,
        tree: &Tree,
        target: Option<Region>,
        direction: Option<Direction>,
    ) -> Result<bool> {
        let session = &mut self.player.session;
        let (screen, pointer) = (session.display().bounds(), session.pointer()?);
        let mut regions = Regions::new(session.for_toolkit(), tree)?;
        let under =
            regions.owner(pointer).filter(|it| target.is_none_or(|target| target.node != it.node));
        for region in target.into_iter().chain(under) {
            regions.add_parts(session.for_toolkit(), tree, region.node)?;
        }
        let owns = |point| screen.contains(point) && regions.owner(point) == target;
        let bounds = target.map_or(screen, |region| tree.rect(region));
        let is_inside_target = |it: &Region| {
            target.is_none_or(|outer| {
                outer.part.is_none() && tree.lineage(it.node).any(|node| node == outer.node)
            })
        };
        let (point, warning) = match regions.owner(pointer).filter(is_inside_target) {
            _ if owns(pointer) => return Ok(true),
            Some(inner) => {
                let mut given = direction;
                let point = (0..TRIES).find_map(|_| {
                    let direction = given.take().unwrap_or_else(|| self.next_exit());
                    point_beyond(tree.rect(inner), bounds, direction, owns)
                });
                (point, "Requested object not visible - xisMovePointerTo ()")
            }
            None => (
                point_within(bounds, owns),
                "Can't move over object! Will ignore xisMovePointerTo()",
            ),
        };
        match point {
            Some(point) => travel(&mut self.player.session, point)?,
            None => self.warn(warning),
        }
        Ok(point.is_some())
    }

    fn next_exit(&mut self) -> Direction {
        self.state.exits_taken += 1;
        EXITS.get(self.state.exits_taken - 1).copied().unwrap_or_else(|| {
            self.warn_of_itself("Bad direction code '%d' sent to xisMovePointerTo ()");
            self.warn_of_itself("...will assume direction Move Right");
            Direction::Right
        })
    }
}
