//! The requests that a client has made of its travellers' home, and the server's replies that wait
//! for their answers.
//!
//! No reply is handled while the home owes an answer. The player therefore sees everything in the
//! order in which the server sent it, and sees no result before it is stored.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::transport::MAX_REPLY_BYTES;
use gloam_protocol::{HomeAnswer, HomeLink, HomeRequest};

/// The home cannot wake the client, which looks for an answer this often.
const POLL_PERIOD: Duration = Duration::from_millis(5);
/// Once this many requests are unanswered, those of the player are refused.
const MAX_UNANSWERED: usize = 32;
const MAX_HELD_REPLIES: usize = 8192;
const MAX_HELD_BYTES: usize = 4 * MAX_REPLY_BYTES;

/// What the client does with the home's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sequel {
    ShowCharacters,
    /// Gives the host a copy of the character.
    Bring,
    EnterCamp,
    ResumeRound,
    /// Shows the changed character, or the refusal, and leaves the player where they are.
    Refresh,
    /// Nothing, because the request was made for a connection that has ended.
    Ignore,
}

#[derive(Default)]
pub(crate) struct HomeQueue {
    pub home: Option<Box<dyn HomeLink>>,
    /// Whether the server of the present connection accepts travellers.
    pub is_offered: bool,
    /// Set from a request to leave a traveller until the server has answered everything.
    pub is_leaving_character: bool,
    /// One for each unanswered request, oldest first.
    sequels: VecDeque<Sequel>,
    held_replies: VecDeque<Vec<u8>>,
    held_bytes: usize,
}

impl HomeQueue {
    pub fn is_usable(&self) -> bool {
        self.is_offered && self.home.is_some()
    }

    pub fn is_busy(&self) -> bool {
        !self.sequels.is_empty() || !self.held_replies.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.sequels.len() >= MAX_UNANSWERED
    }

    pub fn ask(&mut self, now: Duration, request: HomeRequest, sequel: Sequel) {
        if let Some(home) = &mut self.home {
            home.ask(now, request);
            self.sequels.push_back(sequel);
        }
    }

    pub fn poll_answer(&mut self, now: Duration) -> Option<(Sequel, Result<HomeAnswer, String>)> {
        self.sequels.front()?;
        let answer = self.home.as_mut()?.poll(now)?;
        Some((self.sequels.pop_front()?, answer))
    }

    /// Keeps a reply for later. Returns false if too much is waiting already.
    pub fn hold_reply(&mut self, message: &[u8]) -> bool {
        self.held_bytes += message.len();
        self.held_replies.push_back(message.to_vec());
        self.held_replies.len() <= MAX_HELD_REPLIES && self.held_bytes <= MAX_HELD_BYTES
    }

    /// Returns the oldest held reply, once the home has answered everything.
    pub fn poll_reply(&mut self) -> Option<Vec<u8>> {
        let message = self.held_replies.pop_front_if(|_| self.sequels.is_empty())?;
        self.held_bytes -= message.len();
        Some(message)
    }

    pub fn forget_connection(&mut self) {
        self.is_offered = false;
        self.is_leaving_character = false;
        self.sequels.iter_mut().for_each(|sequel| *sequel = Sequel::Ignore);
        self.held_replies.clear();
        self.held_bytes = 0;
    }

    pub fn next_wake(&self, now: Duration) -> Option<Duration> {
        (self.home.is_some() && !self.sequels.is_empty()).then_some(now + POLL_PERIOD)
    }
}
