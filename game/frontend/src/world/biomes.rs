//! How each biome looks.

use bytemuck::{Pod, Zeroable};
use gloam_engine::Colour;
use gloam_rules::Biome;

use super::props::PropShape::{self, *};

/// What the terrain shader paints with. The patterns' strengths run from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Paint {
    ground_low: Colour,
    pub ground_high: Colour,
    /// The colour of pools, veins and stars. Its alpha is how much the pools shine.
    accent: Colour,
    rock: Colour,
    cover: Colour,
    cobbles: f32,
    ripples: f32,
    blades: f32,
    plates: f32,
    pools: f32,
    veins: f32,
    stars: f32,
    facets: f32,
}

/// A kind of scenery.
#[derive(Clone, Copy)]
pub struct PropKind {
    pub shape: PropShape,
    pub rgb: u32,
    pub size_px: f32,
    pub glows: bool,
}

/// What drifts through the air.
#[derive(Clone, Copy)]
pub struct Motes {
    pub colour: Colour,
    pub drift_px_per_s: [f32; 2],
}

pub struct BiomeStyle {
    pub paint: Paint,
    /// The ambient light, where no lantern reaches.
    pub dusk: Colour,
    /// Low things that players walk through.
    pub undergrowth: [PropKind; 3],
    /// The share of the ground that undergrowth covers where it is thickest.
    pub lushness: f32,
    /// Tall things at the foot of cliffs, out of everyone's way.
    pub landmarks: [PropKind; 2],
    pub motes: Motes,
}

/// Takes the low and high ground, the accent, the rock and its cover.
const fn paint([low, high, accent, rock, cover]: [u32; 5], pool_shine: f32) -> Paint {
    let mut accent = Colour::hex(accent);
    accent.0[3] = pool_shine;
    Paint {
        ground_low: Colour::hex(low),
        ground_high: Colour::hex(high),
        accent,
        rock: Colour::hex(rock),
        cover: Colour::hex(cover),
        cobbles: 0.0,
        ripples: 0.0,
        blades: 0.0,
        plates: 0.0,
        pools: 0.0,
        veins: 0.0,
        stars: 0.0,
        facets: 0.0,
    }
}

const fn plain(shape: PropShape, rgb: u32, size_px: f32) -> PropKind {
    PropKind { shape, rgb, size_px, glows: false }
}

const fn glowing(shape: PropShape, rgb: u32, size_px: f32) -> PropKind {
    PropKind { shape, rgb, size_px, glows: true }
}

const fn motes(rgb: u32, x: f32, y: f32) -> Motes {
    Motes { colour: Colour::hex(rgb), drift_px_per_s: [x, y] }
}

pub fn style_of(biome: Biome) -> &'static BiomeStyle {
    match biome {
        Biome::Forest => &FOREST,
        Biome::Plains => &PLAINS,
        Biome::Desert => &DESERT,
        Biome::Tundra => &TUNDRA,
        Biome::Volcano => &VOLCANO,
        Biome::Swamp => &SWAMP,
        Biome::Metal => &METAL,
        Biome::Stone => &STONE,
        Biome::Mushroom => &MUSHROOM,
        Biome::Astral => &ASTRAL,
        Biome::Shallows => &SHALLOWS,
        Biome::Crystal => &CRYSTAL,
    }
}

static FOREST: BiomeStyle = BiomeStyle {
    paint: Paint {
        blades: 1.0,
        cobbles: 0.25,
        ..paint([0x1f4636, 0x4c8046, 0x9be86a, 0x66707a, 0x3f8a4c], 0.0)
    },
    dusk: Colour::hex(0x47608c),
    undergrowth: [
        plain(Fern, 0x4fa85a, 44.0),
        plain(Grass, 0x6cb65a, 30.0),
        glowing(Flowers, 0x8fe8ff, 30.0),
    ],
    lushness: 1.0,
    landmarks: [plain(Tree, 0x3c9456, 112.0), glowing(Toadstool, 0x7dffc0, 50.0)],
    motes: motes(0xd6ff7a, 5.0, -7.0),
};

static PLAINS: BiomeStyle = BiomeStyle {
    paint: Paint {
        blades: 0.9,
        ripples: 0.25,
        ..paint([0x54703c, 0x94a054, 0xffe08a, 0x8c8272, 0x96a648], 0.0)
    },
    dusk: Colour::hex(0x565c8c),
    undergrowth: [
        plain(Grass, 0xcfc46a, 36.0),
        plain(Flowers, 0xff8fa0, 32.0),
        plain(Wheat, 0xe8c868, 42.0),
    ],
    lushness: 1.0,
    landmarks: [plain(Tree, 0xe89440, 100.0), glowing(Flowers, 0xffe27a, 58.0)],
    motes: motes(0xfff2c0, 26.0, -5.0),
};

