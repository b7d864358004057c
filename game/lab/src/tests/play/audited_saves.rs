//! Whole rounds with clients that repeat themselves, speak out of turn and log in twice, on a store
//! that fails at random. Every save is audited.

use std::collections::{BTreeMap, BTreeSet};

use gloam_client::Stage;
use gloam_connect::GLOAMRUN;
use gloam_netcode::transport::{PeerId, ServerAction, ServerApp, ServerEvent};
use gloam_protocol::{Message, Mode, Reply, Request};
use gloam_quic::{Credentials, VirtualNetwork};
use gloam_rules::extraction::Action;
use gloam_rules::taming::{
    CampAction, ChainId, FightAction, MonsterId, MoveChoice, Profile, Shelter,
};
use gloam_rules::{SeededRng, Tuning, seeded};
use gloam_server::Server;
use gloam_server::storage::{
    Character, Finished, MemoryStore, Query, Save, StoreError, StoreRequest,
};
use rand::RngExt;

use super::protocol_violations::Tampered;
use super::*;

struct Audited {
    server: Server,
    store: MemoryStore,
    dice: SeededRng,
    /// Every profile that was ever stored, by name and revision.
    history: BTreeMap<(String, u32), Profile>,
}

impl Audited {
    fn serve(&mut self, now: Duration, request: StoreRequest) {
        if let Query::Save(save) = &request.query {
            let before =
                self.store.characters().find(|stored| stored.id == save.character).unwrap();
            if before.revision == save.from_revision {
                audit(before, save);
            }
        }
        let mut reply = self.store.serve(request);
        for stored in self.store.characters() {
            self.history
                .insert((stored.name.to_string(), stored.revision), stored.state.profile.clone());
        }
        assert_ne!(reply.result, Err(StoreError::Conflict));
        if self.dice.random_bool(0.1) {
            reply.result = Err(StoreError::Unavailable { cause: "the reply was lost".into() });
        }
        self.server.handle_store(now, reply);
    }
}

fn audit(before: &Character, save: &Save) {
    let old = &before.state.profile;
    let new = &save.state.profile;
    let monsters =
        |profile: &Profile| profile.monsters().map(|monster| monster.id.0).collect::<Vec<_>>();
    let ids: Vec<_> =
        monsters(new).into_iter().chain(new.chains.iter().map(|chain| chain.id.0)).collect();
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), ids.len(), "an id is in two places");
    assert!(!new.team.is_empty() && !new.chains.is_empty(), "a dead end");
    let marks_the_run_again = before.state.is_in_run && save.state == before.state;
    assert_eq!(
        save.finished.and_then(Finished::run).is_some() || marks_the_run_again,
        before.state.is_in_run,
        "a run ends once, before all else"
    );
    match save.finished.and_then(Finished::run) {
        Some(run) => assert_eq!(new.purse.gold, old.purse.gold + run.gold),
        None => {
            // In camp, only a release or a reward of the bestiary fills the purse.
            let has_claimed = new.journal.milestones.len() > old.journal.milestones.len();
            let has_released = monsters(new).len() < monsters(old).len();
            assert!(has_claimed || new.purse.gold <= old.purse.gold);
            assert!(has_claimed || has_released || new.purse.essence <= old.purse.essence);
            assert!(monsters(new).iter().all(|id| monsters(old).contains(id)));
        }
    }
}

impl ServerApp for Audited {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.server.handle(now, peer, event);
    }

    fn update(&mut self, now: Duration) {
        self.server.update(now);
        while let Some(request) = self.server.poll_store() {
            self.serve(now, request);
        }
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        let outgoing = self.server.poll()?;
        if let ServerAction::Message(message) = &outgoing.1
            && let Ok(Reply::Camp(camp)) = Reply::decode(message)
        {
            let stored = self.history.get(&(camp.name.to_string(), camp.revision));
            assert_eq!(stored, Some(&camp.profile), "a player was shown what is not saved");
        }
        Some(outgoing)
    }

    fn next_wake(&self) -> Option<Duration> {
        self.server.next_wake()
    }
}

fn any_request(dice: &mut SeededRng, name: &str, revision: u32) -> Request {
    let monster = MonsterId(dice.random_range(0..12));
    let chain = ChainId(dice.random_range(0..12));
    let turn = dice.random_range(0..4);
    let index = dice.random_range(0..6);
    let camp = |action| Request::Camp { revision, action };
    let fight = |action| Request::in_room(Action::Fight { turn, action });
    match dice.random_range(0..14) {
        0 => Request::PlayAs { name: name.to_owned() },
        1 => Request::LeaveCharacter,
        2 => Request::Queue(Mode::Extraction),
        3 => Request::LeaveQueue,
        4 => Request::DismissResults,
        5 => camp(CampAction::Release { monsters: vec![monster] }),
        6 => camp(CampAction::Move { monster, to: Shelter::Vault, place: index.into() }),
        7 => camp(CampAction::Discard { chain }),
        8 => fight(FightAction::Attack(MoveChoice::Known(index))),
        9 => fight(FightAction::Catch(chain)),
        10 => fight(FightAction::Swap(index)),
        11 => fight(FightAction::Flee),
        12 if dice.random_bool(0.2) => Request::LeaveRun,
        _ => Request::in_room(Action::HoldChain(chain)),
    }
}

#[test]
fn no_request_repeat_or_second_login_breaks_a_profile() {
    for seed in 0..4 {
        let tuning = Tuning::default().with_map_tiles(64).unwrap().with_round_seconds(40).unwrap();
        let config = Config { tuning: tuning.into(), countdown: secs(2), ..config(seed) };
        let server = Server::new(config);
        let store = MemoryStore::default();
        let history = BTreeMap::new();
        let mut net = VirtualNetwork::new(
            &GLOAMRUN,
            Audited { server, store, dice: seeded(seed), history },
            seed,
        );
        let log_in = |net: &mut VirtualNetwork<Audited, Tampered>, who: usize| {
            let player = Player::bot(&format!("P{who}"), seed);
            let key = [who as u8; 32];
            net.add_client_as(player.into(), link("wifi"), Credentials::from_seed(&GLOAMRUN, key))
        };
        let mut clients: Vec<_> = (0..6).map(|who| log_in(&mut net, who)).collect();

        let dice = &mut seeded(seed);
        for _ in 0..1500 {
            net.run(millis(100));
            let who = dice.random_range(0..clients.len());
            if dice.random_bool(0.01) {
                clients[who] = log_in(&mut net, who);
            }
            let name = format!("P{who}");
            let revision =
                net.server().history.keys().filter(|key| key.0 == name).count().saturating_sub(1);
            let request = any_request(dice, &name, revision as u32);
            for _ in 0..dice.random_range(1..4) {
                net.client_mut(clients[who]).player.client.request(request.clone());
            }
        }

        // Once the faults stop, every client gets into another round.
        for id in clients {
            let in_round = |net: &VirtualNetwork<_, Tampered>| {
                *net.client(id).player.client.stage() == Stage::Round
            };
            assert!(
                net.run_until(secs(60), in_round),
                "seed {seed}: {:?}",
                net.client(id).player.client.stage()
            );
        }
        assert!(net.server().store.runs().len() >= 12);
    }
}
