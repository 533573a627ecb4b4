// Times draws: by a timer query where the driver has one that works, and otherwise by waiting for them.

import type { Timing } from '../device.js';
import { until } from '../tasks.js';
import type { Context } from './context.js';
import { readNow } from './read.js';
import { Texture } from './texture.js';

/** The two timer extensions share these numbers. */
const TIME_ELAPSED = 0x88bf;
const GPU_DISJOINT = 0x8fbb;
const QUERY_RESULT = 0x8866;
const QUERY_RESULT_AVAILABLE = 0x8867;
/** The draws have finished by then, so a result that takes longer is not coming. */
const PATIENCE_MILLISECONDS = 250;

type Queries = Pick<WebGL2RenderingContext, 'createQuery' | 'beginQuery' | 'endQuery' | 'deleteQuery'> & {
  getQueryParameter(query: WebGLQuery, name: number): unknown;
};

interface WebGl1Queries {
  createQueryEXT: Queries['createQuery'];
  beginQueryEXT: Queries['beginQuery'];
  endQueryEXT: Queries['endQuery'];
  deleteQueryEXT: Queries['deleteQuery'];
  getQueryObjectEXT: Queries['getQueryParameter'];
}

function queriesOf({ gl, gl2 }: Context): Queries | undefined {
  if (gl2) return gl2.getExtension('EXT_disjoint_timer_query_webgl2') ? gl2 : undefined;
  const extension = gl.getExtension('EXT_disjoint_timer_query') as WebGl1Queries | null;
  if (!extension) return undefined;
  return {
    createQuery: () => extension.createQueryEXT(),
    beginQuery: extension.beginQueryEXT.bind(extension),
    endQuery: extension.endQueryEXT.bind(extension),
    deleteQuery: extension.deleteQueryEXT.bind(extension),
    getQueryParameter: extension.getQueryObjectEXT.bind(extension),
  };
}

export class DrawTimer {
  /** Reading it waits for the draws before it. Their own outputs may be half floats, which not all drivers read. */
  private readonly marker: Texture;
  private queries: Queries | undefined;

  constructor(private readonly context: Context) {
    this.marker = new Texture(context, { type: 'float32', width: 1, height: 1 });
    this.queries = queriesOf(context);
  }

  async time(draw: (repetition: number) => void, times: number): Promise<Timing> {
    const { context } = this;
    const { gl } = context;
    const queries = times > 0 ? this.queries : undefined;
    const query = queries?.createQuery();
    if (query) {
      // Asking clears the flag.
      gl.getParameter(GPU_DISJOINT);
      queries?.beginQuery(TIME_ELAPSED, query);
    }
    const start = performance.now();
    for (let i = 0; i < times; i++) {
      draw(i);
      // Or a driver that works in tiles would drop each draw that the next one covers.
      gl.flush();
    }
    if (query) queries?.endQuery(TIME_ELAPSED);
    Texture.bindFramebuffer([this.marker]);
    context.setScissor(undefined);
    gl.clear(gl.COLOR_BUFFER_BIT);
    readNow(context, this.marker);
    const waited = performance.now() - start;
    const measured = queries && query ? await this.resultOf(queries, query) : 0;
    context.requireAlive();
    return measured > 0 ? { milliseconds: measured, method: 'timerQuery' } : { milliseconds: waited, method: 'sync' };
  }

  dispose(): void {
    this.marker.dispose();
  }

  /** In milliseconds, or zero if the GPU's clock was disturbed or gave no answer. */
  private async resultOf(queries: Queries, query: WebGLQuery): Promise<number> {
    const deadline = performance.now() + PATIENCE_MILLISECONDS;
    const isReady = (): boolean => Boolean(queries.getQueryParameter(query, QUERY_RESULT_AVAILABLE));
    await until(() => isReady() || performance.now() > deadline);
    if (!isReady()) this.queries = undefined;
    const isSound = isReady() && !this.context.gl.getParameter(GPU_DISJOINT);
    const nanoseconds = isSound ? Number(queries.getQueryParameter(query, QUERY_RESULT)) : 0;
    queries.deleteQuery(query);
    return nanoseconds / 1e6;
  }
}
