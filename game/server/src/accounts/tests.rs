//! Accounts in front of a store in memory, which answers only when a test lets fixture.

use std::net::Ipv4Addr;

use gloam_rules::taming::{CampAction, Expedition, RunEnd};
use gloam_rules::{Tuning, seeded};

use super::account::MAX_WAITING_JOBS;
use super::*;
use crate::storage::{MemoryStore, StoreError};

const NOW: Duration = Duration::ZERO;
const SECOND: Duration = Duration::from_secs(1);
const ADA: Identity = Identity([1; 32]);
const HOME: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));

struct Fixture {
    accounts: Accounts,
    store: MemoryStore,
}

impl Fixture {
    /// Ada is connected, and has created a character.
    fn in_camp(config: Config) -> Self {
        let accounts = Accounts::new(config.into(), seeded(1));
        let mut fixture = Self { accounts, store: MemoryStore::default() };
        fixture.accounts.connect(NOW, ADA, HOME);
        fixture.ask(Request::PlayAs { name: "Ada".into() }).serve();
        assert_eq!(fixture.events(), ["Welcome", "Characters", "Camp", "Done"]);
        fixture
    }

    fn in_run() -> Self {
        let mut fixture = Self::in_camp(Config::new(0));
        fixture.accounts.enter_room(NOW, ADA, Mode::Extraction, true);
        assert!(fixture.serve().store.characters().all(|character| character.state.is_in_run));
        fixture
    }

    fn ask(&mut self, request: Request) -> &mut Self {
        self.accounts.request(NOW, ADA, HOME, request);
        self
    }

    /// Ada asks to rename her first monster, while looking at this revision of her camp.
    fn rename(&mut self, revision: u32) -> &mut Self {
        let monster = self.store.characters().next().unwrap().state.profile.team[0].id;
        let action = CampAction::Rename { monster, name: "Pip".into() };
        self.ask(Request::Camp { revision, action })
    }

    fn end_run(&mut self) -> &mut Self {
        let profile = &self.store.characters().next().unwrap().state.profile;
        let expedition = Expedition::begin(profile, self.accounts.context.config.rules()).into();
        self.accounts.exit_room(NOW, ADA, Exit::RunEnded { end: RunEnd::Extracted, expedition });
        self
    }

    /// The store answers every request, including those that its answers lead to.
    fn serve(&mut self) -> &mut Self {
        while let Some(request) = self.accounts.poll_store() {
            self.accounts.handle_store(NOW, self.store.serve(request));
        }
        self
    }

    /// The store answers the next request with `error`. Returns that request.
    fn fail(&mut self, error: StoreError) -> StoreRequest {
        let request = self.accounts.poll_store().unwrap();
        self.accounts.handle_store(NOW, StoreReply { id: request.id, result: Err(error) });
        request
    }

    /// Takes the events other than visits, and returns their variants' names. For a `Send`, the name
    /// is that of the reply.
    fn events(&mut self) -> Vec<String> {
        let events = std::iter::from_fn(|| self.accounts.poll_event());
        let names = events.filter(|event| !matches!(event, AccountEvent::Visit(_))).map(|event| {
            let text = match event {
                AccountEvent::Send(_, reply) => format!("{reply:?}"),
                AccountEvent::Welcome(..) => "Welcome".to_owned(),
                event => format!("{event:?}"),
            };
            text.chars().take_while(|c| c.is_alphabetic()).collect()
        });
        names.collect()
    }
}

fn outage() -> StoreError {
    StoreError::Unavailable { cause: "down".into() }
}

#[test]
fn a_change_is_told_only_once_it_is_stored_and_its_repeat_is_refused() {
    let mut fixture = Fixture::in_camp(Config::new(0));
    assert!(fixture.rename(0).rename(0).events().is_empty());
    assert_eq!(fixture.serve().events(), ["Camp", "Done", "Refused"]);
}

#[test]
fn requests_behind_a_slow_store_are_bounded() {
    let mut fixture = Fixture::in_camp(Config::new(0));
    for _ in 0..=MAX_WAITING_JOBS {
        fixture.rename(0);
    }
    assert!(fixture.events().is_empty());
    assert_eq!(fixture.rename(0).events(), ["Refused", "Refused"]);
}

