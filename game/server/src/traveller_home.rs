//! Keeps a player's solo characters on the player's own computer while they are in a friend's game.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{HomeAnswer, HomeRequest, Mode, Record, Trip, TripId, TripResult};
use gloam_rules::taming::{Content, ImpossibleValue, Profile, Rules};
use gloam_rules::{Tuning, seeded};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::character_change::CharacterChange;
use crate::storage::{Answer, Character, OperationId, Query, StoreReply, StoreRequest};
use crate::store_client::{StoreClient, StoreUser};

/// Nobody scores nearly this often in one match.
const MAX_MATCH_COUNT: u64 = 10_000;

const NO_CHARACTER: &str = "Choose a character first.";
const ON_A_TRIP: &str = "You are in a queue or a round.";
const UNKNOWN_TRIP: &str = "Your tamer has been played since that round began, so it is void.";
const UNREADABLE: &str = "Your solo saves cannot be read just now.";

/// Answers a client's [`HomeRequest`]s from a store, under the rules of solo play. It trusts nothing
/// that a host has sent.
///
/// Feed it with [`ask`](Self::ask) and [`handle_store`](Self::handle_store), and call
/// [`update`](Self::update) regularly while an answer is due. After each call, drain
/// [`poll_store`](Self::poll_store) and [`poll_answer`](Self::poll_answer).
pub struct TravellerHome {
    owner: Identity,
    tuning: Tuning,
    content: Content,
    /// This is a cipher, so a host cannot work out one trip's id from those of others.
    rng: StdRng,
    /// The chosen character, as the store last confirmed it.
    character: Option<Character>,
    /// The chosen character's trip. Nothing but that trip's result may change it meanwhile.
    trip: Option<TripId>,
    store: StoreClient<()>,
    /// The first request is the one that the store is being asked for, if it is being asked.
    requests: VecDeque<HomeRequest>,
    /// Why the result of a trip was refused, while the save that voids the trip is under way.
    refusal: Option<String>,
    answers: VecDeque<Result<HomeAnswer, String>>,
}

/// What a request needs next, unless it has been refused.
enum Step {
    Answer(HomeAnswer),
    AskStore(Query),
}

impl TravellerHome {
    pub fn new(owner: Identity, seed: u64) -> Self {
        Self {
            owner,
            tuning: Tuning::default(),
            content: Content::built_in(),
            rng: StdRng::seed_from_u64(seed),
            character: None,
            trip: None,
            store: StoreClient::new(StoreUser::Accounts),
            requests: VecDeque::new(),
            refusal: None,
            answers: VecDeque::new(),
        }
    }

    pub fn ask(&mut self, request: HomeRequest) {
        self.requests.push_back(request);
        self.run_requests();
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        let Some(((), query, result)) = self.store.handle(now, reply) else { return };
        let step = match result {
            Ok(answer) => self.on_store_answer(query, answer),
            Err(error) => {
                // After a failed save, the loaded character may no longer be the stored one.
                if matches!(query, Query::Save(_)) {
                    self.character = None;
                    self.trip = None;
                }
                Err(error.to_string())
            }
        };
        self.take_step(step);
        self.run_requests();
    }

    /// Retries a save that has failed. Any other request that has failed is refused.
    pub fn update(&mut self, now: Duration) {
        if !self.store.retry(now, |()| true).is_empty() {
            self.take_step(Err(UNREADABLE.to_owned()));
            self.run_requests();
        }
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.store.poll()
    }

    pub fn poll_answer(&mut self) -> Option<Result<HomeAnswer, String>> {
        self.answers.pop_front()
    }

    fn run_requests(&mut self) {
        while !self.store.is_waiting()
            && let Some(request) = self.requests.front().cloned()
        {
            let step = self.begin(request);
            self.take_step(step);
        }
    }

    fn take_step(&mut self, step: Result<Step, String>) {
        let answer = match step {
            Ok(Step::AskStore(query)) => {
                self.store.ask((), query);
                return;
            }
            Ok(Step::Answer(answer)) => Ok(answer),
            Err(refusal) => Err(refusal),
        };
        self.requests.pop_front();
        self.answers.push_back(self.refusal.take().map_or(answer, Err));
    }

