// Stretches a small picture over the target.

struct Stretch {
    // The size of one of the target's pixels, as a share of the target.
    pixel: vec2f,
    // How far lookups are scattered.
    grain: vec2f,
}

@group(0) @binding(0) var<uniform> stretch: Stretch;
@group(0) @binding(3) var picture: texture_2d<f32>;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return look_up(picture, clamped, in.pixel.xy * stretch.pixel + scatter(in.pixel.xy) * stretch.grain);
}
