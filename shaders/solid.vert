// Places a mesh's vertex. The version line is added at run time, to suit the driver.

uniform mat4 eye_from_mesh;
uniform mat4 clip_from_eye;
// The colour that a faded piece moves towards, and how far.
uniform vec4 tint;

in vec3 position;
in vec3 normal;
in vec3 colour;

out vec3 eye_point;
out vec3 eye_normal;
out vec3 surface_colour;

void main() {
    vec4 in_eye = eye_from_mesh * vec4(position, 1.0);
    eye_point = in_eye.xyz;
    // Instances are scaled evenly at most, so normals need no matrix of their own.
    eye_normal = mat3(eye_from_mesh) * normal;
    surface_colour = mix(colour, tint.rgb, tint.a);
    gl_Position = clip_from_eye * in_eye;
}
