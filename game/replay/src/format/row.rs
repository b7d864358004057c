//! Delta coding of a row of numbers.
//!
//! A row is stored as its differences from a guess: first a bit mask of the columns that differ, and
//! then the difference in each of those columns.

use super::ReplayError;
use super::columns::{Columns, MAX_COLUMNS};
use super::record::{ByteReader, ByteWriter};

pub fn write_differences(differences: &[i64], out: &mut ByteWriter) {
    assert!(differences.len() <= MAX_COLUMNS);
    let mut mask = 0u128;
    for (column, &difference) in differences.iter().enumerate() {
        if difference != 0 {
            mask |= 1 << column;
        }
    }
    out.unsigned(mask);
    while mask != 0 {
        out.signed(differences[mask.trailing_zeros() as usize]);
        mask &= mask - 1;
    }
}

/// Reads the differences of the first `N` columns. Those of any later columns are skipped.
pub fn read_differences<const N: usize>(bytes: &mut ByteReader) -> Result<[i64; N], ReplayError> {
    let mut differences = [0; N];
    let mut mask = bytes.unsigned()?;
    while mask != 0 {
        let difference = bytes.signed()?;
        if let Some(column) = differences.get_mut(mask.trailing_zeros() as usize) {
            *column = difference;
        }
        mask &= mask - 1;
    }
    Ok(differences)
}

/// The newest of a series of rows, each of which is coded against the row before it.
#[derive(Clone, Default)]
pub struct Row {
    numbers: Vec<i64>,
}

impl Row {
    /// Writes the next row of the series, whose columns `visit` lists.
    pub fn write(&mut self, out: &mut ByteWriter, visit: impl FnOnce(&mut Columns)) {
        let mut row = [0; MAX_COLUMNS];
        let count = Columns::write(&mut row, visit);
        self.numbers.resize(count, 0);
        for (column, previous) in row.iter_mut().zip(&mut self.numbers) {
            let number = *column;
            *column = number.wrapping_sub(*previous);
            *previous = number;
        }
        write_differences(&row[..count], out);
    }

    /// Reads the next row of the series.
    pub fn read(&mut self, bytes: &mut ByteReader) -> Result<(), ReplayError> {
        let mut mask = bytes.unsigned()?;
        let count = MAX_COLUMNS - mask.leading_zeros() as usize;
        self.numbers.resize(self.numbers.len().max(count), 0);
        while mask != 0 {
            let number = &mut self.numbers[mask.trailing_zeros() as usize];
            *number = number.wrapping_add(bytes.signed()?);
            mask &= mask - 1;
        }
        Ok(())
    }

    /// Writes this row's numbers as columns of another row.
    pub fn copy_to(&self, columns: &mut Columns) {
        for &number in &self.numbers {
            columns.column(number);
        }
    }

    pub fn columns(&self) -> Columns<'_> {
        Columns::reading(&self.numbers)
    }
}
