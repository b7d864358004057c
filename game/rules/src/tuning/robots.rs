//! The numbers of Robot Destruction.

use std::ops::RangeInclusive;

use super::tunables;
use crate::units::secs;

const TICKS: RangeInclusive<i64> = 1..=secs(600) as i64;

tunables! {
    /// The players of Robot Destruction, their bolts and their abilities.
    pub struct RaiderTuning in "raider" {
        health_points: u16 = 120, 1..=2000;
        respawn_ticks: u32 = secs(8), TICKS;
        /// A player who gives no input for this long is warned, and is removed a little later.
        idle_ticks: u32 = secs(120), 1..=secs(3600).into();
        idle_warning_ticks: u32 = secs(15), TICKS;
        /// Enemies cannot walk closer together than this.
        block_px: i32 = 40, 1..=80;
        ammo_bolts: u8 = 60, 1..=255;
        fire_interval_ticks: u8 = 10, 2..=255;
        bolt_damage_points: u16 = 20, 1..=2000;
        bolt_px_per_s: i32 = 900, 100..=3000;
        bolt_range_px: i32 = 560, 80..=2000;
        /// A bolt hits a player or a robot this close to its path.
        bolt_hit_px: i32 = 26, 1..=80;
        heavy_cost_bolts: u8 = 3, 0..=255;
        heavy_px_per_s: i32 = 600, 100..=3000;
        /// The damage to everything in the splash, including the thing that was hit.
        heavy_damage_points: u16 = 55, 1..=2000;
        heavy_splash_px: i32 = 110, 0..=400;
        heavy_recharge_ticks: u16 = secs(8) as u16, TICKS;
        leap_ticks: u16 = 18, 1..=60;
        leap_px_per_s: i32 = 660, 100..=2000;
        leap_recharge_ticks: u16 = secs(5) as u16, TICKS;
        phase_ticks: u16 = secs(3) as u16, TICKS;
        phase_recharge_ticks: u16 = secs(14) as u16, TICKS;
        cloak_ticks: u16 = secs(8) as u16, TICKS;
        cloak_recharge_ticks: u16 = secs(18) as u16, TICKS;
    }
}

tunables! {
    /// The robots, and what they drop.
    pub struct RobotTuning in "robot" {
        a_health_points: u16 = 200, 1..=2000;
        b_health_points: u16 = 330, 1..=2000;
        c_health_points: u16 = 330, 1..=2000;
        a_power_cores: u8 = 5, 1..=20;
        b_power_cores: u8 = 10, 1..=20;
        c_power_cores: u8 = 15, 1..=20;
        patrol_px_per_s: i32 = 60, 1..=1000;
        flee_px_per_s: i32 = 150, 1..=1000;
        flee_ticks: u32 = secs(3), TICKS;
        /// A robot mends itself after this long without damage.
        mend_delay_ticks: u32 = secs(7), TICKS;
        mend_points_per_s: u16 = 8, 0..=1000;
        heal_friends_px: i32 = 160, 0..=900;
        heal_friends_points_per_s: u16 = 5, 0..=1000;
        /// The first death in group A starts the respawn timer at this value.
        first_reset_ticks: u32 = secs(60), TICKS;
        /// The first death in group B sets the timer to this value, and so does the first in group
        /// C.
        later_reset_ticks: u32 = secs(90), TICKS;
        pickup_px: i32 = 44, 1..=200;
        power_core_steady_ticks: u32 = secs(20), TICKS;
        power_core_flashing_ticks: u32 = secs(5), TICKS;
        scrap_ticks: u32 = secs(30), TICKS;
        scrap_ammo_bolts: u8 = 30, 0..=255;
        /// How much scrap shortens an ability's cooldown.
        scrap_metal_ticks: u16 = secs(8) as u16, TICKS;
    }
}

tunables! {
    /// The Reactor Cores, and the win.
    pub struct ReactorTuning in "reactor" {
        target_points: u16 = 300, 1..=10_000;
        capture_point_px: i32 = 100, 20..=400;
        charge_interval_ticks: u32 = 3, TICKS;
        /// The fewest points with which a core can be carried off.
        least_points: u16 = 25, 1..=10_000;
        return_ticks: u32 = secs(60), TICKS;
        /// How long everyone stays in the arena after the win.
        celebration_ticks: u32 = secs(6), TICKS;
    }
}
