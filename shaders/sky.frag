// A gradient, drifting clouds and the sun. At the horizon it is the fog's colour, into which far walls fade.
#include "common/output.glsl"

uniform mat3 screen_to_world;
uniform sampler2D clouds;
uniform float time;

in vec2 uv;

void main() {
    vec3 ray = normalize(screen_to_world * vec3(uv * 2.0 - 1.0, -1.0));
    float up = clamp((ray.y - 0.04) * 2.4, 0.0, 1.0);
    up *= 2.0 - up;
    vec2 overhead = ray.xz / (max(ray.y, 0.0) + 0.22) * 0.16 + time * 0.002;
    vec2 cloud = texture(clouds, overhead).rg;

    float near_sun = 1.0 - dot(ray, SUN_DIRECTION);
    vec3 sky = SKY_COLOUR + vec3(1.0, 0.85, 0.6) * (0.004 / (near_sun + 0.0004) + 9.0 * step(near_sun, 0.0005));
    sky = mix(sky, vec3(0.7, 0.76, 0.9) + cloud.g * vec3(1.3, 1.2, 0.95), cloud.r * 0.9);
    fragment = vec4(finished(mix(FOG_COLOUR, sky, up)), 1.0);
}
