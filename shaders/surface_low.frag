// Per-pixel lighting at quality `low`. The carried light is computed here; fixed lights are read from the field.
// On a processor every division and root shows in the frame rate, so this has one of each.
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
flat in vec3 tint;
in float eye_above;
flat in vec4 facing;
flat in float sun_facing;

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

    // The carried light is at the eye, so the one cosine, eye_above / distance, gives both diffuse and highlight.
    float distance_squared = dot(from_eye, from_eye);
    float nearness = 1.0 / (distance_squared + 0.3);
    float diffuse = eye_above * nearness;
    float highlight = diffuse * eye_above;
    highlight *= highlight;
    float carried = STRENGTHS.z * diffuse * (1.0 + 0.5 * highlight * highlight);

#if SUN
    vec4 field = texture(light_field, field_at);
    float stored = field.g;
#else
    float stored = blended_by_hand(field_at);
#endif
    // The fixed light is ambient light, dimmed in corners, plus lamplight. All up to the full ambient counts as ambient.
    float fixed_light = stored * stored * facing.z;
    float open = min(fixed_light, 1.0);
    float height = eye_height + from_eye.y;
    float below_lamp = height - 1.9;
    vec3 lights = vec3(facing.x * open, facing.y * (fixed_light - open), carried * open);
    lights *= max(1.0 - facing.w * below_lamp * below_lamp, 0.21);
    float total = lights.x + lights.y + lights.z;
    vec3 light = mat3(HUES) * lights;
#if FLASHLIGHT
    float beam = diffuse * flashlight_cone(dot(from_eye, gaze) * sqrt(nearness), distance_squared) / sqrt(nearness);
    total += beam;
    light += beam;
#endif
#if SUN
    float sun = sun_facing * sunlit(field, height);
    total += sun;
    light += HUES[3] * sun;
#endif

    // The lights were added in linear space. One factor both tone-maps their sum and gamma-encodes it.
    float seen = clarity(distance_squared);
    light *= tint * (seen * inversesqrt(total * (0.72 + 0.2 * total)));
    fragment = vec4(albedo * light + FOG_DISPLAY * (1.0 - seen), 1.0);
}
