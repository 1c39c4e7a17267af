//! The rows of a table or list, of which a long one gives only those in view.

use super::calls::{self, Reply};
use super::walk::{Walk, path_of};
use crate::base::error::Result;
use crate::model::{Role, Widget};
use crate::probe::toolkits::table_view::{USUAL_COLUMNS, rows_in_view};
use crate::toolkits::{Reach, shape};
use std::collections::BTreeSet;
use std::ops::Range;

impl Walk<'_> {
    /// False if the object has no rows and columns, but only children.
    pub fn fill_table(&mut self, table: &mut Widget) -> Result<bool> {
        let path = path_of(table).to_owned();
        // GTK prints a warning when a list that is no table is asked for its rows.
        if !self.ask([calls::interfaces(&path)])?[0].has_text(calls::TABLE) {
            return Ok(false);
        }
        let size = self.ask(calls::table_size(&path))?;
        let (Some(count), Some(mut columns)) = (size[0].number(), size[1].number()) else {
            return Ok(false);
        };
        let view = table.rect.y..table.rect.bottom();
        let in_view = rows_in_view(view, [count, columns], |row| self.heights_of(&path, row))?;
        let mut rows = BTreeSet::from_iter(in_view);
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

    fn heights_of(&mut self, table: &str, row: i32) -> Result<Option<Range<i32>>> {
        let Some(cell) = self.ask([calls::cell(table, row, 0)])?[0].object() else {
            return Ok(None);
        };
        Ok(self.ask([calls::extents(&cell)])?[0].rect().map(|rect| rect.y..rect.bottom()))
    }
}

fn row_of(table: &Widget, mut cells: Vec<Widget>) -> Widget {
    if table.role == Role::List {
        return Widget { role: Role::Item, ..cells.pop().unwrap_or_default() };
    }
    cells.iter_mut().for_each(|cell| cell.role = Role::Cell);
    let mut row =
        Widget { role: Role::Row, enabled: table.enabled, children: cells, ..Widget::default() };
    shape::tidy(&mut row, "");
    row
}
