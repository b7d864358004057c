//! Reads an arena file into a grid of marks.

use super::{Arena, ArenaError, ArenaFault};
use crate::geometry::Tile;
use crate::map::Grid;

const MARKS: &str = "#.~SRABC";

pub(super) struct Drawing {
    pub marks: Grid<char>,
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    /// The column of the row's first mark.
    column: usize,
    marks: Vec<char>,
}

impl Drawing {
    /// Reads a drawing, ignoring blank lines, comments, letter case and the spaces around a row.
    pub fn read(source: &str) -> Result<Self, ArenaError> {
        if source.len() > Arena::MAX_FILE_BYTES {
            return Err(ArenaError { line: 1, column: 1, fault: ArenaFault::FileTooLong });
        }
        let mut rows: Vec<Row> = Vec::new();
        for (line, text) in (1..).zip(source.trim_start_matches('\u{feff}').lines()) {
            let text = text.split(';').next().unwrap_or_default();
            let row = Row {
                line,
                column: 1 + text.chars().take_while(|mark| mark.is_whitespace()).count(),
                marks: text.trim().to_ascii_uppercase().chars().collect(),
            };
            if !row.marks.is_empty() {
                row.check(&rows)?;
                rows.push(row);
            }
        }
        let width = rows.first().map_or(0, |row| row.marks.len());
        let mark_at = |tile: Tile| rows[tile.y as usize].marks[tile.x as usize];
        Ok(Self { marks: Grid::from_fn(width as i32, rows.len() as i32, mark_at), rows })
    }

    pub fn tiles_of(&self, mark: char) -> Vec<Tile> {
        self.marks.tiles().filter(|&tile| self.marks.get(tile) == Some(&mark)).collect()
    }

    pub fn error_at(&self, tile: Tile, fault: ArenaFault) -> ArenaError {
        match self.rows.get(tile.y as usize) {
            Some(row) => row.error_at(tile.x as usize, fault),
            None => ArenaError { line: 1, column: 1, fault },
        }
    }
}

impl Row {
    fn check(&self, rows_above: &[Row]) -> Result<(), ArenaError> {
        let found = self.marks.len();
        let expected = rows_above.first().map_or(found, |first| first.marks.len());
        if let Some(index) = self.marks.iter().position(|&mark| !MARKS.contains(mark)) {
            Err(self.error_at(index, ArenaFault::UnknownTile(self.marks[index])))
        } else if found != expected {
            Err(self.error_at(found.min(expected), ArenaFault::UnevenRow { found, expected }))
        } else if found > Arena::MAX_DRAWN_TILES || rows_above.len() == Arena::MAX_DRAWN_TILES {
            Err(self.error_at(found - 1, ArenaFault::TooLarge))
        } else {
            Ok(())
        }
    }

    fn error_at(&self, index: usize, fault: ArenaFault) -> ArenaError {
        ArenaError { line: self.line, column: self.column + index, fault }
    }
}
