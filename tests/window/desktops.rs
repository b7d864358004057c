//! The game under a Wayland compositor, a window manager and a sound server.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use super::desktop::{Desktop, KillOnDrop};
use crate::harness::{eventually, gloamrun};

const PLAY: &str = "play --name Wren --mode robots";

/// Makes `home` a command's home folder, and the folder of its sockets.
fn at_home<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    command.env("HOME", home).env("XDG_RUNTIME_DIR", home).env_remove("PULSE_SERVER")
}

fn program(words: &str, home: &Path) -> Command {
    let mut words = words.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    at_home(&mut command, home).args(words).env_remove("DISPLAY").stderr(Stdio::null());
    command
}

fn start(command: &mut Command) -> KillOnDrop {
    KillOnDrop(command.spawn().expect("./x test-desktops installs it"))
}

#[test]
#[ignore = "./x test-desktops runs it"]
fn under_wayland_the_game_is_shown_and_goes_on_while_hidden() {
    let home = tempdir().unwrap();
    let (home, log) = (home.path(), home.path().join("log"));
    // Weston hides every window once it has been idle for 20 s.
    let weston = "weston --backend=headless-backend.so --use-pixman --socket=cave --idle-time=20";
    let _weston = start(&mut program(weston, home));
    eventually(|| home.join("cave").exists());
    let mut play = gloamrun(PLAY);
    at_home(&mut play, home).env("WAYLAND_DISPLAY", "cave").env_remove("DISPLAY");
    play.arg("--data-dir").arg(home).env("GLOAMRUN_LOG", "gloam_frontend=debug,gloam_engine=trace");
    let _game = start(play.stderr(File::create(&log).unwrap()));

    eventually(|| {
        let log = fs::read_to_string(&log).unwrap();
        let Some((visible, hidden)) = log.rsplit_once(" shown ") else { return false };
        let playing = visible.split_once("round begins").unwrap_or_default().1;
        playing.matches(" shown ").count() > 20 && hidden.matches("skipped a frame").count() > 100
    });
}

#[test]
#[ignore = "./x test-desktops runs it"]
fn full_screen_and_back_keeps_the_size_and_the_aim() {
    let home = tempdir().unwrap();
    let mut _openbox = None;
    let mut desktop = Desktop::run_after(gloamrun(PLAY), |display| {
        let is_up = home.path().join("up");
        let mut openbox = program("openbox --startup", home.path());
        _openbox =
            Some(start(openbox.arg(format!("touch {}", is_up.display())).env("DISPLAY", display)));
        eventually(|| is_up.exists());
    });
    desktop.wait_frames(3);
    desktop.on_window("windowsize", "640 400");
    for (key, width, height) in [("", 640, 400), ("F11", 1280, 720), ("F11", 640, 400)] {
        desktop.xdotool(&format!("key {key}"));
        let size = format!("Geometry: {width}x{height}");
        desktop.until(|desktop| desktop.on_window("getwindowgeometry", "").contains(&size));
        // An aim has 256 steps to the turn. An error of one pixel does not change it, but an error
        // of a title bar's height does.
        for (right, down, aim) in [(100, 0, 0), (0, 100, 64), (-100, -100, 160)] {
            let place = format!("{} {}", width / 2 + right, height / 2 + down);
            desktop.on_window("mousemove --window", &place);
            desktop.recording_where(|frame| frame.aim.0 == aim);
        }
    }
}

#[test]
#[ignore = "./x test-desktops runs it"]
fn sound_is_heard_and_comes_back_with_its_device() {
    let home = tempdir().unwrap();
    let home = home.path();
    fs::write(home.join(".asoundrc"), "pcm.!default { type pulse }").unwrap();
    let pulse = "pulseaudio -n --exit-idle-time=-1 --load=module-native-protocol-unix";
    let _pulse = start(&mut program(pulse, home));
    let pactl =
        |words: &str| program(&format!("pactl {words}"), home).output().unwrap().status.success();
    eventually(|| pactl("load-module module-null-sink"));
    let mut play = gloamrun("play");
    at_home(&mut play, home);
    let mut desktop = Desktop::run(play);
    desktop.shrink();
    let is_heard = |_: &mut Desktop| {
        let mut recorder = start(
            program("parec --device=null.monitor --format=s16le", home).stdout(Stdio::piped()),
        );
        let mut bytes = vec![0; 64 * 1024];
        recorder.0.stdout.take().unwrap().read_exact(&mut bytes).unwrap();
        bytes.as_chunks().0.iter().any(|&sample| i16::from_le_bytes(sample) > 100)
    };
    desktop.until(is_heard);

    assert!(!desktop.has_logged("without sound") && pactl("unload-module module-null-sink"));
    desktop.until(|desktop| desktop.has_logged("without sound"));
    assert!(pactl("load-module module-null-sink"));
    desktop.until(is_heard);
}
