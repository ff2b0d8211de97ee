// Keeps outlines from tearing at hard edges and seams. `dress` calls this for meshes that did not come from inkcel.
import { BufferAttribute, Vector3 } from "three";

/** @typedef {import("three").BufferGeometry} BufferGeometry */

/** Marks a vertex as welded, and by its sign as part of a closed piece. */
const MARK = 2048;
/** At a sharper corner the outline would grow a spike. */
const LONGEST = 2;

/**
 * @param {BufferGeometry} geometry
 * @param {string} name
 * @param {number} vertex
 */
const vectorAt = (geometry, name, vertex) => new Vector3().fromBufferAttribute(geometry.getAttribute(name), vertex);

/**
 * For each geometry, the number of the place at which each vertex is.
 * @param {BufferGeometry[]} geometries
 */
function placesOf(geometries) {
  const sizes = geometries.map((geometry) => {
    geometry.computeBoundingSphere();
    return geometry.boundingSphere?.radius ?? 0;
  });
  const cell = Math.max(...sizes, 1e-20) / 2 ** 19;
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const places = geometries.map((geometry) =>
    Array.from({ length: geometry.getAttribute("position").count }, (_, vertex) => {
      const key = vectorAt(geometry, "position", vertex).divideScalar(cell).round().addScalar(0).toArray().join();
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      return numbers.get(key) ?? 0;
    }),
  );
  return { places, count: numbers.size };
}

/**
 * Gives all vertices at one place one normal, which is stored in `uv2` and `uv3` in each one's own tangent space.
 * @param {BufferGeometry[]} geometries the pieces of one mesh
 */
export function weld(geometries) {
  const { places, count } = placesOf(geometries);
  const sums = Array.from({ length: count }, () => ({ normal: new Vector3(), angle: 0 }));
  const parents = Array.from(sums.keys());
  const pieceOf = (/** @type {number} */ place) => {
    while (parents[place] !== place) place = parents[place] = parents[parents[place]];
    return place;
  };
  /** On a closed piece each edge is walked once each way, which leaves 0 here. @type {Map<number, number>} */
  const edges = new Map();
  geometries.forEach((geometry, index) => {
    const corners = geometry.index?.array ?? Array.from(places[index].keys());
    for (let corner = 0; corner < corners.length; corner++) {
      const [here, next, last] = [0, 1, 2].map((step) => corners[corner - (corner % 3) + ((corner + step) % 3)]);
      const [ahead, behind] = [next, last].map((other) =>
        vectorAt(geometry, "position", other).sub(vectorAt(geometry, "position", here)).normalize(),
      );
      const [from, to] = [places[index][here], places[index][next]];
      const normal = new Vector3().crossVectors(ahead, behind).normalize();
      // Each face counts by its angle here.
      const angle = normal.lengthSq() > 0 ? ahead.angleTo(behind) : 0;
      sums[from].normal.addScaledVector(normal, angle);
      sums[from].angle += angle;
      const edge = Math.min(from, to) * count + Math.max(from, to);
      edges.set(edge, (edges.get(edge) ?? 0) + Math.sign(to - from));
      parents[pieceOf(from)] = pieceOf(to);
    }
  });
  const open = new Set([...edges].filter(([, walks]) => walks !== 0).map(([edge]) => pieceOf(edge % count)));

  geometries.forEach((geometry, index) => {
    const own = geometry.getAttribute("tangent");
    const tangents = new BufferAttribute(new Float32Array(4 * places[index].length), 4);
    const [first, second] = [0, 1].map(() => new BufferAttribute(new Float32Array(2 * places[index].length), 2));
    places[index].forEach((place, vertex) => {
      const normal = vectorAt(geometry, "normal", vertex).normalize();
      const any = Math.abs(normal.x) < 0.7 ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0);
      const tangent = (own ? vectorAt(geometry, "tangent", vertex) : any).projectOnPlane(normal).normalize();
      const sign = own?.getW(vertex) ?? 1;
      const { normal: sum, angle } = sums[place];
      const welded = sum.clone().setLength(Math.min(angle / (sum.length() || 1), LONGEST));
      tangents.setXYZW(vertex, tangent.x, tangent.y, tangent.z, sign);
      first.setXY(vertex, welded.dot(tangent), sign * welded.dot(normal.clone().cross(tangent)));
      second.setXY(vertex, welded.dot(normal), open.has(pieceOf(place)) ? -MARK : MARK);
    });
    geometry.setAttribute("tangent", tangents).setAttribute("uv2", first).setAttribute("uv3", second);
  });
}
