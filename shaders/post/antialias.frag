// Finds which way an edge runs from the brightness at the pixel's corners, and smooths along it.
#include "common/pass.glsl"

void main() {
    vec3 middle = picture_at(vec2(0.0));
    vec4 corners = vec4(
        luminance(picture_at(vec2(-0.5, -0.5))), luminance(picture_at(vec2(0.5, -0.5))),
        luminance(picture_at(vec2(-0.5, 0.5))), luminance(picture_at(vec2(0.5, 0.5))));
    vec2 slope = vec2(dot(corners, vec4(-1, 1, -1, 1)), dot(corners, vec4(-1, -1, 1, 1)));
    float contrast = length(slope);
    vec2 along = vec2(-slope.y, slope.x) / max(contrast, 0.001) * 1.1;
    vec3 smoothed = (picture_at(along) + picture_at(-along)) / 2.0;
    fragment = vec4(mix(middle, smoothed, 0.75 * smoothstep(0.06, 0.22, contrast)), 1.0);
}
