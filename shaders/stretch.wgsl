// Stretches a small picture over the target.

// How far lookups are scattered. Only x and y are used.
@group(0) @binding(0) var<uniform> grain: vec4f;
@group(0) @binding(3) var picture: texture_2d<f32>;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return look_up(picture, clamped, in.uv + scatter(in.pixel.xy) * grain.xy);
}
