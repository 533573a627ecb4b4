// Trains in a process that remembers nothing yet, with the model options in its argument, and prints the outcome.

import { train } from './problem.mjs';

console.log(JSON.stringify(await train(JSON.parse(process.argv[2]))));
