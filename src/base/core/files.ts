// Where the library's own files are. Each URL is spelled out in the one form that bundlers follow and rewrite.

/** The core's wasm modules, each built from core/abi/<name>_module.cpp. */
export type CoreName =
  | 'training'
  | 'series'
  | 'agreement'
  | 'arrays'
  | 'score'
  | 'encode'
  | 'data'
  | 'sheet'
  | 'exchange'
  | 'doctor'
  | 'privacy'
  | 'masks'
  | 'federation'
  | 'keypoints'
  | 'image';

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
      data: locate(new URL('./data.wasm', import.meta.url)),
      sheet: locate(new URL('./sheet.wasm', import.meta.url)),
      score: locate(new URL('./score.wasm', import.meta.url)),
      encode: locate(new URL('./encode.wasm', import.meta.url)),
      doctor: locate(new URL('./doctor.wasm', import.meta.url)),
      privacy: locate(new URL('./privacy.wasm', import.meta.url)),
      federation: locate(new URL('./federation.wasm', import.meta.url)),
      masks: locate(new URL('./masks.wasm', import.meta.url)),
      series: locate(new URL('./series.wasm', import.meta.url)),
      agreement: locate(new URL('./agreement.wasm', import.meta.url)),
      arrays: locate(new URL('./arrays.wasm', import.meta.url)),
      image: locate(new URL('./image.wasm', import.meta.url)),
      keypoints: locate(new URL('./keypoints.wasm', import.meta.url)),
      exchange: locate(new URL('./exchange.wasm', import.meta.url)),
      // Vite would turn so small a file into a data URL, which a Content-Security-Policy may not allow in a worker.
      helper: locate(new URL('./helper.js?no-inline', import.meta.url)),
    }
  );
}

/** For the worker. Bundlers copy its script without reading it, so only the page knows where they put the rest. */
export function setFileLocations(locations: FileLocations): void {
  given = locations;
}
