// Per-pixel lighting at quality `low`: the carried light is computed here, and the fixed lights are read from the field.
#include "common/output.glsl"
#include "common/lighting.glsl"
#include "common/fog.glsl"

uniform sampler2DArray colour_maps;
uniform sampler2D light_field;  // openness, baked lamplight, shadow height, sun on the floor
uniform vec3 lamp_colour;

in vec3 from_eye;
in vec2 uv;
flat in float layer;
in vec3 field_at;
flat in vec3 tint;
in float eye_above;
flat in vec3 facing;

void main() {
    vec3 albedo = to_linear(texture(colour_maps, vec3(uv, layer)).rgb) * tint;
    vec4 field = texture(light_field, field_at.xy);
    float distance_squared = dot(from_eye, from_eye);
    float nearness = inversesqrt(distance_squared);

    // The light is at the eye, so one cosine serves for both the diffuse term and the highlight.
    float cosine = max(eye_above * nearness, 0.0);
    float highlight = cosine * cosine;
    highlight *= highlight;
    highlight *= highlight;
    float carried = cosine * falloff(distance_squared) * (1.0 + 0.3 * highlight * highlight);

    float wall = facing.z;
    float below_lamp = field_at.z - 2.0;
    float lamplight = field.g * field.g * max(1.0 - 0.14 * below_lamp * below_lamp, 0.2);
    float open = min(field.r * (1.0 + 0.45 * wall), 1.0) * (1.0 - 0.4 * wall * max(1.0 - field_at.z * 1.6, 0.0));
    vec3 light = ambient * (facing.x * open) + lamp_colour * (lamplight * open) + carried_colour * (carried * open);
#if FLASHLIGHT
    light += cosine * flashlight_cone(dot(from_eye, gaze) * nearness, distance_squared);
#endif
#if SUN
    light += sun_colour * (facing.y * sunlit(field, field_at.z));
#endif

    fragment = vec4(finished(mix(fog_colour, albedo * light, clarity(distance_squared))), 1.0);
}
