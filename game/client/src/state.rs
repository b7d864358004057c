//! What the server has told the player, outside a round's snapshots.

use std::collections::VecDeque;
use std::sync::Arc;

use gloam_protocol::robots::MatchResult;
use gloam_protocol::{Camp, Mode, PackedContent, QueueStatus, Request, Roster};
use gloam_rules::Tuning;
use gloam_rules::taming::{CampAction, CharacterSummary, Content, Profile, Rules, RunReport};

use crate::shared_maps::SharedMaps;
use crate::social::{HeardLine, Social};

/// Where the player is.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stage {
    #[default]
    Connecting,
    /// The server wants its password, which may have been given wrongly.
    Password {
        wrong: bool,
    },
    Characters,
    Camp,
    Queue(QueueStatus),
    /// A round was announced, and its first snapshot is on the way.
    Loading,
    /// Playing, in any mode.
    Round,
    /// The run is over, and the server has not confirmed its result yet.
    Saving,
    Results(Arc<RunReport>),
    MatchOver(Arc<MatchResult>),
    /// The connection is over, for this reason.
    Closed(String),
}

/// What the server says of itself.
pub struct Welcome {
    pub tuning: Arc<Tuning>,
    pub content: Arc<Content>,
    pub packed_content: PackedContent,
    pub modes: Vec<Mode>,
    pub maps: SharedMaps,
}

/// Read through a [`Client`](crate::Client) or a [`ClientFrame`](crate::ClientFrame). Every frame
/// has a copy, so its parts are shared.
#[derive(Clone, Default)]
pub struct ClientState {
    pub(crate) stage: Stage,
    pub(crate) welcome: Option<Arc<Welcome>>,
    pub(crate) characters: Arc<[CharacterSummary]>,
    pub(crate) camp: Option<Arc<Camp>>,
    pub(crate) roster: Arc<Roster>,
    pub(crate) is_following: bool,
    pub(crate) is_replay: bool,
    pub(crate) is_hosted_by_player: bool,
    pub(crate) social: Social,
}

impl ClientState {
    /// All that a replay holds of it.
    pub fn replayed(
        stage: Stage,
        welcome: Arc<Welcome>,
        roster: Arc<Roster>,
        lines: Arc<VecDeque<HeardLine>>,
    ) -> Self {
        let mut state =
            Self { stage, welcome: Some(welcome), roster, is_replay: true, ..Self::default() };
        state.social.lines = lines;
        state
    }

    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// Whether the server runs inside a player's game, and is not a dedicated one.
    pub fn is_hosted_by_player(&self) -> bool {
        self.is_hosted_by_player
    }

    /// Whether what the person at the window does has no bearing on the round.
    pub fn is_only_watching(&self) -> bool {
        self.is_following || self.is_replay
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The server's numbers. These and the content are known from the welcome on.
    pub fn tuning(&self) -> Option<&Arc<Tuning>> {
        self.welcome.as_ref().map(|welcome| &welcome.tuning)
    }

    pub fn content(&self) -> Option<&Arc<Content>> {
        self.welcome.as_ref().map(|welcome| &welcome.content)
    }

    /// The content as it came, to be kept for the next visit.
    pub fn packed_content(&self) -> Option<&PackedContent> {
        self.welcome.as_ref().map(|welcome| &welcome.packed_content)
    }

    pub fn rules(&self) -> Option<Rules<'_>> {
        self.welcome.as_ref().map(|welcome| Rules::new(&welcome.tuning, &welcome.content))
    }

    /// The modes that the server offers.
    pub fn modes(&self) -> &[Mode] {
        self.welcome.as_ref().map_or(&[], |welcome| &welcome.modes)
    }

    pub fn characters(&self) -> &[CharacterSummary] {
        &self.characters
    }

    pub fn character_name(&self) -> Option<&str> {
        self.camp.as_ref().map(|camp| camp.name.as_str())
    }

    /// As the server last saved it.
    pub fn profile(&self) -> Option<&Profile> {
        self.camp.as_ref().map(|camp| &camp.profile)
    }

    /// Who is in the latest round, with a place for every seat.
    pub fn roster(&self) -> &Arc<Roster> {
        &self.roster
    }

    /// Whether the round on screen is a friend's, which the player only watches.
    pub fn is_following(&self) -> bool {
        self.is_following
    }

    pub fn social(&self) -> &Social {
        &self.social
    }

    /// Asks for `action` on the profile as it is here, and on no later one.
    pub fn camp_request(&self, action: CampAction) -> Request {
        Request::Camp { revision: self.camp.as_ref().map_or(0, |camp| camp.revision), action }
    }
}
