// Add the component Ink Effect to a camera, and give it the material Ink.
Shader "{{name}}" {
    Properties {
        [HideInInspector] _MainTex ("Picture", 2D) = "white" {}
        {{properties}}
    }
    SubShader {
        Pass {
            Name "Ink"
            Cull Off
            ZWrite Off
            ZTest Always
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex vert_img
            #pragma fragment ink_fragment
            #include "library.hlsl"

            sampler2D _MainTex;
            sampler2D_float _CameraDepthTexture;
            sampler2D _CameraDepthNormalsTexture;

            float4 uv_of(int2 pixel) {
                float2 uv = (float2(pixel) + 0.5) / engine.size;
                return float4(uv.x, 1.0 - uv.y, 0.0, 0.0);
            }

            float seen_closeness(int2 pixel) {
            #if UNITY_REVERSED_Z
                return tex2Dlod(_CameraDepthTexture, uv_of(pixel)).r;
            #else
                return 1.0 - tex2Dlod(_CameraDepthTexture, uv_of(pixel)).r;
            #endif
            }

            float3 seen_normal(int2 pixel) {
                return DecodeViewNormalStereo(tex2Dlod(_CameraDepthNormalsTexture, uv_of(pixel)));
            }

            float3 seen_picture(int2 pixel) {
                return converted(saturate(tex2Dlod(_MainTex, uv_of(pixel)).rgb), LIGHTS_ARE_LINEAR, false);
            }

            #include "ink.hlsl"

            float4 ink_fragment(v2f_img i) : SV_Target {
                start_engine(float3(0.0, 0.0, 1.0));
                float2 place = float2(i.uv.x, 1.0 - i.uv.y) * engine.size;
                return inked(tex2Dlod(_MainTex, uv_of(int2(place))), ink_at(place));
            }
            ENDCG
        }
    }
}
