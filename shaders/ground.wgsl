// Lights the baked terrain. It runs on every pixel of every frame, so it does little.

struct Ground {
    // The view, as shares of the terrain cache.
    origin: vec2f,
    size: vec2f,
    // How far lookups in the light map are scattered.
    grain: vec2f,
    // The shares of the lit colour and of its grey in the result. They add up to 2, because
    // mid-grey in the light map is full light.
    shares: vec2f,
    // Half of the fog's colour, or black in clear air. Alpha is not used.
    fog: vec4f,
}

@group(0) @binding(0) var<uniform> ground: Ground;
@group(0) @binding(3) var terrain_cache: texture_2d<f32>;
@group(0) @binding(4) var light_map: texture_2d<f32>;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let terrain = look_up(terrain_cache, repeating, ground.origin + in.uv * ground.size);
    let light = look_up(light_map, clamped, in.uv + scatter(in.pixel.xy) * ground.grain);
    let haze = light.rgb * light.rgb * 0.08 + ground.fog.rgb * (1.0 - light.a);
    let colour = terrain.rgb * max(light.rgb, vec3(terrain.a * light.a * 0.5)) + haze;
    let grey = dot(colour, vec3(0.3, 0.55, 0.15));
    return vec4(colour * ground.shares.x + grey * ground.shares.y, 1.0);
}