#[test]
fn after_a_player_has_left_a_save_is_retried_and_a_login_is_dropped() {
    let mut fixture = Fixture::in_run();
    fixture.accounts.disconnect(NOW, ADA);
    let save = fixture.end_run().fail(outage());
    fixture.accounts.connect(NOW, Identity([2; 32]), HOME);
    fixture.fail(outage());
    fixture.accounts.disconnect(NOW, Identity([2; 32]));

    fixture.accounts.update(SECOND);
    assert_eq!(
        [fixture.accounts.poll_store(), fixture.accounts.poll_store()],
        [Some(save.clone()), None]
    );
    fixture.accounts.handle_store(SECOND, fixture.store.serve(save));
    assert_eq!(fixture.store.runs().len(), 1);
    assert!(fixture.accounts.is_idle() && !fixture.accounts.is_saving());
}

#[test]
fn a_new_connection_gets_no_answer_that_the_old_one_was_owed() {
    let mut fixture = Fixture::in_camp(Config::new(0));
    fixture.rename(0).accounts.disconnect(NOW, ADA);
    fixture.accounts.connect(NOW, ADA, HOME);
    assert_eq!(fixture.serve().events(), ["Welcome", "Characters"]);
}

#[test]
fn a_save_that_conflicts_disconnects_the_player_and_nothing_more_is_saved() {
    let mut fixture = Fixture::in_camp(Config::new(0));
    fixture.rename(0).rename(0).fail(StoreError::Conflict);
    assert_eq!(fixture.events(), ["SaveRefused"]);
    assert_eq!(fixture.accounts.poll_store(), None);
}

#[test]
fn later_requests_wait_for_the_matchmaker() {
    let mut fixture = Fixture::in_camp(Config::new(0));
    let mode = Mode::Robots;
    assert_eq!(fixture.ask(Request::Queue(mode)).ask(Request::LeaveQueue).events(), ["JoinQueue"]);
    let status = QueueStatus {
        mode,
        waiting: Vec::new(),
        awaits_party: false,
        capacity: 16,
        starts_in_s: None,
        cave: None,
    };
    fixture.accounts.handle_queue_answer(NOW, ADA, Ok(status));
    assert_eq!(fixture.events(), ["Queued", "Done", "LeaveQueue", "Camp", "Done"]);
}

#[test]
fn a_player_in_a_run_resumes_it_and_gets_new_rules_only_after_it() {
    let mut fixture = Fixture::in_run();
    let tuning = Tuning::default().with_round_seconds(60).unwrap().into();
    fixture.accounts.reload(Config { tuning, ..Config::new(0) }.into());
    fixture.accounts.disconnect(NOW, ADA);
    fixture.accounts.connect(NOW, ADA, HOME);
    assert_eq!(fixture.events(), ["WelcomeRevised", "Welcome", "Resuming", "Resume"]);
    assert_eq!(fixture.end_run().serve().events(), ["RunOver", "RunSaved", "Welcome", "Camp"]);
}

#[test]
fn an_address_may_bring_only_so_many_new_players() {
    let mut fixture = Fixture::in_camp(Config { new_identities_per_hour: 1, ..Config::new(0) });
    let other = Identity([2; 32]);
    let request = Request::PlayAs { name: "Bea".into() };
    fixture.accounts.connect(NOW, other, HOME);
    fixture.accounts.request(NOW, other, HOME, request.clone());
    assert_eq!(fixture.serve().events(), ["Welcome", "Characters", "Refused", "Refused"]);
    assert_eq!(fixture.ask(request).serve().events(), ["Camp", "Done"]);
}

#[test]
fn a_run_that_was_cut_short_is_void_and_its_old_server_can_no_longer_end_it() {
    let mut fixture = Fixture::in_run();
    let next_server = Accounts::new(Config::new(0).into(), seeded(2));
    let frozen_server = std::mem::replace(&mut fixture.accounts, next_server);
    fixture.accounts.connect(NOW, ADA, HOME);
    fixture.ask(Request::PlayAs { name: "Ada".into() }).serve();
    assert_eq!(fixture.events(), ["Welcome", "Characters", "Camp", "Done"]);

    fixture.accounts = frozen_server;
    assert_eq!(fixture.end_run().serve().events(), ["RunOver", "SaveRefused"]);
    assert_eq!(fixture.store.runs(), []);
}
