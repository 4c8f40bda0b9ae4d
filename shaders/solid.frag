// Lights a surface by the formula of `render/shading.rs`, so that exported pictures match the viewport.

uniform vec3 light_position;
// Ambient, diffuse and specular strength, and shininess.
uniform vec4 material;

in vec3 eye_point;
in vec3 eye_normal;
in vec3 surface_colour;

out vec4 pixel;

void main() {
    vec3 normal = normalize(eye_normal);
    vec3 to_light = normalize(light_position - eye_point);
    vec3 halfway = normalize(to_light - normalize(eye_point));
    float diffuse = material.y * max(dot(normal, to_light), 0.0);
    float specular = material.z * pow(max(dot(normal, halfway), 0.0), material.w);
    pixel = vec4(min(surface_colour * (material.x + diffuse) + specular, 1.0), 1.0);
}
