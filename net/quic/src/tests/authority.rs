//! Servers that show an authority's certificate.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use gloam_netcode::transport::ClientAction;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, date_time_ymd,
};
use tempfile::{TempDir, tempdir};

use super::games::{Probe, assert_says};
use super::on_sockets::{Host, STEP, dial, perfect};
use crate::udp::ClientPool;
use crate::{CertificateFiles, Credentials, Dial, ServerAddress, ServerTrust};

type Authority = CertifiedIssuer<'static, KeyPair>;

fn authority_params(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

fn new_root(name: &str) -> Authority {
    Authority::self_signed(authority_params(name), KeyPair::generate().unwrap()).unwrap()
}

/// A host, the authority that its players trust, and a folder for the files of both.
struct Site {
    host: Host,
    own_key: Credentials,
    root: Authority,
    folder: TempDir,
    players: ClientPool<Probe>,
}

impl Site {
    fn new() -> Self {
        let own_key = Credentials::random();
        let folder = tempdir().unwrap();
        let players = ClientPool::new().unwrap();
        Self { host: Host::start(&own_key), own_key, root: new_root("root"), folder, players }
    }

    fn paths(&self) -> [PathBuf; 2] {
        ["chain.pem", "key.pem"].map(|name| self.folder.path().join(name))
    }

    /// Writes a new key and a chain for it, through an intermediate as public authorities do.
    fn issue(&self, name: &str, last_year: i32) {
        let [key, middle_key] = [(); 2].map(|()| KeyPair::generate().unwrap());
        let middle = Authority::signed_by(authority_params("middle"), middle_key, &self.root);
        let middle = middle.unwrap();
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        params.not_after = date_time_ymd(last_year, 1, 1);
        let chain = params.signed_by(&key, &middle).unwrap().pem() + &middle.pem();
        let [chain_path, key_path] = self.paths();
        fs::write(chain_path, chain).unwrap();
        fs::write(key_path, key.serialize_pem()).unwrap();
    }

    fn install(&mut self, name: &str, last_year: i32) -> CertificateFiles {
        self.issue(name, last_year);
        let [chain, key] = self.paths();
        let (files, certificate) = CertificateFiles::open(&chain, &key).unwrap();
        self.host.server.end.set_certificate(certificate);
        files
    }

    /// Connects a player who typed `address`, and returns the reason if that fails.
    fn visit(&mut self, address: &str) -> Option<String> {
        let trust = ServerTrust::load(&address.parse().unwrap(), self.folder.path()).unwrap();
        let trust = Arc::new(trust.with_authority(self.root.der().clone()));
        self.players.add(
            Probe::default(),
            perfect(),
            Dial { trust, ..dial(vec![self.host.socket]) },
        );
        self.serve_until(|probes| probes.iter().all(|p| p.server.is_some() || p.closed.is_some()));
        self.players.clients().last().unwrap().app.closed.clone()
    }

    fn serve_until(&mut self, done: impl Fn(&[&Probe]) -> bool) {
        self.host.serve_until(|_| {
            self.players.turn(STEP).unwrap();
            done(&Vec::from_iter(self.players.clients().map(|end| &end.app)))
        });
    }

    fn known_servers(&self) -> String {
        fs::read_to_string(self.folder.path().join("known_servers")).unwrap_or_default()
    }
}

#[test]
fn a_renewal_drops_nobody_and_alarms_nobody() {
    let mut site = Site::new();
    let mut files = site.install("cave.example", 4000);
    assert_eq!(site.visit("Cave.Example"), None);
    assert!(files.reload().is_none());

    site.issue("cave.example", 4001);
    site.host.server.end.set_certificate(files.reload().unwrap().unwrap());
    assert_eq!(site.visit("cave.example"), None);
    site.players.clients_mut().next().unwrap().app.outbox.push_back(ClientAction::Message(vec![7]));
    site.serve_until(|probes| probes[0].messages == [[7]] && probes[0].server != probes[1].server);
    assert_eq!(site.known_servers(), "cave.example:7733 ca\n");
}

#[test]
fn a_certificate_that_does_not_vouch_for_the_address_is_refused_and_not_remembered() {
    let mut site = Site::new();
    site.install("cave.example", 2001);
    assert_says(site.visit("cave.example").as_ref(), "has expired");
    site.install("cave.example", 4000);
    assert_says(site.visit("other.example").as_ref(), "is for another name");
    assert_says(site.visit("127.0.0.1").as_ref(), "is for another name");
    site.root = new_root("other");
    assert_says(site.visit("cave.example").as_ref(), "not from an authority");
    assert_eq!((site.known_servers(), site.host.server.end.app.joined.len()), (String::new(), 0));
}

#[test]
fn fingerprints_and_remembered_keys_outlive_the_move_to_an_authority() {
    let mut site = Site::new();
    assert_eq!(site.visit("cave.example"), None);
    site.install("cave.example", 2001);
    assert_eq!(site.visit("cave.example"), None);
    assert_eq!(site.visit(&format!("127.0.0.1#{}", site.own_key.fingerprint())), None);
    assert_says(site.visit(&format!("cave.example#{}", "1".repeat(64))).as_ref(), "not match");
}

#[test]
fn a_server_known_by_name_cannot_fall_back_to_a_key_unless_the_address_gives_it() {
    let mut site = Site::new();
    site.install("cave.example", 4000);
    assert_eq!(site.visit("cave.example"), None);
    site.host = Host::start(&site.own_key);
    assert_says(site.visit("cave.example").as_ref(), "an authority vouched for it");
    assert_eq!(site.visit(&format!("cave.example#{}", site.own_key.fingerprint())), None);
}

#[test]
fn bad_files_are_named_once_and_good_ones_open_however_they_were_saved() {
    let mut site = Site::new();
    let mut files = site.install("*.cave.example", 4000);
    let [chain, key] = site.paths();
    let [chain_text, key_text] = site.paths().map(|path| fs::read_to_string(path).unwrap());
    let mut complaint = || {
        let error = files.reload().unwrap().unwrap_err().to_string();
        assert!(files.reload().is_none());
        Some(error)
    };
    fs::write(&key, KeyPair::generate().unwrap().serialize_pem()).unwrap();
    assert_says(complaint().as_ref(), "key.pem for the server's certificate: it is not the key");
    fs::write(&key, "").unwrap();
    assert_says(complaint().as_ref(), "no private key");
    fs::write(&chain, &chain_text[..chain_text.len() - 100]).unwrap();
    assert_says(complaint().as_ref(), "cut short");
    fs::remove_file(&chain).unwrap();
    assert_says(complaint().as_ref(), "chain.pem for the server's certificate: there is no such");

    fs::write(&chain, format!("\u{feff}{key_text}\n{chain_text}").replace('\n', "\r\n")).unwrap();
    let (_, certificate) = CertificateFiles::open(&chain, &chain).unwrap();
    let covers = |address: &str| certificate.covers(&address.parse::<ServerAddress>().unwrap());
    assert!(covers("eu.cave.example:9000") && !covers("cave.example") && !covers("[::1]"));
}
