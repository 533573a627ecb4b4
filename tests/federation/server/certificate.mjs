// Self-signed certificates, made with openssl for one test run.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { scratchFolder } from '../../support/scratch.mjs';

/** `names` is a subjectAltName. Gives `{ tls, certFile, keyFile }`. */
export function certificateFor(names) {
  const folder = scratchFolder();
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test'.split(' ');
  const files = ['-out', certFile, '-keyout', keyFile];
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${names}`, ...files], { stdio: 'pipe' });
  return { tls: { cert: readFileSync(certFile), key: readFileSync(keyFile) }, certFile, keyFile };
}
