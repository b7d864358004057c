//! The reports that `gloamrun admin` prints. Each type's `Display` is the text form, and its fields
//! are what scripts read from `--json`, so their names must not change.

use std::fmt;
use std::net::IpAddr;

use gloam_netcode::transport::RouteKind;
use gloam_protocol::HandOverFailure;
use gloam_rules::taming::{History, Individual, Journal, Key, Monster, Outfit, Stash};
use gloam_server::storage::Record;
use gloam_server::{PlayerInfo, SiblingInfo};
use gloam_store::{CharacterDetails, CharacterRow, unambiguous_name};
use serde::{Deserialize, Serialize};

/// The result of `admin status`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatusReport {
    pub players: usize,
    pub rooms: usize,
    /// This and the next two counts are `None` while the database does not answer.
    pub characters: Option<u64>,
    pub monsters: Option<u64>,
    pub runs_recorded: Option<u64>,
    pub database_up: bool,
    pub database_problem: Option<String>,
    pub pending_saves: usize,
    /// How many players are waiting for a room.
    pub queued: usize,
    pub draining: bool,
    pub drain_seconds_left: Option<u64>,
    pub fleet: Option<String>,
    pub siblings: Vec<SiblingRow>,
}

/// Another server of the same fleet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiblingRow {
    pub address: String,
    pub release: String,
    /// `None` if the sibling runs another release, whose heartbeat this server cannot read.
    pub players: Option<u32>,
    pub draining: bool,
    pub packs_differ: bool,
    /// Why a player who was recently sent there did not get in: `unreachable`, `busy` or `refused`.
    pub hand_over_failure: Option<HandOverFailure>,
}

impl From<SiblingInfo> for SiblingRow {
    fn from(sibling: SiblingInfo) -> Self {
        Self {
            address: sibling.address,
            release: sibling.release,
            players: sibling.players,
            draining: sibling.is_draining,
            packs_differ: sibling.has_other_packs,
            hand_over_failure: sibling.hand_over_failure,
        }
    }
}

impl fmt::Display for StatusReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known =
            |count: Option<u64>| count.map_or("unknown".to_owned(), |count| count.to_string());
        writeln!(f, "players        {}", self.players)?;
        writeln!(f, "rooms          {}", self.rooms)?;
        writeln!(f, "characters     {}", known(self.characters))?;
        writeln!(f, "monsters       {}", known(self.monsters))?;
        writeln!(f, "runs recorded  {}", known(self.runs_recorded))?;
        write!(f, "queued         {}", self.queued)?;
        if let Some(problem) = &self.database_problem {
            write!(
                f,
                "\ndatabase       down, with {} saves waiting: {problem}",
                self.pending_saves
            )?;
        }
        if let Some(seconds) = self.drain_seconds_left {
            write!(f, "\ndraining       for at most {seconds} s more")?;
        }
        if let Some(name) = &self.fleet {
            write!(f, "\nfleet          {name}")?;
        }
        for sibling in &self.siblings {
            write!(f, "\nsibling        {sibling}")?;
        }
        Ok(())
    }
}

impl fmt::Display for SiblingRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  ", without_fingerprint(&self.address))?;
        let Some(players) = self.players else {
            return write!(f, "of another release: {}", self.release);
        };
        write!(f, "{players} players")?;
        if self.draining {
            write!(f, ", draining")?;
        }
        if self.packs_differ {
            write!(f, ", its packs differ")?;
        }
        if let Some(cause) = &self.hand_over_failure {
            write!(f, ", {}", cause.advice())?;
        }
        Ok(())
    }
}

/// A connected player, as `admin players` lists them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerRow {
    pub identity: String,
    pub address: IpAddr,
    /// `camp`, `queue`, or the key of the mode that they are playing.
    pub place: String,
    pub rtt_ms: u64,
    pub route: RouteKind,
    pub name: Option<String>,
    pub room: Option<u64>,
    pub team: Option<String>,
    pub party: Option<String>,
    /// The address of the sibling that the player is on, or `None` if they are on this server.
    pub server: Option<String>,
}

impl PlayerRow {
    pub(super) fn new(info: PlayerInfo, server: Option<String>) -> Self {
        let PlayerInfo { identity, name, address, place, round_trip, route, room, team, party } =
            info;
        let identity = identity.to_string();
        let rtt_ms = round_trip.as_millis() as u64;
        Self { identity, address, place, rtt_ms, route, name, room, team, party, server }
    }
}

impl fmt::Display for PlayerRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { identity, address, place, rtt_ms, route, name, .. } = self;
        let name = unambiguous_name(name.as_deref().unwrap_or_default());
        write!(f, "{identity}  {address:15}  {place:10}  {rtt_ms:4} ms  {route:7}  {name}")?;
        if let Some(server) = &self.server {
            write!(f, "  on {}", without_fingerprint(server))?;
        }
        Ok(())
    }
}

/// A line of `admin bans` or `admin mutes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SanctionRow {
    pub target: String,
    pub name: String,
    pub reason: String,
    /// When the sanction ends, in RFC 3339, or `None` if it is permanent.
    pub until: Option<String>,
    /// This and `same_address` are known only if the target is an identity that has a character.
    pub last_address: Option<IpAddr>,
    pub same_address: Vec<Neighbour>,
}

/// Another identity that last came from the same address, and so may be the same person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    pub identity: String,
    pub name: String,
    pub banned: bool,
}

impl fmt::Display for Neighbour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let banned = if self.banned { "  banned" } else { "" };
        write!(f, "{}  {}{banned}", self.identity, unambiguous_name(&self.name))
    }
}

