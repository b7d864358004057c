//! A whole match of Robot Destruction, played by the keys and the mouse.

use std::time::Duration;

use gloam_client::Raid;
use gloam_rules::robots::{Arena, Base, Group, ThingKind};
use gloam_rules::units::px;
use gloam_rules::{Map, Vec2};

use super::desktop::{Desktop, SHRUNK_CENTRE_PX};
use super::{join, serve};

/// A script cannot dodge, so bolts barely hurt. Robots take as many hits as usual.
const CONFIG: &str = "
[tuning.raider]
health_points = 2000
bolt_damage_points = 2
heavy_damage_points = 5
[tuning.robot]
a_health_points = 20
b_health_points = 33
c_health_points = 33
mend_points_per_s = 1";

#[test]
#[ignore = "plays a whole match, for up to twenty minutes"]
fn a_player_wrecks_a_robot_takes_its_cores_captures_a_core_and_sees_the_end() {
    let (server, _folder) = serve("--countdown 0", CONFIG);
    let mut desktop = join(&server, "robots");
    desktop.patience = Duration::from_secs(1200);
    desktop.wait_frames(1);
    let arena = Arena::built_in();
    let team = desktop.match_sight().raider.team;
    let map = arena.map_for(team);
    let home = arena.base(team);
    let away = arena.base(team.other());

    wreck_a_robot(&mut desktop, map, away);
    collect_a_core(&mut desktop, map, away);
    desktop.screenshot("robots-wreck");
    capture_the_reactor_core(&mut desktop, map, home, away);
    desktop.hold(&[]);
    desktop.until(|desktop| desktop.is_over());
    assert!(["Victory", "Defeat"].contains(&&*desktop.screen()));
    desktop.screenshot("robots-end");
}

#[track_caller]
fn play_until(desktop: &mut Desktop, goal: &str, mut step: impl FnMut(&mut Desktop) -> bool) {
    desktop.until(|desktop| {
        assert!(!desktop.is_over(), "the match ended before the player could {goal}");
        step(desktop)
    });
    println!("the player could {goal}");
}

/// Goes for the nearest open robot, and fires once it is in range.
pub fn hunt(desktop: &mut Desktop, centre_px: [i32; 2], map: &Map, away: &Base) -> bool {
    let here = desktop.position();
    let robot = nearest_open_robot(desktop);
    let target =
        robot.filter(|&place| place.is_within(px(300), here) && map.is_clear_between(here, place));
    if let Some(target) = target {
        desktop.aim(centre_px, target);
    }
    let key = if target.is_some() { "space" } else { "shift" };
    desktop.steer(map, robot.unwrap_or(away.area(Group::A)), &[key]);
    target.is_some()
}

/// The nearest enemy robot that has no shield.
fn nearest_open_robot(desktop: &mut Desktop) -> Option<Vec2> {
    let frame = desktop.recorded_frame::<Raid>();
    let scene = frame.scene::<Raid>()?;
    desktop.nearest_thing(&scene.things, |thing| {
        thing.kind.stops_bolts_of(scene.sight.raider.team)
            && matches!(thing.kind, ThingKind::Robot { shielded: false, .. })
    })
}

fn nearest_power_core(desktop: &mut Desktop) -> Option<Vec2> {
    let frame = desktop.recorded_frame::<Raid>();
    let scene = frame.scene::<Raid>()?;
    let own_team = scene.sight.raider.team;
    desktop.nearest_thing(
        &scene.things,
        |thing| matches!(thing.kind, ThingKind::PowerCore { team, .. } if team == own_team),
    )
}

fn wreck_a_robot(desktop: &mut Desktop, map: &Map, away: &Base) {
    let mut hits_before = None;
    play_until(desktop, "wreck a robot", |desktop| {
        let hits = desktop.match_sight().hits_landed;
        if hunt(desktop, SHRUNK_CENTRE_PX, map, away) {
            hits_before.get_or_insert(hits);
        }
        hits_before.is_some_and(|before| hits != before) && nearest_power_core(desktop).is_some()
    });
}

fn collect_a_core(desktop: &mut Desktop, map: &Map, away: &Base) {
    play_until(desktop, "collect a Power Core", |desktop| {
        let collected = desktop.match_sight().ours().collected;
        let core = nearest_power_core(desktop);
        match core {
            Some(core) => desktop.steer(map, core, &[]),
            None => {
                hunt(desktop, SHRUNK_CENTRE_PX, map, away);
            }
        }
        // The score follows a round trip later.
        core.is_some_and(|core| core.is_within(px(44), desktop.position())) && {
            desktop.hold(&[]);
            desktop.wait_until_recorded(Duration::from_millis(700));
            desktop.match_sight().ours().collected > collected
        }
    });
}

fn capture_the_reactor_core(desktop: &mut Desktop, map: &Map, home: &Base, away: &Base) {
    let mut captured_when_carrying = None;
    play_until(desktop, "charge and capture a Reactor Core", |desktop| {
        let sight = desktop.match_sight();
        let is_carrying = sight.raider.carrying;
        let captured = sight.ours().captured;
        let before =
            std::mem::replace(&mut captured_when_carrying, is_carrying.then_some(captured));
        if is_carrying && before.is_none() {
            desktop.screenshot("robots-carrying");
        }
        desktop.steer(
            map,
            if is_carrying { home.capture_point } else { away.capture_point },
            &["shift"],
        );
        before.is_some_and(|before| captured >= before + 25)
    });
}
