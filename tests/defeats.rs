//! What the end of a run does to a saved character, through the real client and server.

use std::sync::Arc;
use std::time::Duration;

use gloam_client::{Client, Run, Stage};
use gloam_connect::GLOAMRUN;
use gloam_lab::MemoryServer;
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_quic::{ClientId, Credentials, VirtualNetwork};
use gloam_rules::extraction::{Action, Round, Temper};
use gloam_rules::taming::*;
use gloam_rules::units::secs;
use gloam_rules::{Seat, Tile, Tuning, Vec2};
use gloam_server::storage::{MemoryStore, Query, RequestId, StoreRequest};
use gloam_server::{Config, Server};

const NAME: &str = "Wren";
const REMEDY: &str = "moss-salve";
const SEAT: Seat = Seat(0);
const SURE_CHAIN: ChainId = ChainId(6);
/// A time limit in virtual time, which is longer than the wait for a dropped link.
const PATIENCE: Duration = Duration::from_secs(200);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hosting {
    Solo,
    Dedicated,
}

/// A full team, two monsters in the vault, three remedies and a chain that cannot fail.
fn first_profile() -> Profile {
    let monster = |id| Monster::new(MonsterId(id), "pebblepup".into(), 10);
    Profile {
        team: (1..=4).map(monster).collect(),
        vault: vec![Monster { wounds: 5, ..monster(5) }, monster(7)],
        bag: vec![REMEDY.into(); 3],
        chains: vec![Chain { id: SURE_CHAIN, kind: "oath".into(), charges: 2 }],
        last_id: 7,
        ..Profile::default()
    }
}

fn credentials() -> Credentials {
    Credentials::from_seed(&GLOAMRUN, [1; 32])
}

/// One player and their saved character on a small server.
struct Career {
    net: VirtualNetwork<MemoryServer, Client>,
    id: ClientId,
    hosting: Hosting,
}

impl Career {
    fn begin(hosting: Hosting) -> Self {
        let mut store = MemoryStore::default();
        let owner = credentials().fingerprint().0;
        let name = NAME.parse().unwrap();
        let query = Query::Open { owner, name, starting_profile: Box::new(first_profile()) };
        store.serve(StoreRequest { id: RequestId(0), query }).result.unwrap();
        let net = VirtualNetwork::new(&GLOAMRUN, Self::server(hosting, store), 1);
        let mut career = Self { net, id: ClientId(0), hosting };
        career.log_in();
        career
    }

    fn server(hosting: Hosting, store: MemoryStore) -> MemoryServer {
        let server = Server::new(Config {
            tuning: Arc::new(Tuning::default().with_map_tiles(64).unwrap()),
            countdown: Duration::ZERO,
            solo: hosting == Hosting::Solo,
            ..Config::new(hosting as u64)
        });
        MemoryServer::with_store(server, store).staged(|round| _ = round.stage().clear())
    }

    fn log_in(&mut self) {
        let link = match self.hosting {
            Hosting::Solo => LinkSpec::PERFECT,
            Hosting::Dedicated => "rough".parse().unwrap(),
        };
        self.id = self.net.add_client_as(Client::new(), link, credentials());
        self.wait_for(|client| *client.stage() == Stage::Characters);
        self.ask(|client| client.play_as(NAME));
    }

    /// Kills the server and the game, starts both again and logs in.
    fn crash(&mut self) {
        self.net.drop_client(self.id);
        let store = self.net.server().store.clone();
        self.net.restart_server(Self::server(self.hosting, store));
        self.log_in();
    }

    fn client(&self) -> &Client {
        self.net.client(self.id)
    }

    fn profile(&self) -> Profile {
        self.client().profile().unwrap().clone()
    }

    fn round(&mut self) -> &mut Round {
        self.net.server_mut().server.staging().rounds().next().unwrap()
    }

    #[track_caller]
    fn wait_for(&mut self, done: impl Fn(&Client) -> bool) {
        let id = self.id;
        let happened = self.net.run_until(PATIENCE, |net| done(net.client(id)));
        assert!(happened, "still at {:?}", self.client().stage());
    }

