// Names the stages of long work for a profiler, as User Timing measures. docs/profiling.md lists them.

export type Stage =
  | 'reading'
  | 'decoding'
  | 'backbone'
  | 'preparing'
  | 'baselines'
  | 'compiling'
  | 'training'
  | 'validation'
  | 'scoring'
  | 'saving';

export async function timed<T>(stage: Stage, work: () => Promise<T>): Promise<T> {
  const [name, start] = [`homegrad: ${stage}`, performance.now()];
  try {
    return await work();
  } finally {
    performance.measure(name, { start });
    // Observers and profilers have it already, and the timeline's own list has no limit.
    performance.clearMeasures(name);
  }
}