static DESERT: BiomeStyle = BiomeStyle {
    paint: Paint {
        ripples: 1.0,
        cobbles: 0.1,
        ..paint([0xa06c44, 0xd8ac6c, 0xffd9a0, 0xb06a4c, 0xd8a468], 0.0)
    },
    dusk: Colour::hex(0x57508a),
    undergrowth: [
        plain(Bones, 0xeee0c4, 34.0),
        plain(Pebbles, 0xb88460, 28.0),
        plain(Grass, 0xa88c50, 24.0),
    ],
    lushness: 0.35,
    landmarks: [plain(Cactus, 0x5c9c5c, 84.0), glowing(Crystals, 0xffa845, 52.0)],
    motes: motes(0xf0c890, 70.0, 8.0),
};

static TUNDRA: BiomeStyle = BiomeStyle {
    paint: Paint {
        ripples: 0.35,
        pools: 0.46,
        stars: 0.4,
        ..paint([0x8ca4c4, 0xccdcec, 0x8cd0f4, 0x62789c, 0xdce8f8], 0.15)
    },
    dusk: Colour::hex(0x425684),
    undergrowth: [
        plain(Pebbles, 0xa8bcd8, 26.0),
        plain(Grass, 0x9cb0b8, 24.0),
        plain(Crystals, 0xb0e4ff, 26.0),
    ],
    lushness: 0.45,
    landmarks: [plain(Pine, 0x3c7480, 108.0), glowing(Crystals, 0x8cd8ff, 64.0)],
    motes: motes(0xffffff, -16.0, 38.0),
};

static VOLCANO: BiomeStyle = BiomeStyle {
    paint: Paint {
        cobbles: 1.0,
        veins: 1.0,
        pools: 0.3,
        ..paint([0x30242c, 0x584044, 0xff6a1a, 0x54444c, 0x6c3834], 1.0)
    },
    dusk: Colour::hex(0x7c5468),
    undergrowth: [
        plain(Pebbles, 0x584850, 28.0),
        glowing(Crystals, 0xff7a30, 22.0),
        plain(Bones, 0x988880, 28.0),
    ],
    lushness: 0.4,
    landmarks: [glowing(Vent, 0xff7a28, 76.0), plain(Snag, 0x403038, 88.0)],
    motes: motes(0xff9440, 8.0, -42.0),
};

static SWAMP: BiomeStyle = BiomeStyle {
    paint: Paint {
        blades: 0.6,
        pools: 0.66,
        ..paint([0x3c4028, 0x666838, 0x44745a, 0x585c50, 0x647c34], 0.3)
    },
    dusk: Colour::hex(0x48647c),
    undergrowth: [
        plain(Reeds, 0x849848, 46.0),
        plain(LilyPad, 0x62a850, 34.0),
        glowing(Toadstool, 0xc8f050, 24.0),
    ],
    lushness: 0.9,
    landmarks: [plain(Snag, 0x5c5440, 104.0), glowing(Reeds, 0xc4ff70, 70.0)],
    motes: motes(0xb0ff60, -6.0, -9.0),
};

static METAL: BiomeStyle = BiomeStyle {
    paint: Paint { plates: 1.0, ..paint([0x44505c, 0x707c88, 0x58e0ff, 0x606c7c, 0xa8683c], 0.0) },
    dusk: Colour::hex(0x4c5c84),
    undergrowth: [
        plain(Gear, 0xb88048, 28.0),
        plain(Pebbles, 0x788490, 22.0),
        plain(Gear, 0x8c9cac, 20.0),
    ],
    lushness: 0.3,
    landmarks: [glowing(Lamp, 0x68e4ff, 84.0), plain(Pipes, 0xb0784c, 76.0)],
    motes: motes(0xffd070, 3.0, 30.0),
};

static STONE: BiomeStyle = BiomeStyle {
    paint: Paint { cobbles: 1.0, ..paint([0x545260, 0x8c8890, 0xa8c0e0, 0x7c7888, 0x6c8070], 0.0) },
    dusk: Colour::hex(0x4c548a),
    undergrowth: [
        plain(Pebbles, 0x9894a0, 30.0),
        plain(Spires, 0x8c8898, 26.0),
        glowing(Toadstool, 0x9cc4ff, 22.0),
    ],
    lushness: 0.55,
    landmarks: [plain(Spires, 0x948ea0, 88.0), glowing(Obelisk, 0xffc870, 70.0)],
    motes: motes(0xc0c8e0, 4.0, 9.0),
};

static MUSHROOM: BiomeStyle = BiomeStyle {
    paint: Paint {
        blades: 0.45,
        cobbles: 0.2,
        stars: 0.6,
        ..paint([0x402c58, 0x7c4c80, 0xff8ce0, 0x645478, 0xb0548c], 0.0)
    },
    dusk: Colour::hex(0x5c4c90),
    undergrowth: [
        glowing(Toadstool, 0xff78c8, 28.0),
        plain(Toadstool, 0xe8a070, 24.0),
        plain(Fern, 0x9868c0, 36.0),
    ],
    lushness: 0.8,
    landmarks: [glowing(Toadstool, 0xff62b8, 100.0), glowing(Toadstool, 0x58e0e8, 76.0)],
    motes: motes(0xff9ce0, 7.0, -14.0),
};

