//! Seeded evenings in which either end is killed at any moment, and the audit of the guest's saves.

use std::collections::BTreeSet;
use std::time::Duration;

use gloam_client::{Client, Stage};
use gloam_protocol::{Mode, Request};
use gloam_rules::taming::{CampAction, Purse, RunEnd, RunReport};
use gloam_rules::{SeededRng, seeded};
use gloam_server::storage::Save;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::evening::{Evening, NAME, SEAT, veteran};

const SEEDS: u64 = 24;
const STEPS: u32 = 250;

/// Each run's loot is marked with its number, as that much essence, so that a result can be told
/// from every other.
struct AuditedEvening {
    evening: Evening,
    rng: SeededRng,
    runs_marked: u32,
    /// The mark of the run that is under way on the host.
    running: Option<u32>,
    /// The marks of the runs that a host has ended, and whose results it has not lost by dying.
    owed: BTreeSet<u32>,
    /// The runs that the guest has quit, whose loot may have been marked too late for them.
    quits: usize,
}

impl AuditedEvening {
    fn step(&mut self) {
        match self.rng.random_range(0..100) {
            0..4 => self.kill_guest(),
            4 => {
                self.evening.kill_host();
                self.running = None;
                let stored = marks(&self.evening.guest.disk.lock().saves);
                self.owed.retain(|mark| stored.contains(mark));
            }
            5 => {
                self.quits += 1;
                self.evening.quit().launch_guest();
            }
            6..9 => {
                let latency_ms = *[0, 0, 30, 700].choose(&mut self.rng).unwrap();
                self.evening.guest.disk.lock().latency = Duration::from_millis(latency_ms);
            }
            9..11 => {
                let link = ["broadband", "lan", "mobile", "satellite"].choose(&mut self.rng);
                self.evening.link = link.unwrap().parse().unwrap();
                self.evening.net.set_link(self.evening.id, self.evening.link.clone());
            }
            _ => self.play(),
        }
        // Half of the waits are short, so that a kill can fall between a request and its answer.
        let longest_ms = *[40, 900].choose(&mut self.rng).unwrap();
        let wait = Duration::from_millis(self.rng.random_range(0..longest_ms));
        self.pass(wait);
    }

    fn kill_guest(&mut self) {
        // The write that is under way may or may not reach the disk.
        if self.rng.random() {
            self.evening.guest.disk.lock().flush();
        }
        self.evening.kill_guest();
        if self.rng.random_ratio(1, 5) {
            self.pass_without_guest(Duration::from_secs(40));
        }
        self.evening.launch_guest();
    }

    /// Unlike the real screens, this does not wait for the last answer.
    fn play(&mut self) {
        let roll = self.rng.random_range(0..10);
        let client = self.evening.client();
        match (client.stage(), roll) {
            (Stage::Characters, _) => {
                client.request(Request::PlayAsTraveller { name: NAME.to_owned() });
            }
            (Stage::Results(_), 0..5) => client.dismiss_results(),
            (Stage::Camp, 0) => client.leave_character(),
            (Stage::Camp | Stage::Queue(_) | Stage::Saving, 1..4) => {
                client.camp(CampAction::BuyItem { item: "moss-salve".into() });
            }
            (Stage::Queue(_), 4) => client.leave_queue(),
            (Stage::Round, 0) => client.leave_run(),
            (Stage::Round, _) if self.running.is_some() => self.evening.go_to_portal(),
            _ => client.queue(Mode::Extraction),
        }
    }

    fn pass(&mut self, length: Duration) {
        self.pass_without_guest(length);
        let saves = self.evening.guest.disk.lock().saves.clone();
        check_shown(self.evening.client(), &saves);
    }

    fn pass_without_guest(&mut self, length: Duration) {
        let end = self.evening.net.now() + length;
        while self.evening.net.now() < end {
            self.evening.net.run(Duration::from_millis(10));
            match (self.evening.round(), self.running) {
                (Some(round), None) => {
                    self.runs_marked += 1;
                    let essence = self.runs_marked;
                    round.stage().equip(SEAT, |expedition| expedition.loot.essence = essence);
                    self.running = Some(essence);
                }
                (None, Some(mark)) => {
                    self.owed.insert(mark);
                    self.running = None;
                }
                _ => {}
            }
        }
    }

    /// Brings the guest back to camp, which must work from any state.
    fn go_home(&mut self) {
        for _ in 0..200 {
            let client = self.evening.client();
            match client.stage() {
                _ if client.is_waiting() => {}
                Stage::Camp => return,
                Stage::Characters => {
                    client.request(Request::PlayAsTraveller { name: NAME.to_owned() });
                }
                Stage::Queue(_) => client.leave_queue(),
                Stage::Round | Stage::Loading => client.leave_run(),
                Stage::Results(_) => client.dismiss_results(),
                Stage::Closed(_) => self.evening.kill_guest().launch_guest(),
                _ => {}
            }
            self.pass(Duration::from_millis(500));
        }
        panic!("the guest is stuck at {:?}", self.evening.client().stage());
    }
}

