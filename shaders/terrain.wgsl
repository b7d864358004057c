// Paints one chunk of ground and rock, once. Alpha is how much a texel shines by itself.

struct Look {
    ground_low: vec4f,
    ground_high: vec4f,
    // The colour of pools, veins and stars. Alpha is how much they shine.
    accent: vec4f,
    rock: vec4f,
    // What grows or settles on top of the rock.
    cover: vec4f,
    // The strengths of cobbles, ripples, blades and plates.
    grain: vec4f,
    // The strengths of pools, veins, stars and facets.
    features: vec4f,
}

struct Chunk {
    origin: vec2f,
    side: f32,
    // How far the relief reaches past each edge.
    margin: f32,
    // At the top left, top right, bottom left and bottom right.
    corners: array<Look, 4>,
}

@group(0) @binding(0) var<uniform> chunk: Chunk;
@group(0) @binding(3) var relief_map: texture_2d<f32>;

const CLIFF_HEIGHT = 40.0;
const CLIFF_STEPS = 5;
// Keeps rock that no light reaches from turning into a black hole.
const ROCK_SHINE = 0.36;
const SUN = vec2(-0.5, -0.85);

// Pixels inside the cliff, inside the rock's tiles, and inside a chasm's lip; negative outside.
fn relief(point: vec2f) -> vec3f {
    let uv = (point - chunk.origin + chunk.margin) / (chunk.side + 2.0 * chunk.margin);
    return (look_up(relief_map, clamped, uv).xyz - 0.5) * 128.0;
}

struct Cell {
    // From the nearest site to the point.
    offset: vec2f,
    // The distance to the cell's border.
    edge: f32,
    dice: vec3f,
}

// Voronoi cells of side 1.
fn cell_at(point: vec2f) -> Cell {
    var nearest = Cell(vec2(9.0), 0.0, vec3(0.0));
    var best = 9.0;
    var second = 9.0;
    for (var i = 0; i < 9; i++) {
        let square = floor(point) + vec2f(vec2(i % 3 - 1, i / 3 - 1));
        let dice = roll(square);
        let offset = point - square - 0.1 - 0.8 * dice.xy;
        let distance = dot(offset, offset);
        second = min(second, max(best, distance));
        if distance < best {
            best = distance;
            nearest = Cell(offset, 0.0, dice);
        }
    }
    nearest.edge = sqrt(second) - sqrt(best);
    return nearest;
}

fn blend(a: vec4f, b: vec4f, c: vec4f, d: vec4f, at: vec2f) -> vec4f {
    return mix(mix(a, b, at.x), mix(c, d, at.x), at.y);
}

// Biomes reach into each other in tongues. The warp vanishes at the edges, so chunks still meet.
fn look_at(uv: vec2f, warp: f32) -> Look {
    let at = saturate(uv + warp * 3.0 * uv * (1.0 - uv));
    let a = chunk.corners[0];
    let b = chunk.corners[1];
    let c = chunk.corners[2];
    let d = chunk.corners[3];
    return Look(
        blend(a.ground_low, b.ground_low, c.ground_low, d.ground_low, at),
        blend(a.ground_high, b.ground_high, c.ground_high, d.ground_high, at),
        blend(a.accent, b.accent, c.accent, d.accent, at),
        blend(a.rock, b.rock, c.rock, d.rock, at),
        blend(a.cover, b.cover, c.cover, d.cover, at),
        blend(a.grain, b.grain, c.grain, d.grain, at),
        blend(a.features, b.features, c.features, d.features, at),
    );
}

// Noise from 0 to 1 at four sizes, shared by everything that is painted.
struct Grit {
    broad: f32,
    patches: f32,
    lumps: f32,
    fine: f32,
}

