//! What is recorded, what is kept, and what a replay says of its link.

use std::io::Read;

use gloam_protocol::{ChatChannel, Utterance};
use gloam_replay::{
    Ending, KEPT_RECENT, MarkKind, Playhead, Recorder, Replay, ReplayFolder, ReplayShelf,
};
use tempfile::TempDir;

use super::*;
use crate::{Diagnosis, Nettest, Report, Scenario, parse_link};

struct RecordingSetup {
    shelf: ReplayShelf,
    recorder: Recorder,
    folder: TempDir,
}

impl RecordingSetup {
    fn for_first_of(sim: &mut Sim) -> Self {
        let folder = TempDir::new().unwrap();
        let shelf = ReplayShelf::in_data_dir(folder.path());
        let recorder = Recorder::start(shelf.folder()).unwrap();
        sim.client(FIRST).record_to(recorder.blocking_sink());
        Self { shelf, recorder, folder }
    }

    fn files(self) -> Vec<Vec<u8>> {
        self.recorder.finish().unwrap();
        let files = self
            .shelf
            .page(0)
            .replays
            .into_iter()
            .map(|shelved| std::fs::read(shelved.path).unwrap());
        let files = files.collect();
        drop(self.folder);
        files
    }
}

impl Sim {
    fn leave_run(&mut self) -> &mut Self {
        self.ask(FIRST, Request::LeaveRun).run(secs(1)).ask(FIRST, Request::DismissResults)
    }
}

#[test]
fn a_file_holds_no_password_or_address_and_chat_only_by_choice() {
    for keeps_chat in [false, true] {
        let password = Some("glow-worm".to_owned());
        let mut sim =
            Sim::new(Config { password: password.clone(), countdown: secs(1), ..config(1) });
        let id = sim.add(Player::still("Wren").with_password(password), link("lan"));
        sim.net.set_address(id, [203, 0, 113, 77].into());
        let setup = RecordingSetup::for_first_of(&mut sim);
        setup.recorder.choose(true, keeps_chat);
        let line = Request::Say(ChatChannel::Room, Utterance::Text("meet at noon".into()));
        sim.warm_up().ask(FIRST, line).run(secs(1)).leave_run();

        let file = setup.files().pop().unwrap();
        let mut records = Vec::new();
        flate2::read::ZlibDecoder::new(&file[18..]).read_to_end(&mut records).unwrap();
        let holds = |bytes: &[u8]| records.windows(bytes.len()).any(|window| window == bytes);
        assert_eq!((holds(b"Wren"), holds(b"meet at noon")), (true, keeps_chat));
        assert!(!holds(b"glow-worm") && !holds(b"203.0.113") && !holds(&[203, 0, 113, 77]));
    }
}

#[test]
fn the_last_ten_rounds_are_kept_and_any_with_a_star() {
    let mut sim = in_camp(config(1), 1);
    let setup = RecordingSetup::for_first_of(&mut sim);
    sim.play(Mode::Extraction, &[FIRST]).leave_run();
    setup.recorder.finish().unwrap();
    setup.shelf.toggle_star(&setup.shelf.page(0).replays[0]).unwrap();

    let recorder = Recorder::start(setup.shelf.folder()).unwrap();
    sim.client(FIRST).record_to(recorder.blocking_sink());
    (0..KEPT_RECENT + 2).for_each(|_| _ = sim.play(Mode::Extraction, &[FIRST]).leave_run());
    recorder.finish().unwrap();
    let (starred, recent): (Vec<_>, Vec<_>) =
        setup.shelf.page(0).replays.into_iter().partition(|shelved| shelved.is_starred);
    assert_eq!((starred.len(), recent.len()), (1, KEPT_RECENT));
}

#[test]
fn a_player_who_turns_recording_off_leaves_no_file() {
    let mut sim = in_camp(config(1), 1);
    let setup = RecordingSetup::for_first_of(&mut sim);
    setup.recorder.choose(false, false);
    sim.play(Mode::Extraction, &[FIRST]).leave_run();
    assert!(setup.files().is_empty());
}

#[test]
fn a_full_folder_is_named_and_nothing_in_it_is_removed() {
    let folder = TempDir::new().unwrap();
    let mut sim = in_camp(config(1), 1);
    let old = folder.path().join("old.gloam");
    std::fs::write(&old, vec![0; 1_000_000]).unwrap();
    let recorder = Recorder::start(ReplayFolder::chosen(folder.path(), Some(1)).unwrap()).unwrap();
    sim.client(FIRST).record_to(recorder.blocking_sink());
    sim.play(Mode::Extraction, &[FIRST]).leave_run();
    assert!(recorder.finish().unwrap_err().to_string().contains("its limit of 1 MB"));
    assert!(old.exists() && std::fs::read_dir(folder.path()).unwrap().count() == 1);
}

