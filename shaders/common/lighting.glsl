// The lighting equations, shared by every shader that lights something. docs/rendering.md derives them.
// Names in capitals are the theme's, compiled in by maze/render/themes.py.

uniform float flashlight;  // its strength; zero when it is off
uniform vec3 gaze;

const float SHADOW_RANGE = 8.0;  // metres above the floor that the light field's shadow height can express

const float GLOW = 0.4;

// A surface with a tint this bright shines by itself, as a lift's arrows do.
float glows(vec3 tint) { return step(2.0, max(tint.r, tint.g)); }

// Inverse-square, but finite at the source.
float falloff(float distance_squared) { return 1.0 / (1.0 + 0.35 * distance_squared); }

// The same, eased to exactly zero at a lamp's reach.
float lamp_falloff(float distance_squared, float reach) {
    float window = max(1.0 - distance_squared / (reach * reach), 0.0);
    return window * window * falloff(distance_squared);
}

// `along_gaze` is the cosine of the angle from the middle of the view.
float flashlight_cone(float along_gaze, float distance_squared) {
    float cone = clamp((along_gaze - 0.88) * 10.0, 0.0, 1.0);
    return flashlight * cone * cone / (1.0 + 0.06 * distance_squared);
}

// Light from all round, with a little more from above and along one axis so that faces differ.
float ambient_share(vec3 normal) { return 0.86 + 0.1 * normal.y + AXIS_SHARE * abs(normal.x); }

// Below the shadow's height a wall is dark. On the floor, where that height is near zero, use its coverage.
float sunlit(vec4 field, float height) {
    return height < 0.04 ? field.a : clamp((height - field.b * SHADOW_RANGE) * 7.0 + 1.0, 0.0, 1.0);
}

// Lambert's diffuse term and a Blinn-Phong highlight, for one light of unit strength.
vec3 reflected(vec3 albedo, float roughness, vec3 normal, vec3 to_light, vec3 to_eye) {
    float smoothness = 1.0 - roughness;
    float shininess = 4.0 + 160.0 * smoothness * smoothness;
    float highlight = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), shininess);
    return max(dot(normal, to_light), 0.0) * (albedo + 0.55 * smoothness * smoothness * highlight);
}
