//! A whole match of Robot Destruction, played by the keys and the mouse.

use gloam_rules::Vec2;
use gloam_rules::robots::{Arena, Group, Team};
use gloam_rules::units::px;

use super::desktop::Desktop;
use super::{join, serve, shrink};

/// A script that cannot dodge needs the health.
const CONFIG: &str = "[tuning.raider]\nhealth_points = 2000";

fn aim_at(desktop: &Desktop, target: Vec2) {
    let way = (target - desktop.position()).angle().vector(80);
    let length = way.length().max(1);
    let (x, y) = (160 + way.x * 80 / length, 90 + way.y * 80 / length);
    desktop.on_window("mousemove --window", &format!("{x} {y}"));
}

#[test]
#[ignore = "plays for about ten minutes"]
fn a_player_wrecks_a_robot_takes_its_cores_captures_a_core_and_sees_the_end() {
    let (server, _folder) = serve("--countdown 0", CONFIG);
    let mut desktop = join(&server, "robots");
    shrink(&desktop);
    desktop.wait_frames(1);
    let (arena, team) = (Arena::built_in(), desktop.read::<Team>("team"));
    let (map, home, away) = (arena.map_for(team), arena.base(team), arena.base(team.other()));
    let is_over = |desktop: &Desktop| ["Victory", "Defeat"].contains(&&*desktop.screen());
    let score = |desktop: &Desktop| desktop.read::<u16>("score");

    desktop.until(|desktop| {
        let here = desktop.position();
        let robot = desktop.nearest("targets_px");
        let in_range = robot.filter(|&it| it.is_within(px(300), here) && map.is_clear_between(here, it));
        in_range.inspect(|&robot| aim_at(desktop, robot));
        let fire: &[_] = if in_range.is_some() { &["space"] } else { &["shift"] };
        desktop.steer(map, robot.unwrap_or(away.area(Group::A)), fire);
        desktop.read::<u8>("hits_landed") > 0 && desktop.nearest("cores_px").is_some()
    });
    desktop.portrait("robots-wreck");
    let mut last_score = score(&desktop);
    desktop.until(|desktop| {
        let goal = desktop.nearest("cores_px").or(desktop.nearest("targets_px"));
        let was_in_reach = goal.is_some_and(|it| it.is_within(px(44), desktop.position()));
        desktop.steer(map, goal.unwrap_or(away.area(Group::B)), &[]);
        desktop.wait_frames(if was_in_reach { 20 } else { 0 });
        std::mem::replace(&mut last_score, score(desktop)) < last_score && was_in_reach
    });

    let (mut captured_before, mut is_pictured) = (None, false);
    desktop.until(|desktop| {
        assert!(!is_over(desktop), "the match ended before the player captured a core");
        let (is_carrying, captured) = (desktop.read("carrying"), desktop.read::<u16>("captured"));
        if is_carrying && !std::mem::replace(&mut is_pictured, true) {
            desktop.portrait("robots-carrying");
        }
        let goal = if is_carrying { home.capture_point } else { away.capture_point };
        desktop.steer(map, goal, &["shift"]);
        let is_home = desktop.position().is_within(px(200), home.capture_point);
        let carried_from = std::mem::replace(&mut captured_before, is_carrying.then_some(captured));
        is_home && carried_from.is_some_and(|before| captured >= before + 25)
    });
    desktop.hold(&[]);
    desktop.until(|desktop| is_over(desktop));
    desktop.on_window("windowsize", "1280 720");
    std::thread::sleep(std::time::Duration::from_secs(3));
    desktop.screenshot("robots-end");
}
