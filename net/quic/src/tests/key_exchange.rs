//! Clients that offer other key exchanges than the server's one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{ClientConfig, DatagramEvent, Endpoint};
use rustls::crypto::ring::kx_group::{SECP384R1, X25519};
use rustls::crypto::{CryptoProvider, SupportedKxGroup};

use super::games::Echo;
use crate::trust::{OWN_KEY_NAME, ring_provider, tls};
use crate::{Credentials, Route, ServerAddress, ServerEnd, ServerLimits, ServerTrust};

fn gets_in(kx_groups: Vec<&'static dyn SupportedKxGroup>) -> bool {
    let key = Credentials::from_seed([1; 32]);
    let remote = "127.0.0.1:1".parse().unwrap();
    let mut server = ServerEnd::new(Echo::default(), &key, ServerLimits::default(), None);
    let trust = ServerTrust::in_memory(&ServerAddress::new(remote, None));
    let crypto = tls::client_config_with(
        Arc::new(CryptoProvider { kx_groups, ..ring_provider() }),
        &key,
        Arc::new(tls::ServerVerifier::new(Arc::new(trust))),
    );
    let start = Instant::now();
    let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
    let (_, mut client) =
        endpoint.connect(start, ClientConfig::new(crypto), remote, OWN_KEY_NAME).unwrap();

    for now in (0..10).map(|step| step * Duration::from_millis(10)) {
        let mut packet = Vec::new();
        let mut answers = Vec::new();
        let mut send = |_, answer: &[u8]| answers.push(answer.into());
        while client.poll_transmit(start + now, 1, &mut packet).is_some() {
            server.receive(now, Route { remote, local_ip: None }, &packet, &mut send);
            packet.clear();
        }
        server.update(now, send);
        for answer in answers {
            let event = endpoint.handle(start + now, remote, None, None, answer, &mut packet);
            if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
                client.handle_event(event);
            }
        }
    }
    server.stats().handshakes_completed == 1
}

/// An older release begins with P-384, and must get far enough to be told to update.
#[test]
fn a_client_cannot_choose_a_costly_key_exchange_and_is_asked_for_the_cheap_one() {
    assert!(gets_in(vec![SECP384R1, X25519]));
    assert!(!gets_in(vec![SECP384R1]));
}
