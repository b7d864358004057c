//! Compares what a replay draws with what was drawn live.

use std::sync::Arc;

use glam::{UVec2, uvec2};
use gloam_bots::{Bot, RaidBot};
use gloam_client::{Run, frame_from, frame_time};
use gloam_engine::Image;
use gloam_protocol::Mode;
use gloam_replay::{Recorder, Replay, ReplayShelf};
use gloam_rules::extraction::{Action, Temper};
use gloam_rules::taming::{FightAction, MoveChoice, SpeciesId, Wild};

use super::reference::differing_share;
use crate::autopilot::{Autopilot, Pilot};
use crate::{OfflineGame, ReplayViewer, Viewer};

const SIZE: UVec2 = uvec2(480, 270);
/// A replay stores positions to a sixteenth of a pixel, which can move an edge.
const TOLERATED_SHARE: f32 = 0.002;
/// Enlarged letters pick up a trace of their neighbours in the atlas, which differ.
const GLYPH_EDGES_SHARE: f32 = 0.001;
/// The frames drawn before a picture is taken, so that new ground is baked and has faded in, and
/// menus have opened.
const DRAWN_FRAMES: u32 = 30;
/// After this long untouched, the bar no longer covers the game.
const BAR_GONE_S: f32 = 4.0;

/// A part of a recording: the function that stages it, and its length in frames.
type Stretch = (fn(&mut OfflineGame), u32);

/// Records a bot that plays on a link that stalls. Returns the replay, and the live picture after
/// each stretch.
fn record(mode: Mode, stretches: &[Stretch]) -> (Arc<Replay>, Vec<(u32, Image)>) {
    let folder = tempfile::tempdir().unwrap();
    let shelf = ReplayShelf::in_data_dir(folder.path());
    let recorder = Recorder::start(shelf.folder()).unwrap();
    let mut viewer = Viewer::of(SIZE, |egui| {
        let link = "rtt=80ms,jitter=20ms,loss=3%,stall=400ms/5s".parse().unwrap();
        let mut game = OfflineGame::in_camp(OfflineGame::config(), link, egui);
        game.client().record_to(recorder.blocking_sink());
        game.enter(mode)
    })
    .unwrap();
    viewer.game.autopilot = Some(Autopilot::new(match mode {
        Mode::Extraction => Pilot::Explorer(Box::new(Bot::new(1))),
        Mode::Robots => Pilot::Raider(Box::new(RaidBot::new(1))),
    }));
    let mut frame = frame_from(viewer.game.now());
    let mut pictures = Vec::new();
    for (begin, frames) in stretches {
        begin(&mut viewer.game);
        for left in (0..*frames).rev() {
            frame += 1;
            viewer.game.run_network(frame_time(frame) - viewer.game.now());
            viewer.game.update();
            viewer.window.run_menus(Vec::new(), |ui| viewer.game.menus(ui));
            if left < DRAWN_FRAMES {
                viewer.game.presenter.screens.portraits.finish(viewer.window.egui());
                viewer.render().unwrap();
            }
        }
        pictures.push((frame as u32, viewer.draw().unwrap()));
    }
    viewer.game.play(5);
    drop(viewer);
    recorder.finish().unwrap();
    let replay = Replay::open(&shelf.page(0).replays[0].path).unwrap();
    pictures.iter_mut().for_each(|(frame, _)| *frame -= replay.summary.heading.first_frame);
    (replay.into(), pictures)
}

fn picture(viewer: &mut ReplayViewer) -> Image {
    viewer.update(0.0).finish_portraits().update(0.0).draw().unwrap()
}

#[track_caller]
fn assert_alike(pictures: [&Image; 2], tolerated_share: f32, name: &str) {
    let share = differing_share(pictures[0], pictures[1]);
    if share > tolerated_share {
        let path = |side| std::env::temp_dir().join(format!("gloamrun-{name}-{side}.png"));
        (0..).zip(pictures).for_each(|(side, picture)| picture.save_png(path(side)).unwrap());
        panic!("{:.2}% of {} differs from {}", share * 100.0, path(0).display(), path(1).display());
    }
}

fn assert_replay_is_faithful(mode: Mode, stretches: &[Stretch]) {
    let (replay, live) = record(mode, stretches);
    let open = || {
        let mut viewer = ReplayViewer::new(replay.clone(), SIZE).unwrap();
        viewer.update(0.0).watching.controls.seek_to = Some(0);
        viewer.update(BAR_GONE_S);
        viewer
    };
    let mut playing = open();
    let mut played = Vec::new();
    for (frame, live) in &live {
        while playing.watching.playhead().index() + 2 < *frame {
            playing.update(1.0 / 45.0);
        }
        let picture = picture(playing.seek(*frame));
        assert_alike([live, &picture], TOLERATED_SHARE, &format!("{}-live-{frame}", mode.key()));
        played.push(picture);
    }
    let mut seeking = open();
    for ((frame, _), played) in live.iter().zip(&played).rev() {
        let sought = picture(seeking.seek(*frame));
        assert_alike([played, &sought], GLYPH_EDGES_SHARE, &format!("{}-seek-{frame}", mode.key()));
    }
    let (frame, live) = &live[0];
    let earlier = picture(seeking.seek(frame - 2));
    assert!(differing_share(live, &earlier) > TOLERATED_SHARE, "the check cannot fail");
}

#[test]
fn a_match_is_drawn_as_it_was_live_and_seeking_gives_what_playing_does() {
    assert_replay_is_faithful(Mode::Robots, &[(|_| {}, 300), (|_| {}, 920), (|_| {}, 280)]);
}

#[test]
fn a_run_and_its_fight_are_drawn_as_they_were_live_and_seeking_gives_what_playing_does() {
    let meet = |game: &mut OfflineGame| {
        let here = game.client().sight::<Run>().unwrap().runner.body.position;
        game.autopilot = None;
        game.input = Default::default();
        game.stage_round(|mut stage, seat| {
            stage.allow_fights().place(seat, here);
            stage.add_monster(Wild::new(SpeciesId(3), 4), Temper::Placid, here);
        });
    };
    let attack = |game: &mut OfflineGame| {
        let turn = game.client().round::<Run>().unwrap().fight.as_ref().unwrap().turn;
        let action = FightAction::Attack(MoveChoice::Known(0));
        game.client().act(Action::Fight { turn, action });
    };
    let roam = |game: &mut OfflineGame| game.stage_round(|mut stage, _| _ = stage.keep_peace());
    assert_replay_is_faithful(
        Mode::Extraction,
        &[(roam, 300), (|_| {}, 800), (meet, 240), (attack, 70)],
    );
}
