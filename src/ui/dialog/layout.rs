//! What the dialog shows for one question, and where.

use super::panes::Panes;
use crate::base::geometry::{Point, Rect};
use crate::base::text::printable;
use crate::judge::{Answer, Question};
use crate::report::{describe_environment, describe_problem};
use crate::ui::canvas::{Canvas, Fallible};
use crate::ui::font::Face;
use x11rb::protocol::xproto::Window;

const PAGE: u32 = 0xf4_f5f7;
const CARD: u32 = 0xff_ffff;
const INK: u32 = 0x1c_2128;
const QUIET: u32 = 0x5a_636f;
const LINE: u32 = 0xb4_bac4;
const ACCENT: u32 = 0x1f_5fbf;
const BAD: u32 = 0xc0_262d;
const GOOD: u32 = 0x1a_7a3a;
const GAP: i32 = 12;
const LEAST_WIDTH: i32 = 900;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Answer(Answer),
    /// Paints the differences over that pane, or takes them off.
    Overlay(usize),
    Zoom(i32),
    Jump(isize),
    /// By steps.
    Scroll(i32, i32),
    /// By pixels.
    Pan(i32, i32),
    Redraw,
}

const PICTURE_BUTTONS: [(&str, char, Action); 5] = [
    ("Zoom in", '+', Action::Zoom(1)),
    ("Zoom out", '-', Action::Zoom(-1)),
    ("Next change", 'n', Action::Jump(1)),
    ("Overlay recorded", '1', Action::Overlay(0)),
    ("Overlay current", '2', Action::Overlay(1)),
];

struct Button {
    label: &'static str,
    key: char,
    action: Action,
    window: Window,
}

enum Body {
    Pictures(Panes),
    /// The lines of a diff, and the first column and line on show.
    Text(Vec<String>, Point),
}

pub struct Sheet {
    title: String,
    heading: Vec<(String, u32)>,
    body: Body,
    buttons: Vec<Button>,
    pub pointer: Point,
}

impl Sheet {
    pub fn new(question: &Question, colour: u32) -> std::io::Result<Self> {
        let Question { title, problem, environment, remarks, folder, buttons } = question;
        let title = printable(title);
        let mut heading = vec![(title.clone(), ACCENT)];
        heading.extend(describe_problem(problem, 6).into_iter().map(|line| (line, INK)));
        heading.extend(describe_environment(environment, 3).into_iter().map(|line| (line, INK)));
        heading.extend(remarks.iter().map(|remark| (printable(remark), QUIET)));
        let body = match &problem.picture {
            Some(change) => Body::Pictures(Panes::load(change, folder, colour)?),
            None => {
                let diff =
                    printable(problem.diff.as_deref().unwrap_or_default()).replace('\t', "    ");
                Body::Text(diff.lines().map(String::from).collect(), Point::default())
            }
        };
        let tools = match &body {
            Body::Pictures(panes) => &PICTURE_BUTTONS[..if panes.panes.len() > 1 { 5 } else { 2 }],
            Body::Text(..) => &[],
        };
        let answers =
            buttons.iter().map(|&(label, key, answer)| (label, key, Action::Answer(answer)));
        let buttons = tools.iter().copied().chain(answers);
        let buttons =
            buttons.map(|(label, key, action)| Button { label, key, action, window: 0 }).collect();
        Ok(Self { title, heading, body, buttons, pointer: Point::new(-1, -1) })
    }

    pub fn show(&mut self, canvas: &mut Canvas) -> Fallible {
        let fits = |text: &str| canvas.width_of(text, Face::Plain) <= LEAST_WIDTH - 2 * GAP;
        let wrap = |(line, colour): &(String, u32)| {
            Vec::from_iter(wrapped(line, fits).into_iter().map(|part| (part, *colour)))
        };
        self.heading = self.heading.iter().flat_map(wrap).collect();
        let line = canvas.cell.1;
        let (width, height) = match &self.body {
            Body::Pictures(panes) => {
                let (width, height) = panes.extent();
                ((width + GAP) * panes.panes.len() as i32 + GAP, height.max(240) + line)
            }
            Body::Text(lines, _) => (0, (lines.len() as i32 + 1).clamp(8, 40) * line),
        };
        let around = self.top(canvas) + Self::foot(canvas);
        canvas.show(
            &format!("xqa: {}", self.title),
            (width.max(LEAST_WIDTH), height + around),
            PAGE,
        )?;
        for button in &mut self.buttons {
            button.window = canvas.add_button(button.label, CARD)?;
        }
        Ok(())
    }

