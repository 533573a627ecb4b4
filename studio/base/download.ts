// Hands a file to the user.

/** Long enough for a "Save as" dialog to have begun reading. */
const KEEP_MILLISECONDS = 60_000;

export function download(name: string, contents: Blob | BlobPart): void {
  const href = URL.createObjectURL(contents instanceof Blob ? contents : new Blob([contents]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}
