// Asks a browser to keep this site's storage until the user clears it.

/** Whether it will. Firefox asks the user, and this waits for the answer. A worker can only learn what its page got. */
export async function askToPersist(): Promise<boolean> {
  const { storage } = navigator as { storage?: Partial<StorageManager> };
  try {
    return (await (storage?.persist?.() ?? storage?.persisted?.())) ?? false;
  } catch {
    return false;
  }
}
