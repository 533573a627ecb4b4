// Lets Dawn find an adapter on a Linux machine with no GPU: it refuses Mesa's lavapipe, and takes Chromium's SwiftShader.

import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { findBrowser } from '../../tools/setup/browsers.mjs';

/** Call it before `backend: 'webgpu'` in Node. Child processes inherit it, and a driver that is already named stays. */
export function prepareDawn() {
  if (process.platform !== 'linux' || process.env.VK_ICD_FILENAMES) return;
  const folders = [dirname(realpathSync(findBrowser('chromium'))), '/usr/lib/chromium', '/usr/lib64/chromium-browser'];
  const driver = folders.map((folder) => join(folder, 'vk_swiftshader_icd.json')).find(existsSync);
  if (driver) process.env.VK_ICD_FILENAMES = driver;
}
