// `npm test` has minutes, so it takes a few rows of each large matrix. `npm run verify` runs every test file that imports
// this one again, with all the rows.

export const FULL = process.env.HOMEGRAD_TESTS === 'full';

/** The cases of every run, and then those of a full one. */
export const cases = (always, ...more) => (FULL ? [...always, ...more] : always);

/** Every nth case, or in a full run all of them. */
export const everyNth = (n, all) => all.filter((_, index) => FULL || index % n === 0);
