// Shows the model under the scene's camera and lights. Drag to orbit; the panel plays clips and changes properties.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { GUI } from "three/addons/libs/lil-gui.module.min.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { dress, frame, Ink, setProperty } from "./inkcel.js";
import * as look from "./look.js";
import { colorOf } from "./materials.js";
import settings from "./scene.js";

const center = new THREE.Vector3(...settings.center);
const drawn = settings.size.map((side) => Math.ceil(side / settings.enlarge));

function makeCamera() {
  const { position, target, up, fov, height, near, far } = settings.camera;
  const aspect = drawn[0] / drawn[1];
  const camera = height
    ? new THREE.OrthographicCamera((-aspect * height) / 2, (aspect * height) / 2, height / 2, -height / 2, near, far)
    : new THREE.PerspectiveCamera(fov, aspect, near, far);
  camera.position.set(...position);
  camera.up.set(...up);
  camera.lookAt(...target);
  camera.up.set(0, 1, 0);
  return camera;
}

/**
 * A light, and what keeps it in its place.
 * @param {import("./scene.js").Light} own
 * @param {THREE.Camera} camera
 */
function makeLight(own, camera) {
  const color = colorOf(own.color);
  const intensity = Math.PI * own.energy;
  const from = new THREE.Vector3(...own.from);
  const { radius } = settings;
  // Toon light has no inverse square.
  const light = {
    directional: () => new THREE.DirectionalLight(color, intensity),
    point: () => new THREE.PointLight(color, intensity, own.range, 0),
    spot: () => new THREE.SpotLight(color, intensity, own.range, THREE.MathUtils.degToRad(own.angle), own.softness, 0),
  }[own.kind]();
  light.castShadow = own.shadow;
  light.position.set(...own.position);
  const far = light instanceof THREE.DirectionalLight ? 8 * radius : light.position.distanceTo(center) + 6 * radius;
  Object.assign(light.shadow.camera, { near: radius / 20, far });
  light.shadow.mapSize.setScalar(Math.min(THREE.MathUtils.ceilPowerOfTwo(Math.max(...drawn, 512)), 2048));
  light.shadow.normalBias = (5 * radius) / light.shadow.mapSize.x;
  light.shadow.radius = 0;
  if (light instanceof THREE.SpotLight) light.target.position.copy(light.position).sub(from);
  if (light instanceof THREE.DirectionalLight) {
    Object.assign(light.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius });
    light.target.position.copy(center);
  }
  const aim = () => {
    if (!(light instanceof THREE.DirectionalLight)) return;
    const way = own.followsCamera ? from.clone().applyQuaternion(camera.quaternion) : from;
    light.position.copy(center).addScaledVector(way, 2 * radius);
  };
  return { nodes: "target" in light ? [light, light.target] : [light], aim };
}

function makeScene() {
  const { ambient, fog, ground, radius } = settings;
  const scene = new THREE.Scene();
  scene.add(new THREE.HemisphereLight(colorOf(ambient.above), colorOf(ambient.below), Math.PI * ambient.energy));
  if (fog && "density" in fog) scene.fog = new THREE.FogExp2(colorOf(fog.color), fog.density);
  if (fog && "start" in fog) scene.fog = new THREE.Fog(colorOf(fog.color), fog.start, fog.end);
  if (ground) {
    const shadow = new THREE.ShadowMaterial({ color: colorOf(ground.color), opacity: ground.color[3] });
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(10 * radius, 10 * radius).rotateX(-Math.PI / 2), shadow);
    floor.position.copy(center).setY(ground.height);
    floor.receiveShadow = true;
    scene.add(floor);
  }
  return scene;
}

/**
 * @param {GUI} folder
 * @param {THREE.ShaderMaterial} material
 * @param {import("./look.js").Properties} properties
 */
function showProperties(folder, material, properties) {
  for (const [name, property] of Object.entries(properties)) {
    const changed = () => setProperty(material, name, property);
    if ("number" in property) folder.add(property, "number", ...property.range).name(name).onChange(changed);
    if ("color" in property) folder.addColor(property, "color").name(name).onChange(changed);
  }
  folder.close();
}

const renderer = new THREE.WebGLRenderer({ antialias: settings.antialias, alpha: true, preserveDrawingBuffer: true });
renderer.setSize(drawn[0], drawn[1], false);
renderer.setClearColor(colorOf(settings.background), settings.background[3]);
renderer.shadowMap.enabled = settings.lights.some((light) => light.shadow);
if (settings.enlarge > 1) renderer.domElement.style.width = `${drawn[0] * settings.enlarge}px`;

const camera = makeCamera();
const scene = makeScene();
const lights = settings.lights.map((light) => makeLight(light, camera));
const gltf = await new GLTFLoader().loadAsync(new URL("model.glb", import.meta.url).href);
const suits = await dress(gltf.scene);
const ink = await Ink.load();
// A clip may carry a skinned mesh out of the bounds that it has at rest.
gltf.scene.traverse((node) => (node.frustumCulled &&= !(node instanceof THREE.SkinnedMesh)));
scene.add(gltf.scene, ...lights.flatMap((light) => light.nodes));

const mixer = new THREE.AnimationMixer(gltf.scene);
/** @param {string} name */
function play(name) {
  mixer.stopAllAction();
  const clip = gltf.animations.find((own) => own.name === name);
  if (clip) mixer.clipAction(clip).play();
}
play(settings.clip ?? "");

document.querySelector("#waiting")?.replaceWith(renderer.domElement);
const turn = camera.quaternion.clone();
const orbit = new OrbitControls(camera, renderer.domElement);
orbit.target.set(...settings.camera.target);
camera.quaternion.copy(turn);
const panel = new GUI({ container: document.body, title: document.title });
if (gltf.animations.length > 0) {
  // The panel takes a name for markup, so it is given numbers, and its list is filled in as text.
  const names = ["", ...gltf.animations.map((clip) => clip.name)];
  const chosen = { clip: names.indexOf(settings.clip ?? "") };
  const list = panel.add(chosen, "clip", [...names.keys()]).onChange(() => {
    play(names[chosen.clip]);
    list.domElement.querySelector(".lil-display, .display")?.replaceChildren(names[chosen.clip]);
  });
  list.domElement.querySelectorAll("option").forEach((option, index) => option.replaceChildren(names[index]));
  list.domElement.querySelector(".lil-display, .display")?.replaceChildren(names[chosen.clip]);
}
for (const { toon, surface } of suits) {
  const folder = panel.addFolder("");
  folder.$title.replaceChildren(toon.name);
  showProperties(folder, surface, toon.properties);
}
if (ink.material && look.ink) showProperties(panel.addFolder("lines"), ink.material, look.ink.properties);

/** @param {number} seconds since the page began to play */
export function draw(seconds) {
  mixer.update(seconds - frame.seconds.value);
  frame.seconds.value = seconds;
  lights.forEach((light) => light.aim());
  ink.render(renderer, scene, camera);
}

draw(0);
const start = performance.now();
renderer.setAnimationLoop(() => draw((performance.now() - start) / 1000));

export { camera, gltf, renderer, scene };
