// Times an exported page, and then the same page with three.js's own toon material and outline.
import * as THREE from "three";
import { OutlineEffect } from "three/addons/effects/OutlineEffect.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * The median milliseconds of a frame of each.
 * @param {typeof import("../../crates/inkcel-engines/templates/three/page.js")} page
 * @param {number} frames
 */
export async function compare({ camera, draw, gltf, renderer, scene }, frames) {
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
  const median = (/** @type {() => void} */ paint) => {
    const times = Array.from({ length: frames + 2 }, () => {
      const start = performance.now();
      paint();
      gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return performance.now() - start;
    });
    return times.slice(2).sort((a, b) => a - b)[frames >> 1];
  };
  const ours = median(() => draw(0));

  const plain = (await new GLTFLoader().loadAsync("model.glb")).scene;
  plain.traverse((node) => {
    if (!(node instanceof THREE.Mesh)) return;
    node.material = new THREE.MeshToonMaterial({ color: node.material.color, map: node.material.map });
    node.castShadow = node.receiveShadow = true;
  });
  scene.remove(gltf.scene).add(plain);
  const effect = new OutlineEffect(renderer);
  const shadowed = median(() => effect.render(scene, camera));
  scene.traverse((node) => (node.castShadow = false));
  return { ours, shadowed, plain: median(() => effect.render(scene, camera)) };
}
