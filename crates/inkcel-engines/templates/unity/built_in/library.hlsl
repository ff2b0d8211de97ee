// What all of inkcel's shaders share.

#include "UnityCG.cginc"
#include "Lighting.cginc"
#include "AutoLight.cginc"

#ifdef UNITY_COLORSPACE_GAMMA
#define LIGHTS_ARE_LINEAR false
#else
#define LIGHTS_ARE_LINEAR true
#endif
#define WORLD_TO_OBJECT unity_WorldToObject
#define PI UNITY_PI

{{types}}

static Engine engine;
{{functions}}

void start_engine(float3 normal) {
    engine = engine_from(_ScreenParams.xy, _Time.y, mul((float3x3)UNITY_MATRIX_V, float3(0.0, 1.0, 0.0)), normal);
    engine.camera = camera_from(unity_CameraProjection[1][1], engine.size.y, unity_OrthoParams.w != 0.0, _ProjectionParams.y, _ProjectionParams.z);
}

// Unity gives the ambient light only to the base pass.
float3 engine_ambient(float3 normal) {
#ifdef UNITY_PASS_FORWARDADD
    return float3(0.0, 0.0, 0.0);
#else
    return max(ShadeSH9(float4(mul(normal, (float3x3)UNITY_MATRIX_V), 1.0)), 0.0);
#endif
}
