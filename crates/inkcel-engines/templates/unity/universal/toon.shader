Shader "{{name}}" {
    Properties {
        {{properties}}
    }
    SubShader {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "{{kind}}" "Queue" = "{{queue}}" }

        HLSLINCLUDE
        {{defines}}
        #include "library.hlsl"
        #include "{{look}}.hlsl"
        #include "passes.hlsl"
        ENDHLSL

        Pass {
            Name "Forward"
            Tags { "LightMode" = "UniversalForwardOnly" }
            {{cull}}
            ZWrite {{depth}}
            {{blend}}
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex surface_vertex
            #pragma fragment surface_fragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #endif
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            ENDHLSL
        }
        {{outline}}
        {{shadow}}
        {{last}}
    }
}
