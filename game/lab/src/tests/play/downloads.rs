//! A large pack, over a narrow link.

use std::sync::Arc;

use gloam_client::{Client, Stage};
use gloam_protocol::Message;
use gloam_rules::seeded;
use gloam_rules::taming::{Content, Key, Species};
use rand::seq::IndexedRandom;

use super::*;

const NARROW: &str = "rtt=60ms,rate=256kbit";
/// A handshake, a welcome without its content, and some seconds of keep-alives.
const SMALL_BYTES: u64 = 8000;

/// As many species as a server holds, each with lore of its own.
fn with_large_pack() -> Config {
    let built_in = Content::built_in();
    let mut dice = seeded(1);
    let words = Vec::from_iter(built_in.species.iter().flat_map(|species| species.lore.split(' ')));
    let mut content = built_in.clone();
    for number in built_in.species.len()..Content::MAX_SPECIES {
        let lore = Vec::from_iter(words.sample(&mut dice, 40).copied()).join(" ");
        let lore = lore[..lore.floor_char_boundary(190)].trim().to_owned();
        let key = Key(format!("copy-{number}"));
        content.species.push(Species { key, lore, ..built_in.species[0].clone() });
    }
    content.validate().unwrap();
    Config { content: Arc::new(content), ..config(1) }
}

/// The bytes that the server sends from `change` until a client has `config`'s tuning and content.
fn download(sim: &mut Sim, config: &Config, change: impl FnOnce(&mut Sim) -> ClientId) -> u64 {
    let before = sim.net.server_stats().sent_bytes;
    let id = change(sim);
    assert!(sim.run(secs(2)).run_until(secs(30), |sim| {
        let client = &sim.player(id).client;
        *client.stage() == Stage::Characters
            && !client.is_cut_off()
            && (client.tuning(), client.content()) == (Some(&config.tuning), Some(&config.content))
    }));
    sim.net.server_stats().sent_bytes - before
}

#[test]
fn content_is_compressed_and_sent_once_for_all_reconnects_and_visits() {
    let config = with_large_pack();
    let mut sim = Sim::new(config.clone());
    let first_bytes = download(&mut sim, &config, |sim| sim.add(Player::manual(), link(NARROW)));
    let plain_bytes = config.content.encode().len() as u64;
    assert!(first_bytes < plain_bytes / 2, "{first_bytes} bytes for {plain_bytes}");

    sim.set_link(link("loss=100%")).run(secs(12));
    let reconnect_bytes = download(&mut sim, &config, |sim| {
        sim.set_link(link(NARROW));
        FIRST
    });
    assert!(sim.client(FIRST).reconnects() == 1 && reconnect_bytes < SMALL_BYTES);

    let kept = sim.net.drop_client(FIRST).client.packed_content().cloned();
    let mut visitor = Player::manual();
    visitor.client = Client::new().with_kept_content(Vec::from_iter(kept));
    assert!(download(&mut sim, &config, |sim| sim.add(visitor, link(NARROW))) < SMALL_BYTES);
}

#[test]
fn a_reload_sends_the_content_only_if_it_has_changed() {
    let mut sim = Sim::new(config(1));
    download(&mut sim, &config(1), |sim| sim.add(Player::manual(), link(NARROW)));
    let mut reload = |config: &Config| {
        download(&mut sim, config, |sim| {
            let now = sim.net.now();
            sim.server().reload(now, config.clone());
            FIRST
        })
    };
    let mut large = with_large_pack();
    assert!(reload(&large) > SMALL_BYTES);
    Arc::make_mut(&mut large.tuning).movement.walk_px_per_s += 1;
    assert!(reload(&large) < SMALL_BYTES);
    reload(&config(1));
    assert_eq!(sim.client(FIRST).reconnects(), 0);
}
