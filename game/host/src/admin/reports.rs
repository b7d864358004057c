//! What `admin` prints. Scripts read these fields from `--json`.

use std::fmt;
use std::net::IpAddr;

use gloam_protocol::HandOverFailure;
use gloam_rules::taming::{Monster, Profile};
use gloam_server::storage::Record;
use gloam_server::{PlayerInfo, SiblingInfo};
use serde::{Deserialize, Serialize};

use super::lookup::unmasked;
use gloam_store::characters::CharacterRow;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatusReport {
    pub players: usize,
    pub rooms: usize,
    /// These three are unknown while the database does not answer.
    pub characters: Option<u64>,
    pub monsters: Option<u64>,
    pub runs_recorded: Option<u64>,
    pub database_up: bool,
    pub database_problem: Option<String>,
    pub pending_saves: usize,
    pub queued: usize,
    pub draining: bool,
    pub drain_seconds_left: Option<u64>,
    pub fleet: Option<String>,
    pub siblings: Vec<SiblingRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiblingRow {
    pub address: String,
    pub release: String,
    pub players: Option<u32>,
    pub draining: bool,
    pub packs_differ: bool,
    /// How a player lately failed to get in: `unreachable`, `busy` or `refused`.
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
        let known = |count: Option<u64>| count.map_or("unknown".to_owned(), |it| it.to_string());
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
        self.fleet.iter().try_for_each(|name| write!(f, "\nfleet          {name}"))?;
        self.siblings.iter().try_for_each(|it| {
            write!(f, "\nsibling        {}  ", without_fingerprint(&it.address))?;
            let Some(players) = it.players else {
                return write!(f, "of another release: {}", it.release);
            };
            let remarks = [(it.draining, ", draining"), (it.packs_differ, ", its packs differ")];
            write!(
                f,
                "{players} players{}",
                String::from_iter(remarks.iter().filter(|it| it.0).map(|it| it.1))
            )?;
            it.hand_over_failure.iter().try_for_each(|cause| write!(f, ", {}", cause.advice()))
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerRow {
    pub identity: String,
    pub address: IpAddr,
    pub place: String,
    pub rtt_ms: u64,
    pub name: Option<String>,
    pub room: Option<u64>,
    pub team: Option<String>,
    pub party: Option<String>,
    /// The address of the sibling that they are on.
    pub server: Option<String>,
}

impl PlayerRow {
    pub(super) fn new(info: PlayerInfo, server: Option<String>) -> Self {
        let PlayerInfo { identity, name, address, place, round_trip, room, team, party } = info;
        let identity = identity.to_string();
        let rtt_ms = round_trip.as_millis() as u64;
        Self { identity, address, place, rtt_ms, name, room, team, party, server }
    }
}

impl fmt::Display for PlayerRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { identity, address, place, rtt_ms, name, .. } = self;
        let name = unmasked(name.as_deref().unwrap_or_default());
        write!(f, "{identity}  {address:15}  {place:10}  {rtt_ms:4} ms  {name}")?;
        self.server.iter().try_for_each(|server| write!(f, "  on {}", without_fingerprint(server)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BanRow {
    pub target: String,
    pub name: String,
    pub reason: String,
    pub until: Option<String>,
    /// These two are known only for an identity that has a character.
    pub last_address: Option<IpAddr>,
    pub same_address: Vec<Neighbour>,
}

/// Another identity that last came from the same address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    pub identity: String,
    pub name: String,
    pub banned: bool,
}

impl fmt::Display for Neighbour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let banned = if self.banned { "  banned" } else { "" };
        write!(f, "{}  {}{banned}", self.identity, unmasked(&self.name))
    }
}

impl fmt::Display for BanRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {:?}  {}", self.target, self.name, self.reason)?;
        self.until.iter().try_for_each(|until| write!(f, "  until {until}"))?;
        self.last_address.iter().try_for_each(|address| write!(f, "  last at {address}"))?;
        self.same_address.iter().try_for_each(|other| write!(f, "\n    same address: {other}"))
    }
}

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
    pub record: Record,
    pub same_address: Vec<Neighbour>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonsterRow {
    pub species: String,
    pub nickname: Option<String>,
    pub level: u8,
}

impl CharacterSheet {
    pub(super) fn new(
        row: CharacterRow,
        profile: &Profile,
        in_run: bool,
        record: Record,
        same_address: Vec<Neighbour>,
    ) -> Self {
        let monster = |it: &Monster| MonsterRow {
            species: it.species.as_str().to_owned(),
            nickname: it.nickname.as_ref().map(ToString::to_string),
            level: it.level,
        };
        Self {
            row,
            in_run,
            gold: profile.purse.gold,
            essence: profile.purse.essence,
            team: profile.team.iter().map(monster).collect(),
            vault: profile.vault.iter().map(monster).collect(),
            chains: profile.chains.iter().map(|chain| chain.kind.as_str().to_owned()).collect(),
            record,
            same_address,
        }
    }
}

impl fmt::Display for CharacterSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CharacterRow { id, name, identity, last_seen, last_address } = &self.row;
        let Record { runs, extractions, matches, wins, .. } = self.record;
        let list = |monsters: &[MonsterRow]| {
            Vec::from_iter(
                monsters.iter().map(|it| format!("{} {}", it.species.escape_debug(), it.level)),
            )
            .join(", ")
        };
        writeln!(f, "id         {id}\nname       {}\nidentity   {identity}", unmasked(name))?;
        let in_run = if self.in_run { ", entering a run" } else { "" };
        writeln!(f, "last seen  {}{in_run}", last_seen.as_deref().unwrap_or("unknown"))?;
        last_address.iter().try_for_each(|address| writeln!(f, "address    {address}"))?;
        self.same_address.iter().try_for_each(|other| writeln!(f, "also there {other}"))?;
        writeln!(f, "purse      {} gold, {} essence", self.gold, self.essence)?;
        writeln!(f, "team       {}\nvault      {}", list(&self.team), list(&self.vault))?;
        writeln!(f, "chains     {}", self.chains.join(", ").escape_debug())?;
        write!(
            f,
            "record     {extractions} extractions in {runs} runs, {wins} wins in {matches} matches"
        )
    }
}

fn without_fingerprint(address: &str) -> &str {
    address.split_once('#').map_or(address, |(place, _)| place)
}
