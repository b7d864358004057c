//! Codes a list of things as edits to the list before it.
//!
//! Both lists are walked in order. Each edit is one number, which holds the kind of the edit and the
//! count of things before it that need none. The last edit is always [`Edit::End`].

use super::ReplayError;
use super::record::{ByteReader, ByteWriter};

/// The limit for a list. It is above what a snapshot can hold, together with the player's own bolts.
pub const MAX_THINGS: usize = 640;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// The remaining things are as guessed from the previous list.
    End = 0,
    /// The next thing differs from its guess. The differences follow.
    Correct = 1,
    Remove = 2,
    /// A thing is inserted. Its key and its differences from a blank thing follow.
    Add = 3,
}

#[derive(Default)]
pub struct EditWriter {
    skipped_things: u32,
}

impl EditWriter {
    /// Skips a thing that needs no edit, because it is as guessed.
    pub fn skip(&mut self) {
        self.skipped_things += 1;
    }

    pub fn write(&mut self, edit: Edit, out: &mut ByteWriter) {
        let skipped_things = if edit == Edit::End { 0 } else { self.skipped_things };
        out.unsigned(u128::from(skipped_things) << 2 | edit as u128);
        self.skipped_things = 0;
    }
}

/// Reads an edit to a list of `length` things, of which the first `position` have been dealt with.
/// Until its last edit, a list may hold both its old and its new things.
/// Also returns the position that the edit applies to, which is checked to be valid for the edit.
pub fn read_edit(
    bytes: &mut ByteReader,
    position: usize,
    length: usize,
) -> Result<(Edit, usize), ReplayError> {
    let number = bytes.unsigned()?;
    let edit = [Edit::End, Edit::Correct, Edit::Remove, Edit::Add][(number & 3) as usize];
    let skipped_things = (number >> 2).min((length - position) as u128) as usize;
    let position = position + skipped_things;
    let too_many_things = || ReplayError::damaged("a frame has too many things");
    match edit {
        Edit::End if length <= MAX_THINGS => Ok((edit, length)),
        Edit::End => Err(too_many_things()),
        Edit::Add if length == 2 * MAX_THINGS => Err(too_many_things()),
        Edit::Correct | Edit::Remove if position == length => {
            Err(ReplayError::damaged("a frame moves a thing that is not in it"))
        }
        _ => Ok((edit, position)),
    }
}
