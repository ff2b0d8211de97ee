// What all of inkcel's shaders share.

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

#ifdef UNITY_COLORSPACE_GAMMA
#define LIGHTS_ARE_LINEAR false
#else
#define LIGHTS_ARE_LINEAR true
#endif
#define WORLD_TO_OBJECT UNITY_MATRIX_I_M
#define MOST_LIGHTS 8

{{types}}

static Engine engine;
static ToonLight listed[MOST_LIGHTS];
static uint listed_count;
{{functions}}

void start_engine(float3 normal) {
    engine = engine_from(_ScaledScreenParams.xy, _Time.y, mul((float3x3)UNITY_MATRIX_V, float3(0.0, 1.0, 0.0)), normal);
    engine.camera = camera_from(unity_CameraProjection[1][1], engine.size.y, unity_OrthoParams.w != 0.0, _ProjectionParams.y, _ProjectionParams.z);
}

float3 engine_ambient(float3 normal) {
    return SampleSH(mul(normal, (float3x3)UNITY_MATRIX_V));
}