    #[track_caller]
    fn ask(&mut self, request: impl FnOnce(&mut Client)) {
        request(self.net.client_mut(self.id));
        self.wait_for(|client| !client.is_waiting());
        assert_eq!(self.net.client_mut(self.id).take_refusal(), None);
    }

    fn enter_cave(&mut self) {
        self.ask(|client| client.queue(Mode::Extraction));
        self.wait_for(|client| *client.stage() == Stage::Round);
    }

    fn position(&mut self) -> Vec2 {
        self.round().sight(SEAT).runner.body.position
    }

    /// Meets a monster with one point of health left, and plays the fight out.
    fn fight(&mut self, level: u8, choose: impl Fn(&FightView) -> FightAction) {
        let content = self.client().content().unwrap().clone();
        let species = content.species_id(&"tinmite".into()).unwrap();
        let wounds = if level == 1 { content[species].stats.health.at(1) - 1 } else { 0 };
        let position = self.position();
        self.round().stage().add_monster(
            Wild { wounds, ..Wild::new(species, level) },
            Temper::Placid,
            position,
        );

        let view = |client: &Client| {
            client.round::<Run>()?.fight.clone().filter(|fight| fight.outcome.is_none())
        };
        self.wait_for(|client| view(client).is_some());
        while let Some(shown) = view(self.client()) {
            self.ask(|client| {
                client.act(Action::Fight { turn: shown.turn, action: choose(&shown) })
            });
            self.wait_for(|client| view(client).is_none_or(|next| next.turn > shown.turn));
        }
    }

    /// Enters the cave, opens a chest, wins a fight and puts a catch in the satchel.
    fn make_gains(&mut self) {
        self.enter_cave();
        let position = self.position();
        self.round().stage().add_chest("silver".into(), position);
        self.fight(1, FightView::sensible_attack);
        self.fight(1, |_| FightAction::Catch(SURE_CHAIN));
    }

    fn end_run(&mut self, end: RunEnd) -> RunReport {
        let length_ticks = self.client().tuning().unwrap().round.length_ticks;
        let round = self.round();
        match end {
            RunEnd::Extracted => {
                round.stage().skip_to(length_ticks / 2);
                let portal = round.sight(SEAT).portals[0];
                round.stage().place(SEAT, portal);
            }
            RunEnd::Wipe => self.fight(50, FightView::sensible_attack),
            RunEnd::Zone => {
                let centre = round.briefing(SEAT).zone.centre;
                let floor = round.map().floor().map(Tile::centre);
                let far_out = floor.max_by_key(|point| point.distance_squared(centre)).unwrap();
                round.stage().skip_to(length_ticks - secs(40)).place(SEAT, far_out);
            }
            RunEnd::Timeout => {
                round.stage().skip_to(length_ticks - secs(1));
            }
            RunEnd::Disconnect => {
                self.net.drop_client(self.id);
                assert!(self.net.run_until(PATIENCE, |net| !net.server().store.runs().is_empty()));
                self.log_in();
            }
        }
        self.wait_for(|client| matches!(client.stage(), Stage::Results(_)));
        let Stage::Results(report) = self.client().stage().clone() else { unreachable!() };
        assert_eq!(report.end, end);
        std::sync::Arc::unwrap_or_clone(report)
    }
}

#[test]
fn each_defeat_gives_the_same_profile_in_solo_and_online_play() {
    // The chest's chain took id 8 and the catch took id 9. Both are lost, with the team and the bag.
    let expected = Profile {
        team: first_profile().vault,
        vault: Vec::new(),
        chains: vec![Chain { id: SURE_CHAIN, kind: "oath".into(), charges: 1 }],
        bag: Vec::new(),
        bestiary: [("tinmite".into(), Familiarity::Seen)].into(),
        journal: Journal { runs: 1, ..Journal::default() },
        last_id: 11,
        ..first_profile()
    };
    let mut first_purse = None;
    for end in [RunEnd::Wipe, RunEnd::Zone, RunEnd::Timeout, RunEnd::Disconnect] {
        for hosting in [Hosting::Solo, Hosting::Dedicated] {
            let mut career = Career::begin(hosting);
            career.make_gains();
            let report = career.end_run(end);
            assert_eq!((report.monsters_lost.len(), report.chains_lost.len()), (4, 1));
            assert_eq!((report.catches_lost.len(), report.items_lost.len()), (1, 3));
            assert!(report.loot.gold > 0 && report.loot.essence > 0);
            let purse = *first_purse.get_or_insert(report.loot);
            // Starters make up the rest, and are the server's own random choice.
            let mut profile = career.profile();
            assert_eq!((profile.team.split_off(2).len(), report.starters.len()), (2, 2));
            let mut expected = Profile { purse, ..expected.clone() };
            for starter in &report.starters {
                expected.bestiary.insert(starter.species.clone(), Familiarity::Caught);
            }
            assert_eq!(profile, expected, "{end:?} when {hosting:?}");
            assert_eq!(career.net.server().store.runs().len(), 1);
        }
    }
}

