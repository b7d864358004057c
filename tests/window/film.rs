//! Films solo play in the real window, for the README's animation.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use gloam_rules::robots::{Arena, Team};
use gloam_rules::units::px;
use gloam_rules::{Map, Tuning};

use super::desktop::{Desktop, Killed};
use super::robots::hunt;
use crate::harness::signal;

const CENTRE_PX: [i32; 2] = [480, 270];
/// After these it flees from every fight.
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
        .map(Killed)
        .expect("filming needs ffmpeg");
    play(&mut desktop);
    sleep(Duration::from_secs(4));
    signal(&ffmpeg.0, "INT");
    ffmpeg.0.wait().unwrap();
}

#[test]
#[ignore = "films for three minutes"]
fn a_newcomer_follows_the_trail_and_fights() {
    film("extraction", |desktop| {
        let map = Map::generate(desktop.read("terrain_seed"), &Tuning::default());
        let mut turns = 0;
        let began = Instant::now();
        desktop.until(|desktop| {
            let is_hunting = turns < HUNTING_TURNS;
            if desktop.screen() == "Fight" {
                desktop.hold(&[]);
                sleep(Duration::from_secs(2));
                turns += 1;
                // Enter takes the sensible move, or whoever is to step up.
                let keys = match is_hunting {
                    true if turns % 3 == 0 => "key c",
                    true => "key Return",
                    false => "key f sleep 0.3 key Return",
                };
                desktop.xdotool(keys);
                return false;
            }
            let here = desktop.position();
            let prey = desktop.nearest("monsters_px");
            let prey = prey.filter(|it| is_hunting && it.is_within(px(170), here));
            prey.into_iter().for_each(|prey| desktop.aim(CENTRE_PX, prey));
            let goal = desktop.nearest("lead_px").unwrap_or(desktop.place("zone_centre_px"));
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
        let team = Team::BOTH[desktop.read::<usize>("team")];
        let began = Instant::now();
        desktop.until(|desktop| {
            hunt(desktop, CENTRE_PX, arena.map_for(team), arena.base(team.other()));
            began.elapsed().as_secs() >= 60 && desktop.read::<u8>("hits_landed") > 0
        });
    });
}
