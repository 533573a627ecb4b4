// Where the library's own files are. Each URL is spelled out in the one form that bundlers follow and rewrite.

import type { CoreName } from './module.js';

export type FileLocations = Record<CoreName | 'helper', string>;

let given: FileLocations | undefined;

/** Before version 8, Vite's development server moves our scripts to a folder of its own and leaves the rest behind. */
export function locate(file: URL): string {
  return file.href.replace('/.vite/deps/', '/homegrad/dist/');
}

export function fileLocations(): FileLocations {
  return (
    given ?? {
      training: locate(new URL('./training.wasm', import.meta.url)),
      tools: locate(new URL('./tools.wasm', import.meta.url)),
      tables: locate(new URL('./tables.wasm', import.meta.url)),
      data: locate(new URL('./data.wasm', import.meta.url)),
      pipeline: locate(new URL('./pipeline.wasm', import.meta.url)),
      series: locate(new URL('./series.wasm', import.meta.url)),
      images: locate(new URL('./images.wasm', import.meta.url)),
      sites: locate(new URL('./sites.wasm', import.meta.url)),
      report: locate(new URL('./report.wasm', import.meta.url)),
      federation: locate(new URL('./federation.wasm', import.meta.url)),
      // Vite would turn so small a file into a data URL, which a Content-Security-Policy may not allow in a worker.
      helper: locate(new URL('./helper.js?no-inline', import.meta.url)),
    }
  );
}

/** For the worker. Bundlers copy its script without reading it, so only the page knows where they put the rest. */
export function setFileLocations(locations: FileLocations): void {
  given = locations;
}