static ASTRAL: BiomeStyle = BiomeStyle {
    paint: Paint {
        stars: 1.0,
        veins: 0.4,
        ripples: 0.2,
        ..paint([0x181848, 0x40388c, 0xb0a8ff, 0x484484, 0x7c70d8], 0.0)
    },
    dusk: Colour::hex(0x6060a8),
    undergrowth: [
        glowing(Star, 0xffeaa0, 24.0),
        plain(Pebbles, 0x6860b0, 24.0),
        plain(Grass, 0x8078e0, 26.0),
    ],
    lushness: 0.5,
    landmarks: [glowing(Obelisk, 0xa898ff, 92.0), glowing(Star, 0xc8d8ff, 60.0)],
    motes: motes(0xd8d0ff, 0.0, -20.0),
};

static SHALLOWS: BiomeStyle = BiomeStyle {
    paint: Paint {
        pools: 0.88,
        ripples: 0.6,
        ..paint([0xa09870, 0xccc094, 0x3ca8bc, 0x5c7c88, 0x4ca890], 0.32)
    },
    dusk: Colour::hex(0x426490),
    undergrowth: [
        plain(Shell, 0xffd0c0, 22.0),
        plain(Coral, 0xff9078, 30.0),
        plain(Reeds, 0x48b098, 32.0),
    ],
    lushness: 0.6,
    landmarks: [glowing(Coral, 0xff7c9c, 76.0), plain(Coral, 0xffb860, 64.0)],
    motes: motes(0xa8f0ff, 3.0, -24.0),
};

static CRYSTAL: BiomeStyle = BiomeStyle {
    paint: Paint {
        facets: 1.0,
        stars: 0.35,
        ..paint([0x2c4c6c, 0x5878a4, 0xa0f8ff, 0x586494, 0x78b8d8], 0.0)
    },
    dusk: Colour::hex(0x50589a),
    undergrowth: [
        glowing(Crystals, 0x70f0ff, 26.0),
        plain(Crystals, 0xc090ff, 28.0),
        plain(Pebbles, 0x7888c0, 24.0),
    ],
    lushness: 0.6,
    landmarks: [glowing(Crystals, 0x58e8ff, 92.0), glowing(Crystals, 0xd080ff, 78.0)],
    motes: motes(0xb8f8ff, -5.0, -8.0),
};

pub static EMBER_BASE: BiomeStyle = BiomeStyle {
    paint: Paint { plates: 1.0, ..paint([0x444450, 0x686870, 0xff8a3c, 0x5c4c50, 0xa05430], 0.0) },
    dusk: Colour::hex(0x847c9c),
    undergrowth: [
        plain(Pebbles, 0x705860, 24.0),
        plain(Grass, 0xa87848, 24.0),
        plain(Pebbles, 0x886858, 18.0),
    ],
    lushness: 0.1,
    landmarks: [glowing(Vent, 0xff8a38, 68.0), plain(Pipes, 0xb0784c, 76.0)],
    motes: motes(0xff9440, 8.0, -36.0),
};

pub static FROST_BASE: BiomeStyle = BiomeStyle {
    paint: Paint { plates: 1.0, ..paint([0x303648, 0x50586e, 0x68d8ff, 0x566080, 0x90acd0], 0.0) },
    dusk: Colour::hex(0x7880a8),
    undergrowth: [
        plain(Pebbles, 0x8498b4, 24.0),
        plain(Grass, 0x88a8b8, 22.0),
        plain(Pebbles, 0xa8bcd8, 18.0),
    ],
    lushness: 0.1,
    landmarks: [glowing(Lamp, 0x68d8ff, 84.0), plain(Pipes, 0x8098b8, 76.0)],
    motes: motes(0xffffff, -12.0, 30.0),
};

pub static MIDFIELD: BiomeStyle = BiomeStyle {
    paint: Paint {
        cobbles: 0.8,
        blades: 0.5,
        ..paint([0x344a44, 0x68806c, 0xa8e0c0, 0x6c7080, 0x4c8858], 0.0)
    },
    dusk: Colour::hex(0x6870a0),
    undergrowth: [
        plain(Fern, 0x4f985a, 36.0),
        plain(Grass, 0x6ca65a, 26.0),
        plain(Pebbles, 0x8c9098, 24.0),
    ],
    lushness: 0.6,
    landmarks: [plain(Tree, 0x3c8456, 96.0), glowing(Obelisk, 0xc8a0ff, 76.0)],
    motes: motes(0xd6ff7a, 5.0, -7.0),
};
