// Tries each back end in the calling thread, and reports what it did. It loads on demand.

import type { BackendReport, DeviceReport } from '../base/types/device.js';
import type { Backend } from '../base/types/model.js';
import type { Device } from '../backends/device.js';
import { type DeviceOptions, GPU_BACKENDS, openDevice } from '../backends/open.js';
import { GpuRefusal } from '../backends/refusal.js';
import { surveyWebGl } from '../backends/webgl/survey.js';
import { loadCore } from '../base/core/load.js';
import { nodeModule } from '../base/core/node.js';
import { HomegradError } from '../base/errors.js';
import { mathRefusal, testMath } from './self-test.js';

export async function inspectLocalDevice(): Promise<DeviceReport> {
  // A file that cannot be fetched is the caller's to hear of, and says nothing about the device.
  await loadCore('training');
  const backends: BackendReport[] = [];
  // One at a time, since a browser allows few contexts and evicts a model's to make room.
  for (const backend of [...GPU_BACKENDS, 'wasm' as const]) backends.push(await inspectBackend(backend));
  const host = typeof document !== 'undefined' ? 'page' : nodeModule('node:os') ? 'node' : 'worker';
  return { host, backends };
}

async function inspectBackend(backend: Backend): Promise<BackendReport> {
  const report: BackendReport = { backend, usable: false };
  try {
    if (backend === 'webgl1' || backend === 'webgl2') Object.assign(report, surveyWebGl(backend));
    await withDevice(backend, { threads: 'default' }, async (device) => {
      const { software = false, maxInputs, maxOutputs, maxTextureSize, maxBufferBytes } = device.target;
      const limits = {
        inputs: maxInputs,
        outputs: maxOutputs,
        textureSize: maxTextureSize,
        bufferBytes: maxBufferBytes,
      };
      report.device = device.description;
      report.software = software;
      report.limits = Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit !== undefined));
      report.math = await testMath(device);
      const refusal = mathRefusal(device, report.math);
      if (refusal) throw refusal;
      report.float16 = await withDevice(backend, { half: true }, ({ target }) => !!target.halfStorage).catch(
        () => false,
      );
    });
    report.usable = true;
  } catch (error) {
    if (!(error instanceof HomegradError)) throw error;
    report.obstacle = error instanceof GpuRefusal ? error.obstacle : error.message;
  }
  return report;
}

async function withDevice<T>(
  backend: Backend,
  options: DeviceOptions,
  use: (device: Device) => T | Promise<T>,
): Promise<T> {
  const { device } = await openDevice(backend, options);
  try {
    return await use(device);
  } finally {
    device.dispose();
  }
}
