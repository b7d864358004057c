//! One player with one identity, who starts the game, quits or crashes, and starts it again.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gloam_client::Stage;
use gloam_connect::GLOAMRUN;
use gloam_link::LinkSpec;
use gloam_netcode::transport::Identity;
use gloam_protocol::Mode;
use gloam_quic::{ClientId, Credentials, NatKind};
use gloam_rules::SeededRng;
use rand::RngExt;

use crate::choices::{DEAD_LINK, GOOD_LINK, link};
use crate::conservation::SentAction;
use crate::fault_spell::FaultSpell;
use crate::hub_faults::invite_token;
use crate::leases::Lease;
use crate::ledger::Ledger;
use crate::machine::Machine;
use crate::monkey::{Behaviour, Monkey};

/// How long someone takes to start the game again, or to press Retry.
const RELAUNCH_DELAY: Duration = Duration::from_secs(1);

pub(crate) struct Person {
    pub name: String,
    pub link: LinkSpec,
    pub behaviour: Behaviour,
    /// The index of the machine whose network the person's client is on.
    pub machine: usize,
    /// The person's client on that network, or `None` while their game is not running.
    pub game: Option<ClientId>,
    /// Whether the client has received a snapshot since this was last cleared.
    pub has_played: bool,
    /// The machine that the client was redirected to in the last step, if any.
    pub ticket: Option<usize>,
    pub hand_overs: u64,
    pub frozen_until: Duration,
    pub fault_spell: FaultSpell,
    /// Whether the person has ever restarted the game on a different server than they were on.
    pub has_changed_servers: bool,
    /// Whether the person's system reports a closed port or a dead link, so that a dial fails at once.
    pub gets_icmp_errors: bool,
    /// The mode to queue for. If this is `None`, each start of the game picks one.
    pub mode: Option<Mode>,
    /// What the person is behind, if they dial by the hub.
    pub nat: Option<NatKind>,
    /// The actions in camp that every start of the game has sent.
    pub sent_actions: Rc<RefCell<Vec<SentAction>>>,
    /// The link that the client really has: `link`, or a dead one while its server is blocked.
    link_in_use: LinkSpec,
    /// The reconnections of the earlier starts of the game.
    reconnects: u64,
    credentials: Credentials,
    launch: Option<Launch>,
    has_quit: bool,
}

/// When a person next starts the game, and which machine they dial.
struct Launch {
    at: Duration,
    machine: usize,
}

impl Person {
    pub fn new(name: String, link: LinkSpec, machine: usize, rng: &mut SeededRng) -> Self {
        Self {
            name,
            link_in_use: link.clone(),
            link,
            frozen_until: Duration::ZERO,
            fault_spell: FaultSpell::default(),
            mode: None,
            sent_actions: Rc::default(),
            nat: None,
            gets_icmp_errors: rng.random(),
            behaviour: Behaviour::Playing,
            machine,
            game: None,
            has_played: false,
            ticket: None,
            hand_overs: 0,
            reconnects: 0,
            credentials: Credentials::from_seed(&GLOAMRUN, rng.random()),
            launch: Some(Launch { at: Duration::ZERO, machine }),
            has_changed_servers: false,
            has_quit: false,
        }
    }

    /// Returns how often the person's clients have reconnected by themselves.
    pub fn reconnects(&self, machines: &[Machine]) -> u64 {
        self.reconnects
            + self.monkey(machines).map_or(0, |monkey| monkey.client().reconnects().into())
    }

    /// Closes the connection with a goodbye. The person returns only after [`Self::relaunch`].
    pub fn quit(&mut self, machines: &mut [Machine]) {
        if let Some(id) = self.game {
            machines[self.machine].net.close_client(id, "the player left");
        }
        self.launch = None;
        self.has_quit = true;
        self.fault_spell.excuse(self.machine);
    }

    /// Ends the game without telling the server.
    pub fn crash(&mut self, machines: &mut [Machine]) {
        self.reconnects = self.reconnects(machines);
        if let Some(id) = self.game.take() {
            machines[self.machine].net.drop_client(id);
        }
    }

    pub fn relaunch(&mut self, now: Duration, machine: usize) {
        self.has_changed_servers |= machine != self.machine;
        self.launch = Some(Launch { at: now + RELAUNCH_DELAY, machine });
    }

    /// Whether the person is in the menus, with no request unanswered and no restart planned.
    pub fn is_idle_in_menus(&self, machines: &[Machine]) -> bool {
        let client = self.monkey(machines).filter(|_| self.launch.is_none()).map(Monkey::client);
        client.filter(|client| !client.is_waiting()).is_some_and(|client| {
            use Stage::{Camp, Characters, MatchOver, Results};
            matches!(client.stage(), Characters | Camp | Results(_) | MatchOver(_))
        })
    }

    /// Whether the person's game or link has a fault.
    pub fn has_fault(&self, now: Duration) -> bool {
        let is_away = self.game.is_none() || self.launch.is_some() || self.has_quit;
        is_away || now < self.frozen_until || self.link != link(GOOD_LINK)
    }

