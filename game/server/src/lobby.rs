//! Tracks who is online, and who is in a party with whom.

mod invited_guests;
mod party;
mod publishing;
mod requests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    Online, PartyCode, PartyStatus, PlayerId, Reply, Reunion, RunSummary, TokenBucket,
};
use rand::rngs::StdRng;

use self::party::Party;
pub(crate) use self::publishing::PlayerLocation;
use crate::Config;
use crate::entrant::PartyId;
use crate::matchmaker::PartyReadiness;

/// How long a party that has come from another server waits for its other members.
const REUNION_WAIT: Duration = Duration::from_secs(10);

/// Holds an entry for each player who is connected, or whose place in a party is being kept.
///
/// A player's calls come in the order [`connect`](Self::connect), [`request`](Self::request),
/// [`disconnect`](Self::disconnect). Call [`update`](Self::update) for the deadlines, and
/// [`publish_party`](Self::publish_party) and [`publish_online`](Self::publish_online) now and then.
/// After any call drain [`poll_reply`](Self::poll_reply) and [`poll_departure`](Self::poll_departure).
///
/// The lobby knows only who is in which party. Its callers tell it where each player is.
pub(crate) struct Lobby {
    config: Arc<Config>,
    /// Makes party codes. `StdRng` is a cipher, so one code tells nothing of the next.
    rng: StdRng,
    entries: BTreeMap<Identity, LobbyEntry>,
    parties: BTreeMap<PartyId, Party>,
    codes: BTreeMap<PartyCode, PartyId>,
    next_party: PartyId,
    /// The places in parties that are kept for disconnected players, by the time at which each is
    /// given up.
    kept_places: BTreeSet<(Duration, Identity)>,
    /// Each player's limit on invitations and attempts to join. It is not part of a player's entry,
    /// because reconnecting would then reset it.
    join_attempts: BTreeMap<Identity, TokenBucket>,
    /// Each guest who came with a host's invite and is not yet in that host's party, with the host.
    invited_guests: BTreeMap<Identity, Identity>,
    /// Who is online on this server, as last published.
    own_online: Online,
    /// Who is online in the whole fleet, as last published.
    online: Arc<Online>,
    replies: VecDeque<(Identity, Reply)>,
    departures: VecDeque<Identity>,
}

#[derive(Default)]
struct LobbyEntry {
    party: Option<PartyId>,
    /// When the player's place in their party is given up, if they are disconnected.
    kept_until: Option<Duration>,
    /// The party status that the player's connection was last sent.
    told_party: Option<PartyStatus>,
    /// The list of online players that the player's connection was last sent.
    told_online: Option<Arc<Online>>,
}

impl Lobby {
    pub fn new(config: Arc<Config>, rng: StdRng) -> Self {
        Self {
            config,
            rng,
            entries: BTreeMap::new(),
            parties: BTreeMap::new(),
            codes: BTreeMap::new(),
            next_party: PartyId(1),
            kept_places: BTreeSet::new(),
            join_attempts: BTreeMap::new(),
            invited_guests: BTreeMap::new(),
            own_online: Online::default(),
            online: Arc::default(),
            replies: VecDeque::new(),
            departures: VecDeque::new(),
        }
    }

    pub fn connect(&mut self, player: Identity) {
        let entry = self.entries.entry(player).or_default();
        entry.told_party = None;
        entry.told_online = None;
        if let Some(until) = entry.kept_until.take() {
            self.kept_places.remove(&(until, player));
        }
    }

    /// Notes that a player's connection has ended. Their place in a party is kept for `grace`.
    pub fn disconnect(&mut self, now: Duration, player: Identity, grace: Duration) {
        self.invited_guests.remove(&player);
        if let Some(entry) = self.entries.get_mut(&player)
            && entry.party.is_some()
            && !grace.is_zero()
        {
            entry.kept_until = Some(now + grace);
            self.kept_places.insert((now + grace, player));
        } else {
            self.forget(player);
        }
    }

    /// Removes a disconnected player from their party and from the lobby.
    pub fn forget(&mut self, player: Identity) {
        self.leave_party(player);
        if let Some(until) = self.entries.remove(&player).and_then(|entry| entry.kept_until) {
            self.kept_places.remove(&(until, player));
        }
    }

    /// Gives up the kept places that have expired.
    pub fn update(&mut self, now: Duration) {
        while let Some(&(until, player)) = self.kept_places.first()
            && until <= now
        {
            self.kept_places.pop_first();
            self.forget(player);
        }
    }

    /// Stops waiting for the members who have not arrived from another server in time.
    pub fn end_reunions(&mut self, now: Duration) {
        for party in self.parties.values_mut() {
            if now >= party.formed_at + REUNION_WAIT {
                party.reunion = None;
            }
        }
    }

