//! A hosted game and its guest as real processes with real saves, which are killed with SIGKILL.
//!
//! Both need no window, so each is this test's own program, started again with a role. They run in
//! network namespaces, because a hosted game announces itself.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

use gloam_client::{Client, Stage};
use gloam_connect::{ConnectOptions, player_key};
use gloam_host::{EmbeddedHost, Settings, SoloSaves};
use gloam_link::LinkSpec;
use gloam_protocol::{HomeAnswer, HomeLink, HomeRequest, Mode, Request};
use gloam_rules::seeded;
use gloam_rules::taming::{CampAction, Content, Profile};
use gloam_server::storage::{Answer, Query};
use gloam_store::Store;
use rand::RngExt;
use tempfile::tempdir;

use super::evening::{NAME, veteran};
use crate::harness::eventually;
use crate::networks::home::{HOST_IP, Home, Machine, PUBLIC_NET};

const TEST: &str = "travellers::processes::killing_the_host_or_the_guest_loses_and_doubles_nothing";
const ROLE: &str = "TRAVEL_TEST_ROLE";
const FOLDER: &str = "TRAVEL_TEST_FOLDER";
const KILLS: u64 = 6;
const PATIENCE: Duration = Duration::from_secs(60);

/// A process that is killed when this is dropped.
struct Actor {
    child: Child,
    /// What the process has reported, which is each line after its marker `>> `.
    reports: Receiver<String>,
}

impl Actor {
    fn start(machine: &Machine, role: &str, data_dir: &Path) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", TEST, "--nocapture"]).env(ROLE, role).env(FOLDER, data_dir);
        let mut child = machine.inside(&command).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            for line in lines {
                if let Some((_, report)) = line.split_once(">> ") {
                    _ = sender.send(report.to_owned());
                }
            }
        });
        Self { child, reports }
    }

    fn next_report(&self) -> String {
        self.reports.recv_timeout(PATIENCE).unwrap()
    }

    fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Drop for Actor {
    fn drop(&mut self) {
        self.kill();
    }
}

fn host(data_dir: &Path) {
    let settings = Settings {
        countdown: "0".parse().ok(),
        map_tiles: "48".parse().ok(),
        ..Settings::default()
    };
    let _host = EmbeddedHost::for_friends(data_dir, settings, true).unwrap();
    println!(">> hosting");
    thread::sleep(PATIENCE);
}

/// Buys an item and gives up a run by turns, and reports each profile that it is shown.
fn guest(data_dir: &Path) {
    let address = HOST_IP.parse().unwrap();
    let data_dir = data_dir.to_owned();
    let client = Client::new().with_home(Box::new(SoloSaves::new(&data_dir)));
    let options =
        ConnectOptions { address, data_dir, remember_server: true, link: LinkSpec::PERFECT };
    let handle = options.connect(client).unwrap();
    let mut shown = None;
    let mut has_bought = false;
    for _ in 0..PATIENCE.as_millis() {
        thread::sleep(Duration::from_millis(1));
        handle.with(|client, _| {
            if client.profile().is_some() && client.profile() != shown.as_ref() {
                shown = client.profile().cloned();
                println!(">> {}", serde_json::to_string(&shown).unwrap());
            }
            match client.stage() {
                _ if client.is_waiting() => {}
                Stage::Characters => client.request(Request::PlayAsTraveller { name: NAME.into() }),
                Stage::Camp if std::mem::take(&mut has_bought) => client.queue(Mode::Extraction),
                Stage::Camp => {
                    client.camp(CampAction::BuyItem { item: "moss-salve".into() });
                    has_bought = true;
                }
                Stage::Round => client.leave_run(),
                Stage::Results(_) => client.dismiss_results(),
                _ => {}
            }
        });
    }
}

/// Opens the solo character as a solo server would, and counts its recorded runs.
fn open_solo(data_dir: &Path) -> (Profile, u64) {
    let store = Store::open(&data_dir.join("solo"), || ()).unwrap();
    let owner = player_key::load_or_create(data_dir).unwrap().fingerprint().0;
    let open =
        Query::Open { owner, name: NAME.parse().unwrap(), starting_profile: veteran().into() };
    match [open, Query::Count].map(|query| store.handle().ask(query, PATIENCE).unwrap()) {
        [Answer::Character(character), Answer::Totals(totals)] => {
            (character.state.profile, totals.runs_recorded)
        }
        other => panic!("{other:?}"),
    }
}

/// How many purchases and defeats have led to this profile.
fn steps(profile: &Profile) -> u32 {
    let price = Content::built_in().item_of(&"moss-salve".into()).unwrap().gold.unwrap();
    let spent = veteran().purse.gold.saturating_sub(profile.purse.gold);
    spent.div_ceil(price) + profile.journal.runs - veteran().journal.runs
}

#[test]
fn killing_the_host_or_the_guest_loses_and_doubles_nothing() {
    match (env::var(ROLE).as_deref(), env::var(FOLDER)) {
        (Ok("host"), Ok(folder)) => return host(folder.as_ref()),
        (Ok("guest"), Ok(folder)) => return guest(folder.as_ref()),
        _ => {}
    }
    let home = Home::new(PUBLIC_NET);
    let [host_dir, guest_dir] = [(); 2].map(|()| tempdir().unwrap());
    let start_host = || {
        let host = Actor::start(&home.host, "host", host_dir.path());
        host.next_report();
        host
    };
    open_solo(guest_dir.path());
    let mut host = start_host();
    for kill in 0..KILLS {
        let rng = &mut seeded(kill);
        let mut guest = Actor::start(&home.guest, "guest", guest_dir.path());
        let mut reports = Vec::from_iter((0..rng.random_range(3..5)).map(|_| guest.next_report()));
        thread::sleep(Duration::from_micros(rng.random_range(0..60_000)));
        if kill % 2 == 1 {
            host.kill();
            host = start_host();
        }
        guest.kill();
        reports.extend(guest.reports.iter());

        // A line may have been cut short by the kill.
        let mut shown = reports.iter().rev().filter_map(|line| serde_json::from_str(line).ok());
        let confirmed: Profile = shown.next().unwrap();
        let (stored, runs_recorded) = open_solo(guest_dir.path());
        assert!(stored == confirmed || steps(&stored) == steps(&confirmed) + 1, "kill {kill}");
        assert_eq!(u64::from(stored.journal.runs - veteran().journal.runs), runs_recorded);
    }
    assert!(open_solo(guest_dir.path()).1 >= KILLS / 2);
}

fn list(saves: &mut SoloSaves) -> Result<HomeAnswer, String> {
    saves.ask(Duration::ZERO, HomeRequest::List);
    let mut answer = None;
    eventually(|| {
        answer = saves.poll(Duration::ZERO);
        answer.is_some()
    });
    answer.unwrap()
}

#[test]
fn solo_saves_are_never_used_in_two_places_at_once() {
    let folder = tempdir().unwrap();
    open_solo(folder.path());
    let mut saves = SoloSaves::new(folder.path());
    let solo = EmbeddedHost::solo(folder.path(), 1).unwrap();
    assert!(list(&mut saves).unwrap_err().contains("Another window"));
    drop(solo);

    assert!(matches!(list(&mut saves), Ok(HomeAnswer::Characters(list)) if list.len() == 1));
    assert!(list(&mut SoloSaves::new(folder.path())).is_err());
    assert!(EmbeddedHost::solo(folder.path(), 1).is_err());
    drop(saves);
    assert!(EmbeddedHost::solo(folder.path(), 1).is_ok());
}
