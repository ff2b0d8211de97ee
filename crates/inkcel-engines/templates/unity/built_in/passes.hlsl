// Hands the built-in pipeline's lights to a look, one pass for each, and draws its shadows.

#include "vertex.hlsl"

#ifndef UNITY_PASS_SHADOWCASTER
struct ToonVaryings {
    TOON_VARYINGS
    UNITY_FOG_COORDS(5)
    UNITY_SHADOW_COORDS(6)
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

ToonVaryings varyings_of(MeshVertex v, Point at) {
    ToonVaryings o = (ToonVaryings)0;
    UNITY_TRANSFER_INSTANCE_ID(v, o);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
    TOON_PASS_ON(at, o)
    UNITY_TRANSFER_SHADOW(o, v.second_uv);
    UNITY_TRANSFER_FOG(o, o.pos);
    return o;
}

ToonVaryings surface_vertex(MeshVertex v) {
    UNITY_SETUP_INSTANCE_ID(v);
    return varyings_of(v, point_of(v));
}

// Unity gives a lamp's shadow and its falloff as one number.
void take_light(ToonVaryings i) {
    float3 position = world_from_view(i.position);
    UNITY_LIGHT_ATTENUATION(left, i, position);
    float3 to_light = _WorldSpaceLightPos0.xyz - position * _WorldSpaceLightPos0.w;
    float2 shares = _WorldSpaceLightPos0.w == 0.0 ? float2(1.0, left) : float2(left, 1.0);
    // A base pass with no sun has no direction.
    to_light = mul((float3x3)UNITY_MATRIX_V, to_light) * rsqrt(max(dot(to_light, to_light), 1e-12));
    engine.light = light_of(to_light, _LightColor0.rgb, shares.x, shares.y);
    engine = under_one_light();
}

float4 surface_fragment(ToonVaryings i, bool is_front : SV_IsFrontFace) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(i);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    Point at = TOON_POINT(i, is_front);
#if defined(UNITY_PASS_FORWARDADD) && defined(TOON_ADDS_LIGHTS)
    // What the surface has with no light, such as its glow, is there already.
    engine = under_one_light();
    float3 dark = toon_color(at).rgb;
    take_light(i);
    float4 color = toon_color(at);
    color.rgb = max(color.rgb - dark, 0.0);
    UNITY_APPLY_FOG_COLOR(i.fogCoord, color, float4(0.0, 0.0, 0.0, 0.0));
#else
    take_light(i);
    float4 color = toon_color(at);
    UNITY_APPLY_FOG_COLOR(i.fogCoord, color, unity_FogColor);
#endif
    cut_out(i.uvs, i.color, false);
    return float4(color.rgb, surface_alpha(color.a));
}

#ifdef TOON_HAS_OUTLINE
ToonVaryings outline_vertex(MeshVertex v) {
    UNITY_SETUP_INSTANCE_ID(v);
    return varyings_of(v, outline_point_of(v));
}

float4 outline_fragment(ToonVaryings i) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(i);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    Point at = TOON_POINT(i, true);
    take_light(i);
    float4 color = toon_outline(at);
    UNITY_APPLY_FOG_COLOR(i.fogCoord, color, unity_FogColor);
    cut_out(i.uvs, i.color, false);
    return float4(color.rgb, outline_alpha(color.a));
}
#endif

#else
struct ShadowVaryings {
    V2F_SHADOW_CASTER;
    float4 uvs : TEXCOORD1;
    float4 color : TEXCOORD2;
    UNITY_VERTEX_OUTPUT_STEREO
};

ShadowVaryings shadow_vertex(MeshVertex v) {
    UNITY_SETUP_INSTANCE_ID(v);
    ShadowVaryings o = (ShadowVaryings)0;
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
    TRANSFER_SHADOW_CASTER_NORMALOFFSET(o)
    o.uvs = point_of(v).uvs;
    o.color = v.color;
    return o;
}

float4 shadow_fragment(ShadowVaryings i) : SV_Target {
    start_engine(float3(0.0, 0.0, 1.0));
    cut_out(i.uvs, i.color, true);
    SHADOW_CASTER_FRAGMENT(i)
}
#endif
