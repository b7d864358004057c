//! Monkey testing: a real client whose player sometimes plays, sometimes idles, and sometimes presses
//! every control at random.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use gloam_client::{Client, Raid, Run, Stage};
use gloam_lab::Player;
use gloam_netcode::transport::{ClientAction, ClientApp, ClientEvent, CloseKind};
use gloam_protocol::robots::RoomRequest;
use gloam_protocol::{
    Camp, ChatChannel, Message, Mode, PartyRequest, Ping, PingMark, PlayerId, Reply, Request,
    Ticket, Utterance,
};
use gloam_rules::extraction::Action;
use gloam_rules::robots::Kit;
use gloam_rules::{Angle, Input, SeededRng, Vec2, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::camp_actions::random_camp_action;
use crate::choices::pick;
use crate::conservation::SentAction;

const FRAME_RATES: [u32; 5] = [15, 50, 60, 144, 240];
/// The time between two actions of a player who does not act on every frame.
const SLOW_FRAME: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    /// Plays as a bot does.
    Playing,
    Idle,
    /// Presses something on every frame.
    Mashing,
    /// Plays, and scrolls the mouse wheel on every frame.
    Scrolling,
    /// Leaves any round or queue, and stays out.
    Leaving,
}

pub(crate) struct Monkey {
    pub behaviour: Behaviour,
    /// The password that the player gives when asked.
    pub password: String,
    /// The character's states that servers have confirmed since the last check against the ledger.
    pub unchecked_camps: Vec<Camp>,
    /// Whether the home server has closed the connection for good.
    pub was_kicked: bool,
    /// Whether the player has been in camp since this was last cleared. Leaving a round clears it too.
    pub has_seen_camp: bool,
    /// Whether the player has asked to leave a round since this was last cleared.
    pub has_left_run: bool,
    /// The machines that may ask the player for a password: the home server, and any that has
    /// admitted the player before.
    pub visited: BTreeSet<usize>,
    /// The machine whose address the player typed.
    pub home: usize,
    /// The machine that the client now dials or is connected to.
    pub dialled: usize,
    /// The machine that the client has been redirected to since this was last cleared, if any.
    pub ticket: Option<usize>,
    /// For each redirect so far, the number in the fleet of the server that it led to.
    pub ticket_numbers: Vec<u64>,
    pub sent_actions: Rc<RefCell<Vec<SentAction>>>,
    player: Player,
    name: String,
    rng: SeededRng,
    /// The time between two frames.
    frame: Duration,
    next_frame: Duration,
    controls: Input,
}

impl Monkey {
    pub fn new(name: &str, home: usize, mode: Option<Mode>, seed: u64) -> Self {
        let mut rng = seeded(seed);
        let usual_mode = pick(&[Mode::Robots, Mode::Extraction, Mode::Extraction], &mut rng);
        let player = match mode.unwrap_or(usual_mode) {
            Mode::Robots => Player::still(name).in_mode(Mode::Robots),
            Mode::Extraction => Player::bot(name, seed),
        };
        Self {
            behaviour: Behaviour::Playing,
            password: String::new(),
            unchecked_camps: Vec::new(),
            was_kicked: false,
            has_seen_camp: false,
            has_left_run: false,
            visited: BTreeSet::from([home]),
            home,
            dialled: home,
            ticket: None,
            ticket_numbers: Vec::new(),
            sent_actions: Rc::default(),
            player,
            name: name.to_owned(),
            frame: Duration::from_secs(1) / pick(&FRAME_RATES, &mut rng),
            rng,
            next_frame: Duration::ZERO,
            controls: Input::default(),
        }
    }

    pub fn client(&self) -> &Client {
        &self.player.client
    }

    /// Whether a snapshot has come since the last call.
    pub fn take_has_new_snapshot(&mut self) -> bool {
        self.player.client.take_snapshot_stats().count() > 0
    }

    fn is_played_by_bot(&self) -> bool {
        matches!(self.behaviour, Behaviour::Playing | Behaviour::Scrolling)
    }

