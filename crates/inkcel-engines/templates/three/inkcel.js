// Gives a loaded glTF model the look of this export.
//
//   import { dress, Ink } from "./inkcel.js";
//   await dress(gltf.scene);
//   const ink = await Ink.load();
//   ink.render(renderer, scene, camera); // in place of renderer.render(scene, camera)
import { InstancedMesh, Mesh } from "three";
import { materials } from "./look.js";
import { suitOf } from "./materials.js";
import { weld } from "./weld.js";

export { Ink } from "./ink.js";
export { frame, setProperty } from "./materials.js";
export { weld };

/** @typedef {import("./materials.js").Suit} Suit */

/** The toon material with the commonest shader. One that the export does not know starts from that. */
function commonest() {
  const users = (/** @type {number} */ shader) => materials.filter((toon) => toon.shader === shader).length;
  return materials.reduce((best, toon) => (users(toon.shader) > users(best.shader) ? toon : best));
}

/**
 * A second mesh that moves as `mesh` does.
 * @param {Mesh} mesh
 * @param {import("three").Material[] | import("three").Material} material
 */
function outlineOf(mesh, material) {
  const outline = mesh.clone(false);
  outline.name = "";
  outline.material = material;
  outline.position.set(0, 0, 0);
  outline.quaternion.identity();
  outline.scale.set(1, 1, 1);
  outline.updateMatrix();
  outline.morphTargetInfluences = mesh.morphTargetInfluences;
  if (mesh instanceof InstancedMesh && outline instanceof InstancedMesh) outline.instanceMatrix = mesh.instanceMatrix;
  outline.castShadow = false;
  // Drawn after the surface, most of it is hidden before it is shaded.
  outline.renderOrder = mesh.renderOrder + 0.5;
  outline.userData = { isOutline: true };
  return outline;
}

/**
 * Gives each mesh in and below `root` the toon material of its own material's name, and an outline if that has one.
 * A material of another name keeps its colour and its texture, in the export's commonest look.
 * @param {import("three").Object3D} root
 * @returns {Promise<Suit[]>} once their textures have loaded
 */
export async function dress(root) {
  /** @type {Mesh[]} */
  const meshes = [];
  root.traverse((node) => {
    if (node instanceof Mesh && !node.userData.isOutline && !node.userData.isDressed) meshes.push(node);
  });
  /** @type {Map<string | import("three").Material, Promise<Suit>>} */
  const suits = new Map();
  const suitFor = (/** @type {import("three").Material} */ own) => {
    const toon = materials.find(({ name }) => name === own.name);
    const suit = suits.get(toon?.name ?? own) ?? (toon ? suitOf(toon) : suitOf(commonest(), own));
    suits.set(toon?.name ?? own, suit);
    return suit;
  };
  const dressed = meshes.map(async (mesh) => {
    const worn = await Promise.all([mesh.material].flat().map(suitFor));
    const oneOrAll = (/** @type {import("three").Material[]} */ all) => (Array.isArray(mesh.material) ? all : all[0]);
    if (!mesh.geometry.hasAttribute("normal")) mesh.geometry.computeVertexNormals();
    mesh.material = oneOrAll(worn.map((suit) => suit.surface));
    mesh.castShadow = worn.some(({ toon }) => toon.castsShadow);
    mesh.receiveShadow = worn.some(({ toon }) => toon.takesShadow);
    mesh.renderOrder += worn[0].toon.queue;
    mesh.userData.isDressed = true;
    if (worn.some(({ toon }) => toon.outline)) mesh.add(outlineOf(mesh, oneOrAll(worn.map((suit) => suit.outline))));
    return worn.some(({ toon }) => toon.outline?.welded) && !mesh.geometry.hasAttribute("uv3") ? [mesh] : [];
  });
  // The pieces of one glTF mesh, a mesh for each material, are the children of one group.
  const isPiece = (/** @type {Mesh} */ mesh) => mesh.parent?.type === "Group" && mesh.matrix.equals(mesh.matrix.clone().identity());
  const wholes = Map.groupBy((await Promise.all(dressed)).flat(), (mesh) => (isPiece(mesh) ? mesh.parent : mesh));
  wholes.forEach((pieces) => weld(pieces.map((mesh) => mesh.geometry)));
  return Promise.all(suits.values());
}
