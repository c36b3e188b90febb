// Bloom, first step: keep only the light that is brighter than white, at a quarter of the size.
#include "common/pass.glsl"

void main() {
    vec3 light = (picture_at(vec2(-1, -1)) + picture_at(vec2(1, -1)) + picture_at(vec2(-1, 1)) + picture_at(vec2(1, 1))) / 4.0;
    float brightness = luminance(light);
    fragment = vec4(light * clamp(brightness - 0.9, 0.0, 3.0) / max(brightness, 0.001), 1.0);
}
