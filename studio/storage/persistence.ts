// Whether the browser has promised to keep this site's storage. Without that, it may clear it.

import { signal } from '@preact/signals';

/** Only a secure context has it. */
const storage = (navigator as Partial<Navigator>).storage as Partial<StorageManager> | undefined;

export const isPersistent = signal(false);

const note = (answer: Promise<boolean> | undefined): void =>
  void answer?.then((isGranted) => (isPersistent.value = isGranted), reportError);

note(storage?.persisted?.());

/** Firefox asks the user, so nothing waits for the answer. */
export const askToPersist = (): void => note(storage?.persist?.());
