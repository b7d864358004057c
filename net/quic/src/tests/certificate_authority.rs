//! Tests servers that show a certificate from an authority.

use std::sync::Arc;

use gloam_netcode::transport::ClientAction;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd,
};

use super::loopback::{EchoServer, ProofList, TURN, dial, new_key, perfect_link};
use super::support::assert_contains;
use super::toy_games::Probe;
use crate::udp::ClientPool;
use crate::{Certificate, Credentials, Dial, Fingerprint, HostPort, Proof, ServerTrust};

type Authority = CertifiedIssuer<'static, KeyPair>;

const PAST_YEAR: i32 = 2001;
const FUTURE_YEAR: i32 = 4000;

fn authority_params(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

fn new_root(name: &str) -> Authority {
    Authority::self_signed(authority_params(name), KeyPair::generate().unwrap()).unwrap()
}

/// A server, its players, and the root authority that they trust.
struct Setup {
    server: EchoServer,
    server_key: Credentials,
    root: Authority,
    players: ClientPool<Probe>,
    /// What the players have remembered of the server.
    proofs: ProofList,
}

impl Setup {
    fn new() -> Self {
        let server_key = new_key();
        Self {
            server: EchoServer::start(&server_key),
            server_key,
            root: new_root("root"),
            players: ClientPool::new().unwrap(),
            proofs: ProofList::default(),
        }
    }

    /// Gives the server a certificate for a new key, through an intermediate as public authorities do.
    fn install_certificate(&mut self, host: &str, expiry_year: i32) {
        let intermediate_key = KeyPair::generate().unwrap();
        let intermediate =
            Authority::signed_by(authority_params("intermediate"), intermediate_key, &self.root);
        let intermediate = intermediate.unwrap();
        let key = KeyPair::generate().unwrap();
        let mut params = CertificateParams::new([host.to_owned()]).unwrap();
        params.not_after = date_time_ymd(expiry_year, 1, 1);
        let chain = params.signed_by(&key, &intermediate).unwrap().pem() + &intermediate.pem();
        let certificate = Certificate::from_pem(&chain, &key.serialize_pem()).unwrap();
        self.server.udp.end.set_certificate(certificate);
    }

    /// Connects a player who knows the server as `host`, and returns the reason if that fails.
    fn visit(&mut self, host: &str, pinned: Option<Fingerprint>) -> Option<String> {
        let trust = ServerTrust::new(HostPort::new(host, 7007).unwrap(), pinned)
            .with_store(self.proofs.clone())
            .with_authority(self.root.der().clone());
        let dial = Dial { trust: Arc::new(trust), ..dial(vec![self.server.address]) };
        self.players.add(Probe::default(), perfect_link(), dial);
        self.serve_until(|players| players.iter().all(|player| player.has_connected_or_failed()));
        self.players.clients().last().unwrap().app.close_reason.clone()
    }

    fn serve_until(&mut self, is_done: impl Fn(&[&Probe]) -> bool) {
        self.server.serve_until(|_| {
            self.players.turn(TURN).unwrap();
            is_done(&Vec::from_iter(self.players.clients().map(|end| &end.app)))
        });
    }
}

#[test]
fn a_renewal_disconnects_nobody_and_is_no_change_of_identity() {
    let mut setup = Setup::new();
    setup.install_certificate("cave.example", FUTURE_YEAR);
    assert_eq!(setup.visit("Cave.Example", None), None);
    setup.install_certificate("cave.example", FUTURE_YEAR + 1);
    assert_eq!(setup.visit("cave.example", None), None);

    let first_player = &mut setup.players.clients_mut().next().unwrap().app;
    first_player.outbox.push_back(ClientAction::Message(vec![7]));
    setup.serve_until(|players| {
        players[0].messages == [[7]] && players[0].server_identity != players[1].server_identity
    });
    assert_eq!(setup.proofs.all(), [Proof::Name]);
}

#[test]
fn a_certificate_that_does_not_vouch_for_the_host_is_refused_and_not_remembered() {
    let mut setup = Setup::new();
    setup.install_certificate("cave.example", PAST_YEAR);
    assert_contains(setup.visit("cave.example", None).as_ref(), "has expired");
    setup.install_certificate("cave.example", FUTURE_YEAR);
    assert_contains(setup.visit("other.example", None).as_ref(), "is for another name");
    assert_contains(setup.visit("127.0.0.1", None).as_ref(), "is for another name");
    setup.root = new_root("other");
    assert_contains(setup.visit("cave.example", None).as_ref(), "not from an authority");
    assert_eq!(setup.proofs.all(), []);
    assert_eq!(setup.server.game().joined, []);
}

#[test]
fn pinned_and_remembered_keys_still_work_once_the_server_has_a_certificate() {
    let mut setup = Setup::new();
    assert_eq!(setup.visit("cave.example", None), None);
    setup.install_certificate("cave.example", PAST_YEAR);
    assert_eq!(setup.visit("cave.example", None), None);
    assert_eq!(setup.visit("127.0.0.1", Some(setup.server_key.fingerprint())), None);
    let refusal = setup.visit("cave.example", Some(new_key().fingerprint()));
    assert_contains(refusal.as_ref(), "not match");
}

#[test]
fn a_server_that_is_known_by_name_cannot_fall_back_to_a_key_unless_it_is_pinned() {
    let mut setup = Setup::new();
    setup.install_certificate("cave.example", FUTURE_YEAR);
    assert_eq!(setup.visit("cave.example", None), None);
    setup.server = EchoServer::start(&setup.server_key);
    assert_contains(setup.visit("cave.example", None).as_ref(), "an authority vouched for it");
    assert_eq!(setup.visit("cave.example", Some(setup.server_key.fingerprint())), None);
}
