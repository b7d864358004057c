//! Tests of the shaders and of the renderer, which draw offscreen.

use std::f32::consts::PI;
use std::fs;
use std::time::Duration;

use glam::{Vec2, Vec4, vec2};
use wgpu::naga;
use winit::event::WindowEvent;

use crate::atlas::Atlas;
use crate::fonts::Fonts;
use crate::*;

const PIXELS: ViewTransform = ViewTransform { origin: Vec2::ZERO, pixels_per_unit: 1.0 };
const RED: Colour = Colour::hex(0xff0000);

/// Also translates it for the oldest OpenGL and OpenGL ES that wgpu takes.
fn validate(wgsl: &str) -> Result<(), String> {
    use naga::back::{glsl, pipeline_constants};

    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    let info = validator.validate(&module).map_err(|error| error.emit_to_string(wgsl))?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default()).unwrap();
    for version in [glsl::Version::Desktop(330), glsl::Version::new_gles(300)] {
        for entry in &module.entry_points {
            let options = glsl::Options { version, ..Default::default() };
            let stage = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            glsl::Writer::new(String::new(), &module, &info, &options, &stage, Default::default())
                .and_then(|mut writer| writer.write())
                .map_err(|error| format!("GLSL {version}: {error}"))?;
        }
    }
    Ok(())
}

/// The calls of `smoothstep` with two plain edges, of which the first is not the lower. SPIR-V and
/// Metal leave those undefined.
fn reversed_steps(wgsl: &str) -> Vec<(f32, f32)> {
    let edges = wgsl.split("smoothstep(").skip(1).filter_map(|call| {
        let mut edges = call.split(',').map(|edge| edge.trim().parse().ok());
        Some((edges.next()??, edges.next()??))
    });
    edges.filter(|(low, high)| low >= high).collect()
}

#[test]
fn every_shader_is_valid() {
    let prelude = include_str!("../../shaders/pass.wgsl");
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders")).unwrap();
    for path in folder.map(|entry| entry.unwrap().path()) {
        let source = fs::read_to_string(&path).unwrap();
        let whole = if source.contains("@vertex") { source } else { [prelude, &source].concat() };
        validate(&crate::shader::for_opengl(&whole))
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert_eq!(reversed_steps(&whole), [], "{}", path.display());
    }
    assert_eq!(reversed_steps("smoothstep(0.0, 1.0, x) + smoothstep(0.5, -1.0, x)"), [(0.5, -1.0)]);
    assert!(validate("fn wrong() -> f32 { return vec2(1.0); }").is_err());
    let linear = "@fragment fn f(@location(0) @interpolate(linear) x: f32) {}";
    assert!(validate(linear).unwrap_err().starts_with("GLSL 300 es"));
}

#[test]
fn a_tap_between_frames_shows_for_one_frame() {
    let mut input = InputState::default();
    for down in [true, false, true, false] {
        input.set(KeyCode::KeyW, down);
    }
    assert!(input.is_down(KeyCode::KeyW));
    assert_eq!(input.presses(KeyCode::KeyW), 2);
    input.end_frame();
    assert!(!input.is_down(KeyCode::KeyW));
}

#[test]
fn a_repeating_key_is_one_press() {
    let mut input = InputState::default();
    input.set(KeyCode::KeyW, true);
    input.end_frame();
    input.set(KeyCode::KeyW, true);
    assert!(input.is_down(KeyCode::KeyW) && !input.was_pressed(KeyCode::KeyW));
}

#[test]
fn losing_focus_releases_everything() {
    let mut input = InputState::default();
    input.set(KeyCode::KeyW, true);
    input.set(MouseButton::Left, true);
    input.end_frame();
    input.handle(&WindowEvent::Focused(false));
    assert!(!input.is_down(KeyCode::KeyW) && !input.is_down(MouseButton::Left));
}

#[test]
fn shapes_cover_what_they_should() {
    let paint = |canvas: &mut Canvas<'_>| {
        canvas.add(Quad::circle(vec2(20.0, 20.0), 16.0, RED));
        canvas.add(Quad::circle(vec2(60.0, 20.0), 16.0, RED).outline(6.0).arc(0.0, PI));
        canvas.add(Quad::rect(vec2(20.0, 20.0), vec2(8.0, 8.0), Colour::hex(0x00ff00).additive()));
    };
    let mut offscreen = Offscreen::new(81, 40).unwrap();
    let image = offscreen.draw(|frame| frame.paint(Layer::on_screen(PIXELS), paint)).unwrap();
    assert_eq!(image.get(10, 20), [255, 0, 0, 255]);
    assert_eq!(image.get(20, 20), [255, 255, 0, 255], "added light");
    assert_eq!(image.get(6, 6), [0, 0, 0, 255], "outside the circle");
    assert_eq!(image.get(60, 33), [255, 0, 0, 255], "the arc is the lower half");
    assert_eq!(image.get(60, 7), [0, 0, 0, 255]);
    assert_eq!(image.get(60, 24), [0, 0, 0, 255], "inside the outline");
}

