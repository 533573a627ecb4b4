// Node's own modules, reached without an import, which would trouble bundlers.

/** The part of a `worker_threads` worker or port that the library uses. */
export interface NodePort {
  on(event: 'message' | 'error' | 'exit', listener: (value: never) => void): void;
  postMessage(message: unknown): void;
}

interface NodeModules {
  'node:fs/promises': { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };
  'node:process': { versions: { v8: string } };
  'node:os': { availableParallelism(): number };
  'node:worker_threads': {
    Worker: new (script: URL, options: { execArgv: string[] }) => NodePort & { unref(): void; terminate(): unknown };
    parentPort: NodePort | null;
  };
}

/** Gives nothing in a browser. */
export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  return process?.getBuiltinModule?.(name) as NodeModules[Name] | undefined;
}
