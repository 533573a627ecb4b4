// The imports into a project. Each is noted in the state until it ends, so one that is cut off can be named later.

import { computed, type ReadonlySignal, signal } from '@preact/signals';

import type { Phrase } from '../base/i18n.js';
import { newId } from './database.js';

export interface Import {
  id: string;
  label: Phrase;
}

export class Imports {
  readonly isUnderWay = computed(() => this.running.value.length > 0);
  readonly cutOff = computed(() => this.noted.value.filter(({ id }) => !this.running.value.includes(id)));

  private readonly running = signal<string[]>([]);
  private readonly noted = computed(() => {
    const { imports } = this.state.value;
    return Array.isArray(imports) ? imports.filter((item: Partial<Import> | null) => item?.label) : [];
  });

  constructor(
    private readonly state: ReadonlySignal<{ imports?: Import[] }>,
    private readonly update: (patch: { imports?: Import[] }) => void,
  ) {}

  async run<T>(label: Phrase, work: () => Promise<T>): Promise<T> {
    const id = newId();
    this.running.value = [...this.running.peek(), id];
    this.update({ imports: [...this.noted.peek(), { id, label }] });
    const before = this.data();
    try {
      const result = await work();
      // The same import, done again to its end, settles one that was cut off.
      for (const earlier of this.cutOff.peek()) if (earlier.label.en === label.en) this.dismiss(earlier.id);
      this.dismiss(id);
      return result;
    } catch (error) {
      // One that was refused whole has left nothing half done.
      if (this.data().every((value, index) => value === before[index])) this.dismiss(id);
      throw error;
    } finally {
      this.running.value = this.running.peek().filter((other) => other !== id);
    }
  }

  dismiss(id: string): void {
    const imports = this.noted.peek().filter((other) => other.id !== id);
    this.update({ imports: imports.length > 0 ? imports : undefined });
  }

  private data(): unknown[] {
    return Object.values({ ...this.state.peek(), imports: undefined });
  }
}