#[test]
fn a_round_goes_on_in_one_file_over_a_lost_connection() {
    let mut sim = in_camp(config(1), 1);
    let setup = RecordingSetup::for_first_of(&mut sim);
    sim.play(Mode::Extraction, &[FIRST]).run(secs(5));
    sim.set_link(link("loss=100%")).run(secs(14)).set_link(link("lan")).run(secs(10)).leave_run();
    let [file] = &setup.files()[..] else { panic!("one round is one file") };
    let replay = std::sync::Arc::new(Replay::read(&file[..]).unwrap());
    assert!(matches!(replay.summary.ending, Some(Ending::Run(_))));
    assert!(replay.marks().iter().any(|mark| mark.kind == MarkKind::Stall));
    let mut playhead = Playhead::new(replay.clone());
    playhead.seek(replay.summary.recorded_frames - 60);
    assert!(playhead.frame().scene::<Run>().is_some());
    let report = Diagnosis::of(replay, "").report;
    assert!(report.reconnects == 1 && report.longest_gap_ms > 14e3, "{report:#?}");
}

#[test]
fn a_replay_gives_its_players_figures_and_its_link_gives_them_again() {
    let folder = TempDir::new().unwrap();
    let roam =
        |lag: &str, seed| Nettest::new(Scenario::Roam, parse_link(lag).unwrap().into(), 63, seed);
    let recorder = Recorder::start(ReplayFolder::chosen(folder.path(), None).unwrap()).unwrap();
    let live = roam("rtt=120ms,jitter=20ms,loss=4%,stall=2s/12s", 1).run_recorded(Some(&recorder));
    recorder.finish().unwrap();
    let path = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let diagnosis = Diagnosis::of(Replay::open(&path).unwrap().into(), "");
    assert_within(&live.report, &diagnosis.report, 0.05);
    for lag in [format!("replay={}", path.display()), diagnosis.nearest_spec.unwrap()] {
        assert_within(&live.report, &roam(&lag, 2).run().report, 0.2);
    }
}

#[track_caller]
fn assert_within(live: &Report, other: &Report, share: f64) {
    let figures = |report: &Report| [report.rtt_ms.p50, report.starved_frames_pct, report.held_pct];
    let live = figures(live);
    let other = figures(other);
    let is_near = |(live, other): (&f64, &f64)| *live > 0.0 && (live - other).abs() <= live * share;
    assert!(live.iter().zip(&other).all(is_near), "{live:?} live, and then {other:?}");
}

#[test]
fn a_pause_is_cut_from_the_replay_and_no_play_is() {
    let mut sim = in_camp(Config { solo: true, ..config(1) }, 1);
    let setup = RecordingSetup::for_first_of(&mut sim);
    sim.play(Mode::Extraction, &[FIRST]).hold(FIRST, walking(Angle::EAST)).run(secs(2));
    sim.hold(FIRST, Input::default()).ask(FIRST, Request::Pause(true)).run(secs(20));
    sim.ask(FIRST, Request::Pause(false)).hold(FIRST, walking(Angle::WEST)).run(secs(2));
    sim.leave_run();

    let replay = gloam_replay::Replay::read(&setup.files()[0][..]).unwrap();
    let seconds = replay.summary.seconds();
    assert!((4.0..6.0).contains(&seconds), "{seconds}");
    let mut playhead = gloam_replay::Playhead::new(replay.into());
    let mut scenes = Vec::new();
    while playhead.advance() {
        scenes.extend(playhead.frame().scene::<Run>().cloned());
    }
    for [before, after] in scenes.array_windows() {
        assert!(after.sight.elapsed_ticks - before.sight.elapsed_ticks <= 2);
        assert!((after.position_px[0] - before.position_px[0]).abs() < 10.0);
    }
}

#[test]
fn an_announced_flood_is_played_predicted_and_kept_in_the_replay() {
    let tuning = gloam_rules::Tuning::default().with_map_tiles(64).unwrap().with_cave("flood");
    let mut sim = in_camp(Config { tuning: tuning.into(), ..config(1) }, 1);
    let setup = RecordingSetup::for_first_of(&mut sim);
    sim.client(FIRST).queue(Mode::Extraction);
    let gloam_client::Stage::Queue(status) = sim.run(millis(300)).client(FIRST).stage() else {
        panic!("the player is in the queue");
    };
    let cave = status.cave;
    let map = sim.run(secs(3)).round().map().clone();
    assert!(cave.is_some() && map.cave() == cave);
    assert_eq!(sim.client(FIRST).round::<Run>().unwrap().map, map);
    assert_eq!(sim.hold(FIRST, walking(Angle(0))).measure(secs(1)).corrections, 0);

    sim.leave_run();
    let replay = Replay::read(&setup.files()[0][..]).unwrap();
    let mut playhead = Playhead::new(replay.into());
    playhead.seek(30);
    let frame = playhead.frame();
    let run = frame.round::<Run>().unwrap();
    assert_eq!(frame.content().unwrap().cave(run.briefing.cave).key.as_str(), "flood");
    assert!(map.floor().all(|tile| run.map.biome(tile) == map.biome(tile)));
}
