//! The game in a real window under Xvfb, against a separate server.

mod desktop;
mod desktops;
mod film;
mod friends;
mod hosting;
mod hubs;
mod recording;
mod robots;
mod slow_frames;
mod steering;
mod x11;

use gloam_rules::units::px;
use gloam_rules::{Map, Tuning, Vec2};
use tempfile::TempDir;

pub use self::desktop::Desktop;
use crate::harness::{Server, gloamrun, run};

/// A server with 15 bots and this config file.
fn serve(flags: &str, config: &str) -> (Server, TempDir) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("server.toml");
    std::fs::write(&path, config).unwrap();
    let flags = format!("--fill 16 --seed 3 --config {} {flags}", path.display());
    (Server::start(folder.path(), &flags), folder)
}

fn join(server: &Server, mode: &str) -> Desktop {
    let desktop =
        Desktop::play(&format!("{} --name Wren --mode {mode} --lag rough", server.address));
    desktop.shrink();
    desktop
}

fn cave_of(desktop: &mut Desktop, tiles: u32) -> Map {
    Map::generate(
        desktop.briefing().terrain_seed,
        &Tuning::default().with_map_tiles(tiles).unwrap(),
    )
}

/// Waits at the zone's centre for a portal, and attacks whatever starts a fight.
fn walk_to_a_portal(desktop: &mut Desktop, map: &Map, mut on_the_way: impl FnMut(&mut Desktop)) {
    let zone_centre = desktop.briefing().zone.centre;
    desktop.until(|desktop| {
        let goal = desktop.nearest_portal().unwrap_or(zone_centre);
        desktop.steer(map, goal, &[]);
        if desktop.screen() == "Fight" {
            desktop.xdotool("key 1");
        }
        on_the_way(desktop);
        desktop.is_over()
    });
}

#[test]
fn a_player_is_resized_hidden_and_unfocused_and_still_extracts() {
    let config = "[tuning.round]\nzone_start_ticks = 90\nportal_interval_ticks = 1800\n\
                  portal_reach_px = 90\n\
                  [tuning.wild]\nmonsters = 0";
    let (server, _folder) = serve("--countdown 0 --map-tiles 32 --no-duels", config);
    let mut desktop = join(&server, "extraction");
    for size in ["1 1", "500 90"] {
        desktop.on_window("windowsize", size);
        desktop.wait_frames(3);
    }
    desktop.shrink();
    desktop.on_window("windowunmap --sync", "");
    desktop.wait_frames(3);
    desktop.on_window("windowmap --sync", "");
    desktop.on_window("windowfocus --sync", "");

    let map = cave_of(&mut desktop, 32);
    walk_to_a_portal(&mut desktop, &map, |_| {});
    assert_eq!(desktop.screen(), "Extracted");
}

#[test]
fn a_player_who_stays_outside_dies_to_the_zone() {
    let flags = "--countdown 0 --map-tiles 64 --round-seconds 10 --no-duels";
    let (server, _folder) = serve(flags, "[tuning.wild]\nmonsters = 0");
    let mut desktop = join(&server, "extraction");
    desktop.until(|desktop| desktop.is_over());
    assert_eq!(desktop.screen(), "Taken by the storm");
}

#[test]
#[ignore = "plays for three minutes"]
fn in_one_round_with_monsters_one_player_extracts_and_another_dies() {
    // The script knows one move, so it meets only the weakest monsters.
    let config = "[tuning.wild]\nrim_highest_level = 1\nmiddle_highest_level = 1\nchaser_pct = 0";
    let (server, _folder) =
        serve("--countdown 20 --map-tiles 64 --round-seconds 180 --no-duels", config);
    let [mut walker, mut idler] = [(); 2].map(|()| join(&server, "extraction"));
    walker.wait_frames(1);
    idler.wait_frames(1);
    let map = cave_of(&mut walker, 64);
    let mut is_pictured = false;
    assert_eq!(map.terrain_seed(), idler.briefing().terrain_seed);
    walk_to_a_portal(&mut walker, &map, |walker| {
        let reach = px(300);
        let position = walker.position();
        let is_near = |portal: Vec2| portal.is_within(reach, position);
        if walker.nearest_portal().is_some_and(is_near) && !is_pictured {
            walker.screenshot("round");
            is_pictured = true;
        }
    });
    assert_eq!(walker.screen(), "Extracted");
    idler.until(|idler| idler.is_over());
    assert_eq!(idler.screen(), "Taken by the storm");
}

/// With this version Mesa behaves as NVIDIA's driver does: it offers compute shaders that the
/// context cannot compile.
#[test]
fn without_vulkan_the_game_plays_on_opengl_3_3() {
    plays_on_opengl("3.3");
}

/// wgpu needs more than OpenGL 2.1, and so takes OpenGL ES.
#[test]
fn without_vulkan_or_opengl_the_game_plays_on_opengl_es() {
    plays_on_opengl("2.1");
}

fn plays_on_opengl(version: &str) {
    let mut play = gloamrun("play --name Wren --mode robots");
    play.env("VK_DRIVER_FILES", "none.json");
    play.env("MESA_GL_VERSION_OVERRIDE", version).env("MESA_GLSL_VERSION_OVERRIDE", "330");
    let mut desktop = Desktop::run(play);
    desktop.shrink();
    desktop.wait_frames(20);
    assert_eq!(desktop.screen(), "Round");
    assert!(
        desktop.has_logged("drawing with OpenGL") && !desktop.has_logged("opening the GPU again")
    );
    desktop.screenshot_as_it_is("opengl");
}

#[test]
fn without_a_display_or_a_gpu_the_message_says_what_to_install() {
    let folder = TempDir::new().unwrap();
    let mut play = gloamrun("play --data-dir");
    play.arg(folder.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    run(&mut play).assert_fails(1, "apt install xvfb");

    let mut gallery = gloamrun("gallery --only biomes");
    gallery.arg(folder.path()).env("VK_DRIVER_FILES", folder.path().join("none.json"));
    gallery.env("__EGL_VENDOR_LIBRARY_FILENAMES", folder.path().join("none.json"));
    run(&mut gallery).assert_fails(1, "apt install mesa-vulkan-drivers");
}