    pub fn remove_buttons(&self, canvas: &Canvas) -> Fallible {
        self.buttons.iter().try_for_each(|button| canvas.remove(button.window))
    }

    pub fn action_of(&self, window: Window) -> Option<Action> {
        self.buttons.iter().find(|button| button.window == window).map(|button| button.action)
    }

    pub fn action_for(&self, key: char) -> Option<Action> {
        self.buttons.iter().find(|button| button.key == key).map(|button| button.action)
    }

    pub fn apply(&mut self, action: Action) {
        match (&mut self.body, action) {
            (Body::Pictures(panes), Action::Overlay(index)) => panes.panes[index].overlaid ^= true,
            (Body::Pictures(panes), Action::Zoom(steps)) => panes.zoom(steps),
            (Body::Pictures(panes), Action::Jump(by)) => panes.jump(by),
            (Body::Pictures(panes), Action::Scroll(dx, dy)) => panes.pan(dx * 48, dy * 48),
            (Body::Pictures(panes), Action::Pan(dx, dy)) => panes.pan(dx, dy),
            (Body::Text(lines, first), Action::Scroll(dx, dy)) => {
                first.x = (first.x + dx * 8).max(0);
                first.y = (first.y + dy * 3).min(lines.len() as i32 - 1).max(0);
            }
            _ => {}
        }
    }

    /// The height of the heading.
    fn top(&self, canvas: &Canvas) -> i32 {
        self.heading.len() as i32 * canvas.cell.1 + 2 * GAP
    }

    /// The height of the row of tools, the status line and the row of answers.
    fn foot(canvas: &Canvas) -> i32 {
        3 * canvas.cell.1 + 5 * GAP
    }

    fn body_area(&self, canvas: &Canvas) -> Rect {
        let (top, (width, height)) = (self.top(canvas), canvas.size);
        Rect::new(
            GAP,
            top,
            width - 2 * GAP,
            (height - top - Self::foot(canvas)).max(2 * canvas.cell.1),
        )
    }

    fn pane_areas(&self, canvas: &Canvas) -> Vec<Rect> {
        let Body::Pictures(panes) = &self.body else { return Vec::new() };
        let (body, count, caption) =
            (self.body_area(canvas), panes.panes.len() as i32, canvas.cell.1);
        let stride = ((body.width + GAP) / count.max(1)).max(GAP + 1);
        let area = |n| {
            Rect::new(body.x + n * stride, body.y + caption, stride - GAP, body.height - caption)
        };
        (0..count).map(area).collect()
    }

