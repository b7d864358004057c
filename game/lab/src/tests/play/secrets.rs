//! Decodes all that a client receives, and looks for what it must not know.

use gloam_client::Run;
use gloam_protocol::{Message, Reply};
use gloam_rules::extraction::{Action, Mood, Temper, ThingId, ThingKind};
use gloam_rules::taming::{FightAction, MoveChoice, SpeciesId, Wild};
use gloam_rules::units::{px, secs as ticks};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::protocol_violations::{Network, network};
use super::*;

fn round_of(net: &mut Network) -> &mut Round {
    net.server_mut().server.staging().rounds().next().unwrap()
}

/// Two players in an empty hall in which fights can start, 100 px apart.
fn hall_with_two() -> (Network, Vec2) {
    let mut net = network(config(1), |round| {
        let hall = empty_hall(round);
        let mut stage = round.stage();
        stage.allow_fights().skip_to(ticks(100));
        stage.place(Seat(0), hall).place(Seat(1), hall + Vec2::from_px(100, 0));
    });
    for name in ["Watcher", "Rival"] {
        net.add_client(Player::still(name).into(), link("lan"));
        net.run(secs(1));
    }
    net.run(secs(5));
    let hall = round_of(&mut net).sight(Seat(0)).runner.body.position;
    (net, hall)
}

/// The id of every entity in every snapshot of the next two seconds.
fn ids_sent(net: &mut Network) -> Vec<ThingId> {
    let mut ids = Vec::new();
    for _ in 0..200 {
        net.run(millis(10));
        let (_, view) = net.client(FIRST).player.client.newest_view().unwrap();
        ids.extend(view.entities.iter().map(|entity| ThingId(entity.id)));
    }
    ids
}

#[test]
fn a_hidden_monster_is_not_sent_until_it_ambushes() {
    for (distance_px, sent) in [(221, false), (220, true)] {
        let (mut net, hall) = hall_with_two();
        let lair = hall - Vec2::from_px(distance_px, 0);
        let hidden = round_of(&mut net).stage().add_monster(
            Wild::new(SpeciesId(0), 1),
            Temper::Ambusher,
            lair,
        );
        assert_eq!(ids_sent(&mut net).contains(&hidden), sent, "at {distance_px} px");
    }
}

#[test]
fn through_a_whole_round_nothing_far_hidden_or_secret_is_sent() {
    let tuning =
        gloam_rules::Tuning::default().with_map_tiles(96).unwrap().with_round_seconds(120).unwrap();
    let mut net = network(Config { fill: 16, tuning: tuning.into(), ..config(5) }, |_| ());
    net.add_client(Player::bot("Watcher", 1).for_rounds(1).into(), link("lan"));
    let mut farthest = 0;
    let mut others_seen = 0;
    while net.client(FIRST).player.run_ends().is_empty() {
        net.run(millis(20));
        let client = &net.client(FIRST).player.client;
        let (Some((_, view)), Some(sight)) = (client.newest_view(), client.sight::<Run>()) else {
            continue;
        };
        assert_eq!(sight.things.len(), view.entities.len());
        for thing in sight.things {
            farthest = farthest.max(
                thing.position.distance(Vec2::new(view.own.position[0], view.own.position[1])),
            );
            others_seen += u32::from(thing.id.0 < 16);
            assert!(!matches!(thing.kind, ThingKind::Monster { mood: Mood::Lurking, .. }));
        }
    }
    assert!(others_seen > 0);
    assert!((px(890)..=px(903)).contains(&farthest), "{farthest}");

    // Repeats the server's draws. Finding the public seed shows that the search works.
    let mut draws = StdRng::seed_from_u64(5);
    let (dice_seed, room_seed): (u64, _) = (draws.random(), draws.random());
    let (terrain_seed, secret_seed): (u64, u64) = StdRng::from_seed(room_seed).random();
    let was_sent = |seed: u64| {
        net.client(FIRST).received.iter().any(|bytes| {
            bytes
                .windows(8)
                .any(|window| window == seed.to_le_bytes() || window == seed.to_be_bytes())
                || Reply::decode(bytes)
                    .is_ok_and(|reply| format!("{reply:?}").contains(&seed.to_string()))
        })
    };
    assert_eq!([terrain_seed, secret_seed, dice_seed].map(was_sent), [true, false, false]);
}

#[test]
fn what_a_duellist_receives_does_not_depend_on_the_rivals_pending_move() {
    let traffic = |rivals_choice: FightAction| {
        let (mut net, _) = hall_with_two();
        for primary_presses in [0, 1] {
            let now = net.client_now(FIRST);
            net.client_mut(FIRST)
                .player
                .client
                .set_controls(now, Input { primary_presses, ..Input::default() });
        }
        let choose = |net: &mut Network, id, action| {
            net.run(secs(1));
            net.client_mut(id).player.client.act(Action::Fight { turn: 1, action });
            net.run(secs(1));
            assert_eq!(net.client_mut(id).player.client.take_refusal(), None);
            net.client(FIRST).received.clone()
        };
        let pending = choose(&mut net, SECOND, rivals_choice);
        (pending, choose(&mut net, FIRST, FightAction::Attack(MoveChoice::Known(0))))
    };
    let after_attack = traffic(FightAction::Attack(MoveChoice::Known(1)));
    let after_flee = traffic(FightAction::Flee);
    assert!(after_attack.0 == after_flee.0, "the choice leaked");
    assert!(after_attack.1 != after_flee.1, "the choice never showed");
}
