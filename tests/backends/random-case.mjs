// Runs seeded random graphs on a device and compares them with the evaluator. It works in Node and in a page.

const tolerance = (expected) => 1e-4 + 1e-3 * Math.abs(expected);

function mismatch({ name, layout }, actual, expected) {
  if (actual.length !== expected.length) return `${name}: ${actual.length} values instead of ${expected.length}`;
  const close = (index) =>
    actual[index] === expected[index] || Math.abs(actual[index] - expected[index]) <= tolerance(expected[index]);
  const wrong = [...expected.keys()].filter((index) => !close(index));
  if (wrong.length === 0) return undefined;
  const place = (index) => `[${Math.floor(index / layout.columns)}, ${index % layout.columns}]`;
  const examples = wrong.slice(0, 4).map((index) => `${place(index)} is ${actual[index]}, not ${expected[index]}`);
  return `${name} (${layout.rows} x ${layout.columns}): ${wrong.length} of ${expected.length} differ; ${examples.join('; ')}`;
}

async function runCase(device, { program, steps, buffers }) {
  const bound = new Map();
  const executable = await device.load(program);
  try {
    for (const { name, layout, rows, bytes, floats, input = bytes ?? floats } of buffers) {
      const buffer = device.allocate(layout, rows);
      bound.set(name, buffer);
      if (input) buffer.write(input);
    }
    executable.run(bound, steps);
    const checked = buffers.filter(({ expected }) => expected !== undefined);
    if (checked.length === 0) return ['the case expects nothing'];
    const values = await Promise.all(checked.map(({ name }) => bound.get(name).read()));
    return checked.flatMap((buffer, i) => mismatch(buffer, values[i], buffer.expected) ?? []);
  } finally {
    executable.dispose();
    for (const buffer of bound.values()) buffer.dispose();
  }
}

function listing({ graph, program }, withSources) {
  const buffer = (index) => program.buffers[index].name || `t${index}`;
  const calls = program.calls.map(({ kernel, inputs, outputs, arguments: extra }) => {
    const operands = [...inputs.map(buffer), ...extra].join(', ');
    return `${outputs.map(buffer).join(', ')} = k${kernel}:${program.kernels[kernel].name}(${operands})`;
  });
  const sources = withSources ? program.kernels.map(({ source }, index) => `// k${index}\n${source}`) : [];
  const loops = program.loops.map((loop) => JSON.stringify(loop));
  return [graph, ...calls, ...loops, ...sources].join('\n');
}

/** With `tightens`, that limit starts tiny and doubles until the compiler takes the graph. */
function compileCase(core, seed, { tightens, fusion, packing, tiling, schedule, ...target }) {
  for (let doublings = 0; ; doublings++, target[tightens] *= 2) {
    try {
      return core.call('randomCase', { seed, target, fusion, packing, tiling, schedule });
    } catch (error) {
      if (!tightens || error.code !== 'tooLarge' || doublings === 12) throw error;
    }
  }
}

/** A report for each seed that fails. `limits` narrows the target that the compiler is given. */
export async function checkSeeds({ openDevice, CoreModule, testingModule }, { backend, limits, seeds, withSources }) {
  const failures = [];
  let inShards = false;
  let inBlocks = false;
  let core = await CoreModule.instantiate(testingModule);
  let { device } = await openDevice(backend, { threads: limits.threads ?? 1 });
  for (const seed of seeds) {
    let reply;
    let problems;
    try {
      reply = compileCase(core, seed, { ...device.target, ...limits, threads: device.target.threads });
      inShards ||= reply.program.buffers.some(({ shard }) => shard > 0);
      inBlocks ||= reply.program.loops.some(({ blocks }) => blocks > 1);
      problems = await runCase(device, reply);
    } catch (error) {
      problems = [error.message];
      // Either may be damaged, and the later seeds should be judged on their own.
      device.dispose();
      ({ device } = await openDevice(backend, { threads: limits.threads ?? 1 }));
      core = await CoreModule.instantiate(testingModule);
    }
    if (problems.length > 0) failures.push({ seed, problems, listing: reply ? listing(reply, withSources) : '' });
  }
  device.dispose();
  if (limits.tightens && !inShards)
    failures.push({ seed: seeds[0], problems: ['no tensor lay in shards'], listing: '' });
  if (limits.cacheBytes && !inBlocks)
    failures.push({ seed: seeds[0], problems: ['nothing ran in blocks'], listing: '' });
  return failures;
}
