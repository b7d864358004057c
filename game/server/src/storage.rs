//! The requests that the server sends to its store, and the store's replies.
//!
//! A store knows no rules of the game. It keeps whole characters, and accepts a save only if the
//! save follows the stored revision. It serves requests in order and gives one reply to each. Every
//! request is idempotent, so the server may send it again if the outcome is unknown.
//!
//! The crate `gloam-store` implements this on SQL, and [`MemoryStore`] implements it in memory.

mod memory_store;

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::Measure;
pub use gloam_protocol::{LEADERS, Leader, Record, Records};
use gloam_rules::taming::{CharacterSummary, Name, Profile, RunEnd, RunReport};

pub use self::memory_store::MemoryStore;
pub use crate::character_id::CharacterId;
use crate::fleet_protocol::{HeartbeatRow, PlayerInfo};

/// The most characters that one identity may have.
pub const MAX_CHARACTERS: usize = 32;

/// Each server that shares a store holds a lease, which expires if it is not renewed for this long.
/// While a character is in a run on a server with a lease, no other server may open or save it.
pub const LEASE_LIFE: Duration = Duration::from_secs(30);
/// This is much shorter than [`LEASE_LIFE`], so that one slow transaction does not cost the lease.
pub const LEASE_RENEWAL_PERIOD: Duration = Duration::from_secs(5);

/// Matches a reply to its request. The server chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

/// Identifies one change. It is random, and stays the same in every retry, so that the store can
/// tell a retry from a new change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperationId(pub u64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoreRequest {
    pub id: RequestId,
    pub query: Query,
}

/// What the server can ask of a store. Each variant names the [`Answer`] that it gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// Lists the owner's characters, oldest first, in [`Answer::Characters`].
    List { owner: Identity },
    /// Loads the owner's character of this name, in any letter case, into [`Answer::Character`]. If
    /// there is no such character, it is first created with `starting_profile`.
    Open { owner: Identity, name: Name, starting_profile: Box<Profile> },
    /// Loads the owner's character whose newest save was this operation, into
    /// [`Answer::Character`]. If there is none, the answer is [`Answer::Done`].
    LastSavedBy { owner: Identity, operation: OperationId },
    /// Stores a character's next revision. [`Answer::Saved`] comes once the change is durable.
    Save(Box<Save>),
    /// Counts what is stored, in [`Answer::Totals`].
    Count,
    /// Reads the character's record and the leaderboards, into [`Answer::Records`]. A leaderboard
    /// leaves out banned players, and characters that have never played its mode.
    Records { character: CharacterId },
    /// Stores the ban, mute or new name that a moderator has ordered, and adds the action to the
    /// audit log. The answer is [`Answer::Done`].
    RecordAction(Box<ModeratorAction>),
    /// Searches, for a moderator, for characters whose names contain `text` in any letter case. An
    /// empty text finds the characters of banned and muted players. [`Answer::Players`] lists at
    /// most [`MAX_ON_DESK`](gloam_protocol::MAX_ON_DESK) of them.
    Find { text: String },
    /// Stores players' addresses and open characters. The answer is [`Answer::Done`].
    Visits(Vec<Visit>),
    /// Replaces this server's row in its fleet, and reads those of the other servers into
    /// [`Answer::Siblings`]. If `players` is `None`, the stored list of its players stays.
    PublishHeartbeat { fleet: String, own: Box<HeartbeatRow>, players: Option<Vec<PlayerInfo>> },
}

/// A player's present address and open character on this server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    pub player: Identity,
    /// `None` if the player is not connected. The store then keeps the last address that it has.
    pub address: Option<IpAddr>,
    /// The character that the server has loaded for the player. A prune spares it.
    pub character: Option<CharacterId>,
}

/// A character that a moderator's search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredPlayer {
    pub owner: Identity,
    pub name: String,
    pub is_banned: bool,
    pub is_muted: bool,
}

/// An order that a moderator gave in the game, as the audit log keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeratorAction {
    pub operation: OperationId,
    /// The moderator.
    pub by: Identity,
    pub by_name: String,
    pub target: Identity,
    /// The character that the target was playing, if the server still had it loaded.
    pub character: Option<(CharacterId, Name)>,
    pub measure: Measure,
    pub reason: String,
}

