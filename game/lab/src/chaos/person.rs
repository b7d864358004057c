//! One identity, and the game that they run, quit and start again.

use std::time::Duration;

use gloam_client::Stage;
use gloam_netcode::link::LinkSpec;
use gloam_quic::{ClientId, Credentials};
use gloam_rules::SeededRng;
use gloam_server::storage::StoreError;
use rand::RngExt;

use super::ledger::Ledger;
use super::machine::Machine;
use super::monkey::{Monkey, Mood};

/// How long someone takes to start the game again, or to press Retry.
const RELAUNCH: Duration = Duration::from_secs(1);

pub(super) struct Person {
    pub name: String,
    pub link: LinkSpec,
    pub mood: Mood,
    /// The place of their server among the machines.
    pub machine: usize,
    /// `None` while their game is not running.
    pub game: Option<ClientId>,
    /// Since this was last cleared, they have had a snapshot of a round.
    pub has_played: bool,
    /// The machine that they were sent on to in the last step.
    pub ticket: Option<usize>,
    pub hand_overs: u64,
    reconnects: u64,
    credentials: Credentials,
    /// When they next start the game, and on which machine's server.
    launch: Option<(Duration, usize)>,
    has_changed_servers: bool,
    has_quit: bool,
}

impl Person {
    pub fn new(name: String, link: LinkSpec, machine: usize, dice: &mut SeededRng) -> Self {
        Self {
            name,
            link,
            mood: Mood::Playing,
            machine,
            game: None,
            has_played: false,
            ticket: None,
            hand_overs: 0,
            reconnects: 0,
            credentials: Credentials::from_seed(dice.random()),
            launch: Some((Duration::ZERO, machine)),
            has_changed_servers: false,
            has_quit: false,
        }
    }

    /// How often their game has come back by itself.
    pub fn reconnects(&self, machines: &[Machine]) -> u64 {
        self.reconnects + self.monkey(machines).map_or(0, |it| it.client().reconnects().into())
    }

    /// Says goodbye, and does not come back unless told to.
    pub fn quit(&mut self, machines: &mut [Machine]) {
        self.game.inspect(|&id| machines[self.machine].net.close_client(id, "the player left"));
        (self.launch, self.has_quit) = (None, true);
    }

    pub fn crash(&mut self, machines: &mut [Machine]) {
        self.reconnects = self.reconnects(machines);
        self.game.take().map(|id| machines[self.machine].net.drop_client(id));
    }

    pub fn relaunch(&mut self, now: Duration, machine: usize) {
        self.has_changed_servers |= machine != self.machine;
        self.launch = Some((now + RELAUNCH, machine));
    }

    /// Whether they are in the menus, with nothing outstanding.
    pub fn is_at_rest(&self, machines: &[Machine]) -> bool {
        let client = self.monkey(machines).filter(|_| self.launch.is_none()).map(Monkey::client);
        client.filter(|client| !client.is_waiting()).is_some_and(|client| {
            use Stage::{Camp, Characters, MatchOver, Results};
            matches!(client.stage(), Characters | Camp | Results(_) | MatchOver(_))
        })
    }

    pub fn describe(&self, machines: &[Machine]) -> String {
        let client = self.monkey(machines).map(Monkey::client);
        let state = client.map(|it| (it.stage(), it.is_cut_off(), it.is_waiting()));
        format!("{} is at (stage, cut off, waiting) {state:?}", self.name)
    }

    /// Looks at the screen, and starts the game if that is due.
    pub fn update(
        &mut self,
        machines: &mut [Machine],
        ledger: &Ledger,
        dice: &mut SeededRng,
    ) -> Result<(), String> {
        let now = machines[self.machine].net.now();
        if let Some((_, machine)) = self.launch.take_if(|(at, _)| *at <= now) {
            self.crash(machines);
            let (monkey, net) =
                (Monkey::new(&self.name, machine, dice.random()), &mut machines[machine].net);
            self.game =
                Some(net.add_client_as(monkey, self.link.clone(), self.credentials.clone()));
            (self.machine, self.has_quit) = (machine, false);
        }
        self.travel(machines);
        let (Some(id), machine) = (self.game, &mut machines[self.machine]) else { return Ok(()) };
        let password = machine.password().cloned().unwrap_or_default();
        let monkey = machine.net.client_mut(id);
        (monkey.mood, monkey.password) = (self.mood, password);
        monkey.camps.drain(..).try_for_each(|camp| ledger.check_confirmed(&camp))?;
        self.ticket = monkey.ticket.take();
        self.has_played |= monkey.take_has_heard() && self.launch.is_none();

        let Stage::Closed(reason) = monkey.client().stage() else { return Ok(()) };
        // A first dial that fails is the player's to repeat. So is choosing a character again,
        // when the server that they walked away from has saved it since.
        let never_got_in = monkey.client().rules().is_none() && monkey.kick.is_none();
        let is_conflict = self.has_changed_servers && *reason == StoreError::Conflict.to_string();
        if !never_got_in && !is_conflict {
            return Err(format!("{} was thrown out: {reason}", self.name));
        }
        self.launch.get_or_insert((now + RELAUNCH, self.machine));
        Ok(())
    }

    /// Takes the game to the network of the server that it dials.
    fn travel(&mut self, machines: &mut [Machine]) {
        let to = self.monkey(machines).map(|it| it.dialled).filter(|&to| to != self.machine);
        let (Some(id), Some(to), false) = (self.game, to, self.has_quit) else { return };
        let from = &mut machines[self.machine].net;
        let (clock, monkey) = (from.client_now(id), from.drop_client(id));
        // A game that gave up waiting for a server may have left a save behind there.
        self.has_changed_servers |= monkey.ticket != Some(to);
        self.hand_overs += u64::from(monkey.ticket == Some(to));
        let net = &mut machines[to].net;
        let id = net.add_client_as(monkey, self.link.clone(), self.credentials.clone());
        net.set_clock(id, clock);
        (self.game, self.machine) = (Some(id), to);
    }

    fn monkey<'a>(&self, machines: &'a [Machine]) -> Option<&'a Monkey> {
        Some(machines[self.machine].net.client(self.game?))
    }
}
