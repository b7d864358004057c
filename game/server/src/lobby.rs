//! Who is online, and who is in a party with whom.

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
pub(crate) use self::publishing::Sighting;
use crate::Config;
use crate::entrant::PartyId;
use crate::matchmaker::Muster;

/// How long a party that has come from another server waits for the rest of itself.
const REUNION_WAIT: Duration = Duration::from_secs(10);

/// A visitor for each identity that is connected, or whose place in a party is kept.
///
/// A player's calls come in the order [`connect`](Self::connect), [`request`](Self::request),
/// [`disconnect`](Self::disconnect). Call [`update`](Self::update) for the deadlines, and
/// [`publish_party`](Self::publish_party) and [`publish_online`](Self::publish_online) now and then.
/// After any call drain [`poll_reply`](Self::poll_reply) and [`poll_departure`](Self::poll_departure).
///
/// It keeps only who belongs together. Where each player is, it asks when it needs to know.
pub(crate) struct Lobby {
    config: Arc<Config>,
    /// A cipher, so that one code tells nothing of the next.
    dice: StdRng,
    visitors: BTreeMap<Identity, Visitor>,
    parties: BTreeMap<PartyId, Party>,
    codes: BTreeMap<PartyCode, PartyId>,
    next_party: PartyId,
    /// When each place that is kept for a dropped link is given up.
    kept_places: BTreeSet<(Duration, Identity)>,
    /// Not a visitor's own, or coming back would fill it.
    approaches: BTreeMap<Identity, TokenBucket>,
    own_online: Online,
    online: Arc<Online>,
    replies: VecDeque<(Identity, Reply)>,
    departures: VecDeque<Identity>,
}

#[derive(Default)]
struct Visitor {
    party: Option<PartyId>,
    kept_until: Option<Duration>,
    /// This and the next are what their connection was last told.
    told_party: Option<PartyStatus>,
    told_online: Option<Arc<Online>>,
}

impl Lobby {
    pub fn new(config: Arc<Config>, dice: StdRng) -> Self {
        let (visitors, parties, codes, kept_places, online, replies, departures) =
            Default::default();
        let next_party = PartyId(1);
        Self {
            config,
            dice,
            visitors,
            parties,
            codes,
            next_party,
            kept_places,
            approaches: BTreeMap::new(),
            own_online: Online::default(),
            online,
            replies,
            departures,
        }
    }

    pub fn connect(&mut self, player: Identity) {
        let visitor = self.visitors.entry(player).or_default();
        visitor.told_party = None;
        visitor.told_online = None;
        if let Some(until) = visitor.kept_until.take() {
            self.kept_places.remove(&(until, player));
        }
    }

    /// Their place in a party is kept for `grace`.
    pub fn disconnect(&mut self, now: Duration, player: Identity, grace: Duration) {
        match self.visitors.get_mut(&player).filter(|it| it.party.is_some() && !grace.is_zero()) {
            Some(visitor) => {
                visitor.kept_until = Some(now + grace);
                self.kept_places.insert((now + grace, player));
            }
            None => self.forget(player),
        }
    }

    /// For a player who is not connected.
    pub fn forget(&mut self, player: Identity) {
        self.leave_party(player);
        if let Some(until) = self.visitors.remove(&player).and_then(|it| it.kept_until) {
            self.kept_places.remove(&(until, player));
        }
    }

    pub fn update(&mut self, now: Duration) {
        while let Some(&(_, player)) = self.kept_places.first().filter(|it| it.0 <= now) {
            self.kept_places.pop_first();
            self.forget(player);
        }
    }

    pub fn end_reunions(&mut self, now: Duration) {
        for party in self.parties.values_mut() {
            party.reunion.take_if(|_| now >= party.formed_at + REUNION_WAIT);
        }
    }

    pub fn poll_reply(&mut self) -> Option<(Identity, Reply)> {
        self.replies.pop_front()
    }

    /// One who has left their party.
    pub fn poll_departure(&mut self) -> Option<Identity> {
        self.departures.pop_front()
    }

    pub fn reload(&mut self, config: Arc<Config>) {
        if config.fill == 0 {
            self.parties.values_mut().for_each(|party| party.bots = 0);
        }
        self.config = config;
    }

    /// Forgets everyone, with no replies. Their clients form the parties again.
    pub fn shut_down(&mut self) {
        (self.visitors, self.parties, self.codes, self.kept_places) = Default::default();
    }

    pub fn is_idle(&self) -> bool {
        self.kept_places.is_empty()
    }

    /// `None` begins a run, which ends the list of the last one's results.
    pub fn note_run(&mut self, player: Identity, summary: Option<RunSummary>) {
        let members = self.party_mut(player).into_iter().flat_map(|party| &mut party.members);
        for (_, member) in members.filter(|it| it.0 == player || summary.is_none()) {
            member.last_run = summary;
        }
    }

    pub fn muster(&self, player: Identity, has_seat: impl Fn(Identity) -> bool) -> Option<Muster> {
        let id = self.visitors.get(&player)?.party?;
        let party = self.parties.get(&id)?;
        let unseated = party.players().filter(|&member| !has_seat(member)).count();
        let is_playing = unseated < party.members.len();
        let bots = party.bots;
        Some(Muster { party: id, unseated: unseated + party.on_their_way(), is_playing, bots })
    }

    /// All of a player's party, themselves included.
    pub fn members_with(&self, player: Identity) -> Vec<Identity> {
        self.party(player).into_iter().flat_map(Party::players).collect()
    }

    pub fn code_of(&self, player: Identity) -> Option<&PartyCode> {
        Some(&self.party(player)?.code)
    }

    /// In order, each with when it formed and who is in it.
    pub fn parties(&self) -> impl Iterator<Item = (&PartyCode, Duration, Vec<Identity>)> {
        let parties = self.codes.values().filter_map(|id| self.parties.get(id));
        parties.map(|party| (&party.code, party.formed_at, party.players().collect()))
    }

    pub fn has_party(&self, code: &PartyCode) -> bool {
        self.codes.contains_key(code)
    }

    /// For these members of one party, who leave for another server.
    pub fn reunion(&self, travellers: &[Identity]) -> Option<Reunion> {
        let party = self.party(*travellers.first()?)?;
        let members = party.players().filter(|it| travellers.contains(it)).map(PlayerId::from);
        Some(Reunion { code: party.code.clone(), members: members.collect(), bots: party.bots })
    }

    /// Of this server alone, as it was last published.
    pub fn own_online(&self) -> &Online {
        &self.own_online
    }

    pub fn find(&self, id: PlayerId) -> Option<Identity> {
        let least = Identity(std::array::from_fn(|index| id.0.get(index).copied().unwrap_or(0)));
        let (&found, _) = self.visitors.range(least..).next()?;
        (PlayerId::from(found) == id).then_some(found)
    }

    fn party(&self, player: Identity) -> Option<&Party> {
        self.parties.get(&self.visitors.get(&player)?.party?)
    }

    fn party_mut(&mut self, player: Identity) -> Option<&mut Party> {
        self.parties.get_mut(&self.visitors.get(&player)?.party?)
    }

    fn leave_party(&mut self, player: Identity) -> Option<()> {
        let visitor = self.visitors.get_mut(&player)?;
        let id = visitor.party.take()?;
        self.departures.push_back(player);
        self.replies.extend(visitor.told_party.take().map(|_| (player, Reply::Party(None))));
        let party = self.parties.get_mut(&id)?;
        party.members.retain(|member| member.0 != player);
        if party.members.is_empty() {
            self.codes.remove(&party.code);
            self.parties.remove(&id);
        }
        Some(())
    }
}
