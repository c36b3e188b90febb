uniform sampler2D picture;
uniform float label;

in vec2 uv;
out vec4 fragment;

void main() {
    if (texture(picture, uv).a < 0.5) discard;
    fragment = vec4(label);
}
