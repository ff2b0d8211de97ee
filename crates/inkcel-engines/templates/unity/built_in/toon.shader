Shader "{{name}}" {
    Properties {
        {{properties}}
    }
    SubShader {
        Tags { "RenderType" = "{{kind}}" "Queue" = "{{queue}}" }

        CGINCLUDE
        {{defines}}
        #include "library.hlsl"
        #include "{{look}}.hlsl"
        #include "passes.hlsl"
        ENDCG

        Pass {
            Name "Forward"
            Tags { "LightMode" = "ForwardBase" }
            {{cull}}
            ZWrite {{depth}}
            {{blend}}
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex surface_vertex
            #pragma fragment surface_fragment
            #pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            ENDCG
        }
        {{outline}}
        {{last}}
        {{shadow}}
    }
}
