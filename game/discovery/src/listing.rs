//! One server on the Find games screen.

use crate::status::StatusAnswer;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// The address as a player would type it.
    pub address: String,
    pub is_on_lan: bool,
    /// `None` until the first query has ended, and `Some(None)` if the server did not answer.
    pub answer: Option<Option<StatusAnswer>>,
    /// Whether the server did not answer because its hub is down. It may then well be running.
    pub is_hub_down: bool,
}

impl Listing {
    pub fn answered(&self) -> Option<&StatusAnswer> {
        self.answer.as_ref()?.as_ref()
    }

    /// The server's fingerprint, which is the same at each of its addresses, or else its address.
    pub fn identity(&self) -> &str {
        let keys = self.address.split_once('#').map(|(_, keys)| keys);
        keys.and_then(|keys| keys.split(['@', '+']).next()).unwrap_or(&self.address)
    }
}
