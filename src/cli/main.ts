#!/usr/bin/env node
// The `homegrad` command: finds the subcommand, runs it, and turns its failure into a message and an exit code.

import { readFile } from 'node:fs/promises';
import { HomegradError } from '../index.js';
import { type Command, helpFor, parse, table } from './command.js';
import { device } from './device.js';
import { evaluate } from './evaluate.js';
import { exportCommand } from './export.js';
import { ExitCode, Failure, usageError } from './failure.js';
import { federate } from './federate.js';
import { inspect } from './inspect.js';
import { hasWorkToSave } from './interruption.js';
import { join } from './join.js';
import { predict } from './predict.js';
import { studio } from './studio.js';
import { print, warn } from './terminal.js';
import { train } from './train.js';

const COMMANDS: readonly Command[] = [inspect, train, evaluate, predict, exportCommand, device, studio, federate, join];

function overview(): string {
  return `homegrad trains neural networks on this machine.

Usage: homegrad COMMAND [options]

Commands:
${table(COMMANDS.map(({ name, operands, summary }) => [[name, ...operands].join(' '), summary]))}

Run "homegrad COMMAND --help" for a command's options, or "homegrad --version" for the version.`;
}

async function version(): Promise<string> {
  // This runs as dist/cli.js.
  const manifest = await readFile(new URL('../package.json', import.meta.url), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

async function main([name, ...args]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return print(await version());
  if (name === '--help' || name === '-h') return print(overview());
  if (name === 'help') return main([...args.slice(0, 1), '--help']);
  if (name === undefined) throw new Failure(`expected a command\n\n${overview()}`, ExitCode.usage);

  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (!command) throw usageError(`expected a command (${COMMANDS.map((c) => c.name).join(', ')}) but got "${name}"`);
  if (args.includes('--help') || args.includes('-h')) return print(helpFor(command));
  return command.run(parse(command, args));
}

// A reader that has seen enough, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') {
    warn(`cannot write the output: ${error.message}`);
    process.exitCode ||= ExitCode.failed;
  }
  if (!hasWorkToSave()) process.exit();
});
// Training must outlive whatever shows its progress.
process.stderr.on('error', () => undefined);

try {
  await main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof Failure || error instanceof HomegradError)) throw error;
  warn(error.message);
  process.exitCode = error instanceof Failure ? error.exitCode : ExitCode.failed;
}