    pub fn poll_reply(&mut self) -> Option<(Identity, Reply)> {
        self.replies.pop_front()
    }

    /// Returns the next player who has left their party.
    pub fn poll_departure(&mut self) -> Option<Identity> {
        self.departures.pop_front()
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        if config.fill == 0 {
            for party in self.parties.values_mut() {
                party.bots = 0;
            }
        }
        self.config = config;
    }

    /// Drops every player and party, and sends no replies. The clients form their parties again
    /// when they reconnect.
    pub fn shut_down(&mut self) {
        self.entries.clear();
        self.parties.clear();
        self.codes.clear();
        self.kept_places.clear();
    }

    pub fn is_idle(&self) -> bool {
        self.kept_places.is_empty()
    }

    /// Clears the results of the last run from a player's party, because a new run has begun.
    pub fn note_run_began(&mut self, player: Identity) {
        let Some(party) = self.party_mut(player) else { return };
        for (_, member) in &mut party.members {
            member.last_run = None;
        }
    }

    /// Keeps the result of a player's run, for their party to see.
    pub fn note_run_saved(&mut self, player: Identity, summary: RunSummary) {
        let Some(party) = self.party_mut(player) else { return };
        if let Some((_, member)) = party.members.iter_mut().find(|(member, _)| *member == player) {
            member.last_run = Some(summary);
        }
    }

    /// Describes a player's party for the matchmaker. Returns `None` if the player has no party.
    pub fn readiness(
        &self,
        player: Identity,
        has_seat: impl Fn(Identity) -> bool,
    ) -> Option<PartyReadiness> {
        let id = self.entries.get(&player)?.party?;
        let party = self.parties.get(&id)?;
        let unseated = party.players().filter(|&member| !has_seat(member)).count();
        let is_playing = unseated < party.members.len();
        let bots = party.bots;
        Some(PartyReadiness {
            party: id,
            unseated: unseated + party.in_transit(),
            is_playing,
            bots,
        })
    }

    /// Returns the members of a player's party, including the player. The list is empty if they
    /// have no party.
    pub fn members_with(&self, player: Identity) -> Vec<Identity> {
        self.party(player).into_iter().flat_map(Party::players).collect()
    }

    pub fn code_of(&self, player: Identity) -> Option<&PartyCode> {
        Some(&self.party(player)?.code)
    }

    /// Returns each party's code, the time at which it formed and its members, sorted by code.
    pub fn parties(&self) -> impl Iterator<Item = (&PartyCode, Duration, Vec<Identity>)> {
        let parties = self.codes.values().filter_map(|id| self.parties.get(id));
        parties.map(|party| (&party.code, party.formed_at, party.players().collect()))
    }

    pub fn has_party(&self, code: &PartyCode) -> bool {
        self.codes.contains_key(code)
    }

    /// Returns what another server needs to form a party again, from these members who are going
    /// there.
    pub fn reunion(&self, leavers: &[Identity]) -> Option<Reunion> {
        let party = self.party(*leavers.first()?)?;
        let members = party.players().filter(|member| leavers.contains(member)).map(PlayerId::from);
        Some(Reunion { code: party.code.clone(), members: members.collect(), bots: party.bots })
    }

    /// Returns who is online on this server alone, as last published.
    pub fn own_online(&self) -> &Online {
        &self.own_online
    }

    /// Finds a player by their id, which is the first bytes of their identity.
    pub fn find(&self, id: PlayerId) -> Option<Identity> {
        let least = Identity(std::array::from_fn(|index| id.0.get(index).copied().unwrap_or(0)));
        let (&found, _) = self.entries.range(least..).next()?;
        (PlayerId::from(found) == id).then_some(found)
    }

    fn party(&self, player: Identity) -> Option<&Party> {
        self.parties.get(&self.entries.get(&player)?.party?)
    }

    fn party_mut(&mut self, player: Identity) -> Option<&mut Party> {
        self.parties.get_mut(&self.entries.get(&player)?.party?)
    }

    /// Takes a player out of their party, and returns whether they were in one.
    fn leave_party(&mut self, player: Identity) -> bool {
        let Some(entry) = self.entries.get_mut(&player) else { return false };
        let Some(id) = entry.party.take() else { return false };
        self.departures.push_back(player);
        if entry.told_party.take().is_some() {
            self.replies.push_back((player, Reply::Party(None)));
        }
        if let Some(party) = self.parties.get_mut(&id) {
            party.members.retain(|(member, _)| *member != player);
            if party.members.is_empty() {
                self.codes.remove(&party.code);
                self.parties.remove(&id);
            }
        }
        true
    }
}
