// The GLSL that hands three.js's vertices and lights to a look.

const VARYINGS = /* glsl */ `
varying vec3 vViewPosition;
varying vec3 toon_normal;
varying vec4 toon_tangent;
varying vec4 toon_uvs;
`;

/**
 * The library, with the variables that it reads.
 * @param {string} library
 */
export function withGlobals(library) {
  const firstUse = library.indexOf("\n};", library.indexOf("struct Engine {")) + "\n};".length;
  return /* glsl */ `
uniform float seconds;
uniform vec4 viewport;
uniform vec2 planes;

#if defined(SURFACE) || defined(OUTLINE)
const int LAMPS = NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS;
#else
const int LAMPS = 0;
#endif
${library.slice(0, firstUse)}

Engine engine;
Light listed[MOST_LIGHTS];
const uint listed_count = uint(MOST_LIGHTS);
${library.slice(firstUse)}`;
}

const LIGHT_COUNT = /* glsl */ `
#if NUM_SUN_LIGHTS + NUM_DIR_LIGHTS + NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS > 0 && !defined(NORMALS)
#define MOST_LIGHTS (NUM_SUN_LIGHTS + NUM_DIR_LIGHTS + NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS)
#define HAS_LIGHTS
#else
#define MOST_LIGHTS 1
#endif
`;

/**
 * @param {string} library
 * @param {string} look needed only for an outline
 */
export const vertex = (library, look) => /* glsl */ `
#include <common>
#include <batching_pars_vertex>
#include <color_pars_vertex>
#include <fog_pars_vertex>
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
#ifndef NORMALS
#include <shadowmap_pars_vertex>
#endif
${VARYINGS}
// A vertex has no neighbouring pixels, and no light.
#define dFdx(value) (0.0 * (value))
#define dFdy(value) (0.0 * (value))
#define MOST_LIGHTS 1
#define engine_ambient(normal) vec3(0.0)
${withGlobals(library)}
${look}

void main() {
  #include <color_vertex>
  #include <morphinstance_vertex>
  #include <morphcolor_vertex>
  #include <batching_vertex>
  #include <beginnormal_vertex>
  #include <morphnormal_vertex>
  #include <skinbase_vertex>
  #include <skinnormal_vertex>
  #include <defaultnormal_vertex>
  #include <begin_vertex>
  #include <morphtarget_vertex>
  #include <skinning_vertex>
  #include <project_vertex>
  #ifdef FLIP_SIDED
  transformedNormal = -transformedNormal;
  #endif
  mat4 view_from_object = modelViewMatrix;
  #ifdef USE_BATCHING
  view_from_object *= batchingMatrix;
  #endif
  #ifdef USE_INSTANCING
  view_from_object *= instanceMatrix;
  #endif
  vec4 own_tangent = vec4(objectTangent, tangent.w);
  toon_normal = normalize(transformedNormal);
  toon_tangent = turned_tangent(view_from_object, own_tangent);
  toon_uvs = vec4(uv, uv1);

  #ifdef OUTLINE
  engine.size = viewport.zw;
  engine.camera = camera_from(projectionMatrix[1][1], viewport.w, projectionMatrix[3][3] != 0.0, planes.x, planes.y);
  Point at;
  at.position = mvPosition.xyz;
  at.normal = toon_normal;
  at.uvs = toon_uvs;
  at.color = vec4(1.0);
  #if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
  at.color.rgb = srgb_from_linear(vColor.rgb);
  #endif
  Placement mesh = Placement(view_from_object, transpose(inverse(mat3(view_from_object))));
  vec4 moved = outline_position(mesh, at, objectNormal, own_tangent, vec4(uv2, uv3));
  // Triangles whose corners are all at one place are not drawn.
  mvPosition.xyz = moved.xyz * moved.w;
  gl_Position = projectionMatrix * mvPosition;
  #endif

  vViewPosition = -mvPosition.xyz;
  #include <logdepthbuf_vertex>
  #include <clipping_planes_vertex>
  #ifndef NORMALS
  #include <worldpos_vertex>
  #include <shadowmap_vertex>
  #include <fog_vertex>
  #endif
}`;