    fn on_frame(&mut self, now: Duration) {
        let client = &mut self.player.client;
        match (self.behaviour, client.stage()) {
            (_, Stage::Password { .. }) if !client.is_waiting() => {
                client.give_password(&self.password);
            }
            (Behaviour::Mashing, _) => self.mash(now),
            (Behaviour::Scrolling, Stage::Round) => self.scroll_wheel(),
            (Behaviour::Playing, Stage::Characters) => {}
            // The bot would wait for the other members of a party, who may never queue.
            (Behaviour::Playing, _) if client.social().party.is_some() && !client.is_waiting() => {
                client.request(Request::Party(PartyRequest::Leave));
            }
            (Behaviour::Playing, Stage::Round) if client.is_following() => client.leave_run(),
            (Behaviour::Leaving, Stage::Round | Stage::Loading) => client.leave_run(),
            (Behaviour::Leaving, Stage::Queue(_)) => client.leave_queue(),
            _ => {}
        }
    }

    fn scroll_wheel(&mut self) {
        let client = &mut self.player.client;
        match client.round::<Raid>() {
            Some(_) => client.act(RoomRequest::ChooseKit(pick(&Kit::ALL, &mut self.rng))),
            None => {
                let steps = pick(&[1, -1], &mut self.rng);
                let step = client.round::<Run>().and_then(|run| run.step_chain(steps));
                if let Some(step) = step {
                    client.act(step);
                }
            }
        }
    }

    /// Does something at random. Unlike the real screens, this does not wait for the last answer.
    fn mash(&mut self, now: Duration) {
        let client = &mut self.player.client;
        let rng = &mut self.rng;
        match (client.stage(), rng.random_range(0..100)) {
            (Stage::Characters, 0..80) => client.play_as(&self.name),
            (Stage::Characters, _) => client.play_as(&format!("{} again", self.name)),
            (_, 85..) => client.request(social_request(client, rng)),
            (Stage::Camp, 0..10) => client.leave_character(),
            (Stage::Camp, 10..30) => client.queue(pick(&Mode::ALL, rng)),
            (Stage::Camp, _) => {
                if let Some((profile, content)) = client.profile().zip(client.content()) {
                    client.camp(random_camp_action(profile, content, rng));
                }
            }
            (Stage::Queue(_), 0..30) => client.leave_queue(),
            (Stage::Results(_) | Stage::MatchOver(_), roll) => {
                client.dismiss_results();
                if roll < 50 {
                    client.queue(pick(&Mode::ALL, rng));
                }
            }
            (Stage::Round, 0) => client.leave_run(),
            (Stage::Round, 1..30) => self.scroll_wheel(),
            (Stage::Round, 50..60) => {
                if let Some(action) = bag_action(client, rng) {
                    client.act(action);
                }
            }
            (Stage::Round, 30..50) => {
                if let Some(fight) = client.round::<Run>().and_then(|run| run.fight.as_ref()) {
                    client.act(Action::Fight { turn: fight.turn, action: fight.sensible_action() });
                }
            }
            (Stage::Round, _) => {
                let controls = &mut self.controls;
                controls.heading = rng.random_bool(0.8).then(|| Angle(rng.random()));
                controls.aim = Angle(rng.random());
                controls.sprint = rng.random();
                controls.primary_held = rng.random();
                let Input { primary_presses, ability_presses, drop_presses, .. } = controls;
                for presses in [primary_presses, ability_presses, drop_presses] {
                    *presses = presses.wrapping_add(rng.random_range(0..2));
                }
                client.set_controls(now, *controls);
            }
            _ => {}
        }
    }
}