    fn begin(&mut self, request: HomeRequest) -> Result<Step, String> {
        let owner = self.owner;
        let rules = Rules::new(&self.tuning, &self.content);
        match request {
            HomeRequest::List => {
                self.trip = None;
                Ok(Step::AskStore(Query::List { owner }))
            }
            HomeRequest::Open(name) => {
                self.trip = None;
                let starting_profile = Profile::new(rules, &mut seeded(self.rng.random())).into();
                Ok(Step::AskStore(Query::Open { owner, name, starting_profile }))
            }
            HomeRequest::ShowCamp if self.trip.is_some() => Ok(Step::Answer(HomeAnswer::Nothing)),
            HomeRequest::ShowCamp => self.show_camp(),
            HomeRequest::Camp { revision, action } => {
                let change = self.character_in_camp()?.act(revision, &action, rules)?;
                self.save(change)
            }
            HomeRequest::DismissResults => match self.character_in_camp()?.dismiss_results() {
                Some(change) => self.save(change),
                None => Ok(Step::Answer(HomeAnswer::Nothing)),
            },
            HomeRequest::Records => {
                Ok(Step::AskStore(Query::Records { character: self.character()?.id }))
            }
            HomeRequest::BeginTrip(mode) => {
                let change = self.character_in_camp()?.leave_camp(mode == Mode::Extraction);
                self.save(change)
            }
            // The game has started again since the trip began, so only the store knows whose it is.
            HomeRequest::Resume(Some(TripId(id))) | HomeRequest::EndTrip(TripId(id), _)
                if self.character.is_none() =>
            {
                Ok(Step::AskStore(Query::LastSavedBy { owner, operation: OperationId(id) }))
            }
            HomeRequest::Resume(Some(id)) if self.trip != Some(id) => Err(UNKNOWN_TRIP.to_owned()),
            HomeRequest::Resume(trip) => {
                self.trip = trip;
                self.show_camp()
            }
            HomeRequest::EndTrip(id, result) if self.trip == Some(id) => self.end_trip(result),
            HomeRequest::Abandon(outcome) if self.trip.is_some() => {
                self.end_trip(TripResult::Run(outcome))
            }
            HomeRequest::EndTrip(..) | HomeRequest::Abandon(_) => {
                Ok(Step::Answer(HomeAnswer::Nothing))
            }
        }
    }

    fn on_store_answer(&mut self, query: Query, answer: Answer) -> Result<Step, String> {
        let request = self.requests.front().cloned().ok_or(NO_CHARACTER)?;
        match (query, answer) {
            (_, Answer::Characters(list)) => Ok(Step::Answer(HomeAnswer::Characters(list))),
            (_, Answer::Records(records)) => Ok(Step::Answer(HomeAnswer::Records(records))),
            (Query::LastSavedBy { operation, .. }, Answer::Character(character)) => {
                self.character = Some(*character);
                self.trip = Some(TripId(operation.0));
                self.begin(request)
            }
            (_, Answer::Character(character)) => {
                self.character = Some(*character);
                self.end_trip(TripResult::Void)
            }
            (Query::Save(save), Answer::Saved { revision }) => {
                let character = self.character.as_mut().ok_or(NO_CHARACTER)?;
                character.revision = revision;
                character.state = save.state;
                let camp = character.camp(self.owner);
                let HomeRequest::BeginTrip(mode) = request else {
                    return Ok(Step::Answer(HomeAnswer::Camp(camp)));
                };
                let id = TripId(save.operation.0);
                self.trip = Some(id);
                Ok(Step::Answer(HomeAnswer::Departing(camp, Trip { id, mode })))
            }
            // No character is on that trip. The host repeats a result that may be stored already.
            _ if matches!(request, HomeRequest::EndTrip(..)) => {
                Ok(Step::Answer(HomeAnswer::Nothing))
            }
            _ => Err(UNKNOWN_TRIP.to_owned()),
        }
    }

    /// Saves the result of the chosen character's trip. An impossible result makes the trip void.
    fn end_trip(&mut self, result: TripResult) -> Result<Step, String> {
        self.trip = None;
        let character = self.character.as_ref().ok_or(NO_CHARACTER)?;
        let rules = Rules::new(&self.tuning, &self.content);
        let change = change_for(character, result, rules, self.rng.random());
        if let Err(cause) = &change {
            self.refusal = Some(format!(
                "The host sent a result that cannot be right: {cause}. It is void, and you lost \
                 nothing."
            ));
        }
        let void_run = character.state.is_in_run.then(|| character.void_run());
        match change.ok().flatten().or(void_run) {
            Some(change) => self.save(change),
            None => self.show_camp(),
        }
    }

    fn save(&mut self, change: CharacterChange) -> Result<Step, String> {
        let operation = OperationId(self.rng.random());
        Ok(Step::AskStore(self.character()?.save(change, operation)))
    }

    fn show_camp(&self) -> Result<Step, String> {
        Ok(Step::Answer(HomeAnswer::Camp(self.character()?.camp(self.owner))))
    }

    fn character(&self) -> Result<&Character, &'static str> {
        self.character.as_ref().ok_or(NO_CHARACTER)
    }

    fn character_in_camp(&self) -> Result<&Character, &'static str> {
        if self.trip.is_some() { Err(ON_A_TRIP) } else { self.character() }
    }
}

/// Returns `None` for a void trip.
fn change_for(
    character: &Character,
    result: TripResult,
    rules: Rules,
    seed: u64,
) -> Result<Option<CharacterChange>, ImpossibleValue> {
    let require = ImpossibleValue::unless;
    let is_in_run = character.state.is_in_run;
    match result {
        TripResult::Void => Ok(None),
        TripResult::Run(outcome) => {
            require(is_in_run, "you began no run")?;
            let expedition = outcome.rebuild(&character.state.profile, rules)?;
            Ok(Some(character.end_run(&expedition, outcome.end, rules, &mut seeded(seed))))
        }
        TripResult::Match(mut gain) => {
            require(!is_in_run, "you began no match")?;
            let Record { runs, extractions, catches, gold, matches, wins, .. } = gain;
            let is_one_match =
                matches == 1 && wins <= 1 && [runs, extractions, catches, gold] == [0; 4];
            require(is_one_match, "it is not that of one match")?;
            let is_modest = gain.fields().iter().all(|(_, count)| **count <= MAX_MATCH_COUNT);
            require(is_modest, "its score is too high")?;
            Ok(Some(character.end_match(gain)))
        }
    }
}
