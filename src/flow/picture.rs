//! Draws the model as SVG: a band for each graph, and in it a box for each window, menu and page.

use super::Flow;
use super::model::{Event, Kind, State};
use crate::base::text::printable;
use std::collections::HashMap;
use std::fmt::Write;

const ROW: usize = 18;
const WIDTH: usize = 280;
const COLUMN: usize = WIDTH + 50;
const MARGIN: usize = 14;

const KINDS: [(Kind, &str, &str); 5] = [
    (Kind::MenuOpen, "menu-open", "#cfe3ff"),
    (Kind::Termination, "termination", "#ffd2cc"),
    (Kind::RestrictedFocus, "restricted focus", "#ffe3a3"),
    (Kind::UnrestrictedFocus, "unrestricted focus", "#cdeecb"),
    (Kind::SystemInteraction, "system interaction", "#ffffff"),
];

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

struct Sheet<'f> {
    members: HashMap<&'f str, Vec<&'f Event>>,
    cells: String,
    /// The left end of each group's heading, and the right end of each event's row.
    headings: HashMap<&'f str, (usize, usize)>,
    rows: HashMap<&'f str, (usize, usize)>,
    /// For each column, where it is free.
    bottoms: HashMap<usize, usize>,
}

impl<'f> Sheet<'f> {
    fn cell(&mut self, (x, y): (usize, usize), fill: &str, ink: &str, text: &str, tip: &str) {
        let (text, tip) = (escaped(&text.chars().take(38).collect::<String>()), escaped(tip));
        _ = writeln!(
            self.cells,
            "<g><title>{tip}</title><rect x='{x}' y='{y}' width='{WIDTH}' height='{ROW}' \
             fill='{fill}' stroke='#888'/><text x='{}' y='{}' fill='{ink}'>{text}</text></g>",
            x + 5,
            y + 13
        );
    }

    fn group(&mut self, name: &'f str, heading: &str, column: usize, top: usize) {
        let (x, y) =
            (2 * MARGIN + column * COLUMN, top.max(*self.bottoms.get(&column).unwrap_or(&0)));
        let members = self.members.get(name).cloned().unwrap_or_default();
        self.bottoms.insert(column, y + (members.len() + 1) * ROW + MARGIN);
        self.headings.insert(name, (x, y + ROW / 2));
        self.cell((x, y), "#444", "#fff", heading, name);
        for (event, y) in members.into_iter().zip((y + ROW..).step_by(ROW)) {
            let own = event.name.rsplit('/').next().unwrap_or_default();
            let fill = KINDS.iter().find(|it| it.0 == event.kind).map_or("", |it| it.2);
            let (ink, note) = match event.state {
                State::Played => ("#000", String::new()),
                State::Failed => ("#c00", " (failed)".into()),
                state => ("#888", format!(" ({state:?})").to_lowercase()),
            };
            let tip = format!("{}\nnext: {}", event.name, event.next.join(", "));
            self.cell((x, y), fill, ink, &format!("{own}{note}"), &tip);
            self.rows.insert(&event.name, (x + WIDTH, y + ROW / 2));
            if self.members.contains_key(event.name.as_str()) {
                self.group(&event.name, own, column + 1, y);
            }
        }
    }

    fn arrow(&self, event: &Event, group: &str, style: &str) -> Option<String> {
        let ((x, y), (left, to_y)) =
            (self.rows.get(event.name.as_str())?, self.headings.get(group)?);
        let (from, to) = match left + WIDTH {
            right if right > *x => ((*x, x + 25), (*left, left - 25)),
            right if right == *x => ((*x, x + 40), (right, right + 60)),
            right => ((x - WIDTH, x - WIDTH - 30), (right, right + 60)),
        };
        Some(format!(
            "<path d='M{} {y} C{} {y} {} {to_y} {} {to_y}' fill='none' {style} \
             marker-end='url(#tip)'/>\n",
            from.0, from.1, to.1, to.0
        ))
    }
}

pub fn picture(flow: &Flow) -> String {
    let model = flow.model;
    let (members, cells, headings, rows, bottoms) = Default::default();
    let mut sheet = Sheet { members, cells, headings, rows, bottoms };
    model.events.iter().for_each(|it| sheet.members.entry(it.group()).or_default().push(it));
    for (index, (_, words, fill)) in KINDS.into_iter().enumerate() {
        sheet.cell((2 * MARGIN, MARGIN + index * ROW), fill, "#000", words, words);
    }
    let (mut bands, mut top) = (Vec::new(), 2 * MARGIN + KINDS.len() * ROW);
    for graph in &model.graphs {
        for window in model.windows.iter().filter(|it| graph.windows.contains(&it.name)) {
            let heading =
                format!("{} {}", if window.modal { "modal" } else { "window" }, window.name);
            sheet.group(&window.name, &heading, 0, top + ROW + MARGIN);
        }
        let bottom = sheet.bottoms.values().copied().fold(top, usize::max);
        bands.push((graph, top, bottom - top));
        top = bottom + MARGIN;
    }
    let width = 4 * MARGIN + sheet.bottoms.len().max(2) * COLUMN;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{top}' \
         font-family='monospace' font-size='12'>\n<marker id='tip' markerWidth='8' \
         markerHeight='8' refX='8' refY='4' orient='auto'><path d='M0 0L8 4L0 8z'/></marker>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n"
    );
    for (graph, top, height) in bands {
        let parent = graph.opened_from.iter().map(|it| format!(", opened from {it}"));
        _ = writeln!(
            svg,
            "<rect x='{MARGIN}' y='{top}' width='{}' height='{height}' rx='8' fill='#f0f0f0'/>\
             <text x='{}' y='{}' font-weight='bold'>graph {}</text>",
            width - 2 * MARGIN,
            2 * MARGIN,
            top + ROW,
            escaped(&parent.fold(graph.name.clone(), |name, parent| name + &parent))
        );
    }
    for event in &model.events {
        svg.extend(sheet.arrow(event, &event.name, "stroke='#36c'"));
        svg.extend(event.opens.iter().flat_map(|it| sheet.arrow(event, it, "stroke='#c70'")));
        let back = event.next.first().filter(|_| event.closes && event.opens.is_empty());
        svg.extend(
            back.and_then(|it| sheet.arrow(event, it, "stroke='#c99' stroke-dasharray='3'")),
        );
    }
    svg + &sheet.cells + "</svg>\n"
}
