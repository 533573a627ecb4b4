// A subcommand is a table of operands and flags. Parsing, checking and the help text all come from that table.

import { parseArgs } from 'node:util';
import { nearestName } from '../base/options.js';
import { usageError } from './failure.js';

export interface Flag<T> {
  help: string;
  /** Left out for a switch, which takes no value. */
  value?: {
    placeholder: string;
    /** What a valid value is, for an error message. */
    expected: string;
    /** Gives undefined for text that is not valid. */
    read(text: string): T | undefined;
  };
  fallback: T;
}

/** The values of all flags, by name. One that was not given has its fallback. */
export type Flags = Readonly<Record<string, unknown>>;

export interface Command<Operand extends string = string, Values = Record<string, unknown>> {
  name: string;
  summary: string;
  /** The paragraph under the usage line. */
  details: string;
  /** The last may be optional, as in `[FILE]`. Left out, it is empty. */
  operands: readonly Operand[];
  flags: { [Name in keyof Values]: Flag<Values[Name]> };
  /** More flags, which the help lists under these headings. Several may have the same flag. */
  sections?: Record<string, Record<string, Flag<unknown>>>;
  run(values: Record<Operand, string> & Values): Promise<void>;
}

/** Infers the types that `run` receives from the tables. */
export function defineCommand<const Operand extends string, Values>(command: Command<Operand, Values>): Command {
  return command;
}

/** Gives the operands and the flags' values by name, or throws a usage error. */
export function parse(command: Command, args: string[]): Parameters<Command['run']>[0] {
  const { name, operands, sections = {} } = command;
  const flags = Object.fromEntries([command.flags, ...Object.values(sections)].flatMap((own) => Object.entries(own)));
  const options = Object.fromEntries(
    Object.entries(flags).map(([flag, { value }]) => [flag, { type: value ? 'string' : 'boolean' } as const]),
  );
  // The tokens are checked here, since Node's own messages name neither the choices nor the cure.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const values = Object.fromEntries(Object.entries(flags).map(([flag, { fallback }]) => [flag, fallback]));

  for (const token of tokens.filter((candidate) => candidate.kind === 'option')) {
    if (!Object.hasOwn(flags, token.name)) {
      const known = Object.keys(flags).map((flag) => `--${flag}`);
      const nearest = nearestName(token.name, Object.keys(flags));
      const cure = nearest === undefined ? `it takes ${known.join(', ')}` : `did you mean --${nearest}?`;
      throw usageError(`${name} has no option ${token.rawName}; ${cure}`, name);
    }
    const value = flags[token.name]?.value;
    const text = token.inlineValue || !token.value?.startsWith('--') ? token.value : undefined;
    if (!value && text !== undefined) throw usageError(`${token.rawName} takes no value`, name);
    values[token.name] = value ? (text ? value.read(text) : undefined) : true;
    if (values[token.name] === undefined) {
      throw usageError(`${token.rawName} expects ${value?.expected} but got ${text ? `"${text}"` : 'nothing'}`, name);
    }
  }

  const least = operands.filter((operand) => !operand.startsWith('[')).length;
  if (positionals.length < least || positionals.length > operands.length) {
    const got = positionals.map((text) => `"${text}"`).join(' ') || 'nothing';
    throw usageError(`${name} expects ${operands.join(' and ') || 'no operand'} but got ${got}`, name);
  }
  return {
    ...values,
    ...Object.fromEntries(operands.map((operand, i) => [operand, positionals.at(i) ?? ''])),
  } as Record<string, string>;
}

export function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

/** The flags one to a line, and then the names of those whose lines are among `shown`. */
function listFlags(flags: Command['flags'], shown: Set<string>): string {
  const rows = Object.entries(flags).map(([flag, { help, value, fallback }]): [string, string] => [
    value ? `--${flag} ${value.placeholder}` : `--${flag}`,
    typeof fallback === 'string' || typeof fallback === 'number' ? `${help} (default: ${fallback})` : help,
  ]);
  const again = rows.filter((row) => shown.has(row.join()));
  for (const row of rows) shown.add(row.join());
  const names = again.map(([flag]) => flag.split(' ')[0]).join(', ');
  return [table(rows.filter((row) => !again.includes(row))), names && `  As above: ${names}`]
    .filter(Boolean)
    .join('\n');
}

export function helpFor({ name, operands, details, flags, sections }: Command): string {
  const shown = new Set<string>();
  const lists = Object.entries({ Options: flags, ...sections })
    .filter(([, own]) => Object.keys(own).length > 0)
    .map(([heading, own]) => `${heading}:\n${listFlags(own, shown)}`);
  return [`Usage: homegrad ${[name, ...operands].join(' ')} [options]`, details, ...lists].join('\n\n');
}
