//! Tests that a real window under Xvfb survives the loss of its device and surface.

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};

use glam::Vec2;
use gloam_engine::{Colour, Frame, InputState, Layer, Quad, ViewTransform, WindowApp};

const INSIDE_XVFB: &str = "--inside-xvfb";
const DEVICES: usize = 3;
const FRAMES_A_DEVICE: usize = 3;

/// An app that records the device of each frame, and loses the device after a few frames.
struct DeviceLoser<'a>(&'a mut Vec<u32>);

impl WindowApp for DeviceLoser<'_> {
    fn title(&self) -> String {
        String::new()
    }

    fn update(&mut self, _: &InputState) -> ControlFlow<()> {
        let is_done = self.0.len() >= DEVICES * FRAMES_A_DEVICE - 2;
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn menus(&mut self, ui: &mut egui::Ui) {
        ui.label(format!("Frame {}", self.0.len()));
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        self.0.push(frame.gpu().id());
        if self.0.len().is_multiple_of(FRAMES_A_DEVICE) {
            frame.gpu().lose();
        }
        let layer = Layer::on_screen(ViewTransform { origin: Vec2::ZERO, pixels_per_unit: 1.0 });
        frame.paint(layer, |canvas| canvas.add(Quad::circle(Vec2::ZERO, 9.0, Colour::WHITE)));
    }
}

fn main() {
    if std::env::args().any(|word| word == INSIDE_XVFB) {
        let mut devices = Vec::new();
        gloam_engine::run("", |_| DeviceLoser(&mut devices)).unwrap();
        devices.dedup();
        assert_eq!(devices.len(), DEVICES);
    } else if cfg!(target_os = "linux") {
        run_inside_xvfb();
        println!("test a_window_outlives_its_device_and_surface ... ok");
    }
}

fn run_inside_xvfb() {
    let mut xvfb = Command::new("Xvfb")
        .args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("this test needs Xvfb, which ./x test installs");
    let number = BufReader::new(xvfb.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.arg(INSIDE_XVFB).env("DISPLAY", format!(":{number}")).env_remove("WAYLAND_DISPLAY");
    let status = test.status();
    xvfb.kill().unwrap();
    xvfb.wait().unwrap();
    assert!(status.unwrap().success());
}
