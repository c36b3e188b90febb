// Bloom, second step: a Gaussian blur along one axis.
#include "common/pass.glsl"

uniform vec2 stride;  // in pixels

void main() {
    vec4 sum = vec4(0.0);
    for (int i = -4; i <= 4; i++) {
        sum += exp(-0.16 * float(i * i)) * vec4(picture_at(stride * float(i)), 1.0);
    }
    fragment = sum / sum.a;
}