#[test]
fn a_full_atlas_makes_room_for_new_pictures() {
    let mut offscreen = Offscreen::new(8, 8).unwrap();
    // Four of these pictures fill the atlas.
    for shade in 1..=9 {
        let paint = |canvas: &mut Canvas<'_>| {
            let draw = move || Image { width: 1500, height: 1500, pixels: vec![shade; 9_000_000] };
            let sprite = canvas.sprite(shade, (), draw);
            canvas.add(Quad::sprite(sprite, Vec2::splat(4.0), Vec2::splat(8.0)));
        };
        let image = offscreen.draw(|frame| frame.paint(Layer::on_screen(PIXELS), paint)).unwrap();
        assert_eq!(image.get(4, 4)[0], shade);
    }
}

#[test]
fn in_real_time_a_thread_paints_each_picture_and_the_last_pose_stands_in() {
    let offscreen = Offscreen::new(8, 8).unwrap();
    let mut atlas = Atlas::new(offscreen.gpu(), Pace::RealTime);
    let frame_thread = std::thread::current().id();
    let mut shown_width = |width: u32| {
        let draw = move || {
            assert_ne!(std::thread::current().id(), frame_thread);
            Image::clear(width, 1)
        };
        std::thread::sleep(Duration::from_millis(1));
        atlas.begin_frame(offscreen.gpu());
        atlas.picture(offscreen.gpu(), "wolf", width, draw).size.x as u32
    };
    for (stand_in, wanted) in [(0, 10), (10, 20)] {
        assert_eq!(shown_width(wanted), stand_in);
        let next = (0..10_000).map(|_| shown_width(wanted)).find(|&width| width != stand_in);
        assert_eq!(next, Some(wanted));
    }
}

#[test]
fn in_real_time_a_frame_full_of_new_text_leaves_some_for_the_next() {
    let offscreen = Offscreen::new(8, 8).unwrap();
    let mut atlas = Atlas::new(offscreen.gpu(), Pace::RealTime);
    let slowly = || {
        std::thread::sleep(Duration::from_millis(2));
        Image::clear(2, 2)
    };
    for expected in [[true, false], [true, true]] {
        atlas.begin_frame(offscreen.gpu());
        let sprites = [0, 1].map(|key| atlas.text(offscreen.gpu(), key, slowly));
        assert_eq!(sprites.map(|sprite| sprite.size != Vec2::ZERO), expected);
    }
}

#[test]
fn a_game_shader_reads_its_uniform() {
    let wgsl = "@group(0) @binding(0) var<uniform> colour: vec4f;
        @fragment fn fragment(in: Fragment) -> @location(0) vec4f { return colour * step(0.5, in.uv.y); }";
    let mut offscreen = Offscreen::new(8, 8).unwrap();
    let shader = Shader::opaque(offscreen.gpu(), wgsl, 0);
    let image = offscreen.draw(|frame| frame.fill(&shader, &Vec4::ONE, Pass::default())).unwrap();
    assert_eq!((image.get(4, 1), image.get(4, 6)), ([0; 4], [255; 4]));
}

#[test]
fn a_new_device_draws_what_a_lost_one_did() {
    let mut offscreen = Offscreen::new(100, 40).unwrap();
    let draw = |offscreen: &mut Offscreen| {
        offscreen.menus(|ui| drop(ui.label("Gloam"))).unwrap();
        let style = TextStyle::centred(Face::Bold, 20.0, RED);
        let paint = |canvas: &mut Canvas<'_>| _ = canvas.text("run", vec2(70.0, 20.0), style);
        offscreen.draw(|frame| frame.paint(Layer::on_screen(PIXELS), paint)).unwrap()
    };
    let before = draw(&mut offscreen);
    let first_gpu = offscreen.gpu().id();
    let first_device = std::sync::Arc::downgrade(&offscreen.gpu().failure);
    let mut kept = OnGpu::default();
    let size = glam::UVec2::ONE;
    drop(kept.get_or_make(offscreen.gpu(), || offscreen.gpu().target(size)));
    let in_mid_frame = offscreen.draw(|frame| {
        frame.gpu().lose();
        frame.paint(Layer::on_screen(PIXELS), |canvas| {
            canvas.add(Quad::circle(Vec2::ZERO, 9.0, RED))
        });
    });
    assert!(matches!(in_mid_frame, Err(Error::GpuLost(_))));
    assert!(draw(&mut offscreen) == before && offscreen.gpu().id() != first_gpu);
    assert_eq!(first_device.strong_count(), 0, "something still holds the lost device");
}

#[test]
fn any_text_is_one_bounded_line() {
    let fonts = Fonts::new();
    let plain = fonts.draw_line("Wren", Face::Bold, 20);
    assert!(plain.pixels.chunks(4).any(|pixel| pixel == [255; 4]));
    for text in ["", "a\nb\0", "Ждан 灯 نور", &"wide".repeat(500)] {
        let line = fonts.draw_line(text, Face::Bold, 20);
        assert!(line.height == plain.height && line.width < 4096, "{text}");
    }
}

#[test]
fn menus_have_every_face() {
    let mut offscreen = Offscreen::new(100, 40).unwrap();
    let pictures = [Face::Body, Face::Bold, Face::Display].map(|face| {
        let text = egui::RichText::new("Gloam").family(face.family()).size(24.0);
        offscreen.menus(|ui| drop(ui.label(text.clone()))).unwrap()
    });
    assert!(pictures[0] != pictures[1] && pictures[1] != pictures[2]);
}
