// What every post-processing pass has: the picture so far.
#include "common/colour.glsl"

uniform sampler2D picture;

in vec2 uv;
out vec4 fragment;

vec3 picture_at(vec2 pixels) { return texture(picture, uv + pixels / vec2(textureSize(picture, 0))).rgb; }
