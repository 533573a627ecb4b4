// The headers that the studio's files are sent with, by its server and by its service worker alike.

/** A model's file is redirected from huggingface.co to that site's storage hosts. */
const MODEL_HOSTS = 'https://huggingface.co https://*.huggingface.co https://*.hf.co';

const OWN_ORIGIN = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "img-src 'self' blob: data:",
  "media-src 'self' blob:",
  "object-src 'none'",
  "frame-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Only the page downloads a model. A worker can reach no other origin at all. */
export const PAGE_POLICY = `${OWN_ORIGIN}; connect-src 'self' ${MODEL_HOSTS}`;

const TYPES: Record<string, string | undefined> = {
  css: 'text/css',
  csv: 'text/csv; charset=utf-8',
  html: 'text/html; charset=utf-8',
  js: 'text/javascript',
  png: 'image/png',
  svg: 'image/svg+xml',
  wasm: 'application/wasm',
  webmanifest: 'application/manifest+json',
};

export function headersFor(path: string): Record<string, string> {
  const extension = path.slice(path.lastIndexOf('.') + 1);
  return {
    'Content-Type': TYPES[extension] ?? 'application/octet-stream',
    'Content-Security-Policy': `${extension === 'html' ? PAGE_POLICY : OWN_ORIGIN}; frame-ancestors 'none'`,
    // These two isolate the page, which threads need.
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': 'no-cache',
  };
}
