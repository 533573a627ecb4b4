// Starts one of the library's scripts as a worker, whichever origin it comes from.

/** The blob that stands in for each script of another origin. It is a line long, and serves every later start. */
const loaders = new Map<string, string>();

export function spawn(script: string, name: string): Worker {
  if (new URL(script).origin !== location.origin && !loaders.has(script)) {
    // A worker's script must come from the page's origin, but it may import from any.
    const loader = new Blob([`import ${JSON.stringify(script)};`], { type: 'text/javascript' });
    loaders.set(script, URL.createObjectURL(loader));
  }
  return new Worker(loaders.get(script) ?? script, { type: 'module', name });
}