// Six-sided plates, under drifts of dirt. Gives their shade, and how much of a lamp or a live seam
// is here.
fn plating(point: vec2f, grit: Grit) -> vec2f {
    const PERIOD = vec2(1.0, 1.732);
    const SIZE = vec2(78.0, 64.0);
    let place = point / SIZE;
    let even = (fract(place / PERIOD) - 0.5) * PERIOD;
    let odd = (fract(place / PERIOD + 0.5) - 0.5) * PERIOD;
    let offset = select(odd, even, dot(even, even) < dot(odd, odd));
    let dice = roll(round((place - offset) * 2.0 / PERIOD));
    let inset = (0.5 - max(abs(offset.x), dot(abs(offset), PERIOD * 0.5))) * SIZE.y;
    let sunward = dot(normalize(offset + 1e-4), SUN);

    let seam = 1.0 - smoothstep(0.6, 1.8, inset);
    let bevel = (1.0 - smoothstep(2.5, 4.5, inset)) * sunward;
    let grille = step(0.93, dice.y) * saturate(inset - 12.0) * smoothstep(-0.3, 0.3, sin(offset.y * 62.0));
    let panel = step(dice.y, 0.3) * saturate(1.2 - abs(inset - 11.0));
    let shade = dice.x * 0.16 - 0.05 + bevel * 0.11 - offset.y * 0.07 - seam * 0.24 - grille * 0.4 - panel * 0.13;
    let drift = grit.patches * 0.55 + (1.0 - grit.broad) * 0.35 + grit.lumps * 0.1 - 0.55;
    let dirt = grit.lumps * 0.16 + grit.fine * 0.14 - 0.24 + 0.12 * (1.0 - smoothstep(0.0, 0.05, drift));

    let live = (1.0 - smoothstep(0.015, 0.05, abs(grit.broad - 0.56))) * (1.0 - smoothstep(0.4, 3.0, inset));
    let lamp = step(0.97, dice.z) * saturate(2.0 - abs(inset - 26.0));
    return mix(vec2(shade, max(live * 0.5, lamp * 0.6)), vec2(dirt, 0.0), smoothstep(-0.02, 0.02, drift));
}

fn ground(point: vec2f, look: Look, grit: Grit, cell: Cell) -> vec4f {
    let tone = grit.broad * 0.45 + grit.patches * 0.4 + grit.lumps * 0.15;
    let terraces = smoothstep(0.40, 0.43, tone) + smoothstep(0.56, 0.59, tone);
    var colour = mix(look.ground_low.rgb, look.ground_high.rgb, tone * 0.6 + terraces * 0.22);

    let paved = smoothstep(0.3, 0.5, grit.patches * 0.6 + grit.broad * 0.4 + look.grain.x * 0.4 - 0.3);
    let bevel = (1.0 - smoothstep(0.05, 0.2, cell.edge)) * dot(normalize(cell.offset + 1e-4), SUN);
    let joint = 1.0 - smoothstep(0.015, 0.06, cell.edge);
    let cobbles = (cell.dice.z * 0.2 - 0.06 + bevel * 0.13 - joint * 0.36) * paved;
    let wave = fract((point.y + point.x * 0.3 + grit.patches * 46.0 + grit.broad * 90.0) / 24.0);
    let ripples = (min(wave, (1.0 - wave) * 6.0) - 0.45) * 0.3 * (0.4 + grit.lumps);
    let blade = noise(vec2(point.x / 2.2 + grit.lumps * 3.0, point.y / 8.0));
    let blades = (smoothstep(0.55, 0.8, blade) - smoothstep(0.55, 0.85, 1.0 - blade) * 0.6) * 0.24;
    let facets = (cell.dice.z - 0.5) * 0.3 + dot(cell.offset, cell.dice.xy - 0.5) * 0.7 + joint * 0.22;
    let plates = plating(point, grit);
    let grain = vec4(cobbles, ripples, blades, plates.x);
    colour *= 0.96 + grit.fine * 0.08 + dot(grain, look.grain) + facets * look.features.w;

    let depth = (look.features.x * 0.72 - tone) * smoothstep(0.0, 0.2, look.features.x);
    let pool = smoothstep(0.001, 0.008, depth);
    let shore = pool * (1.0 - smoothstep(0.008, 0.03, depth));
    let glints = pow(1.0 - abs(noise(point / vec2(30.0, 15.0) + grit.lumps) * 2.0 - 1.0), 9.0);
    let liquid = look.accent.rgb * (0.95 - min(depth * 1.7, 0.42) + glints * 0.22 + shore * 0.3);
    colour = mix(colour * (1.0 - 0.25 * smoothstep(-0.04, 0.0, depth) * saturate(look.features.x * 5.0)), liquid, pool);

    let vein_width = 0.16 * (1.0 - smoothstep(0.25, 0.62, tone));
    let vein = (1.0 - smoothstep(0.0, vein_width + 1e-3, cell.edge)) * saturate(vein_width * 20.0);
    let star_dice = roll(floor(point / 19.0));
    let to_star = length((fract(point / 19.0) - 0.2 - 0.6 * star_dice.xy) * 19.0);
    let star = saturate((star_dice.z - 0.72) * 8.0 - to_star);
    let bright = max(max(vein * look.features.y * (1.0 - pool), star * look.features.z), plates.y * look.grain.w * look.grain.w);
    colour = mix(colour, look.accent.rgb + bright * bright * 0.22, bright);
    return vec4(colour, max(pool * look.accent.a, bright));
}

