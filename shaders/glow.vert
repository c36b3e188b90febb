// One quad for each thing that shines: flames, halos, light panels, rings and signs.
#include "common/camera.glsl"

in vec3 in_centre;
in vec3 in_across;  // half the quad's width; pointing up, it means that the quad turns to face the eye
in vec3 in_up;
in vec3 in_colour;
in float in_variant;

out vec2 at;
out vec3 from_eye;
flat out vec3 colour;
flat out float variant;

void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 to_eye = normalize(eye.xz - in_centre.xz + 1e-6);
    vec3 across = in_across.y > 0.0 ? vec3(to_eye.y, 0.0, -to_eye.x) * in_across.y : in_across;
    vec3 in_world = in_centre + across * at.x + in_up * at.y;
    gl_Position = on_screen(in_world);
    from_eye = in_world - eye;
    colour = in_colour;
    variant = in_variant;
}
