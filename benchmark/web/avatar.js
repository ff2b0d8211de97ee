// Draws MToon materials with three-vrm.
import { MToonMaterialLoaderPlugin, VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @typedef {[number, number, number]} Point */

/**
 * A square picture of a model at rest under one sun, as a data URL.
 * @param {string} address of a VRM or a GLB file
 * @param {{ side: number, position: Point, target: Point, from: Point, antialias: boolean }} shot
 */
export async function draw(address, { side, position, target, from, antialias }) {
  const Plugin = address.endsWith(".vrm") ? VRMLoaderPlugin : MToonMaterialLoaderPlugin;
  const gltf = await new GLTFLoader().register((parser) => new Plugin(parser)).loadAsync(address);
  if (gltf.userData.vrm) VRMUtils.rotateVRM0(gltf.userData.vrm);
  for (const material of gltf.userData.vrmMToonMaterials ?? []) material.update(0);
  gltf.scene.traverse((node) => (node.frustumCulled = false));
  const sun = new THREE.DirectionalLight("white", Math.PI);
  sun.position.set(...from);
  const camera = new THREE.PerspectiveCamera(30, 1, 0.1, 100);
  camera.position.set(...position);
  camera.lookAt(...target);
  const renderer = new THREE.WebGLRenderer({ antialias });
  renderer.setSize(side, side);
  renderer.setClearColor("#8fa3b8");
  renderer.render(new THREE.Scene().add(gltf.scene, sun), camera);
  return renderer.domElement.toDataURL();
}
