// Hands Godot's vertices and lights to a look. A shader includes this last.

varying vec3 toon_position;
varying vec3 toon_normal;
varying vec4 toon_tangent;
varying vec4 toon_vertex_color;

#define TOON_ENGINE engine_from(VIEWPORT_SIZE, TIME, VIEW_MATRIX[1].xyz, toon_normal)
#define TOON_POINT(pixel, side) Point(toon_position, toon_normal, toon_tangent, vec4(UV, UV2), toon_vertex_color, \
        VIEW_MATRIX * MODEL_MATRIX, pixel, side, PROJECTION_MATRIX[3][3] != 0.0)

#ifdef TOON_OUTLINE
#define TOON_COLOR toon_outline
#else
#define TOON_COLOR toon_color
#endif

void vertex() {
    mat3 normal_matrix = transpose(inverse(mat3(MODELVIEW_MATRIX)));
    vec4 tangent = vec4(TANGENT, dot(cross(NORMAL, TANGENT), BINORMAL) < 0.0 ? -1.0 : 1.0);
    vec3 position = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
    toon_position = position;
    toon_normal = normalize(normal_matrix * NORMAL);
    toon_tangent = turned_tangent(MODELVIEW_MATRIX, tangent);
    toon_vertex_color = COLOR;
#ifdef TOON_OUTLINE
    Engine engine = TOON_ENGINE;
    engine.camera = camera_of(PROJECTION_MATRIX, INV_PROJECTION_MATRIX, CLIP_SPACE_FAR, VIEWPORT_SIZE.y);
    vec4 moved = outline_position(engine, Placement(MODELVIEW_MATRIX, normal_matrix), TOON_POINT(vec2(0.0), 1.0), NORMAL, tangent, CUSTOM0);
    // Triangles whose corners are all at one place are not drawn.
    position = moved.xyz * moved.w;
    toon_position = position;
#endif
#ifdef TOON_NO_SHADOW
    position *= float(!IN_SHADOW_PASS);
#endif
    VERTEX = position;
    NORMAL = toon_normal;
}

#ifdef TOON_LIT
varying float toon_side;
// The colour with none of Godot's lights, in linear light.
varying vec3 toon_dark;
#endif

void fragment() {
    // Godot calls the front of a mirrored mesh its back.
    float side = FRONT_FACING == (determinant(mat3(MODEL_MATRIX)) > 0.0) ? 1.0 : -1.0;
    Engine engine = TOON_ENGINE;
    Point at = TOON_POINT(SCREEN_UV * VIEWPORT_SIZE, side);
    vec4 color = TOON_COLOR(under_one_light(under_no_light(engine, toon_normal)), at);
#ifdef TOON_LIT
    // Godot adds ALBEDO times its own ambient light, so the ambient light that was expected is taken out again.
#ifdef TOON_OUTLINE
    vec3 albedo = vec3(0.0);
#else
    vec3 albedo = toon_albedo(engine, at);
#endif
    vec3 ambient = albedo * engine_ambient(engine, NORMAL);
    ALBEDO = to_output(albedo);
    EMISSION = to_output(max(color.rgb - ambient, vec3(0.0)));
    toon_side = side;
    toon_dark = max(color.rgb, ambient);
    // These leave the faintest trace in SPECULAR_LIGHT in place of reflections. See `light`.
    RADIANCE = vec4(vec3(1e-3), 1.0);
    IRRADIANCE = vec4(vec3(1.0), 1e-4);
#else
    ALBEDO = to_output(color.rgb);
#endif
#ifdef TOON_NO_INK
    // The screen effect draws no line on a surface of just this roughness.
    ROUGHNESS = 0.03;
#endif
#ifdef TOON_CUT_OUT
    if (color.a < cutoff) {
        discard;
    }
#endif
#ifdef TOON_BLENDED
#ifdef TOON_CUT_OUT
    ALPHA = 1.0;
#else
    ALPHA = saturate(color.a);
#endif
#endif
}

#ifdef TOON_LIT
void light() {
    Engine engine = TOON_ENGINE;
    // Godot gives a lamp's shadow and its falloff as one number.
    vec2 left = LIGHT_IS_DIRECTIONAL ? vec2(1.0, ATTENUATION) : vec2(ATTENUATION, 1.0);
    engine.light = light_of(LIGHT, LIGHT_COLOR / PI, left.x, left.y);
    vec3 color = TOON_COLOR(under_one_light(engine), TOON_POINT(SCREEN_UV * VIEWPORT_SIZE, toon_side)).rgb;
    vec3 gain = max(color - toon_dark, vec3(0.0));
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // A light that has shadows is drawn by itself, from no trace of reflections, and is added after it has been encoded.
    if (SPECULAR_LIGHT == vec3(0.0)) {
        gain = linear_from_srgb(max(srgb_from_linear(color) - srgb_from_linear(toon_dark), vec3(0.0)));
    }
#endif
#ifdef TOON_ADDS_LIGHTS
    SPECULAR_LIGHT += gain;
#else
    // A place is as bright as the best light makes it, so several lights keep the bands of one.
    SPECULAR_LIGHT = max(SPECULAR_LIGHT, gain);
#endif
}
#endif
