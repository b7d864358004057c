// Starts the light map: dusk, and the viewer's lantern with its shadows. Mid-grey is full light.
// Alpha is a slow pulse for ground that shines. Fog lowers both, and `ground.wgsl` fills in its
// own colour where alpha is low.

struct Lantern {
    view_origin: vec2f,
    view_size: vec2f,
    position: vec2f,
    reach: f32,
    seconds: f32,
    colour: vec3f,
    // The reciprocal of the distance at which fog hides the ground, or 0 in clear air.
    fog_density: f32,
    dusk: vec4f,
}

@group(0) @binding(0) var<uniform> lantern: Lantern;
@group(0) @binding(3) var relief_map: texture_2d<f32>;

const CACHE_SIDE = 2048.0;
const STEPS = 14;
// Light sinks about this far into rock, which is what lights a cliff's face.
const SOAK = 34.0;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let point = lantern.view_origin + in.uv * lantern.view_size;
    let ray = point - lantern.position;
    let distance = length(ray);

    var rock = 0.0;
    for (var i = 0; i < STEPS; i++) {
        let along = lantern.position + ray * ((f32(i) + 0.5) / f32(STEPS));
        rock += saturate(look_up(relief_map, repeating, along / CACHE_SIDE).x * 6.0 - 2.8);
    }
    let thickness = rock * distance / f32(STEPS) / SOAK;
    let unshadowed = 1.0 / (1.0 + thickness * thickness * 1.2);

    let near = saturate(1.0 - distance / lantern.reach);
    let falloff = near * near * (3.0 - 2.0 * near);
    let from_middle = in.uv - 0.5;
    let vignette = 1.0 - dot(from_middle, from_middle) * 0.9;
    let light = lantern.dusk.rgb * vignette + lantern.colour * falloff * unshadowed;
    let pulse = 0.85 + 0.15 * sin(lantern.seconds * 1.4 + point.x * 0.013 + point.y * 0.019);
    // The pulse also makes the fog's edge billow.
    let fog = smoothstep(0.3, 1.15, distance * lantern.fog_density * (0.32 + 0.8 * pulse));
    return vec4(light * 0.5, pulse * vignette) * (1.0 - 0.72 * fog);
}
