in float height;
out vec4 fragment;

void main() { fragment = vec4(height); }
