import type { Rgba } from "./look.js";

export type Point = [number, number, number];

export interface Light {
  kind: "directional" | "point" | "spot";
  position: Point;
  /** The direction towards it. */
  from: Point;
  followsCamera: boolean;
  color: Rgba;
  energy: number;
  /** At 0 it never ends. */
  range: number;
  angle: number;
  softness: number;
  shadow: boolean;
}

declare const scene: {
  size: [number, number];
  /** The pixels along the side of one that is drawn. */
  enlarge: number;
  antialias: boolean;
  background: Rgba;
  /** Of a ball that holds the model. */
  center: Point;
  radius: number;
  /** A camera that has a `height` has no perspective. */
  camera: { position: Point; target: Point; up: Point; fov: number; height: number | null; near: number; far: number };
  lights: Light[];
  ambient: { above: Rgba; below: Rgba; energy: number };
  fog: { color: Rgba; start: number; end: number } | { color: Rgba; density: number } | null;
  ground: { color: Rgba; height: number } | null;
  clip: string | null;
};
export default scene;
