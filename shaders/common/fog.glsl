uniform vec3 fog_colour;
uniform float fog_reach;  // 1 / distance squared at which nothing shows any more

// The share of a surface's light that reaches the eye. It comes to exactly zero, so nothing pops in at the far plane.
float clarity(float distance_squared) {
    float left = max(1.0 - distance_squared * fog_reach, 0.0);
    left *= left;
    return left * left;
}
