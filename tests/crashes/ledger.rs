//! The test's own record of what one player owns, against which the server's is checked.

use gloam_chaos::random_camp_action;
use gloam_client::{Client, Stage};
use gloam_protocol::Mode;
use gloam_rules::taming::*;
use gloam_rules::{SeededRng, seeded};
use rand::RngExt;

/// A defeat refills the team from the vault. No run starts once the vault is this small, since an
/// empty vault would make the server hand out random starters, which the test cannot predict.
const VAULT_RESERVE: usize = 4;

pub struct Ledger {
    pub player: u8,
    confirmed: Profile,
    /// The profile as it will be once the unanswered request is applied, and whether that request
    /// ends a run.
    unconfirmed: Option<(Profile, bool)>,
    runs: u64,
}

impl Ledger {
    pub fn wealthy(player: u8) -> Self {
        let monster = |id| Monster::new(MonsterId(id), "pebblepup".into(), 20);
        let Content { items, species, .. } = Content::built_in();
        let confirmed = Profile {
            team: (1..=4).map(monster).collect(),
            vault: (5..=104).map(monster).collect(),
            chains: vec![Chain { id: ChainId(105), kind: "twine".into(), charges: 1 }],
            purse: Purse { gold: 1_000_000, essence: 1_000_000 },
            stash: Stash(items.into_iter().map(|item| (item.key, 3)).collect()),
            bestiary: species.into_iter().map(|kind| (kind.key, Familiarity::Caught)).collect(),
            last_id: 105,
            ..Profile::default()
        };
        Self { player, confirmed, unconfirmed: None, runs: 0 }
    }

    pub fn confirmed(&self) -> &Profile {
        &self.confirmed
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn awaits_a_save(&self) -> bool {
        self.unconfirmed.is_some()
    }

    /// Sends the player's next request: leaves the run if in one, and otherwise queues or acts in
    /// camp.
    pub fn send_next(&mut self, client: &mut Client, rng: &mut SeededRng) {
        let rules = client.rules().unwrap();
        if *client.stage() == Stage::Round {
            let mut after = self.confirmed.clone();
            let idle = Expedition::begin(&self.confirmed, rules);
            end_run(&mut after, &idle, RunEnd::Disconnect, rules, &mut seeded(0));
            self.unconfirmed = Some((after, true));
            client.leave_run();
        } else if self.confirmed.vault.len() > VAULT_RESERVE && rng.random_ratio(1, 4) {
            client.queue(Mode::Extraction);
        } else {
            let legal =
                |action: CampAction| Some((action.apply(&self.confirmed, rules).ok()?, action));
            let mut actions =
                std::iter::repeat_with(|| random_camp_action(&self.confirmed, rules.content, rng));
            let (after, action) = actions.find_map(legal).unwrap();
            self.unconfirmed = Some((after, false));
            client.camp(action);
        }
    }

    /// Asserts that the request was applied. Call this once the server has answered.
    pub fn confirm(&mut self, client: &mut Client) {
        assert_eq!(client.take_refusal(), None);
        self.apply_unconfirmed();
        assert_eq!(client.profile(), Some(&self.confirmed));
    }

    /// Asserts, after a crash, that an unanswered request was applied once or not at all.
    pub fn reconcile(&mut self, found: &Profile) {
        if *found != self.confirmed {
            self.apply_unconfirmed();
        }
        self.unconfirmed = None;
        assert_eq!(*found, self.confirmed, "something was lost or duplicated");
    }

    fn apply_unconfirmed(&mut self) {
        if let Some((after, ends_run)) = self.unconfirmed.take() {
            self.confirmed = after;
            self.runs += u64::from(ends_run);
        }
    }
}

/// A ledger with an unanswered purchase for 70 gold, and the profile after that purchase.
fn buyer() -> (Ledger, Profile) {
    let mut ledger = Ledger::wealthy(0);
    let mut paid = ledger.confirmed.clone();
    paid.purse.gold -= 70;
    ledger.unconfirmed = Some((paid.clone(), false));
    (ledger, paid)
}

#[test]
#[should_panic(expected = "lost or duplicated")]
fn the_ledger_notices_a_confirmed_change_that_is_gone() {
    let (mut ledger, paid) = buyer();
    ledger.reconcile(&paid);
    ledger.reconcile(&Ledger::wealthy(0).confirmed);
}

#[test]
#[should_panic(expected = "lost or duplicated")]
fn the_ledger_notices_a_change_that_was_applied_twice() {
    let (mut ledger, mut paid) = buyer();
    paid.purse.gold -= 70;
    ledger.reconcile(&paid);
}
