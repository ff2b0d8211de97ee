// As much of Unity's documented shader interface as the exports use, as on OpenGL. It stands in for every include file
// of both pipelines. There are no shadow maps, and all lights but the first are suns.
#ifndef UNITY_STAND_IN
#define UNITY_STAND_IN

#define UNITY_VERSION 202230
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(v)
#define UNITY_TRANSFER_INSTANCE_ID(v, o)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i)

cbuffer Unity {
    float4x4 UNITY_MATRIX_M, UNITY_MATRIX_V, UNITY_MATRIX_I_V, UNITY_MATRIX_P, unity_WorldToObject;
    float4 _ProjectionParams, _ScreenParams, _Time, unity_OrthoParams, unity_FogColor;
    // The start, the end and the density.
    float4 fog;
    float4 harmonics[9], light_directions[4], light_colors[4];
    // How many lights there are, and which a pass of the built-in pipeline draws.
    float4 lights;
};
#define unity_CameraProjection UNITY_MATRIX_P
SamplerState nearest;
Texture2D depths, normals, picture;

float3 ambient_on(float3 n) {
    float basis[9] = { 0.282095, 0.488603 * n.y, 0.488603 * n.z, 0.488603 * n.x, 1.092548 * n.x * n.y, 1.092548 * n.y * n.z,
        0.315392 * (3.0 * n.z * n.z - 1.0), 1.092548 * n.x * n.z, 0.546274 * (n.x * n.x - n.y * n.y) };
    float3 sum = 0.0;
    for (int index = 0; index < 9; index++) {
        sum += harmonics[index].rgb * basis[index] * (index == 0 ? 1.0 : index < 4 ? 2.0 / 3.0 : 0.25);
    }
    return max(sum, 0.0);
}

// From 0 at the near plane.
float fog_depth(float clip_z) {
    return (clip_z + _ProjectionParams.y) * _ProjectionParams.z / (_ProjectionParams.y + _ProjectionParams.z);
}

float3 fogged(float3 color, float3 fog_color, float depth) {
#if defined(FOG_LINEAR)
    return lerp(fog_color, color, saturate((fog.y - depth) / (fog.y - fog.x)));
#elif defined(FOG_EXP)
    return lerp(fog_color, color, exp(-fog.z * depth));
#elif defined(FOG_EXP2)
    return lerp(fog_color, color, exp(-fog.z * fog.z * depth * depth));
#else
    return color;
#endif
}

float3 TransformObjectToWorld(float3 position) { return mul(UNITY_MATRIX_M, float4(position, 1.0)).xyz; }
float4 TransformWorldToHClip(float3 position) { return mul(UNITY_MATRIX_P, mul(UNITY_MATRIX_V, float4(position, 1.0))); }

#ifdef UNIVERSAL
#define PI 3.14159265358979
#define UNITY_MATRIX_I_M unity_WorldToObject
#define _ScaledScreenParams _ScreenParams
#define MAX_VISIBLE_LIGHTS 4u
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT (uint(lights.x) - 1u)
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; lightIndex++) {
#define LIGHT_LOOP_END }
#define TEXTURE2D_X(name) Texture2D name
#define LOAD_TEXTURE2D_X(name, texel) name.Load(int3(texel, 0))
#ifdef _FORWARD_PLUS
#define USE_FORWARD_PLUS 1
#endif
#ifdef _CLUSTER_LIGHT_LOOP
#define USE_CLUSTER_LIGHT_LOOP 1
#endif

struct Light { half3 direction; half3 color; float distanceAttenuation; half shadowAttenuation; uint layerMask; };
struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };

Light sun(uint index) {
    Light light = { light_directions[index].xyz, light_colors[index].rgb, 1.0, 1.0, 0u };
    return light;
}
Light GetMainLight(float4 shadow_coord, float3 position, half4 shadow_mask) { return sun(0u); }
Light GetAdditionalLight(uint index, float3 position, half4 shadow_mask) { return sun(index + 1u); }
int GetAdditionalLightsCount() { return int(lights.x) - 1; }
half3 SampleSH(half3 normal) { return ambient_on(normal); }
float ComputeFogFactor(float clip_z) { return fog_depth(clip_z); }
float3 MixFog(float3 color, float factor) { return fogged(color, unity_FogColor.rgb, factor); }
float2 GetNormalizedScreenSpaceUV(float4 position) { return position.xy / _ScreenParams.xy; }
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 1.0); }
float3 TransformObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float3 ApplyShadowBias(float3 position, float3 normal, float3 to_light) { return position; }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 pair) { return pair.xyy; }
float LoadSceneDepth(uint2 texel) { return depths.Load(int3(texel, 0)).r; }
float3 LoadSceneNormals(uint2 texel) { return normals.Load(int3(texel, 0)).xyz; }
float2 GetFullScreenTriangleTexCoord(uint number) { return float2((number << 1) & 2, number & 2); }
float4 GetFullScreenTriangleVertexPosition(uint number) { return float4(2.0 * GetFullScreenTriangleTexCoord(number) - 1.0, 0.0, 1.0); }

#else
#define UNITY_PI 3.14159265358979
#define _WorldSpaceLightPos0 light_directions[int(lights.y)]
#define _LightColor0 light_colors[int(lights.y)]
#define UNITY_FOG_COORDS(index) float fogCoord : TEXCOORD##index;
#define UNITY_TRANSFER_FOG(o, position) o.fogCoord = fog_depth((position).z)
#define UNITY_APPLY_FOG_COLOR(depth, color, fog_color) color.rgb = fogged(color.rgb, (fog_color).rgb, depth)
#define UNITY_SHADOW_COORDS(index)
#define UNITY_TRANSFER_SHADOW(o, uv)
#define UNITY_LIGHT_ATTENUATION(name, i, position) float name = 1.0;
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(o) o.pos = TransformWorldToHClip(TransformObjectToWorld(v.vertex.xyz));
#define SHADOW_CASTER_FRAGMENT(i) return 0;
#define sampler2D Texture2D
#define sampler2D_float Texture2D
#define tex2Dlod(name, uv) name.SampleLevel(nearest, (uv).xy, (uv).w)

struct v2f_img { float4 pos : SV_POSITION; half2 uv : TEXCOORD0; };

v2f_img vert_img(uint number : SV_VertexID) {
    v2f_img o;
    o.uv = float2((number << 1) & 2, number & 2);
    o.pos = float4(2.0 * o.uv - 1.0, 0.0, 1.0);
    return o;
}
half3 ShadeSH9(half4 normal) { return ambient_on(normal.xyz); }
float3 DecodeViewNormalStereo(float4 texel) { return texel.xyz; }
#endif
#endif