    /// Excuses the person if they have just left a run on purpose, which is stored as a disconnect.
    pub fn note_leaving(&mut self, machines: &mut [Machine]) {
        let Some(id) = self.game else { return };
        if std::mem::take(&mut machines[self.machine].net.client_mut(id).has_left_run) {
            self.fault_spell.excuse(self.machine);
        }
    }

    /// Whether a character is this person's. Its name then begins with the person's name.
    pub fn owns(&self, character: &str) -> bool {
        character.split(' ').next() == Some(&self.name)
    }

    pub fn identity(&self) -> Identity {
        self.credentials.fingerprint().0
    }

    pub fn describe(&self, machines: &[Machine]) -> String {
        let client = self.monkey(machines).map(Monkey::client);
        let state = client.map(|client| (client.stage(), client.is_cut_off(), client.is_waiting()));
        format!(
            "{} is on server {} at (stage, cut off, waiting) {state:?}",
            self.name, self.machine
        )
    }

    /// Starts the game if that is due, follows it to another server, and checks what it shows.
    pub fn update(
        &mut self,
        machines: &mut [Machine],
        ledger: &Ledger,
        rng: &mut SeededRng,
    ) -> Result<(), String> {
        let now = machines[self.machine].net.now();
        if let Some(Launch { machine, .. }) = self.launch.take_if(|launch| launch.at <= now) {
            self.crash(machines);
            let mut monkey = Monkey::new(&self.name, machine, self.mode, rng.random());
            monkey.sent_actions = self.sent_actions.clone();
            self.game = Some(self.dial(monkey, machine, machines));
            self.machine = machine;
            self.has_quit = false;
            self.link_in_use = self.link.clone();
        }
        self.check_last_ticket(machines)?;
        let Some(id) = self.game else { return Ok(()) };
        let monkey = machines[self.machine].net.client_mut(id);
        for camp in monkey.unchecked_camps.drain(..) {
            ledger.check_confirmed(&camp)?;
        }
        if std::mem::take(&mut monkey.has_seen_camp) && !self.has_quit {
            self.fault_spell.end_excuse(self.machine);
        }
        self.follow_dial(machines);

        let Some(id) = self.game else { return Ok(()) };
        let machine = &mut machines[self.machine];
        self.update_link(id, machine);
        let password = machine.password().cloned().unwrap_or_default();
        let monkey = machine.net.client_mut(id);
        monkey.behaviour = self.behaviour;
        monkey.password = password;
        self.ticket = monkey.ticket.take();
        self.has_played |= monkey.take_has_new_snapshot() && self.launch.is_none();

        match monkey.client().stage() {
            Stage::Password { .. }
                if !monkey.client().is_cut_off() && !monkey.visited.contains(&self.machine) =>
            {
                Err(format!(
                    "{} was asked for the password of a server that they never chose",
                    self.name
                ))
            }
            // A client that has never got in gives up after some tries, and the player presses Retry.
            Stage::Closed(_) if monkey.client().rules().is_none() && !monkey.was_kicked => {
                self.launch
                    .get_or_insert(Launch { at: now + RELAUNCH_DELAY, machine: monkey.home });
                Ok(())
            }
            Stage::Closed(reason) => Err(format!("{} was thrown out: {reason}", self.name)),
            _ => Ok(()),
        }
    }

    fn update_link(&mut self, id: ClientId, machine: &mut Machine) {
        let dead_link = link(DEAD_LINK);
        if self.gets_icmp_errors && (machine.is_down() || self.link == dead_link) {
            machine.net.report_unreachable(id);
        }
        let wanted = if machine.is_blocked() { dead_link } else { self.link.clone() };
        if wanted != self.link_in_use {
            machine.net.set_link(id, wanted.clone());
            self.link_in_use = wanted;
        }
    }

    /// Checks that the person is not redirected twice to a sibling that admits nobody.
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

    /// Moves the client to the network of the server that it now dials, since each machine has its own.
    fn follow_dial(&mut self, machines: &mut [Machine]) {
        let Some(id) = self.game else { return };
        let to = machines[self.machine].net.client(id).dialled;
        if to == self.machine || self.has_quit {
            return;
        }
        let from = &mut machines[self.machine].net;
        let clock = from.client_now(id);
        let monkey = from.drop_client(id);
        self.hand_overs += u64::from(monkey.ticket == Some(to));
        let id = self.dial(monkey, to, machines);
        machines[to].net.set_clock(id, clock);
        self.link_in_use = self.link.clone();
        self.game = Some(id);
        self.machine = to;
    }

    /// Puts the client on a machine's network. A sibling that it was redirected to is dialled directly.
    fn dial(&self, monkey: Monkey, machine: usize, machines: &mut [Machine]) -> ClientId {
        let net = &mut machines[machine].net;
        let link = self.link.clone();
        let credentials = self.credentials.clone();
        match self.nat.filter(|_| monkey.home == machine) {
            Some(nat) => net.add_guest_as(monkey, link, nat, credentials, Some(invite_token())),
            None => net.add_client_as(monkey, link, credentials),
        }
    }

    pub fn monkey<'a>(&self, machines: &'a [Machine]) -> Option<&'a Monkey> {
        Some(machines[self.machine].net.client(self.game?))
    }
}
