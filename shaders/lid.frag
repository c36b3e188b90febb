#include "common/output.glsl"

uniform sampler2D picture;
uniform vec3 sheet;  // its top left corner, and its width
uniform vec3 iris;   // its middle, and its radius

in vec2 place;

void main() {
    vec4 texel = texture(picture, (place - sheet.xy) / sheet.z);
    float shut = smoothstep(0.0, 3.0, distance(place, iris.xy) + 3.0 - iris.z);
    fragment = vec4(as_displayed(texel.rgb), max(shut, texel.a));
}
