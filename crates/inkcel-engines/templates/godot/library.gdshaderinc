// What all of inkcel's shaders share.

#define saturate(x) clamp(x, 0.0, 1.0)

// The Compatibility renderer leaves a material's colours as they are stored, and decodes ALBEDO and EMISSION itself.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define MATERIALS_ARE_LINEAR false
#else
#define MATERIALS_ARE_LINEAR true
#endif

{{library}}

// Linear light, as ALBEDO and EMISSION take it.
vec3 to_output(vec3 color) {
    return converted(color, true, MATERIALS_ARE_LINEAR);
}

// `far_z` is CLIP_SPACE_FAR. The near plane is at 1.
Camera camera_of(mat4 projection, mat4 inverse_projection, float far_z, float height) {
    vec4 near = inverse_projection * vec4(0.0, 0.0, 1.0, 1.0);
    vec4 far = inverse_projection * vec4(0.0, 0.0, far_z, 1.0);
    return camera_from(projection[1][1], height, projection[3][3] != 0.0, -near.z / near.w, -far.z / far.w);
}
