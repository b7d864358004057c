// Instanced quads: an atlas sprite times a colour, cut by a distance field.

struct Layer {
    origin: vec2f,
    target_size: vec2f,
    pixels_per_unit: f32,
    saturation: f32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(3) var atlas: texture_2d<f32>;
@group(0) @binding(4) var light_map: texture_2d<f32>;

// No quad of the batch has a picture.
override is_plain = false;

struct Quad {
    @location(0) centre_and_half_size: vec4f,
    @location(1) direction_and_wedge: vec4f,
    @location(2) texture_corners: vec4f,
    @location(3) top: vec4f,
    @location(4) bottom: vec4f,
    // Corner radius, stroke width, softness and lit share.
    @location(5) style: vec4f,
}

// Lengths are in pixels from here on.
struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) offset_and_uv: vec4f,
    @location(1) @interpolate(linear) colour: vec4f,
    @location(2) @interpolate(flat) inner_size_and_wedge: vec4f,
    // Corner radius, stroke width and one over the softness.
    @location(3) @interpolate(flat) edge: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let corner = vec2f(vec2(index & 1u, index >> 1u));
    let half_size = quad.centre_and_half_size.zw * layer.pixels_per_unit;
    let offset = (corner * 2.0 - 1.0) * half_size;
    let right = quad.direction_and_wedge.xy;
    let centre = (quad.centre_and_half_size.xy - layer.origin) * layer.pixels_per_unit;
    let turned = right * offset.x + vec2(-right.y, right.x) * offset.y;
    let place = (centre + turned) / layer.target_size;

    // Light is read at the corners only, drawn in toward the middle, where the picture is.
    let light_place = (centre + turned * 0.4) / layer.target_size;
    let light = textureSampleLevel(light_map, clamped, light_place, 0.0).rgb * 2.0;
    let colour = mix(quad.top, quad.bottom, corner.y);
    let edge = quad.style.xyz * layer.pixels_per_unit;
    return Fragment(
        vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0),
        vec4(offset, mix(quad.texture_corners.xy, quad.texture_corners.zw, corner)),
        vec4(colour.rgb * mix(vec3(1.0), light, quad.style.w), colour.a),
        vec4(half_size - edge.x, quad.direction_and_wedge.zw),
        vec3(edge.xy, 1.0 / max(edge.z, 0.001)),
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = in.offset_and_uv.xy;
    let beyond = abs(offset) - in.inner_size_and_wedge.xy;
    let depth = in.edge.x - length(max(beyond, vec2(0.0))) - min(max(beyond.x, beyond.y), 0.0);
    let wedge = in.inner_size_and_wedge.zw;
    let in_wedge = offset.x * wedge.y - abs(offset.y) * wedge.x + 1.0;
    let shape = saturate(min(min(depth, in.edge.y - depth) + 0.5, in_wedge));
    let fade = saturate((depth + 0.5) * in.edge.z);

    var colour = in.colour;
    if !is_plain {
        colour *= textureSampleLevel(atlas, clamped, in.offset_and_uv.zw, 0.0);
    }
    let grey = dot(colour.rgb, vec3(0.3, 0.55, 0.15));
    return vec4(mix(vec3(grey), colour.rgb, layer.saturation), colour.a) * (shape * fade * fade);
}
