// A pole hinged on a cart, with the equations and constants of Barto, Sutton and Anderson (1983).

const [GRAVITY, CART_MASS, POLE_MASS, HALF_LENGTH, FORCE, SECONDS] = [9.8, 1, 0.1, 0.5, 10, 0.02];

/** @typedef {number[]} State The cart's position and speed, and the pole's angle and its rate. */

/** @param {() => number} random @returns {State} */
export const startState = (random) => Array.from({ length: 4 }, () => (random() - 0.5) / 10);

/** Pushes the cart left (0) or right (1). @param {State} state @param {number} action @returns {State} */
export function push([position, speed, angle, rate], action) {
  const [sin, cos, mass] = [Math.sin(angle), Math.cos(angle), CART_MASS + POLE_MASS];
  const drive = ((action ? FORCE : -FORCE) + POLE_MASS * HALF_LENGTH * rate ** 2 * sin) / mass;
  const turning = (GRAVITY * sin - cos * drive) / (HALF_LENGTH * (4 / 3 - (POLE_MASS * cos ** 2) / mass));
  const acceleration = drive - (POLE_MASS * HALF_LENGTH * turning * cos) / mass;
  return [position + SECONDS * speed, speed + SECONDS * acceleration, angle + SECONDS * rate, rate + SECONDS * turning];
}

/** Whether the cart has left the track, or the pole leans by over 12 degrees. @param {State} state */
export const hasFallen = ([position, , angle]) => Math.abs(position) > 2.4 || Math.abs(angle) > Math.PI / 15;
