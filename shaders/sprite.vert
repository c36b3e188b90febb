// A square picture, laid on the floor or stood upright by its world matrix.
#include "common/camera.glsl"

uniform mat4 world;

out vec2 uv;
out vec3 from_eye;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec3 in_world = (world * vec4(uv.x - 0.5, 0.0, uv.y - 0.5, 1.0)).xyz;
    from_eye = in_world - eye;
    gl_Position = on_screen(in_world);
}
