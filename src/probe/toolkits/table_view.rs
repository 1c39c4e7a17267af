//! Which part of a table to describe, where its toolkit tells only the place of a given cell. The
//! probe and the reader of AT-SPI both compile this file.

use core::ops::Range;

/// Up to this many cells are fetched without a search for those in view.
const FEW_CELLS: i32 = 40;
/// Columns past these are fetched only along with rows that are out of view.
pub const USUAL_COLUMNS: i32 = 32;

/// The rows, counted from 0, that lie at the heights of `view`. `place_of` gives the heights at
/// which a row lies, if it is not hidden.
pub fn rows_in_view<E>(
    view: Range<i32>,
    [rows, columns]: [i32; 2],
    mut place_of: impl FnMut(i32) -> Result<Option<Range<i32>>, E>,
) -> Result<Range<i32>, E> {
    const MOST_STEPS: usize = 8;
    if rows.saturating_mul(columns) <= FEW_CELLS {
        return Ok(0..rows);
    }
    // Rows of one height need a single step.
    let mut row_at = |y: i32, mut row: i32| {
        for _ in 0..MOST_STEPS {
            let Some(place) = place_of(row)?.filter(|place| !place.is_empty()) else { break };
            let away = y.saturating_sub(place.start).div_euclid(place.end - place.start);
            let next = row.saturating_add(away).clamp(0, rows - 1);
            if core::mem::replace(&mut row, next) == next {
                break;
            }
        }
        Ok(row)
    };
    let first = row_at(view.start, 0)?;
    Ok(first..row_at(view.end - 1, first)? + 1)
}
