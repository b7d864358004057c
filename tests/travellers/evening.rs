//! One player on one server in virtual time, with the steps that the tests take.

use std::sync::Arc;
use std::time::Duration;

use gloam_client::{Client, Run, Stage};
use gloam_connect::GLOAMRUN;
use gloam_lab::MemoryServer;
use gloam_link::LinkSpec;
use gloam_netcode::transport::Identity;
use gloam_protocol::{Mode, Request};
use gloam_quic::{ClientId, Credentials, VirtualNetwork};
use gloam_rules::extraction::{Action, Round, Temper};
use gloam_rules::taming::*;
use gloam_rules::{Seat, Tuning};
use gloam_server::storage::{Character, MemoryStore, Query, RequestId, StoreRequest};
use gloam_server::{Config, GuestPolicy, Server};

use super::solo_disk::SoloDisk;

pub const NAME: &str = "Wren";
pub const SEAT: Seat = Seat(0);
pub const GRACE: Duration = Duration::from_secs(20);
const SURE_CHAIN: ChainId = ChainId(41);
const PATIENCE: Duration = Duration::from_secs(200);

/// A character with a full team, a vault, items, and a chain that cannot fail.
pub fn veteran() -> Profile {
    let monster = |id| Monster::new(MonsterId(id), "pebblepup".into(), 10);
    Profile {
        team: (1..=4).map(monster).collect(),
        vault: (5..=40).map(monster).collect(),
        chains: vec![Chain { id: SURE_CHAIN, kind: "oath".into(), charges: 3 }],
        bag: vec!["moss-salve".into(); 2],
        purse: Purse { gold: 100_000, essence: 50 },
        journal: Journal { runs: 9, ..Journal::default() },
        last_id: 41,
        ..Profile::default()
    }
}

/// A player, and the solo saves on their computer.
#[derive(Clone)]
pub struct Person {
    credentials: Credentials,
    pub disk: SoloDisk,
}

impl Person {
    pub fn new(number: u8, profile: Profile) -> Self {
        let credentials = Credentials::from_seed(&GLOAMRUN, [number; 32]);
        let person = Self { credentials, disk: SoloDisk::default() };
        let owner = person.identity();
        let query =
            Query::Open { owner, name: NAME.parse().unwrap(), starting_profile: profile.into() };
        person.disk.lock().serve(StoreRequest { id: RequestId(0), query });
        person
    }

