// Darkens the corners.
#include "common/pass.glsl"

uniform float strength;

void main() {
    float outward = dot(uv - 0.5, uv - 0.5) * 2.0;
    fragment = vec4(texture(picture, uv).rgb * (1.0 - strength * outward * outward), 1.0);
}
