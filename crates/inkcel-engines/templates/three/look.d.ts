/** sRGB from 0 to 1, with alpha. */
export type Rgba = [number, number, number, number];

export interface TextureProperty {
  /** A file in `textures`. With none it is white. */
  texture: string | null;
  /** Whether it holds colours, and not numbers. */
  colors: boolean;
  wrap: ("repeat" | "clamp" | "mirror")[];
  filter: "linear" | "nearest";
  mipmaps: boolean;
}

export type Property = { number: number; range: [number, number] } | { vector: number[] } | { color: Rgba } | TextureProperty;

/** By the names of their uniforms. */
export type Properties = Record<string, Property>;

export interface Toon {
  /** That of the glTF material whose place it takes. */
  name: string;
  /** Among `shaders`. */
  shader: number;
  alpha: "opaque" | "mask" | "blend";
  cull: "back" | "front" | "off";
  queue: number;
  writesDepth: boolean;
  castsShadow: boolean;
  takesShadow: boolean;
  takesInk: boolean;
  vertexColors: boolean;
  outline: { blended: boolean; welded: boolean } | null;
  properties: Properties;
}

export const library: string;
export const shaders: string[];
export const materials: Toon[];
export const ink: { shader: string; properties: Properties } | null;
