// From Unity's vertices to a look's points. A shader includes this after its look.

struct MeshVertex {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    float2 second_uv : TEXCOORD1;
    float2 weld_across : TEXCOORD2;
    float2 weld_along : TEXCOORD3;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// A look's matrices have a row where Unity's have a column.
float4x4 view_from_object() {
    return transpose(mul(UNITY_MATRIX_V, UNITY_MATRIX_M));
}

float3x3 normal_matrix() {
    return mul((float3x3)WORLD_TO_OBJECT, transpose((float3x3)UNITY_MATRIX_V));
}

float3 world_from_view(float3 position) {
    return mul(UNITY_MATRIX_I_V, float4(position, 1.0)).xyz;
}

Point point_of(MeshVertex v) {
    Point at = (Point)0;
    at.view_from_object = view_from_object();
    at.position = mul(float4(v.vertex.xyz, 1.0), at.view_from_object).xyz;
    at.normal = normalize(mul(v.normal, normal_matrix()));
    at.tangent = turned_tangent(at.view_from_object, v.tangent);
    // Unity's v runs up the picture.
    at.uvs = float4(v.uv.x, 1.0 - v.uv.y, v.second_uv.x, 1.0 - v.second_uv.y);
    at.color = v.color;
    return at;
}

#ifdef TOON_HAS_OUTLINE
Point outline_point_of(MeshVertex v) {
    start_engine(float3(0.0, 0.0, 1.0));
    Point at = point_of(v);
    Point stored = at;
    stored.color.rgb = srgb_from_linear(at.color.rgb);
    Placement mesh = { at.view_from_object, normal_matrix() };
    float4 moved = outline_position(mesh, stored, v.normal, v.tangent, float4(v.weld_across, v.weld_along));
    // Triangles whose corners are all at one place are not drawn.
    at.position = moved.xyz * moved.w;
    return at;
}
#endif

// What both pipelines pass from vertices to pixels.
#define TOON_VARYINGS \
    float4 pos : SV_POSITION; \
    float3 position : TEXCOORD0; \
    float3 normal : TEXCOORD1; \
    float4 tangent : TEXCOORD2; \
    float4 uvs : TEXCOORD3; \
    float4 color : TEXCOORD4;

#define TOON_PASS_ON(at, o) \
    o.pos = mul(UNITY_MATRIX_P, float4(at.position, 1.0)); \
    o.position = at.position; \
    o.normal = at.normal; \
    o.tangent = at.tangent; \
    o.uvs = at.uvs; \
    o.color = at.color;

Point point_at(float3 position, float3 normal, float4 tangent, float4 uvs, float4 color, bool is_front) {
    start_engine(normal);
    // The projection is upside down where Unity draws into a texture.
    float4 clip_position = mul(UNITY_MATRIX_P, float4(position, 1.0));
    float2 pixel = (0.5 + float2(0.5, -0.5 * _ProjectionParams.x) * clip_position.xy / clip_position.w) * engine.size;
    Point at = { position, normal, tangent, uvs, color, view_from_object(), pixel, is_front ? 1.0 : -1.0, unity_OrthoParams.w != 0.0 };
    return at;
}

#define TOON_POINT(i, is_front) point_at(i.position, i.normal, i.tangent, i.uvs, i.color, is_front)

// A blended surface throws a shadow where it is more there than not.
void cut_out(float4 uvs, float4 color, bool is_shadow) {
#if defined(TOON_CUT_OUT)
    clip(toon_opacity(uvs, color) - _Cutoff);
#elif defined(TOON_BLENDED)
    clip(is_shadow ? toon_opacity(uvs, color) - 0.5 : 0.0);
#endif
}

float surface_alpha(float opacity) {
#ifdef TOON_BLENDED
    return saturate(opacity);
#else
    return 1.0;
#endif
}

float outline_alpha(float opacity) {
#ifdef TOON_BLENDS_OUTLINE
    return saturate(opacity);
#else
    return 1.0;
#endif
}
