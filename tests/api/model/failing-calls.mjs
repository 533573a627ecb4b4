// Calls that fail, for Node and for a page. Each is made from this file, which its error's stack must therefore name.

const SPEC = { input: [2], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };
const WRONG = { shape: [1, 3], data: new Float32Array(3) };

export async function predictWrongly({ createModel }, options) {
  const model = await createModel(SPEC, { backend: 'wasm', ...options });
  // Not awaited, so no engine could find this frame by following the promises.
  void model.predict(WRONG);
}

/** The error of each of the calls that `owner` has, by name. None is left out, so each must refuse one of these. */
export async function failuresOf(owner, names = Object.keys(owner)) {
  const failures = {};
  for (const name of names.filter((name) => typeof owner[name] === 'function' && name !== 'HomegradError')) {
    for (const parameters of [[], [WRONG, WRONG], [7, 7], [{}, {}]]) {
      try {
        await owner[name](...parameters);
      } catch (error) {
        if (failures[name]?.name !== 'HomegradError') failures[name] = { name: error.name, stack: error.stack };
      }
    }
  }
  return failures;
}

/** Every method refuses once its model is gone. */
export async function failuresOfModel({ createModel }, options) {
  const model = await createModel(SPEC, { backend: 'wasm', ...options });
  await model.dispose();
  return failuresOf(model);
}