fn reports(saves: &[Save]) -> impl Iterator<Item = &RunReport> {
    let ends = saves.iter().filter(|save| save.finished.is_some());
    ends.map(|save| save.state.unseen_report.as_ref().unwrap())
}

fn marks(saves: &[Save]) -> Vec<u32> {
    reports(saves).map(|report| report.loot.essence).collect()
}

/// Asserts that the character and the result on screen are on the disk.
fn check_shown(client: &Client, saves: &[Save]) {
    if let Some(shown) = client.profile() {
        let is_stored = saves.iter().any(|save| save.state.profile == *shown);
        assert!(is_stored || *shown == veteran(), "a character is shown that is not stored");
    }
    if let Stage::Results(shown) = client.stage() {
        assert!(reports(saves).any(|stored| stored == &**shown), "a result is shown too early");
    }
}

/// Asserts that each save follows the one before, and that each owed result is stored once.
fn check_saves(saves: &[Save], owed: &BTreeSet<u32>, quits: usize) {
    let mut marks = marks(saves);
    let unmarked = marks.extract_if(.., |mark| *mark == 0).count();
    let distinct = BTreeSet::from_iter(marks.iter().copied());
    assert!(distinct.len() == marks.len() && unmarked <= quits, "a result was doubled: {marks:?}");
    assert!(
        owed.difference(&distinct).count() <= unmarked,
        "a result was lost: {owed:?}, {marks:?}"
    );

    let mut before = veteran();
    for Save { state, finished, .. } in saves {
        let after = &state.profile;
        if finished.is_some() {
            let report = state.unseen_report.as_ref().unwrap();
            assert_eq!(after.purse, before.purse.plus(report.earned()));
            let gained = report.caught.len() + report.starters.len();
            let expected = before.monsters().count() + gained - report.monsters_lost.len();
            assert_eq!(after.monsters().count(), expected);
        } else if *after != before {
            let salves = |profile: &gloam_rules::taming::Profile| {
                let salve = "moss-salve".into();
                let packed = profile.bag.iter().filter(|item| **item == salve).count();
                profile.stash.count(&salve) + packed as u32
            };
            assert_eq!(salves(after), salves(&before) + 1, "only a purchase changes the camp");
            assert!(after.purse.gold < before.purse.gold && after.monsters().eq(before.monsters()));
        }
        before = after.clone();
    }
}

#[test]
fn killing_either_end_loses_nothing_confirmed_and_doubles_nothing() {
    let mut ends = Vec::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut audited = AuditedEvening {
            evening: Evening::new(seed),
            rng: seeded(seed),
            runs_marked: 0,
            running: None,
            owed: BTreeSet::new(),
            quits: 0,
        };
        for _ in 0..STEPS {
            audited.step();
        }
        audited.go_home();
        let saves = audited.evening.guest.disk.lock().saves.clone();
        check_saves(&saves, &audited.owed, audited.quits);
        assert_eq!(audited.evening.profile(), audited.evening.stored().state.profile);
        ends.extend(reports(&saves).map(|report| report.end));
    }
    let count = |end| ends.iter().filter(|other| **other == end).count();
    let counts = [RunEnd::Extracted, RunEnd::Disconnect].map(count);
    println!("extractions and abandoned runs: {counts:?}");
    assert!(counts.iter().all(|count| *count as u64 >= SEEDS), "{counts:?}");
}

/// The saves of an evening with one extraction, whose mark is 1.
fn one_run() -> Vec<Save> {
    let mut evening = Evening::new(1);
    let round = evening.bring().enter_cave().round().unwrap();
    round.stage().equip(SEAT, |expedition| expedition.loot = Purse { gold: 0, essence: 1 });
    evening.extract();
    evening.guest.disk.lock().saves.clone()
}

#[test]
#[should_panic(expected = "a result was doubled")]
fn the_audit_notices_a_doubled_result() {
    let saves = one_run();
    check_saves(&[saves.clone(), saves].concat(), &[1].into(), 0);
}

#[test]
#[should_panic(expected = "a result was lost")]
fn the_audit_notices_a_lost_result() {
    check_saves(&one_run()[..1], &[1].into(), 0);
}

#[test]
#[should_panic(expected = "not stored")]
fn the_audit_notices_a_result_that_is_shown_before_it_is_stored() {
    let mut evening = Evening::new(1);
    evening.bring().enter_cave().extract();
    check_shown(evening.client(), &[]);
}
