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
    fn in_camp(config: Config) -> Self {
        let accounts = Accounts::new(config.into(), seeded(1));
        let mut it = Self { accounts, store: MemoryStore::default() };
        it.accounts.connect(NOW, ADA, HOME);
        it.ask(Request::PlayAs { name: "Ada".into() }).serve();
        assert_eq!(it.events(), ["Welcome", "Characters", "Camp", "Done"]);
        it
    }

    fn in_run() -> Self {
        let mut it = Self::in_camp(Config::new(0));
        it.accounts.enter_room(NOW, ADA, Mode::Extraction, true);
        assert!(it.serve().store.characters().all(|character| character.state.is_in_run));
        it
    }

    fn ask(&mut self, request: Request) -> &mut Self {
        self.accounts.request(NOW, ADA, HOME, request);
        self
    }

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

    fn serve(&mut self) -> &mut Self {
        while let Some(request) = self.accounts.poll_store() {
            self.accounts.handle_store(NOW, self.store.serve(request));
        }
        self
    }

    fn fail(&mut self, error: StoreError) -> StoreRequest {
        let request = self.accounts.poll_store().unwrap();
        self.accounts.handle_store(NOW, StoreReply { id: request.id, result: Err(error) });
        request
    }

    /// The name of each event but a visit, or of the reply that it sends.
    fn events(&mut self) -> Vec<String> {
        let events = std::iter::from_fn(|| self.accounts.poll_event());
        let names = events.filter(|event| !matches!(event, AccountEvent::Visit(_))).map(|event| {
            let text = match event {
                AccountEvent::Send(_, reply) => format!("{reply:?}"),
                AccountEvent::Welcome(..) => "Welcome".to_owned(),
                event => format!("{event:?}"),
            };
            text.chars().take_while(|it| it.is_alphabetic()).collect()
        });
        names.collect()
    }
}

fn outage() -> StoreError {
    StoreError::Unavailable { cause: "down".into() }
}

#[test]
fn a_change_is_told_only_once_it_is_stored_and_its_repeat_is_refused() {
    let mut it = Fixture::in_camp(Config::new(0));
    assert!(it.rename(0).rename(0).events().is_empty());
    assert_eq!(it.serve().events(), ["Camp", "Done", "Refused"]);
}

#[test]
fn requests_behind_a_slow_store_are_bounded() {
    let mut it = Fixture::in_camp(Config::new(0));
    (0..=MAX_WAITING_JOBS).for_each(|_| _ = it.rename(0));
    assert!(it.events().is_empty());
    assert_eq!(it.rename(0).events(), ["Refused", "Refused"]);
}

#[test]
fn a_result_outlasts_its_player_and_an_outage_but_a_login_does_not() {
    let mut it = Fixture::in_run();
    it.accounts.disconnect(NOW, ADA);
    let save = it.end_run().fail(outage());
    it.accounts.connect(NOW, Identity([2; 32]), HOME);
    it.fail(outage());
    it.accounts.disconnect(NOW, Identity([2; 32]));

    it.accounts.update(SECOND);
    assert_eq!([it.accounts.poll_store(), it.accounts.poll_store()], [Some(save.clone()), None]);
    it.accounts.handle_store(SECOND, it.store.serve(save));
    assert_eq!(it.store.runs().len(), 1);
    assert!(it.accounts.is_idle() && !it.accounts.is_saving());
}

#[test]
fn a_new_connection_gets_no_answer_that_the_old_one_was_owed() {
    let mut it = Fixture::in_camp(Config::new(0));
    it.rename(0).accounts.disconnect(NOW, ADA);
    it.accounts.connect(NOW, ADA, HOME);
    assert_eq!(it.serve().events(), ["Welcome", "Characters"]);
}

#[test]
fn a_save_that_conflicts_disconnects_the_player_and_nothing_more_is_saved() {
    let mut it = Fixture::in_camp(Config::new(0));
    it.rename(0).rename(0).fail(StoreError::Conflict);
    assert_eq!((it.events(), it.accounts.poll_store()), (vec!["SaveRefused".to_owned()], None));
}

#[test]
fn later_requests_wait_for_the_matchmaker() {
    let mut it = Fixture::in_camp(Config::new(0));
    let mode = Mode::Robots;
    assert_eq!(it.ask(Request::Queue(mode)).ask(Request::LeaveQueue).events(), ["JoinQueue"]);
    let status = QueueStatus {
        mode,
        waiting: Vec::new(),
        awaits_party: false,
        capacity: 16,
        starts_in_s: None,
    };
    it.accounts.handle_queue_answer(NOW, ADA, Ok(status));
    assert_eq!(it.events(), ["Queued", "Done", "LeaveQueue", "Camp", "Done"]);
}

#[test]
fn a_player_in_a_run_resumes_it_and_gets_new_rules_only_after_it() {
    let mut it = Fixture::in_run();
    let tuning = Tuning::default().with_round_seconds(60).unwrap().into();
    it.accounts.reload(Config { tuning, ..Config::new(0) }.into());
    it.accounts.disconnect(NOW, ADA);
    it.accounts.connect(NOW, ADA, HOME);
    assert_eq!(it.events(), ["WelcomeRevised", "Welcome", "Resuming", "Resume"]);
    assert_eq!(it.end_run().serve().events(), ["RunOver", "RunSaved", "Welcome", "Camp"]);
}

#[test]
fn an_address_may_bring_only_so_many_new_players() {
    let mut it = Fixture::in_camp(Config { new_identities_per_hour: 1, ..Config::new(0) });
    let other = Identity([2; 32]);
    let request = Request::PlayAs { name: "Bea".into() };
    it.accounts.connect(NOW, other, HOME);
    it.accounts.request(NOW, other, HOME, request.clone());
    assert_eq!(it.serve().events(), ["Welcome", "Characters", "Refused", "Refused"]);
    assert_eq!(it.ask(request).serve().events(), ["Camp", "Done"]);
}

#[test]
fn a_run_that_was_cut_short_is_void_and_its_old_server_can_no_longer_end_it() {
    let mut fixture = Fixture::in_run();
    let mut next_server = Accounts::new(Config::new(0).into(), seeded(2));
    std::mem::swap(&mut fixture.accounts, &mut next_server);
    let frozen_server = next_server;
    fixture.accounts.connect(NOW, ADA, HOME);
    fixture.ask(Request::PlayAs { name: "Ada".into() }).serve();
    assert_eq!(fixture.events(), ["Welcome", "Characters", "Camp", "Done"]);

    fixture.accounts = frozen_server;
    assert_eq!(fixture.end_run().serve().events(), ["RunOver", "SaveRefused"]);
    assert_eq!(fixture.store.runs(), []);
}
