// Text, shapes and pictures of the interface. Plain shapes read a white texel.
uniform sampler2D picture;

in vec2 uv;
in vec4 colour;
out vec4 fragment;

void main() { fragment = colour * texture(picture, uv); }
