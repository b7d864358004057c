//! What one player may know at one tick, as plain numbers. The game gives them their meaning.

/// Loose numbers in a view. Those that change most often should come first.
pub const VALUES: usize = 64;
/// Numbers that describe an entity, besides its motion.
pub const FIELDS: usize = 4;
/// The most entities in a view. Past it, the farthest are left out.
pub const MAX_ENTITIES: usize = 512;

/// Where a thing is, and how far it moves in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Motion {
    pub position: [i32; 2],
    pub velocity: [i32; 2],
}

impl Motion {
    /// The same motion, `ticks` later.
    pub fn after(self, ticks: i32) -> Self {
        let position = [0, 1]
            .map(|axis| self.position[axis].wrapping_add(self.velocity[axis].wrapping_mul(ticks)));
        Self { position, ..self }
    }

    /// This motion, had it changed to `velocity` some ticks ago.
    pub(crate) fn turned(self, velocity: [i32; 2], ticks_ago: i32) -> Self {
        Self { velocity, ..self.after(-ticks_ago) }.after(ticks_ago)
    }

    /// How many ticks ago, from 1 to `most`, a turn would have brought this motion nearest to
    /// `actual`. The two ends need not agree on it, so floats are safe.
    pub(crate) fn best_turn(self, most: i32, actual: Self) -> i32 {
        let mut along = 0.0;
        let mut length_squared = 0.0;
        for axis in 0..2 {
            let swerve = f64::from(actual.velocity[axis]) - f64::from(self.velocity[axis]);
            along += swerve * (f64::from(actual.position[axis]) - f64::from(self.position[axis]));
            length_squared += swerve * swerve;
        }
        ((along / length_squared.max(1.0)).round() as i32).clamp(1, most)
    }

    /// The larger of the distances to `point` along each axis.
    pub fn distance_to(self, point: [i32; 2]) -> u32 {
        self.position[0].abs_diff(point[0]).max(self.position[1].abs_diff(point[1]))
    }
}

/// How a game makes velocities from 256 headings and a speed, which is how they travel.
#[derive(Clone, Copy)]
pub struct Polar {
    /// Rounds each part toward zero. Speeds go up to 65,536.
    pub vector: fn(heading: u8, speed: i32) -> [i32; 2],
    /// The nearest heading, for any velocity.
    pub heading: fn(velocity: [i32; 2]) -> u8,
}

/// Anything in the world but the viewer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entity {
    pub id: u32,
    pub motion: Motion,
    /// The first says what the entity is: when it changes, the id has passed to another thing.
    pub fields: [i32; FIELDS],
}

impl Entity {
    /// What stays the same for as long as it is the same thing.
    pub(crate) fn identity(&self) -> (u32, i32) {
        (self.id, self.fields[0])
    }

    pub(crate) fn after(self, ticks: i32) -> Self {
        Self { motion: self.motion.after(ticks), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// The viewer's own, after the last step that the server has run.
    pub own: Motion,
    pub values: [i32; VALUES],
    /// In rising order of id, each id once.
    pub entities: Vec<Entity>,
}

impl View {
    pub const EMPTY: Self = Self {
        own: Motion { position: [0; 2], velocity: [0; 2] },
        values: [0; VALUES],
        entities: Vec::new(),
    };

    pub fn entity(&self, id: u32) -> Option<&Entity> {
        let index = self.entities.binary_search_by_key(&id, |entity| entity.id).ok()?;
        Some(&self.entities[index])
    }
}
