#include "common/colour.glsl"

out vec4 fragment;

// Quality `low` has no post-processing to come, so it tone-maps on the spot.
vec3 finished(vec3 linear) {
#if LOW
    return tone_mapped(linear);
#else
    return linear;
#endif
}
