//! Films solo play in the real window, for the README's animation.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gloam_client::Run;
use gloam_rules::extraction::{Pathfinder, TrailContext};
use gloam_rules::robots::Arena;
use gloam_rules::units::px;
use gloam_rules::{Map, Tuning, Vec2};

use super::desktop::{Desktop, KillOnDrop};
use super::robots::hunt;
use crate::harness::signal;

const CENTRE_PX: [i32; 2] = [480, 270];
/// After this many turns of fighting, the player flees from every fight.
const HUNTING_TURNS: u32 = 9;

/// Writes `MODE.mkv` in the folder that `GLOAMRUN_FILMS` names.
fn film(mode: &str, play: impl FnOnce(&mut Desktop)) {
    let folder = std::env::var_os("GLOAMRUN_FILMS").expect("GLOAMRUN_FILMS names no folder");
    let mut desktop = Desktop::play(&format!("--name Wren --mode {mode} --seed 5"));
    desktop.on_window("windowsize", "960 540");
    desktop.wait_frames(1);
    let mut ffmpeg = Command::new("ffmpeg")
        .args("-y -v error -f x11grab -draw_mouse 0 -framerate 12.5 -video_size 960x540".split(' '))
        .args(["-i", &desktop.display, "-preset", "ultrafast", "-crf", "10"])
        .arg(Path::new(&folder).join(format!("{mode}.mkv")))
        .stdin(Stdio::null())
        .spawn()
        .map(KillOnDrop)
        .expect("filming needs ffmpeg");
    play(&mut desktop);
    sleep(Duration::from_secs(4));
    signal(&ffmpeg.0, "INT");
    ffmpeg.0.wait().unwrap();
}

/// Where the trail on the ground leads.
fn end_of_trail(desktop: &mut Desktop, pathfinder: &mut Pathfinder) -> Option<Vec2> {
    let here = desktop.position().tile();
    let frame = desktop.recorded_frame::<Run>();
    let run = frame.round::<Run>()?;
    let trail_context = TrailContext {
        sight: &frame.scene::<Run>()?.sight,
        survey: &run.survey,
        team: &run.inventory.as_ref()?.team,
        briefing: &run.briefing,
        tuning: frame.tuning()?,
    };
    pathfinder.aim_at(trail_context.trail_targets(), &run.map);
    while !pathfinder.search(here, &run.map, &run.briefing.depth) {}
    pathfinder.target_from(here).map(|(trail_target, _)| trail_target.place)
}

#[test]
#[ignore = "films for three minutes"]
fn a_newcomer_follows_the_trail_and_fights() {
    film("extraction", |desktop| {
        let map = Map::generate(desktop.briefing().terrain_seed, &Tuning::default());
        let mut pathfinder = Pathfinder::default();
        let mut turns = 0;
        let began = Instant::now();
        desktop.until(|desktop| {
            let is_hunting = turns < HUNTING_TURNS;
            if desktop.screen() == "Fight" {
                desktop.hold(&[]);
                sleep(Duration::from_secs(2));
                turns += 1;
                // Enter chooses the default move, or the next monster after a faint.
                let keys = if !is_hunting {
                    "key f sleep 0.3 key Return"
                } else if turns % 3 == 0 {
                    "key c"
                } else {
                    "key Return"
                };
                desktop.xdotool(keys);
                return false;
            }
            let here = desktop.position();
            let prey = desktop.nearest_monster();
            let prey = prey.filter(|monster| is_hunting && monster.is_within(px(170), here));
            if let Some(prey) = prey {
                desktop.aim(CENTRE_PX, prey);
            }
            let goal =
                end_of_trail(desktop, &mut pathfinder).unwrap_or(desktop.briefing().zone.centre);
            desktop.steer(&map, goal, &[if prey.is_some() { "space" } else { "shift" }]);
            desktop.is_over() || began.elapsed().as_secs() >= 180
        });
        assert!(turns > 0, "the film has no fight");
    });
}

#[test]
#[ignore = "films for a minute"]
fn a_raider_hits_something() {
    film("robots", |desktop| {
        let arena = Arena::built_in();
        let team = desktop.match_sight().raider.team;
        let began = Instant::now();
        desktop.until(|desktop| {
            hunt(desktop, CENTRE_PX, arena.map_for(team), arena.base(team.other()));
            began.elapsed().as_secs() >= 60 && desktop.match_sight().hits_landed > 0
        });
    });
}
