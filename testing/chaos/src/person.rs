//! One identity, and the game that they run, quit and start again.

use std::time::Duration;

use gloam_client::Stage;
use gloam_connect::GLOAMRUN;
use gloam_link::LinkSpec;
use gloam_netcode::transport::Identity;
use gloam_protocol::Mode;
use gloam_quic::{ClientId, Credentials};
use gloam_rules::SeededRng;
use rand::RngExt;

use crate::choices::{DEAD_LINK, GOOD_LINK, link};
use crate::leases::Lease;
use crate::ledger::Ledger;
use crate::machine::Machine;
use crate::monkey::{Monkey, Mood};
use crate::trouble::Trouble;

/// How long someone takes to start the game again, or to press Retry.
const RELAUNCH: Duration = Duration::from_secs(1);

pub(crate) struct Person {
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
    pub frozen_until: Duration,
    pub trouble: Trouble,
    /// Whether they have ever started the game on another server than they were on.
    pub has_changed_servers: bool,
    /// Whether their system reports a closed port or a dead link, so that a dial fails at once.
    pub hears_of_errors: bool,
    /// What they queue for. Without one, each start of their game picks a mode.
    pub mode: Option<Mode>,
    /// Their link as the game has it, which is dead while their server is blocked.
    link_in_use: LinkSpec,
    reconnects: u64,
    credentials: Credentials,
    /// When they next start the game, and on which machine's server.
    launch: Option<(Duration, usize)>,
    has_quit: bool,
}

impl Person {
    pub fn new(name: String, link: LinkSpec, machine: usize, rng: &mut SeededRng) -> Self {
        Self {
            name,
            link_in_use: link.clone(),
            link,
            frozen_until: Duration::ZERO,
            trouble: Trouble::default(),
            mode: None,
            hears_of_errors: rng.random(),
            mood: Mood::Playing,
            machine,
            game: None,
            has_played: false,
            ticket: None,
            hand_overs: 0,
            reconnects: 0,
            credentials: Credentials::from_seed(&GLOAMRUN, rng.random()),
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
        self.launch = None;
        self.has_quit = true;
        self.trouble.excuse(self.machine);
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

    /// Whether their game or their link suffers a fault.
    pub fn has_fault(&self, now: Duration) -> bool {
        let is_away = self.game.is_none() || self.launch.is_some() || self.has_quit;
        is_away || now < self.frozen_until || self.link != link(GOOD_LINK)
    }

    /// A run that they have left on purpose is a disconnect.
    pub fn note_leaving(&mut self, machines: &mut [Machine]) {
        let Some(id) = self.game else { return };
        if std::mem::take(&mut machines[self.machine].net.client_mut(id).has_left_run) {
            self.trouble.excuse(self.machine);
        }
    }

    /// Whether a character is theirs.
    pub fn owns(&self, character: &str) -> bool {
        character.split(' ').next() == Some(&self.name)
    }

    pub fn identity(&self) -> Identity {
        self.credentials.fingerprint().0
    }

    pub fn describe(&self, machines: &[Machine]) -> String {
        let client = self.monkey(machines).map(Monkey::client);
        let state = client.map(|it| (it.stage(), it.is_cut_off(), it.is_waiting()));
        format!(
            "{} is on server {} at (stage, cut off, waiting) {state:?}",
            self.name, self.machine
        )
    }

    /// Looks at the screen, and starts the game if that is due.
    pub fn update(
        &mut self,
        machines: &mut [Machine],
        ledger: &Ledger,
        rng: &mut SeededRng,
    ) -> Result<(), String> {
        let now = machines[self.machine].net.now();
        if let Some((_, machine)) = self.launch.take_if(|(at, _)| *at <= now) {
            self.crash(machines);
            let monkey = Monkey::new(&self.name, machine, self.mode, rng.random());
            let net = &mut machines[machine].net;
            self.game =
                Some(net.add_client_as(monkey, self.link.clone(), self.credentials.clone()));
            self.machine = machine;
            self.has_quit = false;
            self.link_in_use = self.link.clone();
        }
        self.check_last_ticket(machines)?;
        let Some(id) = self.game else { return Ok(()) };
        let monkey = machines[self.machine].net.client_mut(id);
        for camp in monkey.camps.drain(..) {
            ledger.check_confirmed(&camp)?;
        }
        if std::mem::take(&mut monkey.has_seen_camp) && !self.has_quit {
            self.trouble.end_excuse(self.machine);
        }
        self.travel(machines);

        let (Some(id), machine) = (self.game, &mut machines[self.machine]) else { return Ok(()) };
        self.update_link(id, machine);
        let password = machine.password().cloned().unwrap_or_default();
        let monkey = machine.net.client_mut(id);
        monkey.mood = self.mood;
        monkey.password = password;
        self.ticket = monkey.ticket.take();
        self.has_played |= monkey.take_has_heard() && self.launch.is_none();

        match monkey.client().stage() {
            Stage::Password { .. }
                if !monkey.client().is_cut_off() && !monkey.visited.contains(&self.machine) =>
            {
                Err(format!(
                    "{} was asked for the password of a server that they never chose",
                    self.name
                ))
            }
            // A first dial that fails again and again is the player's to repeat.
            Stage::Closed(_) if monkey.client().rules().is_none() && !monkey.was_kicked => {
                self.launch.get_or_insert((now + RELAUNCH, monkey.home));
                Ok(())
            }
            Stage::Closed(reason) => Err(format!("{} was thrown out: {reason}", self.name)),
            _ => Ok(()),
        }
    }

    fn update_link(&mut self, id: ClientId, machine: &mut Machine) {
        let dead_link = link(DEAD_LINK);
        if self.hears_of_errors && (machine.is_down() || self.link == dead_link) {
            machine.net.report_unreachable(id);
        }
        let wanted = if machine.is_blocked() { dead_link } else { self.link.clone() };
        if wanted != self.link_in_use {
            machine.net.set_link(id, wanted.clone());
            self.link_in_use = wanted;
        }
    }

    /// One try at a sibling that lets nobody in is enough.
    fn check_last_ticket(&self, machines: &[Machine]) -> Result<(), String> {
        let numbers = self.monkey(machines).map(|monkey| monkey.ticket_numbers.as_slice());
        let Some([earlier @ .., last]) = numbers else { return Ok(()) };
        let is_closed = |machine: &Machine| {
            machine.has_held(Lease { number: *last }) && !machine.setup.admits_players()
        };
        if earlier.contains(last) && machines.iter().any(is_closed) {
            return Err(format!(
                "{} was sent again to a sibling that did not let them in",
                self.name
            ));
        }
        Ok(())
    }

    /// Takes the game to the network of the server that it dials.
    fn travel(&mut self, machines: &mut [Machine]) {
        let to = self.monkey(machines).map(|it| it.dialled).filter(|&to| to != self.machine);
        let (Some(id), Some(to), false) = (self.game, to, self.has_quit) else { return };
        let from = &mut machines[self.machine].net;
        let clock = from.client_now(id);
        let monkey = from.drop_client(id);
        self.hand_overs += u64::from(monkey.ticket == Some(to));
        let net = &mut machines[to].net;
        let id = net.add_client_as(monkey, self.link.clone(), self.credentials.clone());
        net.set_clock(id, clock);
        self.link_in_use = self.link.clone();
        self.game = Some(id);
        self.machine = to;
    }

    pub fn monkey<'a>(&self, machines: &'a [Machine]) -> Option<&'a Monkey> {
        Some(machines[self.machine].net.client(self.game?))
    }
}
