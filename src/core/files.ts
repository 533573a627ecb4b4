// Where the library's own files are. Each URL is spelled out in the one form that bundlers follow and rewrite.

/** The core's wasm modules, each built from core/abi/<name>_module.cpp. */
export type CoreName = 'training' | 'data';

export type CoreLocations = Record<CoreName, string>;

let given: CoreLocations | undefined;

export function coreLocations(): CoreLocations {
  return (
    given ?? {
      training: new URL('./training.wasm', import.meta.url).href,
      data: new URL('./data.wasm', import.meta.url).href,
    }
  );
}

/** For the worker. Bundlers copy its script without reading it, so only the page knows where they put the rest. */
export function setCoreLocations(locations: CoreLocations): void {
  given = locations;
}
