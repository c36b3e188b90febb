#include "common/pass.glsl"

void main() { fragment = vec4(to_display(vec3(luminance(to_linear(texture(picture, uv).rgb)))), 1.0); }
