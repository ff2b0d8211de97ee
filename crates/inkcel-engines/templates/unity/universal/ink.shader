// Add a Full Screen Pass Renderer Feature to the renderer. Give it the material Ink, the injection point Before
// Rendering Transparents, and the requirements Depth, Normal and Color.
Shader "{{name}}" {
    Properties {
        {{properties}}
    }
    SubShader {
        Tags { "RenderPipeline" = "UniversalPipeline" }

        Pass {
            Name "Ink"
            Cull Off
            ZWrite Off
            ZTest Always
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex ink_vertex
            #pragma fragment ink_fragment
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #include "library.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareNormalsTexture.hlsl"

            TEXTURE2D_X(_BlitTexture);

            uint2 texel_of(int2 pixel) {
                int2 last = int2(engine.size) - 1;
                return uint2(clamp(int2(pixel.x, last.y - pixel.y), int2(0, 0), last));
            }

            float seen_closeness(int2 pixel) {
            #if UNITY_REVERSED_Z
                return LoadSceneDepth(texel_of(pixel));
            #else
                return 1.0 - LoadSceneDepth(texel_of(pixel));
            #endif
            }

            float3 seen_normal(int2 pixel) {
                float3 normal = LoadSceneNormals(texel_of(pixel));
                return mul((float3x3)UNITY_MATRIX_V, normal) * step(0.5, dot(normal, normal));
            }

            float3 seen_picture(int2 pixel) {
                return converted(saturate(LOAD_TEXTURE2D_X(_BlitTexture, texel_of(pixel)).rgb), LIGHTS_ARE_LINEAR, false);
            }

            #include "ink.hlsl"

            struct InkVertex {
                uint number : SV_VertexID;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct InkVaryings {
                float4 pos : SV_POSITION;
                float2 uv : TEXCOORD0;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            InkVaryings ink_vertex(InkVertex v) {
                InkVaryings o = (InkVaryings)0;
                UNITY_SETUP_INSTANCE_ID(v);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
                o.pos = GetFullScreenTriangleVertexPosition(v.number);
                o.uv = GetFullScreenTriangleTexCoord(v.number);
                return o;
            }

            float4 ink_fragment(InkVaryings i) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
                start_engine(float3(0.0, 0.0, 1.0));
                float2 place = float2(i.uv.x, 1.0 - i.uv.y) * engine.size;
                return inked(LOAD_TEXTURE2D_X(_BlitTexture, texel_of(int2(place))), ink_at(place));
            }
            ENDHLSL
        }
    }
}
