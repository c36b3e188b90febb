// Takes a wall, floor or prop from model space through the world, view and projection transforms.
#include "common/camera.glsl"
#include "common/colour.glsl"
#include "common/lighting.glsl"

uniform mat4 world;
uniform mat3 normal_matrix;  // the inverse transpose of `world`: under uneven scale, `world` itself would tilt normals

in vec3 in_position;
in vec3 in_normal;
in vec3 in_texel;  // u, v and the layer of the texture array
in vec3 in_tint;
in float in_texel_metres;
in vec3 in_field;  // where to look in the light field, and the height above the storey's floor

out vec3 from_eye;
out vec2 uv;
flat out float layer;
out vec2 field_at;
flat out float eye_height;  // above this storey's floor
#if LOW
out float eye_above;  // the eye's distance from this surface's plane
flat out vec3 by_ambient, by_lamps, by_carried, by_sun;  // what each light, at full strength, makes of its tint
flat out vec3 exposure;  // to the fixed light: the field's scale, the fading with height, and the least that it gets
flat out float texel_size;  // in pixels, if seen square on from one metre
uniform float lamp_flicker;
uniform float fading;  // of light on a wall, above and below the lamps
uniform float half_screen_height;  // in pixels
#else
out vec3 tint;
out vec3 normal;
#endif

// The factor by which this light brightens a texture on the screen. It is exact for a surface of the usual paleness.
vec3 shown(vec3 light) { return tone_mapped(USUAL_ALBEDO * light) / sqrt(USUAL_ALBEDO); }

void main() {
    vec3 in_world = (world * vec4(in_position, 1.0)).xyz;
    vec3 world_normal = normalize(normal_matrix * in_normal);
    gl_Position = on_screen(in_world);

    from_eye = in_world - eye;
    uv = in_texel.xy;
    layer = in_texel.z;
    field_at = in_field.xy;
    eye_height = in_field.z - from_eye.y;
#if LOW
    texel_size = in_texel_metres * projection[1][1] * half_screen_height;
    eye_above = max(-dot(world_normal, from_eye), 0.0);
    float wall = 1.0 - abs(world_normal.y), lit = 1.0 - glows(in_tint);
    vec3 tint = to_display(in_tint), ambient = AMBIENT * ambient_share(world_normal);
    vec3 sun = SUN_COLOUR * max(dot(world_normal, SUN_DIRECTION), 0.0);
    by_ambient = tint * mix(vec3(sqrt(GLOW)), shown(ambient), lit);
    by_lamps = tint * LAMP_SHOWN * lamp_flicker * (0.7 + 0.3 * wall);
    by_carried = tint * CARRIED_SHOWN * lit;
    by_sun = tint * (shown(ambient + sun) - shown(ambient)) * lit;
    // A wall reads the field beside itself, where it is dimmed.
    float scale = lit * sqrt((1.0 + LAMP_OVER_AMBIENT) * (1.0 + 0.42 * wall));
    exposure = vec3(scale, scale * fading * wall, 1.0 - 0.55 * lit);
#else
    tint = in_tint;
    normal = world_normal;
#endif
}
