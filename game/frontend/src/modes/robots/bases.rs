//! What is painted and built on each team's floor: the spawn room, robot tracks and the Reactor.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Quad, TextStyle};
use gloam_rules::robots::{Base, Group, Team};
use gloam_rules::units::TILE_PX;

use super::team_colour;
use crate::art::palette::INK;
use crate::coordinates::in_pixels;
use crate::world::WorldPainter;

const TILE: f32 = TILE_PX as f32;

pub fn draw(painter: &mut WorldPainter<'_, '_>, base: &Base, team: Team, capture_radius_px: f32) {
    let colour = team_colour(team);
    draw_spawn_room(painter, base, colour);
    for group in Group::ALL {
        draw_track(painter, base, group, colour);
    }
    draw_reactor(painter, in_pixels(base.capture_point), capture_radius_px, colour);
}

/// A curtain of light stands on each edge that leads out of the room.
fn draw_spawn_room(painter: &mut WorldPainter<'_, '_>, base: &Base, colour: Colour) {
    for tile in &base.spawn_room {
        let centre = in_pixels(tile.centre());
        if !painter.camera.shows(centre, 2.0 * TILE) {
            continue;
        }
        if (tile.x + tile.y) % 2 == 0 {
            painter.light(centre, 150.0, colour.mix(Colour::WHITE, 0.5).faded(0.55));
            for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
                painter
                    .lay(Quad::line(centre - arm, centre + arm, 6.0, colour.shaded(0.62)).lit(0.5));
            }
        }
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            if !base.spawn_room.contains(&tile.offset(dx, dy)) {
                let out = vec2(dx as f32, dy as f32) * TILE / 2.0;
                draw_curtain(painter, centre + out - out.perp(), centre + out + out.perp(), colour);
            }
        }
    }
}

fn draw_curtain(painter: &mut WorldPainter<'_, '_>, from: Vec2, to: Vec2, colour: Colour) {
    painter.lay(Quad::line(from, to, 7.0, INK.faded(0.8)));
    painter.lay(Quad::line(from, to, 3.0, colour.mix(Colour::WHITE, 0.3)));
    for share in [0.125, 0.375, 0.625, 0.875] {
        let foot = from.lerp(to, share);
        let height = 34.0 + 10.0 * (painter.seconds * 3.0 + (foot.x + foot.y) * 0.04).sin();
        let ray = Quad::rect(foot - vec2(0.0, height / 2.0), vec2(14.0, height), Colour::CLEAR);
        painter.stand(foot, ray.down_to(colour.faded(0.6).additive()).rounded(7.0).soft(6.0));
    }
}

fn draw_track(painter: &mut WorldPainter<'_, '_>, base: &Base, group: Group, colour: Colour) {
    const DASH_PX: f32 = 34.0;
    let middle = in_pixels(base.area(group));
    let corners: Vec<_> = base.circuits[group.index()].iter().copied().map(in_pixels).collect();
    let paint = colour.mix(Colour::WHITE, 0.25).faded(0.36);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let dashes = (from.distance(to) / DASH_PX).round().max(1.0);
        for dash in (0..dashes as u16).map(f32::from) {
            let [start, end] = [0.25, 0.75].map(|share| from.lerp(to, (dash + share) / dashes));
            if painter.camera.shows(start, DASH_PX) {
                painter.lay(Quad::line(start, end, 4.0, paint).lit(0.7));
            }
        }
    }
    if painter.camera.shows(middle, 300.0) {
        painter.light(middle, 300.0, colour.mix(Colour::WHITE, 0.6).faded(0.5));
        painter.lay(Quad::circle(middle, 50.0, INK.faded(0.3)));
        painter.lay(Quad::circle(middle, 50.0, paint).outline(4.0).lit(0.7));
        painter.stencil(
            &group.letter().to_string(),
            middle,
            TextStyle::centred(Face::Display, 64.0, paint),
        );
    }
}

/// Draws a Reactor. The outer ring is exactly as wide as the capture point.
fn draw_reactor(painter: &mut WorldPainter<'_, '_>, centre: Vec2, radius: f32, colour: Colour) {
    const STEEL: Colour = Colour::hex(0x6c7084);
    if !painter.camera.shows(centre, radius * 3.5) {
        return;
    }
    let time = painter.seconds;
    painter.light(centre, radius * 3.5, colour.faded(0.8));
    let disc = |share: f32, colour| Quad::circle(centre, radius * share, colour);
    painter.lay(disc(1.08, INK.faded(0.7)).soft(10.0));
    painter.lay(disc(1.0, STEEL.shaded(0.8)).down_to(STEEL.shaded(0.5)).lit(0.6));
    painter.lay(disc(0.8, STEEL.shaded(0.28)).down_to(STEEL.shaded(0.45)).lit(0.6));
    painter.lay(disc(1.0, colour).outline(3.0));
    for spoke in (0..12u8).map(f32::from) {
        let out = Vec2::from_angle(spoke * TAU / 12.0) * radius;
        let surge = 0.55 + 0.45 * (time * 3.0 - spoke * TAU / 6.0).sin();
        painter.lay(Quad::line(
            centre + out * 0.4,
            centre + out * 0.74,
            3.0,
            colour.faded(0.6 * surge),
        ));
        painter.lay(Quad::circle(
            centre + out * 0.89,
            3.5,
            colour.mix(Colour::WHITE, 0.4).shaded(surge),
        ));
    }
    for (share, speed) in [(0.66, 0.5), (0.52, -0.8)] {
        for third in [0.0, 1.0, 2.0] {
            let arc = disc(share, colour.faded(0.7).additive()).outline(3.0);
            painter.lay(arc.arc(time * speed + third * TAU / 3.0, 1.3));
        }
    }
    painter.lay(disc(0.34, STEEL).down_to(STEEL.shaded(0.5)).lit(0.6));
    painter.lay(disc(0.24, colour.shaded(0.35)).down_to(colour));
}
