//! What the server has told the player, apart from the state of a round.

use std::collections::VecDeque;
use std::sync::Arc;

use gloam_protocol::{Camp, Mode, PackedContent, Request, Roster};
use gloam_rules::Tuning;
use gloam_rules::taming::{CampAction, CharacterSummary, Content, Name, Profile, Rules};

use crate::social::{ReceivedLine, Social};
use crate::stage::Stage;
use crate::welcome::Welcome;

/// A [`Client`](crate::Client) and a [`ClientFrame`](crate::ClientFrame) both dereference to this.
/// It is cloned into every frame, so its large parts are behind an `Arc`.
#[derive(Clone, Default)]
pub struct ClientState {
    pub(crate) stage: Stage,
    pub(crate) welcome: Option<Arc<Welcome>>,
    pub(crate) characters: Arc<[CharacterSummary]>,
    pub(crate) solo_characters: Option<Arc<[CharacterSummary]>>,
    pub(crate) is_travelling: bool,
    pub(crate) camp: Option<Arc<Camp>>,
    pub(crate) roster: Arc<Roster>,
    pub(crate) is_following: bool,
    pub(crate) is_replay: bool,
    pub(crate) is_hosted_by_player: bool,
    pub(crate) social: Social,
}

impl ClientState {
    /// The state for a frame of a replay, which stores only these parts.
    pub fn replayed(
        stage: Stage,
        welcome: Arc<Welcome>,
        roster: Arc<Roster>,
        lines: Arc<VecDeque<ReceivedLine>>,
    ) -> Self {
        let mut state =
            Self { stage, welcome: Some(welcome), roster, is_replay: true, ..Self::default() };
        state.social.lines = lines;
        state
    }

    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// Whether the server runs inside a player's game, and is not a dedicated server.
    pub fn is_hosted_by_player(&self) -> bool {
        self.is_hosted_by_player
    }

    /// Whether the round on screen is a friend's or a replay, so that the controls do nothing to it.
    pub fn is_only_watching(&self) -> bool {
        self.is_following || self.is_replay
    }

    /// Whether the round on screen is a friend's, which the player watches as a spectator.
    pub fn is_following(&self) -> bool {
        self.is_following
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The server's tuning. Like the content and the rules, it is `None` before the welcome.
    pub fn tuning(&self) -> Option<&Arc<Tuning>> {
        self.welcome.as_ref().map(|welcome| &welcome.tuning)
    }

    pub fn content(&self) -> Option<&Arc<Content>> {
        self.welcome.as_ref().map(|welcome| &welcome.content)
    }

    /// The content as it was sent, which the caller can cache for the next connection.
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

    /// The player's characters on this server.
    pub fn characters(&self) -> &[CharacterSummary] {
        &self.characters
    }

    /// The player's solo characters, or `None` if they cannot bring one to this server.
    pub fn solo_characters(&self) -> Option<&[CharacterSummary]> {
        self.solo_characters.as_deref()
    }

    /// Whether the character that is being played is a solo character in a friend's game.
    pub fn is_travelling(&self) -> bool {
        self.is_travelling
    }

    /// Makes the request to play the character of this name, which is created if it is new. Where
    /// the player can bring solo characters, it is one of those, unless the server keeps that name.
    pub fn play_request(&self, name: String) -> Request {
        let folded = Name::new(&name).ok().map(|name| name.folded());
        let is_kept = self.characters.iter().any(|kept| Some(kept.name.folded()) == folded);
        if self.solo_characters.is_some() && !is_kept {
            Request::PlayAsTraveller { name }
        } else {
            Request::PlayAs { name }
        }
    }

    /// The name of the character that is being played.
    pub fn character_name(&self) -> Option<&str> {
        self.camp.as_ref().map(|camp| camp.name.as_str())
    }

    /// That character's profile, as the server last saved it.
    pub fn profile(&self) -> Option<&Profile> {
        self.camp.as_ref().map(|camp| &camp.profile)
    }

    /// Who is in the latest round. It has an entry for every seat.
    pub fn roster(&self) -> &Arc<Roster> {
        &self.roster
    }

    pub fn social(&self) -> &Social {
        &self.social
    }

    /// Makes the request for an action in camp. It names the profile's revision, so the server
    /// applies it only to the profile that the player saw, and ignores a repeat.
    pub fn camp_request(&self, action: CampAction) -> Request {
        Request::Camp { revision: self.camp.as_ref().map_or(0, |camp| camp.revision), action }
    }
}
