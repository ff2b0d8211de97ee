// Hands the Universal Render Pipeline's lights to a look, and draws its depth and shadows.

#include "vertex.hlsl"

// The pipeline sets these while it draws a shadow map.
float3 _LightDirection;
float3 _LightPosition;

struct ToonVaryings {
    TOON_VARYINGS
    float fog : TEXCOORD5;
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

ToonVaryings varyings_of(MeshVertex v, Point at) {
    ToonVaryings o = (ToonVaryings)0;
    UNITY_TRANSFER_INSTANCE_ID(v, o);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
    TOON_PASS_ON(at, o)
    o.fog = ComputeFogFactor(o.pos.z);
    return o;
}

ToonVaryings surface_vertex(MeshVertex v) {
    UNITY_SETUP_INSTANCE_ID(v);
    return varyings_of(v, point_of(v));
}

// Keeps the strongest light first.
void list_light(Light light, float falloff) {
    ToonLight own = light_of(mul((float3x3)UNITY_MATRIX_V, light.direction), light.color, falloff, light.shadowAttenuation);
    if (listed_count < MOST_LIGHTS && (listed_count == 0 || strongest(own.color) > 0.0)) {
        listed[listed_count] = own;
        if (listed_count > 0 && strongest(own.color) > strongest(listed[0].color)) {
            listed[listed_count] = listed[0];
            listed[0] = own;
        }
        listed_count++;
    }
}

void gather_lights(ToonVaryings i) {
    // The loop over a cluster's lights reads a variable of just this name.
    InputData inputData = (InputData)0;
    inputData.positionWS = world_from_view(i.position);
    inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(i.pos);
    half4 unmasked = half4(1.0, 1.0, 1.0, 1.0);
#if defined(_MAIN_LIGHT_SHADOWS_SCREEN) && !defined(TOON_BLENDED)
    float4 shadow_coord = float4(inputData.normalizedScreenSpaceUV, 0.0, 1.0);
#else
    float4 shadow_coord = TransformWorldToShadowCoord(inputData.positionWS);
#endif
    listed_count = 0;
    list_light(GetMainLight(shadow_coord, inputData.positionWS, unmasked), 1.0);
#if defined(_ADDITIONAL_LIGHTS) || USE_FORWARD_PLUS || USE_CLUSTER_LIGHT_LOOP
#if USE_FORWARD_PLUS || USE_CLUSTER_LIGHT_LOOP
    for (uint sun = 0; sun < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); sun++) {
        list_light(GetAdditionalLight(sun, inputData.positionWS, unmasked), 1.0);
    }
#endif
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        Light light = GetAdditionalLight(lightIndex, inputData.positionWS, unmasked);
        list_light(light, light.distanceAttenuation);
    LIGHT_LOOP_END
#endif
    engine.balance = balance_of_lights();
    for (uint index = 0; index < listed_count; index++) {
        listed[index] = balanced_light(index, engine.balance);
    }
}

float4 surface_fragment(ToonVaryings i, bool is_front : SV_IsFrontFace) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(i);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    Point at = TOON_POINT(i, is_front);
    gather_lights(i);
    float4 color = toon_color(at);
    cut_out(i.uvs, i.color, false);
    return float4(MixFog(color.rgb, i.fog), surface_alpha(color.a));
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
    gather_lights(i);
    float4 color = toon_outline(at);
    cut_out(i.uvs, i.color, false);
    return float4(MixFog(color.rgb, i.fog), outline_alpha(color.a));
}
#endif

ToonVaryings shadow_vertex(MeshVertex v) {
    UNITY_SETUP_INSTANCE_ID(v);
    ToonVaryings o = varyings_of(v, point_of(v));
    float3 position = TransformObjectToWorld(v.vertex.xyz);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 to_light = normalize(_LightPosition - position);
#else
    float3 to_light = _LightDirection;
#endif
    o.pos = TransformWorldToHClip(ApplyShadowBias(position, TransformObjectToWorldNormal(v.normal), to_light));
    // What lies before the near plane is flattened onto it.
#if UNITY_REVERSED_Z
    o.pos.z = min(o.pos.z, o.pos.w * UNITY_NEAR_CLIP_VALUE);
#else
    o.pos.z = max(o.pos.z, o.pos.w * UNITY_NEAR_CLIP_VALUE);
#endif
    return o;
}

float4 shadow_fragment(ToonVaryings i) : SV_Target {
    start_engine(i.normal);
    cut_out(i.uvs, i.color, true);
    return float4(0.0, 0.0, 0.0, 0.0);
}

float4 depth_fragment(ToonVaryings i) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    start_engine(i.normal);
    cut_out(i.uvs, i.color, false);
    return i.pos.zzzz;
}

float4 depth_normals_fragment(ToonVaryings i, bool is_front : SV_IsFrontFace) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    start_engine(i.normal);
    cut_out(i.uvs, i.color, false);
    float3 normal = mul(normalize(i.normal), (float3x3)UNITY_MATRIX_V) * (is_front ? 1.0 : -1.0);
#if defined(_GBUFFER_NORMALS_OCT)
    normal = PackFloat2To888(saturate(0.5 * PackNormalOctQuadEncode(normal) + 0.5));
#elif defined(TOON_NO_INK)
    // The screen effect draws no line where the normal is short.
    normal *= 0.5;
#endif
    return float4(normal, 0.0);
}
