// The lines of "{{name}}", from inkcel. Put `ink.tscn` below a camera to draw them over all that it sees.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled;

#include "library.gdshaderinc"

{{uniforms}}

uniform sampler2D screen_depth : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D screen_color : hint_screen_texture, filter_nearest, repeat_disable;

vec2 screen_uv_of(ivec2 pixel) {
    return (vec2(pixel) + 0.5) / vec2(textureSize(screen_depth, 0));
}

float seen_closeness(ivec2 pixel) {
    return textureLod(screen_depth, screen_uv_of(pixel), 0.0).r;
}

vec3 seen_picture(ivec2 pixel) {
    return converted(saturate(textureLod(screen_color, screen_uv_of(pixel), 0.0).rgb), MATERIALS_ARE_LINEAR, false);
}

// With MSAA, the other renderers give a pixel the mean depth of its samples.
bool depth_is_mixed() {
    return CURRENT_RENDERER != RENDERER_COMPATIBILITY;
}

// Only Forward+ keeps normals.
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
uniform sampler2D screen_normals : hint_normal_roughness_texture, filter_nearest, repeat_disable;

bool has_normals() {
    return true;
}

vec3 normal_at(ivec2 pixel) {
    vec4 texel = textureLod(screen_normals, screen_uv_of(pixel), 0.0);
    return normalize(texel.xyz - 0.5) * float(abs(texel.a - 0.03) > 0.012);
}
#else
bool has_normals() {
    return false;
}

#define normal_at(pixel) vec3(0.0)
#endif

{{look}}

void vertex() {
    // Without normals it cannot tell the materials that take no ink, so it draws on all or on none.
    POSITION = vec4(VERTEX.xy * float(has_normals() || {{is_for_most}}), 1.0, 1.0);
}

void fragment() {
    Engine engine = engine_from(VIEWPORT_SIZE, TIME, VIEW_MATRIX[1].xyz, vec3(0.0, 0.0, 1.0));
    engine.camera = camera_of(PROJECTION_MATRIX, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR, VIEWPORT_SIZE.y);
    vec4 ink = ink_at(engine, SCREEN_UV * VIEWPORT_SIZE);
    ALBEDO = converted(ink.rgb, false, MATERIALS_ARE_LINEAR);
    ALPHA = ink.a;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
    // Godot mixes linear light, where thin ink would look pale. This opacity gives what mixing encoded values does.
    vec3 under = seen_picture(ivec2(SCREEN_UV * VIEWPORT_SIZE));
    vec3 whole = abs(linear_from_srgb(under) - ALBEDO);
    vec3 wanted = abs(linear_from_srgb(under) - linear_from_srgb(mix(under, ink.rgb, ink.a)));
    ALPHA = (strongest(wanted) + 1e-4 * ink.a) / (strongest(whole) + 1e-4);
#endif
}
