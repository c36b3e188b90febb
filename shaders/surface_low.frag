// Per-pixel lighting at quality `low`. The carried light is computed here; fixed lights are read from the field.
// On a processor every operation shows in the frame rate, so the lights are added as they will show on the screen,
// with no tone mapping to follow. That leaves one division and no root.
#include "common/lighting.glsl"
#include "common/fog.glsl"
#include "common/mip_strip.glsl"
#include "common/finish.glsl"

uniform sampler2DArray colour_maps;
uniform sampler2D light_field;  // openness, fixed light, shadow height, sun on the floor; but see blended_by_hand

in vec3 from_eye;
in vec2 uv;
flat in float layer;
flat in float texel_size;
in vec2 field_at;
flat in float eye_height;
in float eye_above;
flat in vec3 by_ambient, by_lamps, by_carried, by_sun;
flat in vec3 exposure;

out vec4 fragment;

// Without a sun only the fixed light is needed, so each texel holds its own and three neighbours': one fetch, not four.
float blended_by_hand(vec2 at) {
    vec2 texels = at * FIELD_TEXELS - 0.5, first = floor(texels), share = texels - first;
    vec4 corners = texture(light_field, (first + 0.5) / FIELD_TEXELS);
    vec2 sides = mix(corners.xy, corners.zw, share.y);
    return mix(sides.x, sides.y, share.x);
}

void main() {
#if FINISH >= PLAQUE
    vec3 albedo = picture_colour(uv);
#else
    // Along its slope, a plane shrinks on the screen by eye_above / depth^2, and gl_FragCoord.w is 1 / depth.
    vec4 texel = from_mip_strip(colour_maps, uv, layer, texel_size * eye_above * gl_FragCoord.w * gl_FragCoord.w);
    vec3 albedo = texel.rgb;
#endif
#if FINISH == CUTOUT
    if (texel.a < 0.5) discard;
#endif

#if SUN
    vec4 field = texture(light_field, field_at);
    float stored = field.g;
#else
    float stored = blended_by_hand(field_at);
#endif
    // The fixed light is ambient light, dimmed in corners, plus lamplight. All up to one counts as ambient.
    float height = eye_height + from_eye.y, below_lamp = height - 1.9;
    float fixed_light = max(stored * (exposure.x - exposure.y * below_lamp * below_lamp), exposure.z);
    float open = min(fixed_light, 1.0);

    // The carried light is at the eye, so its cosine is eye_above / distance, and it falls as 1 / distance besides.
    float distance_squared = dot(from_eye, from_eye);
    float carried = eye_above / (distance_squared + 0.6);

    vec3 light = by_ambient * open + by_lamps * (fixed_light - open) + by_carried * carried;
#if SUN
    light += by_sun * sunlit(field, height);
#endif
#if FLASHLIGHT
    float metres = sqrt(distance_squared);
    float beam = eye_above / metres * flashlight_cone(dot(from_eye, gaze) / metres, distance_squared);
    light += by_ambient / AMBIENT_SHOWN * 1.2 * beam / (0.6 + beam) * max(1.3 - light.g, 0.2);
#endif
    fragment = vec4(mix(FOG_DISPLAY, albedo * light, clarity(distance_squared)), 1.0);
}
