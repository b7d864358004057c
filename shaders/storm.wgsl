// The wall of storm at the zone's edge, and the dark that closes in with danger. Premultiplied.

struct Storm {
    view_origin: vec2f,
    view_size: vec2f,
    centre: vec2f,
    radius: f32,
    seconds: f32,
    // The colour at the screen's edge. Alpha is how far in it reaches.
    dread: vec4f,
}

@group(0) @binding(0) var<uniform> storm: Storm;

const CLOUD = vec3(0.13, 0.05, 0.26);
const GLOW = vec3(0.63, 0.36, 1.0);

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let point = storm.view_origin + in.uv * storm.view_size;
    let time = storm.seconds;
    let swirl = noise(point / 170.0 + vec2(time * 0.35, -time * 0.2));
    let billow = noise(turned(point) / 75.0 + swirl * 1.8 + vec2(-time * 0.9, time * 0.5));
    let wisps = noise(point / 28.0 + billow * 2.0 + vec2(time * 1.9, time * 1.1));
    let cloud = swirl * 0.4 + billow * 0.42 + wisps * 0.18;

    // The bright line writhes about the true edge. The clouds boil outside it.
    let beyond = distance(point, storm.centre) - storm.radius;
    let writhing = beyond + (wisps - 0.5) * 16.0 + (billow - 0.5) * 26.0;
    let outside = smoothstep(-6.0, 20.0, writhing);
    let wall = outside * (1.0 - smoothstep(30.0, 330.0, beyond + (0.5 - cloud) * 260.0));
    let cover = outside * (0.1 + cloud * 0.34) + wall * 0.5;
    let line = 1.0 / (1.0 + writhing * writhing / (10.0 + swirl * 50.0));
    let arcing = beyond - billow * billow * 150.0 + wisps * 36.0;
    let arc = smoothstep(0.35, 0.6, swirl) / (1.0 + arcing * arcing / 22.0);
    let crests = smoothstep(0.42, 0.62, cloud) * (1.0 - smoothstep(0.6, 0.9, cloud) * 0.6);
    let spill = (1.0 - outside) * smoothstep(-150.0, 0.0, beyond) * cloud * cloud * 0.6;
    let gust = noise(turned(point) / vec2(300.0, 13.0) + vec2(time * 3.2, swirl * 3.0));
    let wind = outside * smoothstep(0.74, 0.98, gust) * billow * 0.55;
    let shine = line * 0.8 + arc * 0.7 + wall * (crests * 0.42 + wisps * 0.1) + outside * crests * 0.08 + spill + wind;
    let clouds = vec4(CLOUD * cover + GLOW * shine + line * line * 0.3 + arc * arc * 0.35, cover);

    let from_middle = length(in.uv - 0.5) * 1.42 + (cloud - 0.5) * 0.2;
    let closed = smoothstep(1.1, 1.55, from_middle + storm.dread.a) * 0.92;
    return mix(clouds, vec4(storm.dread.rgb * (0.5 + cloud), 1.0), closed);
}
