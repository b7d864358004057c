//! What a host can set.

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
    /// What a status query calls the server.
    pub name: String,
    /// Told to each player who joins, unless it is empty.
    pub motd: String,
    /// Whether players may type to each other. Pings and set phrases always work.
    pub chat: bool,
    /// How long a seat is kept for a player whose link drops. At most [`crate::MAX_GRACE`].
    pub grace: Duration,
    /// How many identities from one address, or IPv6 /64, may make their first character.
    pub new_identities_per_hour: u32,
    /// Decides every round. Whoever knows it knows where the monsters hide.
    pub seed: u64,
    /// Differs between processes that share a seed, so that their party codes and acts' ids do.
    pub nonce: u64,
    /// How long the queue waits for more players, once it has `min_players`.
    pub countdown: Duration,
    pub min_players: u8,
    /// How long a queue waits for `min_players`. Then bots make up the number.
    pub queue_patience: Option<Duration>,
    /// Moderators, and those who come back to a seat, are let in past it.
    pub max_players: Option<usize>,
    /// How long a player outside any room may ask for nothing.
    pub idle_limit: Option<Duration>,
    pub moderators: BTreeSet<Identity>,
    /// If there is one, nobody else but moderators may join.
    pub allowed: Option<AccessList>,
    /// No new name may hold one.
    pub forbidden_words: Vec<Likeness>,
    /// Bots fill each room to this many players.
    pub fill: u8,
    /// The server has one player, in whose process it lives, and who may pause it.
    pub solo: bool,
    /// Past this, players wait in the queue.
    pub max_rooms: usize,
    /// Where the tick counter starts. Tests put it just short of its wrap.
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

    pub fn check_name(&self, name: &str) -> Result<(), String> {
        let likeness = Likeness::of(name).letters_only();
        match self.forbidden_words.iter().any(|word| likeness.holds(word)) {
            true => Err("That name holds a word that this server does not allow.".to_owned()),
            false => Ok(()),
        }
    }

    pub(crate) fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }
}
