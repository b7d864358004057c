//! A real client whose player by turns plays, idles, and hammers all that the screen offers.

use std::collections::BTreeSet;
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
use gloam_rules::taming::{CampAction, Upgrade};
use gloam_rules::{Angle, Input, SeededRng, Vec2, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::choices::pick;

const FRAME_RATES: [u32; 5] = [15, 50, 60, 144, 240];
/// How often a player who is in no hurry looks at the screen.
const GLANCE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    /// As a bot does.
    Playing,
    Idle,
    /// Presses something on every frame.
    Mashing,
    /// Plays, and turns the wheel on every frame.
    Wheeling,
    /// Leaves any round or queue, and stays out.
    Retiring,
}

pub(crate) struct Monkey {
    pub mood: Mood,
    /// The server's, as its host has told it to them.
    pub password: String,
    /// What the server has confirmed, until it is checked.
    pub camps: Vec<Camp>,
    /// Whether the server that they typed has sent them away for good.
    pub was_kicked: bool,
    /// Since it was last cleared, and since they last asked to leave a round, they have been in camp.
    pub has_seen_camp: bool,
    /// Since it was last cleared, they have asked to leave a round.
    pub has_left_run: bool,
    /// The machines whose hosts tell them the password: the one that they typed, and those that
    /// have let them in.
    pub visited: BTreeSet<usize>,
    /// The machines of the server that they typed, and of the one that their game now dials.
    pub home: usize,
    pub dialled: usize,
    /// Since it was last cleared, they have been given a ticket to this machine.
    pub ticket: Option<usize>,
    /// The server of each ticket that they have been given, by its number in the fleet.
    pub ticket_numbers: Vec<u64>,
    player: Player,
    name: String,
    rng: SeededRng,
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
            mood: Mood::Playing,
            password: String::new(),
            camps: Vec::new(),
            was_kicked: false,
            has_seen_camp: false,
            has_left_run: false,
            visited: BTreeSet::from([home]),
            home,
            dialled: home,
            ticket: None,
            ticket_numbers: Vec::new(),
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
    pub fn take_has_heard(&mut self) -> bool {
        self.player.client.take_snapshot_stats().count() > 0
    }

    fn is_bot_in_charge(&self) -> bool {
        matches!(self.mood, Mood::Playing | Mood::Wheeling)
    }

    fn on_frame(&mut self, now: Duration) {
        let client = &mut self.player.client;
        match (self.mood, client.stage()) {
            (_, Stage::Password { .. }) if !client.is_waiting() => {
                client.give_password(&self.password);
            }
            (Mood::Mashing, _) => self.mash(now),
            (Mood::Wheeling, Stage::Round) => self.turn_wheel(),
            (Mood::Playing, Stage::Characters) => {}
            // The bot in charge would wait for friends who have other plans.
            (Mood::Playing, _) if client.social().party.is_some() && !client.is_waiting() => {
                client.request(Request::Party(PartyRequest::Leave));
            }
            (Mood::Playing, Stage::Round) if client.is_following() => client.leave_run(),
            (Mood::Retiring, Stage::Round | Stage::Loading) => client.leave_run(),
            (Mood::Retiring, Stage::Queue(_)) => client.leave_queue(),
            _ => {}
        }
    }

    fn turn_wheel(&mut self) {
        let client = &mut self.player.client;
        match client.round::<Raid>() {
            Some(_) => client.act(RoomRequest::ChooseKit(pick(&Kit::ALL, &mut self.rng))),
            None => {
                let steps = pick(&[1, -1], &mut self.rng);
                let step = client.round::<Run>().and_then(|run| run.step_chain(steps));
                step.into_iter().for_each(|step| client.act(step));
            }
        }
    }

