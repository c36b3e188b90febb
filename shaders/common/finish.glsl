// Every surface is lit alike, but they differ in where their colour comes from. FINISH names one of these.
#define SOLID 0    // the theme's textures
#define CUTOUT 1   // the same, with holes: leaves and banners
#define PLAQUE 2   // a sign's own picture
#define DRAWING 3  // the picture that the maze was read from

uniform sampler2D picture;

// A little sharper than the usual choice of mipmap, which blurs small letters.
vec3 picture_colour(vec2 at) { return texture(picture, at, -0.35).rgb; }
