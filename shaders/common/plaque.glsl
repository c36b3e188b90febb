// A sign is lit like any other surface, but takes its colour from a picture of its own.
uniform sampler2D picture;

// A little sharper than the usual choice of mipmap, which blurs small letters.
vec3 plaque_colour(vec2 at) { return texture(picture, at, -0.35).rgb; }