    /// Unlike the screens, it does not wait for an answer before it asks again.
    fn mash(&mut self, now: Duration) {
        let client = &mut self.player.client;
        let rng = &mut self.rng;
        match (client.stage(), rng.random_range(0..100)) {
            (Stage::Characters, 0..80) => client.play_as(&self.name),
            (Stage::Characters, _) => client.play_as(&format!("{} again", self.name)),
            (_, 85..) => client.request(social_request(client, rng)),
            (Stage::Camp, 0..10) => client.leave_character(),
            (Stage::Camp, 10..30) => client.queue(pick(&Mode::ALL, rng)),
            (Stage::Camp, _) => client.camp(camp_action(client, rng)),
            (Stage::Queue(_), 0..30) => client.leave_queue(),
            (Stage::Results(_) | Stage::MatchOver(_), roll) => {
                client.dismiss_results();
                if roll < 50 {
                    client.queue(pick(&Mode::ALL, rng));
                }
            }
            (Stage::Round, 0) => client.leave_run(),
            (Stage::Round, 1..30) => self.turn_wheel(),
            (Stage::Round, 30..50) => {
                if let Some(fight) = client.round::<Run>().and_then(|run| run.fight.as_ref()) {
                    client.act(Action::Fight { turn: fight.turn, action: fight.sensible_action() });
                }
            }
            (Stage::Round, _) => {
                let controls = &mut self.controls;
                controls.heading = rng.random_bool(0.8).then(|| Angle(rng.random()));
                (controls.aim.0, controls.sprint, controls.primary_held) = rng.random();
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
                Ok(Reply::Resuming(camp)) => self.camps.push(*camp),
                Ok(Reply::Camp(camp)) => {
                    self.camps.push(*camp);
                    self.has_seen_camp = true;
                }
                Ok(Reply::Welcome { .. }) => _ = self.visited.insert(self.dialled),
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
        match self.is_bot_in_charge() {
            true => self.player.update(now),
            false => self.player.client.update(now),
        }
        if now >= self.next_frame {
            let is_hasty = matches!(self.mood, Mood::Mashing | Mood::Wheeling);
            self.next_frame = now + if is_hasty { self.frame } else { GLANCE };
            self.on_frame(now);
        }
    }

    fn poll(&mut self) -> Option<ClientAction> {
        // Each machine has a network of its own, between which the world carries a game.
        let outgoing = self.player.poll()?;
        let machine = match &outgoing {
            ClientAction::Redial => self.home,
            ClientAction::DialElsewhere(address) => {
                address.parse().expect("it is a machine's place")
            }
            ClientAction::Message(request) => {
                if Request::decode(request) == Ok(Request::LeaveRun) {
                    self.has_left_run = true;
                    self.has_seen_camp = false;
                }
                return Some(outgoing);
            }
            _ => return Some(outgoing),
        };
        Some(match std::mem::replace(&mut self.dialled, machine) == machine {
            true => ClientAction::Redial,
            false => {
                ClientAction::Close { reason: "it has gone elsewhere".into(), may_return: true }
            }
        })
    }

    fn next_wake(&self) -> Option<Duration> {
        let own = match self.is_bot_in_charge() {
            true => self.player.next_wake(),
            false => self.client().next_wake(),
        };
        Some(own.map_or(self.next_frame, |own| own.min(self.next_frame)))
    }
}

fn social_request(client: &Client, rng: &mut SeededRng) -> Request {
    let other = client.social().online.listed.choose(rng).map_or(PlayerId([0; 8]), |it| it.id);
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

fn camp_action(client: &Client, rng: &mut SeededRng) -> CampAction {
    let monster = client.profile().and_then(|profile| profile.team.choose(rng)).map(|it| it.id);
    match (rng.random_range(0..4), monster, client.content()) {
        (0, Some(monster), _) => {
            CampAction::Rename { monster, name: rng.random::<u8>().to_string() }
        }
        (1, _, Some(content)) => CampAction::Buy { kind: pick(&content.chains, rng).key },
        (2, ..) => CampAction::Improve { upgrade: pick(&Upgrade::ALL, rng) },
        _ => CampAction::Heal,
    }
}
