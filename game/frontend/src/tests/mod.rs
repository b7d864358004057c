//! Draws real rounds offscreen, and checks the pictures.

mod viewer;

use glam::Vec2;
use gloam_engine::{Image, KeyCode, Offscreen};
use gloam_protocol::Mode;
use gloam_rules::extraction::Stage;
use gloam_rules::units::secs;
use gloam_rules::{Biome, Seat};

use self::viewer::Viewer;
use crate::backdrop::Backdrop;
use crate::world::World;

const SMALL: (u32, u32) = (320, 180);

fn mean_colour(image: &Image) -> glam::Vec3 {
    let colours = image
        .pixels
        .chunks(4)
        .map(|pixel| glam::Vec3::from_array([0, 1, 2].map(|i| pixel[i].into())));
    colours.sum::<glam::Vec3>() / (image.width * image.height) as f32
}

fn biome_pictures((width, height): (u32, u32)) -> [(Biome, Image); 12] {
    let mut window = Offscreen::new(width, height).unwrap();
    let mut world = World::new(window.gpu());
    Biome::ALL.map(|biome| {
        let backdrop = Backdrop::new([biome; 2]);
        let mut draw =
            |seconds| window.draw(|frame| backdrop.draw(frame, &mut world, seconds)).unwrap();
        (0..6).for_each(|_| drop(draw(0.0)));
        (biome, draw(1.0))
    })
}

impl Viewer {
    fn stage(&mut self) -> Stage<'_> {
        self.net.server_mut().rounds_mut().next().unwrap().stage()
    }

    fn seat(&mut self) -> Seat {
        self.client().run().unwrap().briefing.seat
    }

    fn position(&mut self) -> Vec2 {
        let now = self.now();
        self.client().scene(now).unwrap().position_px.into()
    }
}

#[test]
fn no_two_biomes_have_the_same_colour() {
    let colours = biome_pictures(SMALL).map(|(biome, picture)| (biome, mean_colour(&picture)));
    for (index, (biome, colour)) in colours.iter().enumerate() {
        for (other, other_colour) in &colours[..index] {
            assert!(colour.distance(*other_colour) > 5.0, "{biome:?} looks like {other:?}");
        }
    }
}

#[test]
fn a_key_moves_the_player_in_the_next_frame_at_any_lag() {
    for link in ["lan", "satellite"] {
        let mut viewer = Viewer::new(Mode::Extraction, link, SMALL);
        let before = viewer.frames(150).position();
        viewer.keys.set(KeyCode::KeyD, true);
        assert!(viewer.frames(2).position().x > before.x, "on {link}");
    }
}

#[test]
fn danger_drains_the_colour() {
    // The ground beside the player, clear of the HUD.
    let colourfulness = |image: Image| {
        let ground = mean_colour(&Image::from_fn(16, 16, |x, y| image.get(152 + x, 92 + y)));
        (ground.max_element() - ground.min_element()) / ground.max_element()
    };
    let mut viewer = Viewer::new(Mode::Extraction, "lan", SMALL);
    viewer.stage().clear();
    let safe = viewer.look();
    viewer.stage().skip_to(secs(540));
    let in_danger = viewer.frames(50 * 22).look();
    assert!(viewer.client().sight().unwrap().danger_permille > 700);
    assert!(colourfulness(in_danger) < colourfulness(safe));
}

#[test]
fn a_crowd_takes_few_draw_calls_in_any_window() {
    for size in [(1, 1), (90, 400), (504, 216)] {
        let mut viewer = Viewer::new(Mode::Extraction, "lan", size);
        viewer.stage().skip_to(secs(460)).crowd();
        viewer.keys.set(KeyCode::KeyM, size.0 == 90);
        viewer.frames(20).look();
        assert!((5..=12).contains(&viewer.draw_calls), "{} draw calls", viewer.draw_calls);
    }
}

#[test]
#[ignore = "writes pictures to look at"]
fn gallery() {
    let save = |name: &str, picture: Image| {
        picture.save_png(std::env::temp_dir().join(format!("gloamrun-{name}.png"))).unwrap();
    };
    for (biome, picture) in biome_pictures((1280, 720)) {
        save(&format!("biome-{biome:?}"), picture);
    }
    let mut viewer = Viewer::new(Mode::Extraction, "lan", (1280, 720));
    viewer.stage().crowd();
    save("crowd", viewer.frames(40).look());

    viewer.stage().skip_to(secs(449));
    let portal = *viewer.frames(10).client().sight().unwrap().portals.last().unwrap();
    let map = viewer.client().run().unwrap().map.clone();
    let beside = map.nearest_floor(portal + gloam_rules::Vec2::from_px(-240, 80)).unwrap();
    let seat = viewer.seat();
    viewer.stage().place(seat, beside.centre());
    save("portal", viewer.frames(40).look());

    viewer.stage().place(seat, map.floor().next().unwrap().centre());
    save("storm", viewer.frames(600).look());
    viewer.keys.set(KeyCode::KeyM, true);
    save("map", viewer.frames(1).draw());
}
