// Stretches a picture that was drawn at a lower render scale.
#include "common/pass.glsl"

void main() { fragment = vec4(texture(picture, uv).rgb, 1.0); }
