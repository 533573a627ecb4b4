// The sample data, which the build puts beside the page. The service worker keeps each file once it has been used.

import { HomegradError } from 'homegrad';

export async function sampleFile(name: string): Promise<File> {
  try {
    const response = await fetch(`samples/${name}`);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new File([await response.blob()], name);
  } catch (cause) {
    const message = `could not fetch the sample ${name} (${(cause as Error).message}); its first use needs a connection`;
    throw new HomegradError('storageUnavailable', message, { cause });
  }
}
