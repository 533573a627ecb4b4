// Draws stick figures with known joints. It needs no canvas, so it runs alike in a page, a worker and Node.

/** Left and right are the figure's own. It faces the viewer, so its left is on the picture's right. */
export const JOINTS = [
  'head',
  'neck',
  'hip',
  ...['elbow', 'hand', 'knee', 'foot'].flatMap((joint) => [`left_${joint}`, `right_${joint}`]),
];

/**
 * @typedef {{ x: number, y: number }} Point In pixels from the picture's top left corner.
 * @typedef {{ width: number, height: number, data: Uint8ClampedArray<ArrayBuffer> }} Picture RGBA, as in ImageData.
 * @typedef {(low: number, high: number) => number} Between
 * @typedef {{ width?: number, height?: number, look?: number }} FigureOptions
 */

/**
 * A linear congruential generator, whose output is mixed so that neighbouring seeds are unrelated.
 * @param {number} seed
 * @returns {Between}
 */
function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x85ebca6b);
    return low + ((high - low) * ((mixed ^ (mixed >>> 13)) >>> 0)) / 2 ** 32;
  };
}

/**
 * Paints a line with round, smooth ends.
 * @param {Picture} picture
 * @param {Point} from
 * @param {Point} to
 * @param {number} radius
 * @param {number[]} colour
 */
function stroke({ width, height, data }, from, to, radius, colour) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const span = (/** @type {'x' | 'y'} */ axis, /** @type {number} */ size) => [
    Math.max(0, Math.floor(Math.min(from[axis], to[axis]) - radius - 1)),
    Math.min(size, Math.max(from[axis], to[axis]) + radius + 1),
  ];
  const [[left, right], [top, bottom]] = [span('x', width), span('y', height)];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const [px, py] = [x + 0.5 - from.x, y + 0.5 - from.y];
      const along = Math.min(1, Math.max(0, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
      const cover = Math.min(1, radius + 0.5 - Math.sqrt((px - along * dx) ** 2 + (py - along * dy) ** 2));
      const at = 4 * (y * width + x);
      for (let c = 0; c < 3 && cover > 0; c++) data[at + c] += cover * (colour[c] - data[at + c]);
    }
  }
}

/**
 * A pose that lies inside the picture, and the figure's height.
 * @param {Between} between
 * @param {number} width
 * @param {number} height
 */
function choosePose(between, width, height) {
  const size = between(0.6, 0.8) * Math.min(width, height);
  const lean = between(-0.25, 0.25);
  /** @type {(from: Point, angle: number, length: number) => Point} An angle of 0 points down the body. */
  const reach = ({ x, y }, angle, length) => ({
    x: x + size * length * Math.sin(angle + lean),
    y: y + size * length * Math.cos(angle + lean),
  });
  /** @type {Record<string, Point>} */
  const points = { hip: { x: 0, y: 0 } };
  points.neck = reach(points.hip, Math.PI, 0.32);
  points.head = reach(points.neck, Math.PI + between(-0.3, 0.3), 0.13);
  for (const [side, sign] of Object.entries({ left: 1, right: -1 })) {
    const [arm, leg] = [between(0.4, 2.2), between(0.1, 0.8)];
    points[`${side}_elbow`] = reach(points.neck, sign * arm, 0.22);
    points[`${side}_hand`] = reach(points[`${side}_elbow`], sign * (arm + between(-0.6, 1.2)), 0.2);
    points[`${side}_knee`] = reach(points.hip, sign * leg, 0.24);
    points[`${side}_foot`] = reach(points[`${side}_knee`], sign * (leg + between(-0.6, 0.2)), 0.24);
  }
  const margin = 0.08 * size;
  for (const [axis, extent] of /** @type {const} */ ([
    ['x', width],
    ['y', height],
  ])) {
    const values = Object.values(points).map((point) => point[axis]);
    const shift = between(margin - Math.min(...values), extent - margin - Math.max(...values));
    for (const point of Object.values(points)) point[axis] += shift;
  }
  return { points, size };
}

/**
 * A pose that is `share` of the way from one to another.
 * @param {ReturnType<typeof choosePose>} from
 * @param {ReturnType<typeof choosePose>} to
 * @param {number} share
 */
function blend(from, to, share) {
  const mix = (/** @type {number} */ a, /** @type {number} */ b) => a + share * (b - a);
  /** @type {Record<string, Point>} */
  const points = {};
  for (const [joint, { x, y }] of Object.entries(from.points)) {
    points[joint] = { x: mix(x, to.points[joint].x), y: mix(y, to.points[joint].y) };
  }
  return { points, size: mix(from.size, to.size) };
}

/**
 * A shaded wall with a few things on it.
 * @param {Between} between
 * @param {number} width
 * @param {number} height
 * @returns {Picture}
 */
function drawRoom(between, width, height) {
  const pale = () => [between(140, 250), between(140, 250), between(140, 250)];
  const picture = { width, height, data: new Uint8ClampedArray(4 * width * height).fill(255) };
  const [top, bottom] = [pale(), pale()];
  for (let i = 0; i < width * height; i++) {
    const down = Math.floor(i / width) / height;
    for (let c = 0; c < 3; c++) picture.data[4 * i + c] = top[c] + down * (bottom[c] - top[c]);
  }
  const anywhere = () => ({ x: between(0, width), y: between(0, height) });
  for (let i = 0; i < 5; i++) stroke(picture, anywhere(), anywhere(), between(0.01, 0.08) * width, pale());
  return picture;
}

/**
 * Draws the figure of a whole number `seed`, and gives a frame for `readKeypoints`. Each seed has its own pose, room and
 * clothes. Figures with the same `look` share the room and the clothes, like frames from one camera. A seed between
 * two whole numbers gives a pose between theirs, so a rising one moves the figure.
 *
 * @param {number} seed
 * @param {FigureOptions} [options]
 * @returns {{ image: Picture, points: Record<string, Point> }}
 */
export function drawFigure(seed, { width = 160, height = 120, look = seed } = {}) {
  const whole = Math.floor(seed);
  const [posing, styling] = [generator(2 * whole), generator(2 * Math.floor(look) + 1)];
  const image = drawRoom(styling, width, height);
  const next = choosePose(generator(2 * whole + 2), width, height);
  const { points, size } = blend(choosePose(posing, width, height), next, seed - whole);
  const dark = () => [styling(0, 130), styling(0, 130), styling(0, 130)];
  const [shirt, trousers] = [dark(), dark()];
  const tone = styling(0.5, 1);
  const skin = [210 * tone, 140 * tone, 100 * tone];
  const build = size * styling(0.028, 0.04);

  /** @type {(from: string, to: string, radius: number, colour: number[]) => void} */
  const limb = (from, to, radius, colour) => stroke(image, points[from], points[to], radius * build, colour);
  for (const side of ['left', 'right']) {
    limb('hip', `${side}_knee`, 1.2, trousers);
    limb(`${side}_knee`, `${side}_foot`, 1, trousers);
  }
  limb('neck', 'head', 0.8, skin);
  limb('neck', 'hip', 1.9, shirt);
  limb('head', 'head', 2.2, skin);
  for (const side of ['left', 'right']) {
    limb('neck', `${side}_elbow`, 1, shirt);
    limb(`${side}_elbow`, `${side}_hand`, 0.85, shirt);
    limb(`${side}_hand`, `${side}_hand`, 1.1, skin);
  }
  // A camera's noise.
  for (let i = 0; i < image.data.length; i++) if (i % 4 < 3) image.data[i] += posing(-6, 6);
  return { image, points: Object.fromEntries(JOINTS.map((joint) => [joint, points[joint]])) };
}
