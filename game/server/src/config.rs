//! The settings that a host can choose.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::Tick;
use gloam_netcode::transport::Identity;
use gloam_protocol::Mode;
use gloam_rules::Tuning;
use gloam_rules::robots::Arena;
use gloam_rules::taming::{Content, Likeness, Rules};

use crate::access_list::AccessList;

#[derive(Clone)]
pub struct Config {
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
    pub arena: Arc<Arena>,
    pub modes: Vec<Mode>,
    pub password: Option<String>,
    /// The server's name, as the answer to a status query gives it.
    pub name: String,
    /// The message of the day, which is shown to each player who joins. It may be empty.
    pub motd: String,
    /// Whether players may type to each other. Pings and set phrases always work.
    pub chat: bool,
    /// How long a seat is kept for a player whose link drops. At most [`crate::MAX_GRACE`].
    pub grace: Duration,
    /// How many identities from one address, or IPv6 /64, may make their first character.
    pub new_identities_per_hour: u32,
    /// The seed of every round. It is a secret, because it reveals where the monsters hide.
    pub seed: u64,
    /// A number that differs between processes that share a seed, so that their party codes and the
    /// ids of their moderators' orders differ too.
    pub nonce: u64,
    /// How long the queue waits for more players, once it has `min_players`.
    pub countdown: Duration,
    pub min_players: u8,
    /// How long a queue waits for `min_players`. Then bots make up the number.
    pub queue_patience: Option<Duration>,
    /// The limit on connected players. Moderators and players who return to a seat may exceed it.
    pub max_players: Option<usize>,
    /// How long a player who is in no room may send no request before they are disconnected.
    pub idle_limit: Option<Duration>,
    pub moderators: BTreeSet<Identity>,
    /// The allow-list. If it is set, only moderators and the players on it may join.
    pub allowed: Option<AccessList>,
    /// Words that a new name may not contain.
    pub forbidden_words: Vec<Likeness>,
    /// Bots fill each room to this many players.
    pub fill: u8,
    /// Whether the server runs inside the game of its only player, who may then pause it.
    pub solo: bool,
    /// The limit on running rooms. While it is reached, players wait in the queue.
    pub max_rooms: usize,
    /// The first value of the tick counter. Tests set it just before the counter wraps.
    pub first_tick: Tick,
}

impl Config {
    pub fn new(seed: u64) -> Self {
        Self {
            tuning: Arc::default(),
            content: Arc::new(Content::built_in()),
            arena: Arc::new(Arena::built_in()),
            modes: Mode::ALL.into(),
            password: None,
            name: "Gloamrun".to_owned(),
            motd: String::new(),
            chat: true,
            grace: Duration::from_secs(120),
            new_identities_per_hour: 100,
            seed,
            nonce: 0,
            countdown: Duration::from_secs(5),
            min_players: 1,
            queue_patience: Some(Duration::from_secs(60)),
            max_players: None,
            idle_limit: None,
            moderators: BTreeSet::new(),
            allowed: None,
            forbidden_words: Vec::new(),
            fill: 0,
            solo: false,
            max_rooms: 256,
            first_tick: Tick(0),
        }
    }

    /// Refuses a name that contains a forbidden word, or letters that look like one.
    pub fn check_name(&self, name: &str) -> Result<(), String> {
        let likeness = Likeness::of(name).letters_only();
        if self.forbidden_words.iter().any(|word| likeness.holds(word)) {
            return Err("That name holds a word that this server does not allow.".to_owned());
        }
        Ok(())
    }

    /// Returns `new`, with the settings that cannot change in a running server taken from `self`.
    pub(crate) fn reloaded(&self, new: Self) -> Self {
        let Self { seed, nonce, solo, first_tick, .. } = *self;
        Self { seed, nonce, solo, first_tick, ..new }
    }

    pub(crate) fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }
}
