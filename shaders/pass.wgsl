// Comes before every shader that has no vertex stage of its own.

@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var repeating: sampler;

struct Fragment {
    @builtin(position) pixel: vec4f,
    // From 0 at the pass's top left to 1 at its bottom right.
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let uv = vec2f(vec2(index & 1u, index >> 1u));
    return Fragment(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// Filtered, and without the derivatives that a software renderer would pay for.
fn look_up(picture: texture_2d<f32>, edges: sampler, uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, edges, uv, 0.0);
}

// Up to half a unit each way, and unlike any neighbour's. Added to where a small picture is read
// without filtering, it turns the picture's blocks into a fine grain.
fn scatter(pixel: vec2f) -> vec2f {
    return fract(pixel.x * vec2(0.7548777, 0.5698403) + pixel.y * vec2(0.4142136, 0.7320508)) - 0.5;
}

// Three numbers from 0 to 1 that depend only on a whole-numbered place.
fn roll(place: vec2f) -> vec3f {
    let seed = bitcast<vec2u>(vec2i(place));
    var bits = (seed.x * 0x9e3779b1u) ^ (seed.y * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 13u)) * 0x27d4eb2fu;
    return vec3f(vec3i(vec3(bits >> 22u, bits >> 12u, bits >> 2u) & vec3(1023u))) / 1023.0;
}

// Smooth noise from 0 to 1, with features of size 1.
fn noise(point: vec2f) -> f32 {
    let corner = floor(point);
    let within = smoothstep(vec2(0.0), vec2(1.0), point - corner);
    let top = mix(roll(corner).x, roll(corner + vec2(1.0, 0.0)).x, within.x);
    let bottom = mix(roll(corner + vec2(0.0, 1.0)).x, roll(corner + 1.0).x, within.x);
    return mix(top, bottom, within.y);
}

// Turns a noise's grid off the axes.
fn turned(point: vec2f) -> vec2f {
    return vec2(point.x * 0.8 - point.y * 0.6, point.x * 0.6 + point.y * 0.8);
}