impl fmt::Display for SanctionRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {:?}  {}", self.target, self.name, self.reason)?;
        if let Some(until) = &self.until {
            write!(f, "  until {until}")?;
        }
        if let Some(address) = self.last_address {
            write!(f, "  last at {address}")?;
        }
        for neighbour in &self.same_address {
            write!(f, "\n    same address: {neighbour}")?;
        }
        Ok(())
    }
}

/// The result of `admin character show`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CharacterSheet {
    #[serde(flatten)]
    pub row: CharacterRow,
    pub in_run: bool,
    pub gold: u32,
    pub essence: u32,
    pub team: Vec<MonsterRow>,
    pub vault: Vec<MonsterRow>,
    pub chains: Vec<String>,
    pub bag: Vec<Key>,
    pub stash: Stash,
    pub journal: Journal,
    pub outfit: Outfit,
    pub record: Record,
    pub same_address: Vec<Neighbour>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonsterRow {
    pub species: String,
    pub nickname: Option<String>,
    pub level: u8,
    #[serde(flatten)]
    pub individual: Individual,
    pub chosen_moves: Option<[Key; 4]>,
    pub charm: Option<Key>,
    pub history: History,
}

impl CharacterSheet {
    pub(super) fn new(
        row: CharacterRow,
        details: &CharacterDetails,
        same_address: Vec<Neighbour>,
    ) -> Self {
        let profile = &details.state.profile;
        let monster_row = |monster: &Monster| MonsterRow {
            species: monster.species.as_str().to_owned(),
            nickname: monster.nickname.as_ref().map(ToString::to_string),
            level: monster.level,
            individual: monster.individual.clone(),
            chosen_moves: monster.chosen_moves.clone(),
            charm: monster.charm.clone(),
            history: monster.history.clone(),
        };
        Self {
            row,
            in_run: details.state.is_in_run,
            gold: profile.purse.gold,
            essence: profile.purse.essence,
            team: profile.team.iter().map(monster_row).collect(),
            vault: profile.vault.iter().map(monster_row).collect(),
            chains: profile.chains.iter().map(|chain| chain.kind.as_str().to_owned()).collect(),
            bag: profile.bag.clone(),
            stash: profile.stash.clone(),
            journal: profile.journal.clone(),
            outfit: profile.outfit.clone(),
            record: details.record,
            same_address,
        }
    }
}

impl fmt::Display for CharacterSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CharacterRow { id, name, identity, last_seen, last_address } = &self.row;
        let Record { runs, extractions, matches, wins, .. } = self.record;
        writeln!(
            f,
            "id         {id}\nname       {}\nidentity   {identity}",
            unambiguous_name(name)
        )?;
        let in_run = if self.in_run { ", entering a run" } else { "" };
        writeln!(f, "last seen  {}{in_run}", last_seen.as_deref().unwrap_or("unknown"))?;
        if let Some(address) = last_address {
            writeln!(f, "address    {address}")?;
        }
        for neighbour in &self.same_address {
            writeln!(f, "also there {neighbour}")?;
        }
        writeln!(f, "purse      {} gold, {} essence", self.gold, self.essence)?;
        writeln!(
            f,
            "team       {}\nvault      {}",
            list_monsters(&self.team),
            list_monsters(&self.vault)
        )?;
        writeln!(f, "chains     {}", self.chains.join(", ").escape_debug())?;
        writeln!(f, "bag        {}", list_keys(&self.bag))?;
        let stock =
            |item: &Key| format!("{} {}", item.as_str().escape_debug(), self.stash.count(item));
        writeln!(f, "stash      {}", Vec::from_iter(self.stash.kinds().map(stock)).join(", "))?;
        writeln!(f, "badges     {}", list_keys(&self.journal.badges))?;
        writeln!(f, "contracts  {} finished", self.journal.contracts_finished())?;
        let Outfit { colour, hat, lantern } = &self.outfit;
        writeln!(f, "outfit     {}", list_keys([colour, hat, lantern].into_iter().flatten()))?;
        write!(
            f,
            "record     {extractions} extractions in {runs} runs, {wins} wins in {matches} matches"
        )
    }
}

/// Names a character in the outcome of a command.
pub(super) fn describe_character(row: &CharacterRow) -> String {
    format!("character {}, {}, of {}", row.id, unambiguous_name(&row.name), row.identity)
}

/// Names an identity, an address or a network in the outcome of a command. `name` is that of one of
/// the target's characters, or is empty.
pub(super) fn describe_target(target: &str, name: &str) -> String {
    if name.is_empty() {
        return target.to_owned();
    }
    format!("{target} ({})", unambiguous_name(name))
}

fn list_monsters(monsters: &[MonsterRow]) -> String {
    let describe = |monster: &MonsterRow| {
        let mut text = format!("{} {}", monster.species.escape_debug(), monster.level);
        if let Some(charm) = &monster.charm {
            text += &format!(" with {}", charm.as_str().escape_debug());
        }
        text
    };
    Vec::from_iter(monsters.iter().map(describe)).join(", ")
}

fn list_keys<'a>(keys: impl IntoIterator<Item = &'a Key>) -> String {
    Vec::from_iter(keys.into_iter().map(Key::as_str)).join(", ").escape_debug().to_string()
}

/// Shortens `host:port#fingerprint` to `host:port`.
fn without_fingerprint(address: &str) -> &str {
    address.split_once('#').map_or(address, |(host_and_port, _)| host_and_port)
}
