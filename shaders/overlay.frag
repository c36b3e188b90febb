// A panel of the display: text, a map or a menu.
uniform sampler2D picture;

in vec2 uv;
out vec4 fragment;

void main() { fragment = texture(picture, vec2(uv.x, 1.0 - uv.y)); }
