// Light that is added to the picture. SHAPE names one of the functions below.
#include "common/output.glsl"
#include "common/fog.glsl"

uniform sampler2D signs;

in vec2 at;
in vec3 from_eye;
flat in vec3 colour;
flat in float variant;
flat in float time;

float halo() {
    float fade = max(1.0 - length(at), 0.0);
    return fade * fade * fade;
}

float flame() {
    float up = clamp(at.y * 0.5 + 0.5, 0.0, 1.0);  // interpolation can overshoot, and sqrt needs no less than 0
    float phase = time * 9.0 + variant;
    float sway = (sin(up * 7.0 - phase) + 0.6 * sin(up * 15.0 - phase * 1.7)) * 0.16 * up;
    float width = 2.1 * sqrt(up) * (1.0 - up) * (1.0 - 0.4 * up);
    float core = max(1.0 - abs(at.x + sway) / (width + 0.001), 0.0);
    return core * core * (1.2 - up) * 3.0;
}

float panel() { return 1.0 - smoothstep(0.92, 1.0, max(abs(at.x), abs(at.y))); }

float ring() {
    float radius = length(at);
    float ripple = 0.1 + 0.07 * sin(radius * 18.0 + time * 3.0);
    float band = 1.0 - smoothstep(0.02, 0.07, abs(radius - 0.88));
    return band + ripple * (1.0 - smoothstep(0.8, 0.9, radius)) * radius;
}

float beam() {
    float side = 1.0 - at.x * at.x;
    float up = at.y * 0.5 + 0.5;
    float streaks = 0.75 + 0.25 * sin(at.x * 17.0 + 2.0 * sin(at.x * 7.0 + time * 1.3) + up * 3.0);
    return side * side * side * streaks * (1.0 - up) * (1.0 - up) * smoothstep(0.4, 1.6, length(from_eye.xz));
}

float lettering() {
    vec2 cell = vec2(mod(variant, 4.0), floor(variant / 4.0));
    float ink = texture(signs, (cell + 0.5 + at * vec2(0.49, -0.2)) / 4.0).r;
    return ink * ink * smoothstep(0.9, 2.0, length(from_eye.xz));
}

void main() {
    float strength = SHAPE() * clarity(dot(from_eye, from_eye));
#if AS_LABEL
    if (strength < 0.1) discard;
    fragment = vec4(colour, 1.0);
#elif LOW
    fragment = vec4(colour * strength / (0.6 + 0.7 * colour * strength), 1.0);  // added to a picture that is already tone-mapped
#else
    fragment = vec4(colour * strength, 1.0);
#endif
}
