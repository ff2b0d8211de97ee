// The metallic-roughness model of glTF 2.0, appendix B. Its factor of 1 / pi is left out, so that a white matt surface
// gives back all the light.

// A perfect mirror would show a directional light as a point that no sample meets.
const LEAST_ALPHA: f32 = 0.003;
// The reflectance, head on, of all that is not metal.
const DIELECTRIC_F0: f32 = 0.04;

// The GGX distribution of microfacets (Walter et al., "Microfacet models for refraction through rough surfaces", 2007).
fn distribution_ggx(n_dot_h: f32, alpha_squared: f32) -> f32 {
    let spread = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    return alpha_squared / (spread * spread);
}

// Smith's masking for GGX, over 4 N.L N.V. `cosines` are those two.
fn visibility_smith(cosines: vec2f, alpha_squared: f32) -> f32 {
    let masking = cosines + sqrt(alpha_squared + (1.0 - alpha_squared) * cosines * cosines);
    return 1.0 / (masking.x * masking.y);
}

// Schlick's weight, from 0 head on to 1 at a graze.
fn fresnel_schlick(v_dot_h: f32) -> f32 {
    let grazing = 1.0 - saturate(v_dot_h);
    return grazing * grazing * grazing * grazing * grazing;
}

fn shade_physical(s: Surface, l: Lighting, albedo: vec3f, metal: f32, roughness: f32) -> vec3f {
    let halfway = normalize(l.direction + s.to_eye);
    let cosines = saturate(s.normals[0] * mat3x3f(l.direction, s.to_eye, halfway));
    let alpha = max(roughness * roughness, LEAST_ALPHA);
    let fresnel = fresnel_schlick(dot(s.to_eye, halfway));
    let reflectance = mix(mix(vec3f(DIELECTRIC_F0), albedo, metal), vec3f(1.0), fresnel);
    let diffuse = albedo * ((1.0 - metal) * (1.0 - DIELECTRIC_F0) * (1.0 - fresnel));
    let microfacets = distribution_ggx(cosines.z, alpha * alpha) * visibility_smith(cosines.xy, alpha * alpha);
    return (diffuse + reflectance * microfacets) * l.color * (cosines.x * l.unshadowed);
}