    fn identity(&self) -> Identity {
        self.credentials.fingerprint().0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hosting {
    Solo,
    ForFriends,
    WithoutTravellers,
    Dedicated,
}

pub struct Evening {
    pub net: VirtualNetwork<MemoryServer, Client>,
    pub id: ClientId,
    pub guest: Person,
    pub link: LinkSpec,
    host: Identity,
    hosting: Hosting,
    /// Each start of a game or a server takes the next seed.
    seed: u64,
}

impl Evening {
    /// A veteran who has joined a friend's game, and has yet to choose a character.
    pub fn new(seed: u64) -> Self {
        Self::at(&Person::new(1, veteran()), &Person::new(2, veteran()), Hosting::ForFriends, seed)
    }

    pub fn at(host: &Person, guest: &Person, hosting: Hosting, seed: u64) -> Self {
        let server = server(host.identity(), hosting, host.disk.lock().store.clone(), seed);
        let mut evening = Self {
            net: VirtualNetwork::new(&GLOAMRUN, server, seed),
            id: ClientId(0),
            guest: guest.clone(),
            link: "broadband".parse().unwrap(),
            host: host.identity(),
            hosting,
            seed: 1000 * seed,
        };
        evening.start_guest();
        evening
    }

    /// A player in the camp of their own server, which has a copy of their solo saves.
    pub fn on_own_server(person: &Person, hosting: Hosting) -> Self {
        let without_saves = Person { disk: SoloDisk::default(), ..person.clone() };
        let mut evening = Self::at(person, &without_saves, hosting, 1);
        evening.client().play_as(NAME);
        evening.settle();
        evening
    }

    /// Starts the guest's game, and does not wait for it.
    pub fn launch_guest(&mut self) {
        self.seed += 1;
        let home = self.guest.disk.home(self.guest.identity(), self.seed);
        let client = Client::new().with_home(home);
        self.id = self.net.add_client_as(client, self.link.clone(), self.guest.credentials.clone());
    }

    pub fn start_guest(&mut self) -> &mut Self {
        self.launch_guest();
        self.wait_for(|client| *client.stage() != Stage::Connecting).settle()
    }

    /// Ends the guest's game at once. What its disk has not yet written is lost.
    pub fn kill_guest(&mut self) -> &mut Self {
        self.net.drop_client(self.id);
        self.guest.disk.lock().pending.clear();
        self
    }

    /// Leaves as the window does.
    pub fn quit(&mut self) -> &mut Self {
        let now = self.net.client_now(self.id);
        self.client().abandon_trip(now);
        self.client().take_home();
        self.guest.disk.lock().flush();
        self.net.close_client(self.id, "the player left");
        self.net.run(Duration::from_millis(200));
        self.kill_guest()
    }

    pub fn kill_host(&mut self) -> &mut Self {
        self.seed += 1;
        let store = self.net.server().store.clone();
        self.net.restart_server(server(self.host, self.hosting, store, self.seed));
        self
    }

    pub fn client(&mut self) -> &mut Client {
        self.net.client_mut(self.id)
    }

    pub fn profile(&self) -> Profile {
        self.net.client(self.id).profile().unwrap().clone()
    }

    /// The guest's solo character, as their disk has it.
    pub fn stored(&self) -> Character {
        self.guest.disk.lock().store.characters().next().unwrap().clone()
    }

    pub fn round(&mut self) -> Option<&mut Round> {
        self.net.server_mut().server.staging().rounds().next()
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_done: impl Fn(&Client) -> bool) -> &mut Self {
        let id = self.id;
        let has_happened = self.net.run_until(PATIENCE, |net| is_done(net.client(id)));
        assert!(has_happened, "still at {:?}", self.client().stage());
        self
    }

    #[track_caller]
    pub fn settle(&mut self) -> &mut Self {
        self.wait_for(|client| !client.is_waiting())
    }

    #[track_caller]
    pub fn bring(&mut self) -> &mut Self {
        self.client().request(Request::PlayAsTraveller { name: NAME.to_owned() });
        self.settle()
    }

    #[track_caller]
    pub fn enter_cave(&mut self) -> &mut Self {
        self.client().queue(Mode::Extraction);
        self.wait_for(|client| *client.stage() == Stage::Round)
    }

    /// Catches a monster, finds a chain, an item and 7 gold in all, and throws an item away.
    pub fn make_gains(&mut self) -> &mut Self {
        let content = self.client().content().unwrap().clone();
        let species = content.species_id(&"tinmite".into()).unwrap();
        let round = self.round().unwrap();
        let position = round.sight(SEAT).runner.body.position;
        self.round().unwrap().stage().add_monster(Wild::new(species, 1), Temper::Placid, position);
        let is_fighting = |client: &Client| client.round::<Run>().is_some_and(Run::is_fighting);
        self.wait_for(is_fighting);
        let turn = self.client().round::<Run>().unwrap().fight.as_ref().unwrap().turn;
        self.client().act(Action::Fight { turn, action: FightAction::Catch(SURE_CHAIN) });
        self.wait_for(|client| !is_fighting(client));
        let finds = vec![Find::Chain("silver".into()), Find::Item("waking-salt".into())];
        self.round().unwrap().stage().add_chest_with(finds, position);
        self.net.run(Duration::from_secs(2));
        self.client().act(Action::DropItem("moss-salve".into()));
        self.settle();
        self.round().unwrap().stage().equip(SEAT, |expedition| expedition.loot.gold = 7);
        self.net.run(Duration::from_millis(300));
        self
    }

    /// Puts the player on an open portal.
    pub fn go_to_portal(&mut self) {
        let length_ticks = self.net.server().server.config().tuning.round.length_ticks;
        let round = self.round().unwrap();
        if round.elapsed_ticks() < length_ticks / 2 {
            round.stage().skip_to(length_ticks / 2);
        }
        let portal = round.sight(SEAT).portals[0];
        round.stage().place(SEAT, portal);
    }

    pub fn extract(&mut self) -> RunReport {
        self.go_to_portal();
        let report = self.results();
        assert_eq!(report.end, RunEnd::Extracted);
        report
    }

    pub fn give_up(&mut self) -> RunReport {
        self.client().leave_run();
        self.results()
    }

    #[track_caller]
    pub fn results(&mut self) -> RunReport {
        self.wait_for(|client| matches!(client.stage(), Stage::Results(_))).settle();
        let Stage::Results(report) = self.client().stage() else { unreachable!() };
        RunReport::clone(report)
    }
}

fn server(host: Identity, hosting: Hosting, store: MemoryStore, seed: u64) -> MemoryServer {
    let mut server = Server::new(Config {
        tuning: Arc::new(Tuning::default().with_map_tiles(32).unwrap()),
        countdown: Duration::from_millis(300),
        grace: GRACE,
        solo: hosting == Hosting::Solo,
        ..Config::new(seed)
    });
    if matches!(hosting, Hosting::ForFriends | Hosting::WithoutTravellers) {
        server.set_guest_policy(GuestPolicy {
            is_open_to_internet: false,
            host_player: host,
            own_networks: ["0.0.0.0/0", "::/0"].map(|all| all.parse().unwrap()).into(),
            routers: Vec::new(),
        });
    }
    if hosting == Hosting::ForFriends {
        server.accept_travellers();
    }
    MemoryServer::with_store(server, store).staged(|round| _ = round.stage().clear())
}