// three.js's own code goes through its lights twice, without their shadows and with them.
const GATHER_LIGHTS = /* glsl */ `
IncidentLight arriving[MOST_LIGHTS];
float shadowed[MOST_LIGHTS];
int gathered;

// three.js's lights are PI times as strong as they show on white.
Light light_from_three(int index) {
  float full = strongest(arriving[index].color);
  vec3 color = arriving[index].color;
  #if NUM_POINT_LIGHTS > 0
  if (index < NUM_POINT_LIGHTS) color = pointLights[min(index, NUM_POINT_LIGHTS - 1)].color;
  #endif
  #if NUM_SPOT_LIGHTS > 0
  if (index >= NUM_POINT_LIGHTS && index < LAMPS) color = spotLights[clamp(index - NUM_POINT_LIGHTS, 0, NUM_SPOT_LIGHTS - 1)].color;
  #endif
  float falloff = index < LAMPS ? full / max(strongest(color), 1e-20) : 1.0;
  return light_of(arriving[index].direction, color * RECIPROCAL_PI, falloff, shadowed[index] / max(full, 1e-20));
}

void gather_lights(vec3 normal) {
  listed[0] = engine.light;
  #ifdef HAS_LIGHTS
  {
    bool receiveShadow = false;
    gathered = 0;
    #define RE_Direct(light, position, normal, to_eye, coat, material, sum) arriving[gathered++] = light
    #include <lights_fragment_begin>
    #undef RE_Direct
  }
  {
    gathered = 0;
    #define RE_Direct(light, position, normal, to_eye, coat, material, sum) shadowed[gathered++] = strongest(light.color)
    #include <lights_fragment_begin>
    #undef RE_Direct
  }
  listed[0] = light_from_three(0);
  #if MOST_LIGHTS > 1
  for (int index = 1; index < MOST_LIGHTS; index++) {
    Light light = light_from_three(index);
    listed[index] = light;
    // The strongest comes first.
    if (strongest(light.color) > strongest(listed[0].color)) {
      listed[index] = listed[0];
      listed[0] = light;
    }
  }
  #endif
  #endif
  engine.balance = balance_of_lights();
  for (uint index = 0u; index < listed_count; index++) listed[index] = balanced_light(index, engine.balance);
}`;

/**
 * @param {string} library
 * @param {string} look
 */
export const fragment = (library, look) => /* glsl */ `
#include <common>
#include <color_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
#ifndef NORMALS
#include <packing>
#include <fog_pars_fragment>
#include <lights_pars_begin>
#include <shadowmap_pars_fragment>
#endif
${VARYINGS}
uniform mat4 modelViewMatrix;
${LIGHT_COUNT}
${withGlobals(library)}

vec3 engine_ambient(vec3 normal) {
  vec3 light = vec3(0.0);
  #ifndef NORMALS
  light = getAmbientLightIrradiance(ambientLightColor);
  #if NUM_HEMI_LIGHTS > 0
  for (int index = 0; index < NUM_HEMI_LIGHTS; index++) light += getHemisphereLightIrradiance(hemisphereLights[index], normal);
  #endif
  #endif
  return light * RECIPROCAL_PI;
}
${look}
#ifndef NORMALS
${GATHER_LIGHTS}
#endif

void main() {
  #include <clipping_planes_fragment>
  #include <logdepthbuf_fragment>
  engine = engine_from(viewport.zw, seconds, viewMatrix[1].xyz, toon_normal);
  vec4 vertex_color = vec4(1.0);
  #ifdef USE_COLOR_ALPHA
  vertex_color = vColor;
  #elif defined(USE_COLOR)
  vertex_color.rgb = vColor.rgb;
  #endif
  // three.js draws back faces by calling them the front.
  #ifdef FLIP_SIDED
  float side = -1.0;
  #else
  float side = gl_FrontFacing ? 1.0 : -1.0;
  #endif

  #ifdef NORMALS
  #ifdef CUT_OUT
  if (toon_opacity(toon_uvs, vertex_color) < cutoff) discard;
  #endif
  gl_FragColor = vec4(0.5 + 0.5 * side * normalize(toon_normal), 1.0);
  #ifdef NO_INK
  gl_FragColor.a = 0.0;
  #endif

  #else
  gather_lights(toon_normal);
  vec2 pixel = vec2(gl_FragCoord.x - viewport.x, viewport.y + viewport.w - gl_FragCoord.y);
  Point at = Point(-vViewPosition, toon_normal, toon_tangent, toon_uvs, vertex_color, modelViewMatrix, pixel, side, isOrthographic);
  #ifdef OUTLINE
  vec4 color = toon_outline(at);
  #else
  vec4 color = toon_color(at);
  #endif
  #ifdef CUT_OUT
  if (toon_opacity(toon_uvs, vertex_color) < cutoff) discard;
  #endif
  #ifndef BLENDED
  color.a = 1.0;
  #endif
  gl_FragColor = vec4(color.rgb, saturate(color.a));
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
  #include <fog_fragment>
  #endif
}`;