// Fallen stones fill the gap between the cliff and the edge of its tiles, where nobody can walk.
fn with_rubble(below: vec4f, point: vec2f, look: Look, grit: Grit) -> vec4f {
    const SPACING = 23.0;
    let stone = cell_at(point / SPACING);
    let offset = stone.offset * SPACING;
    let radius = min(8.0 + stone.dice.z * 11.0, relief(point - offset).y * (0.45 + stone.dice.y * 0.55) + 2.0);
    let present = step(3.0, radius);
    let outline = radius - length(offset * vec2(1.0, 1.15)) - grit.lumps * 2.5;
    let inside = min(outline, stone.edge * SPACING * 0.5 - 0.4);
    let shadow = smoothstep(-5.0, 1.0, outline + offset.y * 0.15) * present;
    let slope = dot(offset, SUN) / max(radius, 1.0);
    let shade = 0.62 + smoothstep(-0.35, -0.15, slope) * 0.3 + slope * 0.22 + stone.dice.x * 0.18;
    let colour = vec4(look.rock.rgb * shade * (0.7 + 0.3 * saturate(inside * 0.5)), 0.0);
    return mix(below * (1.0 - shadow * 0.5), colour, saturate(inside + 0.5) * present);
}

// The cliff's south face, `rise` pixels above its foot.
fn face(point: vec2f, rise: f32, look: Look, grit: Grit) -> vec3f {
    let height = rise / CLIFF_HEIGHT;
    let block = cell_at(vec2(point.x / 21.0, (point.y + rise) / 90.0 + height * 0.75));
    let crack = 1.0 - smoothstep(0.02, 0.13, block.edge);
    let shade = 0.9 + block.dice.z * 0.3 - block.offset.x * 0.42 - crack * 0.42 + grit.fine * 0.08;
    let stone = look.rock.rgb * shade * (0.42 + 0.72 * height);
    let drips = smoothstep(0.0, 0.05, height - 1.04 + noise(vec2(point.x / 6.0, 0.5)) * 0.5 * grit.patches);
    return mix(stone, look.cover.rgb * 0.72, drips);
}

// The top of the rock, `inset` pixels from its rim. It sinks into the dark, unlike any floor.
fn summit(inset: f32, look: Look, grit: Grit, cell: Cell) -> vec3f {
    let ledge = inset + (cell.dice.z - 0.5) * 26.0 * smoothstep(0.0, 14.0, inset);
    let crack = 1.0 - smoothstep(0.02, 0.09, cell.edge);
    let stone = look.rock.rgb * (0.85 + dot(cell.offset, SUN) * 0.36 - crack * 0.4 + grit.fine * 0.06);
    let grown = smoothstep(0.0, 0.04, grit.patches * 0.5 + grit.lumps * 0.4 + grit.fine * 0.1 - 0.3 - min(inset * 0.011, 0.2 + grit.broad * 0.2));
    let colour = mix(stone, look.cover.rgb * (0.82 + grit.fine * 0.22), grown);
    let rim = 1.0 - smoothstep(1.5, 3.5, inset);
    return colour * mix(0.95, 0.3 + grit.patches * 0.22, smoothstep(2.0, 44.0, ledge)) * (1.0 + rim * 0.3);
}

