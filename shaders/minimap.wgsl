// A round chart of the explored tiles, under the storm. Lengths are in tiles. Premultiplied.

struct Chart {
    centre: vec2f,
    zone_centre: vec2f,
    map_size: vec2f,
    radius: f32,
    zone_radius: f32,
}

@group(0) @binding(0) var<uniform> chart: Chart;
// Each explored tile's colour, with an alpha of 1 for floor and a half for a wall.
@group(0) @binding(3) var explored: texture_2d<f32>;

const UNKNOWN = vec3(0.045, 0.037, 0.085);
const STORM = vec3(0.63, 0.36, 1.0);

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = (in.uv * 2.0 - 1.0) * chart.radius;
    let point = chart.centre + offset;
    let pixel = fwidth(point.x);

    let uv = point / chart.map_size;
    let tile = look_up(explored, clamped, uv) * f32(all(uv == saturate(uv)));
    let rock = mix(UNKNOWN, vec3(0.14, 0.12, 0.21), smoothstep(0.1, 0.45, tile.a));
    let floor_colour = tile.rgb / max(tile.a, 0.5) * 0.85;
    var colour = mix(rock, floor_colour, smoothstep(0.62, 0.8, tile.a));

    let beyond = (distance(point, chart.zone_centre) - chart.zone_radius) / pixel;
    let hatching = step(0.6, fract((point.x + point.y) / pixel / 8.0));
    colour = mix(colour, STORM * 0.6, saturate(beyond) * (0.36 + hatching * 0.14));
    colour = mix(colour, STORM + 0.2, saturate(1.6 - abs(beyond)));
    return vec4(colour, 1.0) * 0.97 * saturate((chart.radius - length(offset)) / pixel);
}
