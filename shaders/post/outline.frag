// Inks edges and creases. Across a plane, the depth buffer's values change evenly; anywhere else they bend.
#include "common/pass.glsl"

uniform sampler2D depth;

float nearness(int x, int y) {
    ivec2 size = textureSize(depth, 0);
    return 1.0 - texelFetch(depth, clamp(ivec2(uv * vec2(size)) + ivec2(x, y), ivec2(0), size - 1), 0).r;
}

void main() {
    float middle = nearness(0, 0);
    vec2 bend = vec2(nearness(-1, 0) + nearness(1, 0), nearness(0, -1) + nearness(0, 1)) - 2.0 * middle;
    float ink = smoothstep(0.25, 0.6, length(bend) / (middle + 0.001) * float(textureSize(depth, 0).y));
    fragment = vec4(texture(picture, uv).rgb * (1.0 - 0.92 * ink), 1.0);
}