// Gems glint in clusters, deep in the rock.
fn with_ore(rock: vec4f, inset: f32, look: Look, grit: Grit, cell: Cell) -> vec4f {
    let offset = cell.offset * vec2(46.0, 37.0);
    let slanted = vec2(offset.x + offset.y * (cell.dice.y - 0.5), offset.y * 0.6);
    let beyond = abs(slanted.x) + abs(slanted.y) - 2.0 - cell.dice.x * 4.0;
    let present = step(0.6, cell.dice.z) * smoothstep(0.55, 0.7, grit.broad) * smoothstep(20.0, 40.0, inset);
    let gem = look.accent.rgb * (0.62 - sign(slanted.x) * 0.16 - sign(slanted.y) * 0.1);
    let cover = saturate(0.5 - beyond) + 0.1 * (1.0 - smoothstep(0.0, 11.0, beyond));
    return mix(rock, vec4(gem, 0.95), saturate(cover) * present);
}

// The ground cracks toward the lip. Below the far wall, a mist glows.
fn with_chasm(below: vec4f, point: vec2f, look: Look, grit: Grit, cell: Cell) -> vec4f {
    const WALL_HEIGHT = 44.0;
    const MIST = vec3(0.24, 0.15, 0.52);
    let inside = relief(point).z - grit.lumps * 3.0 + (cell.dice.y - 0.7) * 14.0;
    let above = relief(point - vec2(0.0, WALL_HEIGHT)).z;
    let drop = inside / max(inside - above, 0.01);
    let streaks = 0.7 + cell.dice.z * 0.4 - cell.offset.x * 0.5 - 0.5 * (1.0 - smoothstep(0.02, 0.1, cell.edge));
    let wall = saturate(1.0 - drop);
    let billows = grit.patches * 0.7 + grit.lumps * 0.12 + grit.broad * 0.4;
    let mist = MIST * (0.14 + billows * billows * smoothstep(0.0, 50.0, min(inside + 14.0, above + 10.0)));
    let pit = mix(vec4(mist, 1.0), vec4(look.rock.rgb * streaks * 0.7, ROCK_SHINE), wall);
    let cracks = (1.0 - smoothstep(0.02, 0.12, cell.edge)) * smoothstep(-42.0, -12.0, inside);
    let lip = 1.0 + 0.4 * smoothstep(-4.0, -1.5, inside) - cracks * 0.6;
    return mix(vec4(below.rgb * lip, below.a), pit, saturate(inside + 0.5));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let point = chunk.origin + in.uv * chunk.side;
    let grit = Grit(
        noise(point / 210.0),
        noise(turned(point) / 67.0),
        noise(point / 15.0),
        noise(turned(point) / 2.6),
    );
    let look = look_at(in.uv, grit.patches * 0.8 + grit.lumps * 0.2 - 0.5);
    let cell = cell_at((point + (grit.lumps - 0.5) * 4.0) / vec2(46.0, 37.0));
    let roughness = grit.lumps * 4.0;
    let cliff = relief(point).x - roughness;

    // Seen from the south, a point is on the face if the cliff's foot is close below it.
    const STEP = CLIFF_HEIGHT / f32(CLIFF_STEPS);
    var inset = cliff;
    var rise = 0.0;
    for (var i = 1; i <= CLIFF_STEPS; i++) {
        let below = relief(point + vec2(0.0, STEP * f32(i))).x - roughness;
        rise += STEP * saturate(inset / max(inset - below, 0.01));
        inset = min(inset, below);
    }

    var colour = with_chasm(ground(point, look, grit, cell), point, look, grit, cell);
    colour *= 1.0 - 0.5 * smoothstep(-34.0, 4.0, cliff);
    colour = with_rubble(colour, point, look, grit);
    colour *= 1.0 - 0.55 * smoothstep(-6.0, 0.0, cliff);
    let rock = mix(face(point, rise, look, grit), summit(inset, look, grit, cell), saturate(inset + 0.5));
    return mix(colour, with_ore(vec4(rock, ROCK_SHINE), inset, look, grit, cell), saturate(cliff + 0.5));
}
