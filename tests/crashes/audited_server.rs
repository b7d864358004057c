//! One run of a server process, with connected players who each have a ledger.

use std::path::Path;
use std::time::{Duration, Instant};

use gloam_client::{Client, Stage};
use gloam_rules::SeededRng;
use gloam_server::storage::Query;
use gloam_store::Store;

use super::ledger::Ledger;
use crate::harness::Server;
use crate::test_clients::{TestClients, credentials};

pub const QUICK: &str = "--countdown 0 --map-tiles 32 --config tests/crashes/empty-cave.toml";
const NAME: &str = "Wren";

/// Stores a rich character for each player, in the folder's SQLite database.
pub fn create_characters(data_dir: &Path, players: u8) -> Vec<Ledger> {
    let store = Store::open(data_dir, || ()).unwrap();
    let create = |player| {
        let ledger = Ledger::wealthy(player);
        let owner = credentials(player).fingerprint().0;
        let name = NAME.parse().unwrap();
        let query =
            Query::Open { owner, name, starting_profile: Box::new(ledger.confirmed().clone()) };
        store.handle().ask(query, Duration::from_secs(60)).unwrap();
        ledger
    };
    (0..players).map(create).collect()
}

pub fn runs(ledgers: &[Ledger]) -> u64 {
    ledgers.iter().map(Ledger::runs).sum()
}

pub struct AuditedServer {
    pub server: Server,
    pub ledgers: Vec<Ledger>,
    test_clients: TestClients,
}

impl AuditedServer {
    /// Logs every player in, and checks the profile that each receives against their ledger.
    pub fn log_in(server: Server, ledgers: Vec<Ledger>) -> Self {
        let test_clients =
            TestClients::log_in(&server, ledgers.iter().map(|ledger| ledger.player), NAME);
        let mut audited = Self { server, ledgers, test_clients };
        audited.each_player(|client, ledger| {
            assert_eq!(client.take_refusal(), None);
            ledger.reconcile(client.profile().unwrap());
        });
        audited
    }

    /// Sends a request for every player who has none outstanding, without waiting for the answers.
    pub fn send_requests(&mut self, rng: &mut SeededRng) {
        self.each_player(|client, ledger| {
            step(client, ledger, rng);
        });
        self.test_clients.turn();
    }

    pub fn settle(&mut self) {
        self.test_clients.wait_for_all(|client| is_settled(client));
        self.each_player(|client, ledger| ledger.confirm(client));
    }

    pub fn play(&mut self, steps: u32, rng: &mut SeededRng) {
        for _ in 0..steps {
            self.send_requests(rng);
            self.settle();
        }
    }

    /// Sends requests while nothing can be saved, and asserts that no change is confirmed.
    pub fn play_into_outage(&mut self, rng: &mut SeededRng) {
        let mut needs_save = Vec::new();
        self.each_player(|client, ledger| needs_save.push(step(client, ledger, rng)));
        let retried_at = Instant::now() + Duration::from_millis(1200);
        self.test_clients.wait_for_all(|_| Instant::now() > retried_at);
        for (client, needs_save) in self.test_clients.clients().zip(needs_save) {
            assert!(!(needs_save && is_settled(client)), "a save was confirmed in the outage");
        }
    }

    /// Kills the server with SIGKILL. Every answer that it had sent by then counts as confirmed.
    pub fn kill(mut self) -> Vec<Ledger> {
        self.server.process.child.kill().unwrap();
        self.server.process.child.wait().unwrap();
        self.test_clients.turn();
        self.each_player(|client, ledger| {
            if is_settled(client) {
                ledger.confirm(client);
            }
        });
        self.ledgers
    }

    fn each_player(&mut self, mut visit: impl FnMut(&mut Client, &mut Ledger)) {
        self.test_clients
            .clients()
            .zip(&mut self.ledgers)
            .for_each(|(client, ledger)| visit(client, ledger));
    }
}

/// Sends the player's next request if none is outstanding, and returns whether the server must save
/// it.
fn step(client: &mut Client, ledger: &mut Ledger, rng: &mut SeededRng) -> bool {
    if !is_settled(client) {
        return false;
    }
    ledger.confirm(client);
    ledger.send_next(client, rng);
    ledger.awaits_a_save()
}

fn is_settled(client: &Client) -> bool {
    let is_somewhere = matches!(client.stage(), Stage::Camp | Stage::Round | Stage::Results(_));
    is_somewhere && !client.is_waiting() && !client.is_cut_off()
}
