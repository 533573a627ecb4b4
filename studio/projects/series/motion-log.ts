// The sample to classify: a simulated accelerometer, worn by people who each move in their own way.

import { type CsvCell, writeCsv } from 'homegrad/data';

const SUBJECTS = 6;
const RATE = 20; // Hz
const GRAVITY = 9.81;
const BOUTS = 8;

/** Beats a second, the swing along x, y and z in m/s², and the lean in radians. */
const ACTIVITIES = [
  { name: 'resting', beat: 0.3, swing: [0.1, 0.1, 0.1], lean: 0.1 },
  { name: 'walking', beat: 1.8, swing: [1.4, 0.8, 2.4], lean: 0.1 },
  { name: 'running', beat: 2.8, swing: [3, 1.6, 6], lean: 0.2 },
  { name: 'cycling', beat: 1.3, swing: [2.2, 1.6, 1], lean: 0.5 },
];

/** CSV, the same at every call. */
export function motionLog(): string {
  let state = 7;
  const random = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  const around = (middle: number, spread: number): number => middle + spread * (random() + random() - 1);

  const rows: CsvCell[][] = [];
  for (let subject = 0; subject < SUBJECTS; subject++) {
    const [pace, vigour, tilt] = [around(1, 0.15), around(1, 0.25), around(0, 0.12)];
    let [tick, phase] = [0, 0];
    for (let bout = 0; bout < BOUTS; bout++) {
      const { name, beat, swing, lean } = ACTIVITIES[(subject + bout * (subject % 2 ? 1 : 3)) % ACTIVITIES.length];
      for (const end = tick + around(5, 2) * RATE; tick < end; tick++) {
        phase += (2 * Math.PI * around(beat * pace, 0.2)) / RATE;
        const still = [GRAVITY * Math.sin(lean + tilt), 0, GRAVITY * Math.cos(lean + tilt)];
        const waves = [Math.sin(phase + 1), Math.sin(phase / 2), Math.sin(phase) + 0.3 * Math.sin(2 * phase)];
        const readings = waves.map((wave, axis) => around(still[axis] + vigour * swing[axis] * wave, 0.6).toFixed(2));
        rows.push([`person ${subject + 1}`, (tick / RATE).toFixed(2), ...readings, name]);
      }
    }
  }
  return writeCsv(['subject', 'seconds', 'x', 'y', 'z', 'activity'], rows);
}