impl ClientApp for Monkey {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        match event {
            ClientEvent::Message(bytes) => match Reply::decode(bytes) {
                Ok(Reply::Resuming(camp)) => self.unchecked_camps.push(*camp),
                Ok(Reply::Camp(camp)) => {
                    self.unchecked_camps.push(*camp);
                    self.has_seen_camp = true;
                }
                Ok(Reply::Welcome { .. }) => {
                    self.visited.insert(self.dialled);
                }
                Ok(Reply::SentOn(Ticket { to, .. })) => {
                    self.ticket = to.address.parse().ok();
                    self.ticket_numbers.push(to.number);
                }
                _ => {}
            },
            ClientEvent::Closed { kind: CloseKind::Final, .. } => {
                self.was_kicked |= self.dialled == self.home;
            }
            _ => {}
        }
        self.player.handle(now, event);
    }

    fn update(&mut self, now: Duration) {
        if self.is_played_by_bot() {
            self.player.update(now);
        } else {
            self.player.client.update(now);
        }
        if now >= self.next_frame {
            let acts_every_frame =
                matches!(self.behaviour, Behaviour::Mashing | Behaviour::Scrolling);
            self.next_frame = now + if acts_every_frame { self.frame } else { SLOW_FRAME };
            self.on_frame(now);
        }
    }

    fn poll(&mut self) -> Option<ClientAction> {
        // Each machine has a network of its own. So a dial to another machine closes the connection
        // here, and `Person` then moves the client to the other network.
        let outgoing = self.player.poll()?;
        let machine = match &outgoing {
            ClientAction::Redial => self.home,
            ClientAction::DialElsewhere(address) => {
                address.parse().expect("an address is a machine's index")
            }
            ClientAction::Message(request) => {
                match Request::decode(request) {
                    Ok(Request::LeaveRun) => {
                        self.has_left_run = true;
                        self.has_seen_camp = false;
                    }
                    Ok(Request::Camp { revision, action }) => {
                        self.sent_actions.borrow_mut().push(SentAction { revision, action });
                    }
                    _ => {}
                }
                return Some(outgoing);
            }
            _ => return Some(outgoing),
        };
        if machine == self.dialled {
            return Some(ClientAction::Redial);
        }
        self.dialled = machine;
        Some(ClientAction::Close { reason: "it has gone elsewhere".into(), may_return: true })
    }

    fn next_wake(&self) -> Option<Duration> {
        let own = if self.is_played_by_bot() {
            self.player.next_wake()
        } else {
            self.client().next_wake()
        };
        Some(own.map_or(self.next_frame, |own| own.min(self.next_frame)))
    }
}

fn social_request(client: &Client, rng: &mut SeededRng) -> Request {
    let other =
        client.social().online.listed.choose(rng).map_or(PlayerId([0; 8]), |player| player.id);
    let channel =
        pick(&[ChatChannel::Party, ChatChannel::Team, ChatChannel::Room, ChatChannel::Camp], rng);
    let ping =
        Ping { mark: PingMark::Place, position: Vec2::from_px(rng.random_range(0..3000), 900) };
    let requests = [
        Request::Party(PartyRequest::Join("monkeys".parse().expect("it is plain"))),
        Request::Party(pick(
            &[
                PartyRequest::Invite(other),
                PartyRequest::Remove(other),
                PartyRequest::SetBots(1),
                PartyRequest::Leave,
            ],
            rng,
        )),
        Request::Follow(other),
        Request::Say(channel, Utterance::Text("ook".to_owned())),
        Request::Say(ChatChannel::Team, Utterance::Ping(ping)),
        Request::in_room(pick(&[RoomRequest::ChangeTeam, RoomRequest::Scoreboard], rng)),
        pick(&[Request::Records, Request::Report(other)], rng),
    ];
    pick(&requests, rng)
}

fn bag_action(client: &Client, rng: &mut SeededRng) -> Option<Action> {
    let inventory = client.round::<Run>()?.inventory.as_ref()?;
    let monster = inventory.team.choose(rng)?.monster.id;
    Some(match rng.random_range(0..4) {
        0 => Action::Lead(monster),
        1 => Action::FreeCatch(inventory.satchel.choose(rng)?.id),
        2 => Action::DropItem(inventory.bag.choose(rng)?.clone()),
        _ => Action::UseItem { item: inventory.bag.choose(rng)?.clone(), patient: Some(monster) },
    })
}