#[test]
fn an_extraction_outlasts_a_crash_and_its_result_is_shown_until_dismissed() {
    for hosting in [Hosting::Solo, Hosting::Dedicated] {
        let mut career = Career::begin(hosting);
        career.make_gains();
        let report = career.end_run(RunEnd::Extracted);
        let profile = career.profile();
        assert_eq!((profile.team.len(), profile.vault.len(), profile.chains.len()), (4, 3, 2));

        career.crash();
        assert_eq!(*career.client().stage(), Stage::Results(std::sync::Arc::new(report)));
        career.ask(Client::dismiss_results);
        career.crash();
        assert_eq!((career.client().stage(), career.profile()), (&Stage::Camp, profile));
    }
}

#[test]
fn a_hurt_team_stays_hurt_until_the_healer_is_asked() {
    let mut career = Career::begin(Hosting::Dedicated);
    career.make_gains();
    career.end_run(RunEnd::Timeout);
    let hurt = career.profile();
    assert_eq!(hurt.readiness(career.client().rules().unwrap()), Ok(Readiness::Hurt));

    career.ask(Client::dismiss_results);
    career.net.run(Duration::from_secs(600));
    career.enter_cave();
    let inventory = career.client().round::<Run>().unwrap().inventory.as_ref().unwrap();
    assert!(inventory.team.iter().map(|fighter| &fighter.monster).eq(&hurt.team));
    career.crash();
    assert_eq!(career.profile(), hurt);

    career.ask(|client| client.camp(CampAction::Heal));
    career.crash();
    assert_eq!(career.profile().readiness(career.client().rules().unwrap()), Ok(Readiness::Fit));
}

/// The link dies before the request arrives, or after that and before its answer does.
#[test]
fn an_item_is_spent_at_most_once_when_a_reconnection_cuts_its_request_short() {
    let use_remedy = Action::UseItem { item: REMEDY.into(), patient: Some(MonsterId(1)) };
    for action in [use_remedy, Action::DropItem(REMEDY.into())] {
        for (dead_link, remedies_left) in [("loss=100%", 3), ("down.loss=100%", 2)] {
            let mut career = Career::begin(Hosting::Solo);
            career.enter_cave();
            // The patient is hurt enough to need a second remedy after the first.
            career.round().stage().equip(SEAT, |expedition| {
                let patient = &mut expedition.team[0];
                patient.monster.wounds = patient.stats.health - 1;
            });
            career.net.set_link(career.id, dead_link.parse().unwrap());
            career.net.client_mut(career.id).act(action.clone());
            career.wait_for(Client::is_cut_off);
            career.net.set_link(career.id, LinkSpec::PERFECT);
            career.wait_for(|client| !client.is_waiting() && *client.stage() == Stage::Round);
            career.net.run(Duration::from_secs(2));

            let inventory = career.client().round::<Run>().unwrap().inventory.as_ref().unwrap();
            assert_eq!(inventory.bag.len(), remedies_left, "{action:?} over {dead_link}");
            career.end_run(RunEnd::Extracted);
            assert_eq!(career.profile().bag.len(), remedies_left);
        }
    }
}

#[test]
fn a_run_that_a_crash_cuts_short_is_void_in_solo_and_online_play() {
    for hosting in [Hosting::Solo, Hosting::Dedicated] {
        let mut career = Career::begin(hosting);
        career.make_gains();
        career.crash();
        assert_eq!((career.client().stage(), career.profile()), (&Stage::Camp, first_profile()));
        assert_eq!(career.net.server().store.runs(), []);
    }
}
