// Draws a scene, and then its lines and its palette over it.
import * as THREE from "three";
import { ink, library } from "./look.js";
import { describeFrame, materialOf, uniformsOf } from "./materials.js";
import { withGlobals } from "./stages.js";

const VERTEX = /* glsl */ `
void main() {
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

/** @param {string} look */
const fragment = (look) => /* glsl */ `
#include <common>
#define MOST_LIGHTS 1
${withGlobals(library)}
uniform sampler2D screen_depth;
uniform sampler2D screen_normals;
uniform sampler2D screen_color;
// The projection's scale of y, and whether it has no perspective.
uniform vec2 lens;

ivec2 texel_of(ivec2 pixel) {
  ivec2 last = ivec2(viewport.zw) - 1;
  return clamp(ivec2(pixel.x, last.y - pixel.y), ivec2(0), last);
}

float seen_closeness(ivec2 pixel) {
  #ifdef USE_REVERSED_DEPTH_BUFFER
  return texelFetch(screen_depth, texel_of(pixel), 0).r;
  #else
  return 1.0 - texelFetch(screen_depth, texel_of(pixel), 0).r;
  #endif
}

vec3 seen_normal(ivec2 pixel) {
  vec4 texel = texelFetch(screen_normals, texel_of(pixel), 0);
  return (2.0 * texel.xyz - 1.0) * texel.a;
}

vec3 seen_picture(ivec2 pixel) {
  return texelFetch(screen_color, texel_of(pixel), 0).rgb;
}
${look}

void main() {
  engine.size = viewport.zw;
  engine.camera = camera_from(lens.x, viewport.w, lens.y != 0.0, planes.x, planes.y);
  gl_FragColor = ink_at(vec2(gl_FragCoord.x, viewport.w - gl_FragCoord.y));
}`;

export class Ink {
  /** The material of the effect, whose properties `setProperty` changes. A look with no lines has none. */
  material;
  #normals = new THREE.WebGLRenderTarget(1, 1, { depthTexture: new THREE.DepthTexture(1, 1) });
  #picture = new THREE.FramebufferTexture(1, 1);
  #undressed = materialOf("", "NORMALS", { side: THREE.DoubleSide });
  #screen;

  /** The effect of this export. */
  static async load() {
    if (!ink) return new Ink(null);
    const screens = ["screen_depth", "screen_normals", "screen_color"].map((name) => [name, { value: null }]);
    const uniforms = { ...(await uniformsOf(ink.properties)), ...Object.fromEntries(screens), lens: { value: new THREE.Vector2() } };
    const shaders = { vertexShader: VERTEX, fragmentShader: fragment(ink.shader) };
    return new Ink(new THREE.ShaderMaterial({ ...shaders, uniforms, transparent: true, depthTest: false, depthWrite: false }));
  }

  /** @param {THREE.ShaderMaterial | null} material */
  constructor(material) {
    this.material = material;
    const corners = new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
    this.#screen = new THREE.Mesh(new THREE.BufferGeometry().setAttribute("position", corners), material ?? undefined);
    this.#screen.frustumCulled = false;
  }

  /**
   * Draws the depth and the normals of all that is opaque, without the outlines.
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Scene} scene
   * @param {THREE.Camera} camera
   */
  #drawNormals(renderer, scene, camera) {
    /** @type {(() => void)[]} */
    const undo = [];
    /** @type {<T extends object, K extends keyof T>(holder: T, key: K, value: T[K]) => void} */
    const change = (holder, key, value) => {
      const old = holder[key];
      undo.push(() => (holder[key] = old));
      holder[key] = value;
    };
    const standIn = (/** @type {THREE.Material} */ own) => own.userData.normals ?? this.#undressed;
    scene.traverseVisible((node) => {
      if (!("material" in node)) return;
      if (node instanceof THREE.Mesh && !node.userData.isOutline && !node.material.transparent) {
        change(node, "material", Array.isArray(node.material) ? node.material.map(standIn) : standIn(node.material));
      } else {
        change(node.layers, "mask", 0);
      }
    });
    change(scene, "background", null);
    change(renderer.shadowMap, "autoUpdate", false);
    renderer.setRenderTarget(this.#normals);
    renderer.clear();
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    undo.reverse().forEach((step) => step());
  }

  /**
   * Takes the place of `renderer.render(scene, camera)`, for the whole canvas.
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.Scene} scene
   * @param {THREE.Camera} camera
   */
  render(renderer, scene, camera) {
    renderer.render(scene, camera);
    if (!this.material) return;
    const { x: width, y: height } = renderer.getDrawingBufferSize(new THREE.Vector2());
    if (this.#normals.width !== width || this.#normals.height !== height) {
      this.#normals.setSize(width, height);
      this.#picture.dispose();
      this.#picture = new THREE.FramebufferTexture(width, height);
    }
    renderer.copyFramebufferToTexture(this.#picture);
    const clears = renderer.autoClear;
    renderer.autoClear = false;
    this.#drawNormals(renderer, scene, camera);

    const { uniforms } = this.material;
    uniforms.screen_depth.value = this.#normals.depthTexture;
    uniforms.screen_normals.value = this.#normals.texture;
    uniforms.screen_color.value = this.#picture;
    uniforms.lens.value.set(camera.projectionMatrix.elements[5], camera.projectionMatrix.elements[15]);
    describeFrame(renderer, camera);
    renderer.render(this.#screen, camera);
    renderer.autoClear = clears;
  }

  dispose() {
    [this.#normals, this.#picture, this.#undressed, this.#screen.geometry, this.material].forEach((part) => part?.dispose());
  }
}
