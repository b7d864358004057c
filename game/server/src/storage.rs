//! What the server asks of a store, and what it hears back.
//!
//! A store knows no rules: it keeps whole characters, and changes each only from the revision
//! that the server last saw. Requests are served in order, each gets one reply, and each is safe
//! to send again.

mod memory;

use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::Measure;
pub use gloam_protocol::{LEADERS, Leader, Record, Records};
use gloam_rules::taming::{CharacterSummary, Name, Profile, RunEnd, RunReport};

pub use self::memory::MemoryStore;
use crate::bulletin::{PlayerInfo, Posting};
pub use crate::character_id::CharacterId;

/// The most characters that one identity may have.
pub const MAX_CHARACTERS: usize = 32;

/// Servers that share a store each hold a lease, which expires if it is not renewed for this long.
/// While it lasts, no other server may open or save a character that is in a run on its server.
pub const LEASE_LIFE: Duration = Duration::from_secs(30);
/// Well inside the life of a lease, so that one slow transaction does not lose it.
pub const LEASE_RENEWAL_PERIOD: Duration = Duration::from_secs(5);

/// Chosen by the server, and echoed in the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

/// Random for each change, and the same in every retry of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperationId(pub u64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoreRequest {
    pub id: RequestId,
    pub query: Query,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// Gives [`Answer::Characters`], oldest first.
    List { owner: Identity },
    /// Gives [`Answer::Character`]: the owner's of this name, in any letter case. If there is
    /// none, it is first created with the `fresh` profile.
    Open { owner: Identity, name: Name, fresh: Box<Profile> },
    /// Gives [`Answer::Saved`] once the change is durable.
    Save(Box<Save>),
    /// Gives [`Answer::Totals`].
    Count,
    /// Gives [`Answer::Records`]. A leaderboard leaves out those who never played its mode, and
    /// those who are banned.
    Records { character: CharacterId },
    /// Gives [`Answer::Done`], once the act is on record and what it changes in the store is changed.
    Act(Box<Act>),
    /// Gives [`Answer::Players`]: as many as a desk holds of the characters whose names hold `text`
    /// in any letter case. An empty text finds those of banned and muted identities.
    Find { text: String },
    /// Gives [`Answer::Done`].
    Visits(Vec<Visit>),
    /// Replaces the server's own posting, and gives [`Answer::Postings`]: those of its siblings.
    Post { fleet: String, own: Box<Posting>, roll: Option<Vec<PlayerInfo>> },
}

/// How a player stands with this server now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    pub player: Identity,
    /// `None` leaves their last address as it is stored.
    pub address: Option<IpAddr>,
    /// The character that the server holds open for them.
    pub character: Option<CharacterId>,
}

/// A character that a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredPlayer {
    pub owner: Identity,
    pub name: String,
    pub is_banned: bool,
    pub is_muted: bool,
}

/// What a moderator did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Act {
    pub operation: OperationId,
    pub by: Identity,
    pub by_name: String,
    pub target: Identity,
    /// The one that they were playing, if the server still knew.
    pub character: Option<(CharacterId, Name)>,
    pub measure: Measure,
    pub reason: String,
}

/// Stores `state` as revision `from_revision + 1`, if the stored one is `from_revision`.
/// A retry of the newest save changes nothing, and succeeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    pub character: CharacterId,
    pub from_revision: u32,
    pub operation: OperationId,
    pub state: CharacterState,
    /// Is counted in the same transaction.
    pub finished: Option<Finished>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finished {
    /// Also joins the history of runs.
    Run(RunRecord),
    Match(Record),
}

impl Finished {
    /// What it adds to the character's record.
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Character {
    pub id: CharacterId,
    pub name: Name,
    /// Counts saves, from 0.
    pub revision: u32,
    pub state: CharacterState,
}

/// All that a save replaces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharacterState {
    pub profile: Profile,
    /// Still set on opening if the last server stopped in the middle of a run, which is then void.
    pub is_in_run: bool,
    /// The result of the last run, until the player has seen it.
    pub unseen_report: Option<RunReport>,
}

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
    Postings(Vec<Posting>),
    Done,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub characters: u64,
    pub monsters: u64,
    pub runs_recorded: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("You already have {MAX_CHARACTERS} characters here. Play one of those.")]
    TooManyCharacters,
    #[error("That player has another character of that name.")]
    NameTaken,
    #[error("They already have one that lasts longer, and it stays. To shorten it, lift it first.")]
    LongerSanction,
    #[error("Their identity has none to lift. Only the host can lift one that is on an address.")]
    NoSanction,
    /// Nothing was saved. Open the character again before another change.
    #[error("This character was changed somewhere else, so that was not saved.")]
    Conflict,
    /// Nothing was opened or saved. Only servers that share a database meet this.
    #[error(
        "This character is in a run on another server. Try again when that run has ended, or half \
         a minute after that server has stopped."
    )]
    InRunElsewhere,
    /// Asking again will not help.
    #[error("This character's save is damaged. The host's log says how, and a backup can mend it.")]
    Unreadable,
    /// Nothing was changed, and the same request would fail again.
    #[error("The server's database refused that, and nothing was changed: {cause}")]
    Rejected { cause: String },
    /// The request may or may not have been applied. Send the same one again later. The cause is
    /// for the host's log.
    #[error("The server cannot reach its database. Try again in a moment.")]
    Unavailable { cause: String },
}
