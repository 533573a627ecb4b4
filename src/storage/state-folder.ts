// Where a user's budgets and identities are kept under Node.

/** Node's modules are reached through this, without an import, which would trouble bundlers. */
export function nodeProcess(): NodeJS.Process | undefined {
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  return process?.getBuiltinModule ? (process as NodeJS.Process) : undefined;
}

/** It does not depend on the working folder, or changing that would refill a budget. */
export function stateFolder(node: NodeJS.Process): string {
  const path = node.getBuiltinModule('node:path');
  const home = (): string => node.getBuiltinModule('node:os').homedir();
  const { HOMEGRAD_STATE: own, XDG_STATE_HOME: xdg, LOCALAPPDATA: windows } = node.env;
  if (own) return path.isAbsolute(own) ? own : path.join(home(), own);
  const system = [xdg, windows].find((folder) => folder && path.isAbsolute(folder));
  return path.join(system ?? path.join(home(), '.local', 'state'), 'homegrad');
}
