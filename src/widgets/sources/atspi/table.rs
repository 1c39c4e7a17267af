//! The rows of a table or list, of which a long one gives only those in view.

use super::calls::{self, Reply};
use super::walk::{Walk, path_of};
use crate::error::Result;
use crate::geometry::Rect;
use crate::widgets::sources::{Reach, shape};
use crate::widgets::{Role, Widget};
use std::collections::BTreeSet;
use std::ops::Range;

/// Up to this many cells are fetched without a search for those in view.
const FEW_CELLS: i32 = 40;
/// Columns past these are fetched only along with rows that are out of view.
const USUAL_COLUMNS: i32 = 32;

impl Walk<'_> {
    /// False if the object has no rows and columns, but only children.
    pub fn fill_table(&mut self, table: &mut Widget) -> Result<bool> {
        let path = path_of(table).to_owned();
        // Qt's lists are all tables, whereas GTK prints a warning when one that is not is asked.
        if table.class.is_empty()
            && !self.ask([calls::interfaces(&path)])?[0].has_text(calls::TABLE)
        {
            return Ok(false);
        }
        let size = self.ask(calls::table_size(&path))?;
        let (Some(count), Some(mut columns)) = (size[0].number(), size[1].number()) else {
            return Ok(false);
        };
        let mut rows: BTreeSet<i32> = match count.saturating_mul(columns) <= FEW_CELLS {
            true => (0..count).collect(),
            false => self.rows_in_view(&path, table.rect, count)?.collect(),
        };
        rows.extend(self.reach.first - 1..self.reach.last.min(count));
        if self.reach == Reach::VIEW {
            columns = columns.min(USUAL_COLUMNS);
        }
        if table.role == Role::Table {
            let headers = self.ask((0..columns).map(|column| calls::header(&path, column)))?;
            let headers: Vec<_> = headers.iter().filter_map(Reply::object).collect();
            table.children.extend(self.describe(&headers)?.into_iter().flatten());
        }
        let places = rows.iter().flat_map(|&row| (0..columns).map(move |column| (row, column)));
        let cells = self.ask(places.map(|(row, column)| calls::cell(&path, row, column)))?;
        let cells: Vec<_> =
            cells.iter().map(|it| it.object().unwrap_or_else(|| "/".into())).collect();
        let mut cells = self.describe_where(&cells, |_| true)?.into_iter();
        let mut all = shape::Rows::default();
        for row in rows {
            let cells = cells.by_ref().take(columns.max(0) as usize).flatten();
            all.add(row as usize + 1, row_of(table, cells.collect()));
        }
        table.children.extend(all.all);
        Ok(true)
    }

    fn row_rect(&mut self, table: &str, row: i32) -> Result<Option<Rect>> {
        let Some(cell) = self.ask([calls::cell(table, row, 0)])?[0].object() else {
            return Ok(None);
        };
        Ok(self.ask([calls::extents(&cell)])?[0].rect().filter(|rect| rect.height > 0))
    }

    /// From `row`, steps to the one at the height `y`. Rows of one height need a single step.
    fn row_at(&mut self, table: &str, y: i32, mut row: i32, count: i32) -> Result<i32> {
        const MOST_STEPS: usize = 8;
        for _ in 0..MOST_STEPS {
            let Some(rect) = self.row_rect(table, row)? else { break };
            let next = (row + (y - rect.y).div_euclid(rect.height)).clamp(0, count - 1);
            if std::mem::replace(&mut row, next) == next {
                break;
            }
        }
        Ok(row)
    }

    fn rows_in_view(&mut self, table: &str, view: Rect, count: i32) -> Result<Range<i32>> {
        let first = self.row_at(table, view.y, 0, count)?;
        Ok(first..self.row_at(table, view.bottom() - 1, first, count)? + 1)
    }
}

fn row_of(table: &Widget, mut cells: Vec<Widget>) -> Widget {
    if table.role == Role::List {
        return Widget { role: Role::Item, ..cells.pop().unwrap_or_default() };
    }
    cells.iter_mut().for_each(|cell| cell.role = Role::Cell);
    let mut row = Widget {
        role: Role::Row,
        checked: Some(cells.iter().any(|cell| cell.checked == Some(true))),
        enabled: table.enabled,
        children: cells,
        ..Widget::default()
    };
    shape::tidy(&mut row, String::new());
    row
}
