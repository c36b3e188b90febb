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

// For a colour that is to reach the screen just as it is: tone mapping to come is undone beforehand.
vec3 as_displayed(vec3 colour) {
#if LOW
    return colour;
#else
    vec3 linear = to_linear(min(colour, 0.97));
    return linear * sqrt(0.6 / (1.0 - linear * linear));
#endif
}
