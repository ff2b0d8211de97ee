// From the tables of look.js to three.js's materials.
import * as THREE from "three";
import { library, shaders } from "./look.js";
import * as stages from "./stages.js";

/** @typedef {import("./look.js").Properties} Properties */
/** @typedef {import("./look.js").Toon} Toon */
/** @typedef {Record<string, THREE.IUniform>} Uniforms */
/**
 * The materials that draw one toon material. They share their uniforms.
 * @typedef {{ toon: Toon, surface: THREE.ShaderMaterial, outline: THREE.ShaderMaterial }} Suit
 */

/** What all shaders are told of the frame. Set `frame.seconds.value` to move textures that flow. */
export const frame = {
  seconds: { value: 0 },
  viewport: { value: new THREE.Vector4() },
  planes: { value: new THREE.Vector2() },
};

const WRAPS = { repeat: THREE.RepeatWrapping, clamp: THREE.ClampToEdgeWrapping, mirror: THREE.MirroredRepeatWrapping };
const SIDES = { back: THREE.FrontSide, front: THREE.BackSide, off: THREE.DoubleSide };
const WHITE = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255]), 1, 1);
WHITE.needsUpdate = true;

/** @type {Map<string, Promise<THREE.Texture>>} */
const textures = new Map();

/** @param {import("./look.js").TextureProperty} property */
async function loadTexture({ texture: file, colors, wrap, filter, mipmaps }) {
  const address = new URL(`textures/${encodeURIComponent(file ?? "")}`, import.meta.url);
  const texture = await new THREE.TextureLoader().loadAsync(address.href);
  texture.flipY = false;
  texture.colorSpace = colors ? THREE.SRGBColorSpace : THREE.NoColorSpace;
  [texture.wrapS, texture.wrapT] = wrap.map((way) => WRAPS[way]);
  texture.magFilter = filter === "nearest" ? THREE.NearestFilter : THREE.LinearFilter;
  texture.minFilter = mipmaps ? THREE.LinearMipmapLinearFilter : texture.magFilter;
  texture.generateMipmaps = mipmaps;
  return texture;
}

/** @param {import("./look.js").Rgba} color */
export const colorOf = ([red, green, blue]) => new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace);

/** @param {import("./look.js").Property} property */
async function valueOf(property) {
  if ("number" in property) return property.number;
  if ("vector" in property) return [...property.vector];
  if ("color" in property) return [...colorOf(property.color), property.color[3]];
  if (!property.texture) return WHITE;
  const texture = textures.get(property.texture) ?? loadTexture(property);
  textures.set(property.texture, texture);
  return texture;
}

/**
 * Changes a property of a material, as `setProperty(mesh.material, "rim_width", { number: 0.4 })` does.
 * @param {THREE.ShaderMaterial} material
 * @param {string} name
 * @param {import("./look.js").Property} property
 */
export async function setProperty(material, name, property) {
  material.uniforms[name].value = await valueOf(property);
}

/** @param {Properties} properties */
export async function uniformsOf(properties) {
  const entries = Object.entries(properties).map(async ([name, property]) => [name, { value: await valueOf(property) }]);
  return /** @type {Uniforms} */ ({ ...frame, ...Object.fromEntries(await Promise.all(entries)) });
}

/**
 * Tells the shaders of the picture that is being drawn.
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Camera} camera
 */
export function describeFrame(renderer, camera) {
  renderer.getCurrentViewport(frame.viewport.value);
  if (camera instanceof THREE.PerspectiveCamera || camera instanceof THREE.OrthographicCamera) {
    frame.planes.value.set(camera.near, camera.far);
  }
}

/**
 * @param {string} look the GLSL of a look, if any
 * @param {string} pass `SURFACE`, `OUTLINE` or `NORMALS`
 * @param {THREE.ShaderMaterialParameters} settings
 */
export function materialOf(look, pass, { defines, uniforms, ...settings }) {
  const isLit = pass !== "NORMALS";
  const material = new THREE.ShaderMaterial({
    ...settings,
    defines: { ...defines, [pass]: "", USE_TANGENT: "", USE_UV1: "", USE_UV2: "", USE_UV3: "" },
    uniforms: { ...(isLit && THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog])), ...uniforms },
    vertexShader: stages.vertex(library, pass === "OUTLINE" ? look : ""),
    fragmentShader: stages.fragment(library, look),
    lights: isLit,
    fog: isLit,
  });
  material.onBeforeRender = (renderer, _scene, camera) => describeFrame(renderer, camera);
  return material;
}

/**
 * `toon`, with the paint of a material that the export does not know.
 * @param {Toon} toon
 * @param {THREE.Material} own
 * @returns {Toon}
 */
function painted(toon, own) {
  const cutoff = { number: own.alphaTest, range: /** @type {[number, number]} */ ([0, 1]) };
  return {
    ...toon,
    name: own.name,
    alpha: own.transparent ? "blend" : own.alphaTest > 0 ? "mask" : "opaque",
    cull: own.side === THREE.DoubleSide ? "off" : "back",
    writesDepth: own.depthWrite,
    outline: own.transparent ? null : toon.outline,
    properties: { ...toon.properties, cutoff },
  };
}

/**
 * @param {Toon} known
 * @param {THREE.Material & { color?: THREE.Color, map?: THREE.Texture | null }} [own] gives the colour and the texture
 * @returns {Promise<Suit>}
 */
export async function suitOf(known, own) {
  const toon = own ? painted(known, own) : known;
  const uniforms = await uniformsOf(toon.properties);
  if (own) {
    uniforms.base_color.value = [...(own.color ?? [1, 1, 1]), own.opacity];
    uniforms.base_texture.value = own.map ?? WHITE;
  }
  const isBlended = toon.alpha === "blend";
  const defines = { CUT_OUT: toon.alpha === "mask", BLENDED: isBlended, NO_INK: !toon.takesInk };
  const look = (toon.alpha === "mask" && !("cutoff" in known.properties) ? "uniform float cutoff;\n" : "") + shaders[toon.shader];
  const shared = { name: toon.name, uniforms, defines, side: SIDES[toon.cull], vertexColors: toon.vertexColors };
  const surface = materialOf(look, "SURFACE", { ...shared, transparent: isBlended, depthWrite: toon.writesDepth });
  surface.shadowSide = THREE.DoubleSide;
  if (toon.alpha !== "opaque") {
    // three.js cuts a shadow out by these.
    Object.assign(surface, { map: uniforms.base_texture.value, alphaTest: isBlended ? 0.5 : uniforms.cutoff.value });
  }
  surface.userData.normals = materialOf(look, "NORMALS", { ...shared, visible: !isBlended });
  const transparent = toon.outline?.blended ?? false;
  const outline = materialOf(look, "OUTLINE", {
    ...shared,
    defines: { ...defines, BLENDED: transparent },
    side: THREE.BackSide,
    visible: toon.outline !== null,
    transparent,
  });
  return { toon, surface, outline };
}