    pub fn draw(&mut self, canvas: &Canvas) -> Fallible {
        let (window, line) = (canvas.window, canvas.cell.1);
        let (body, areas) = (self.body_area(canvas), self.pane_areas(canvas));
        let above = areas.first().map_or(body.y, |area| area.y);
        canvas.fill(window, Rect::new(0, 0, canvas.size.0, above), PAGE)?;
        for (row, (text, colour)) in (0..).zip(&self.heading) {
            let face = if row == 0 { Face::Bold } else { Face::Plain };
            canvas.text(window, (GAP, GAP + row * line), text, face, (*colour, PAGE))?;
        }
        match &mut self.body {
            Body::Pictures(panes) => {
                panes.port = areas.first().map_or((1, 1), |area| (area.width, area.height));
                // Around the panes only, so that they do not flicker.
                for x in areas
                    .iter()
                    .map(|area| area.x - GAP)
                    .chain(areas.last().map(|area| area.right()))
                {
                    let width =
                        if areas.iter().any(|area| area.x > x) { GAP } else { canvas.size.0 - x };
                    canvas.fill(window, Rect::new(x, above, width, body.bottom() - above), PAGE)?;
                }
                for (pane, area) in panes.panes.iter().zip(&areas) {
                    canvas.text(
                        window,
                        (area.x, body.y),
                        &pane.caption,
                        Face::Plain,
                        (QUIET, PAGE),
                    )?;
                    canvas.put(&panes.render(pane), area.x, area.y)?;
                }
            }
            Body::Text(lines, first) => {
                canvas.fill(window, Rect::new(0, body.y, canvas.size.0, body.height), CARD)?;
                let shown = lines.iter().skip(first.y as usize);
                for (row, text) in (0..(body.height - GAP / 2) / line).zip(shown) {
                    let colours = [('+', GOOD), ('-', BAD), ('@', QUIET)];
                    let colour =
                        colours.iter().find(|it| text.starts_with(it.0)).map_or(INK, |it| it.1);
                    let text: String = text.chars().skip(first.x as usize).collect();
                    canvas.text(
                        window,
                        (GAP, body.y + GAP / 2 + row * line),
                        &text,
                        Face::Fixed,
                        (colour, CARD),
                    )?;
                }
            }
        }
        canvas.fill(window, Rect::new(0, body.bottom(), canvas.size.0, canvas.size.1), PAGE)?;
        self.draw_status(canvas)?;
        self.draw_buttons(canvas)
    }

    pub fn draw_status(&self, canvas: &Canvas) -> Fallible {
        let y = self.body_area(canvas).bottom() + GAP / 2;
        let status = match &self.body {
            Body::Pictures(panes) => {
                let under =
                    self.pane_areas(canvas).into_iter().find(|area| area.contains(self.pointer));
                panes.status(under.map(|area| self.pointer.moved(-area.x, -area.y)))
            }
            Body::Text(..) => "Scroll with the arrow keys or the wheel.".into(),
        };
        canvas.fill(canvas.window, Rect::new(0, y, canvas.size.0, canvas.cell.1), PAGE)?;
        canvas.text(canvas.window, (GAP, y), &status, Face::Plain, (QUIET, PAGE))
    }

    /// The tools run from the left of one row, and the answers from the right of the next.
    fn draw_buttons(&self, canvas: &Canvas) -> Fallible {
        let line = canvas.cell.1;
        let (height, y) = (line + GAP, self.body_area(canvas).bottom() + line + GAP);
        let (mut left, mut right) = (GAP, canvas.size.0 - GAP);
        for Button { label, key, action, window } in &self.buttons {
            let caption = format!("{label} ({key})");
            let width = canvas.width_of(&caption, Face::Plain) + 2 * GAP;
            let mut area = Rect::new(left, y, width, height);
            if let Action::Answer(_) = action {
                area = Rect::new(right - width, y + height + GAP / 2, width, height);
                right -= width + GAP / 2;
            } else {
                left += width + GAP / 2;
            }
            let (face, ink) = match (action, &self.body) {
                (Action::Answer(Answer::Reject), _) => (BAD, CARD),
                (Action::Answer(answer), _) if answer.accepts() => (GOOD, CARD),
                (Action::Overlay(index), Body::Pictures(it)) if it.panes[*index].overlaid => {
                    (ACCENT, CARD)
                }
                _ => (CARD, INK),
            };
            canvas.place(*window, area)?;
            canvas.fill(
                *window,
                Rect::new(0, 0, width, height),
                if face == CARD { LINE } else { face },
            )?;
            canvas.fill(*window, Rect::new(1, 1, width - 2, height - 2), face)?;
            canvas.text(*window, (GAP, GAP / 2), &caption, Face::Plain, (ink, face))?;
        }
        Ok(())
    }
}

/// A long line as up to three, broken after spaces where there are any.
fn wrapped(mut line: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    while lines.len() < 2 && !fits(line) {
        let starts = Vec::from_iter(line.char_indices().map(|(start, _)| start).take(1000));
        let limit = starts[starts.partition_point(|&end| fits(&line[..end])) - 1];
        let end = line[..limit].rfind(' ').filter(|&at| at > limit / 2).map_or(limit, |at| at + 1);
        lines.push(line[..end].into());
        line = &line[end..];
    }
    lines.push(line.into());
    lines
}
