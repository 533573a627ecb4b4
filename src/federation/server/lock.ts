// One coordinator to a folder. Each leaves a file that names its process, and then looks for those of others, so two
// can never both go on. A killed process leaves its file behind, and the next one sees that its owner is gone.

import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { HomegradError } from '../../base/errors.js';

/** The process id, then its birth where the system tells it. */
const LOCK = /^lock-(\d+)-(\w*)-[\w-]+$/;

/** On Linux, what tells a process from a later one with its id: the boot, and the tick at which it started. */
async function birthOf(pid: number): Promise<string> {
  const files = [`/proc/${pid}/stat`, '/proc/sys/kernel/random/boot_id'];
  const [status, boot] = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  if (!status) return '';
  const fields = status.slice(status.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? 'dead' : `${boot.slice(0, 8)}t${fields[19]}`;
}

async function isHeld(path: string, pid: number, birth: string): Promise<boolean> {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
  }
  const now = await birthOf(pid);
  if (birth && now) return birth === now;
  const written = await stat(path).catch(() => undefined);
  return written !== undefined && written.mtimeMs > Date.now() - 1000 * uptime();
}

/** Gives the function that unlocks it. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const own = `lock-${process.pid}-${await birthOf(process.pid)}-${randomUUID()}`;
  const unlock = (): Promise<void> => rm(join(folder, own), { force: true });
  await writeFile(join(folder, own), '', { flag: 'wx', mode: 0o600 });
  for (const name of await readdir(folder)) {
    const [, pid, birth] = (name !== own && LOCK.exec(name)) || [];
    if (!pid) continue;
    const path = join(folder, name);
    if (await isHeld(path, Number(pid), birth)) {
      await unlock();
      const problem = `another coordinator (process ${pid}) is using ${folder}`;
      throw new HomegradError('busy', `${problem}; stop it, or choose another with the option folder`);
    }
    await rm(path, { force: true });
  }
  return unlock;
}