/// Stores `state` as revision `from_revision + 1`, if the stored revision is `from_revision`. A
/// retry of the newest save succeeds and changes nothing. Any other save is a conflict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    pub character: CharacterId,
    pub from_revision: u32,
    /// The profile at `from_revision`, which lets a store write only what has changed.
    pub from_profile: Profile,
    pub operation: OperationId,
    pub state: CharacterState,
    /// The run or match that this save ends. The store adds it to the character's record in the same
    /// transaction, so that it counts exactly once.
    pub finished: Option<Finished>,
}

/// The result of a run or a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finished {
    /// The store also adds a run to the character's history of runs.
    Run(RunRecord),
    Match(Record),
}

impl Finished {
    /// What this result adds to the character's record.
    pub fn gain(self) -> Record {
        match self {
            Self::Run(run) => Record {
                runs: 1,
                extractions: (run.end == RunEnd::Extracted).into(),
                catches: run.monsters_caught.into(),
                gold: run.gold.into(),
                ..Record::default()
            },
            Self::Match(gain) => gain,
        }
    }

    pub fn run(self) -> Option<RunRecord> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }
}

/// A character as the store has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Character {
    pub id: CharacterId,
    pub name: Name,
    /// It is 0 for a new character, and each save adds 1.
    pub revision: u32,
    pub state: CharacterState,
}

/// The part of a character that a save replaces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharacterState {
    pub profile: Profile,
    /// Set from the start of a run to its end. If it is set when a character is opened, the last
    /// server stopped in the middle of a run, and that run is void.
    pub is_in_run: bool,
    /// The result of the last run, until the player has seen it.
    pub unseen_report: Option<RunReport>,
}

/// One entry in a character's history of runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunRecord {
    pub end: RunEnd,
    pub gold: u32,
    pub essence: u32,
    pub monsters_caught: u16,
    pub monsters_lost: u16,
}

impl From<&RunReport> for RunRecord {
    fn from(report: &RunReport) -> Self {
        let earned = report.earned();
        Self {
            end: report.end,
            gold: earned.gold,
            essence: earned.essence,
            monsters_caught: report.caught.len() as u16,
            monsters_lost: report.monsters_lost.len() as u16,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoreReply {
    pub id: RequestId,
    pub result: Result<Answer, StoreError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Characters(Vec<CharacterSummary>),
    Character(Box<Character>),
    Saved { revision: u32 },
    Totals(Totals),
    Records(Box<Records>),
    Players(Vec<StoredPlayer>),
    Siblings(Vec<HeartbeatRow>),
    Done,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub characters: u64,
    pub monsters: u64,
    pub runs_recorded: u64,
}

/// Why a query failed. Each message is for the player or the moderator who made the request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("You already have {MAX_CHARACTERS} characters here. Play one of those.")]
    TooManyCharacters,
    #[error("That player has another character of that name.")]
    NameTaken,
    /// The target already has a ban or a mute that ends later than the new one would.
    #[error("They already have one that lasts longer, and it stays. To shorten it, lift it first.")]
    LongerSanction,
    /// The target's identity has no ban or mute to lift.
    #[error("Their identity has none to lift. Only the host can lift one that is on an address.")]
    NoSanction,
    /// The save did not follow the stored revision, and nothing was saved. The server must open the
    /// character again before it makes another change.
    #[error("This character was changed somewhere else, so that was not saved.")]
    Conflict,
    /// Nothing was opened or saved. This happens only to servers that share a database.
    #[error(
        "This character is in a run on another server. Try again when that run has ended, or half \
         a minute after that server has stopped."
    )]
    InRunElsewhere,
    /// The stored character is damaged, so a retry will not help.
    #[error("This character's save is damaged. The host's log says how, and a backup can mend it.")]
    Unreadable,
    /// Nothing was changed, and the same request would fail again.
    #[error("The server's database refused that, and nothing was changed: {cause}")]
    Rejected { cause: String },
    /// The request may or may not have been applied, and the server should send it again later.
    /// `cause` is for the host's log.
    #[error("The server cannot reach its database. Try again in a moment.")]
    Unavailable { cause: String },
}
