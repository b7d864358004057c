// Stretches a small picture over the target.

// The size of one of the target's pixels, as a share of the target. Only x and y are used.
@group(0) @binding(0) var<uniform> pixel: vec4f;
@group(0) @binding(3) var picture: texture_2d<f32>;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return look_up(picture, clamped, in.pixel.xy * pixel.xy);
}
