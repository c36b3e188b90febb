// Per-pixel lighting at qualities `medium` and `high`: a normal map, four lamps, the carried light and the sun.
#include "common/output.glsl"
#include "common/lighting.glsl"
#include "common/fog.glsl"
#include "common/finish.glsl"

uniform sampler2DArray colour_maps;
uniform sampler2DArray relief_maps;  // the normal in xyz, roughness in w
uniform sampler2D light_field;       // openness, fixed light, shadow height, sun on the floor
uniform sampler2D lamp_field;        // how much of each of the four lamps is in sight
uniform vec4 lamp_places[4];         // from the eye, and the reach
uniform vec3 to_twins[4];            // from a lamp under a bridge to the one above it
uniform vec3 lamp_colours[4];
uniform vec3 carried_from_eye;
uniform float ceiling_height;

in vec3 from_eye;
in vec2 uv;
flat in float layer;
in vec2 field_at;
flat in float eye_height;
in vec3 tint;
in vec3 normal;

// The same axes as maze/decor/dressing.py lays textures along.
vec3 bumped(vec3 flat_normal, vec3 bump) {
    bool upright = abs(flat_normal.y) < 0.9;
    vec3 tangent = normalize(upright ? cross(vec3(0, 1, 0), flat_normal) : vec3(1, 0, 0) - flat_normal * flat_normal.x);
    return normalize(mat3(tangent, cross(flat_normal, tangent), flat_normal) * bump);
}

void main() {
#if FINISH >= PLAQUE
    vec3 albedo = to_linear(picture_colour(uv));
    vec4 relief = vec4(0.5, 0.5, 1.0, 0.9);  // flat and matt, so that no highlight hides the words
#else
    vec4 texel = texture(colour_maps, vec3(uv, layer));
    vec3 albedo = to_linear(texel.rgb) * tint;
    vec4 relief = texture(relief_maps, vec3(uv, layer));
#endif
#if FINISH == CUTOUT
    if (texel.a < 0.5) discard;
#endif
    vec4 field = texture(light_field, field_at);
    vec4 in_sight = texture(lamp_field, field_at);
    vec3 flat_normal = normalize(normal);
    vec3 n = bumped(flat_normal, relief.xyz * 2.0 - 1.0);
    float roughness = relief.w;
    float distance_squared = dot(from_eye, from_eye);
    vec3 to_eye = -from_eye * inversesqrt(distance_squared);

    // A wall reads the field just in front of itself, so its own nearness is taken back out.
    float wall = 1.0 - abs(flat_normal.y);
    float height = eye_height + from_eye.y;
    float from_edge = min(height, abs(ceiling_height - height));
    float open = min(field.r * (1.0 + 0.42 * wall), 1.0) * (1.0 - 0.4 * wall * max(1.0 - from_edge * 1.6, 0.0));
    vec3 light = albedo * AMBIENT * ambient_share(n);

    float above_arch = smoothstep(1.7, 2.4, height);
    for (int i = 0; i < 4; i++) {
        vec3 offset = lamp_places[i].xyz + to_twins[i] * above_arch - from_eye;
        float squared = dot(offset, offset);
        vec3 strength = lamp_colours[i] * in_sight[i] * lamp_falloff(squared, lamp_places[i].w);
        // The last term stands for light that has bounced off the other walls nearby.
        light += strength * (reflected(albedo, roughness, n, offset * inversesqrt(squared), to_eye) + 0.12 * albedo);
    }

    vec3 offset = carried_from_eye - from_eye;
    float squared = dot(offset, offset);
    vec3 strength = CARRIED_COLOUR * falloff(squared) + flashlight_cone(-dot(to_eye, gaze), distance_squared);
    light += strength * reflected(albedo, roughness, n, offset * inversesqrt(squared), to_eye);
    light = mix(light * open, albedo * GLOW, glows(tint));
#if SUN
    float turned_to_sun = clamp(dot(flat_normal, SUN_DIRECTION) * 8.0, 0.0, 1.0);
    light += SUN_COLOUR * turned_to_sun * sunlit(field, height) * reflected(albedo, roughness, n, SUN_DIRECTION, to_eye);
#endif

    fragment = vec4(mix(FOG_COLOUR, light, clarity(distance_squared)), 1.0);
}
