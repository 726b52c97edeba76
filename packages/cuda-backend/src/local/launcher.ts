import type { Gpu } from '../gpu.js';
import { GpuBuffer } from '../memory.js';
import { type Part, trace } from './dataflow.js';
import { Schedule } from './schedule.js';

const REMEMBERED_CALLS = 256;
/** A graph keeps its working memory, so a call that needs more than this is launched anew each time. */
const GRAPH_WORKING_BYTES = 1 << 20;

interface Replay {
  readonly schedule: Schedule;
  readonly graph: bigint;
  /** The latest launch. */
  running: Promise<void>;
}

/** Runs calls whose parts have all arrived. One that comes again with the same buffers is replayed as a CUDA graph. */
export class Launcher {
  /** By the parts' numbers: null for a call that has come once. */
  private readonly seen = new Map<string, Replay | null>();

  /** `onEnqueued` is called once later calls may be put on the streams. There is no host wait, except for typed arrays. */
  async run(parts: readonly (Part & { readonly id: number })[], onEnqueued: () => void): Promise<void> {
    const key = parts.map(({ id }) => id).join();
    const known = this.seen.get(key);
    if (known) return this.replay(known, onEnqueued);
    const schedule = new Schedule(gpusOf(parts), trace(parts));
    schedule.borrow();
    const fitsGraph = !schedule.needsHost && schedule.workingBytes <= GRAPH_WORKING_BYTES;
    if (fitsGraph && known === null) {
      const replay = { schedule, graph: capture(schedule), running: Promise.resolve() };
      this.seen.set(key, replay);
      return this.replay(replay, onEnqueued);
    }
    if (fitsGraph) this.remember(key);

    schedule.gather();
    for (let round = 0; round < schedule.rounds; round++) {
      schedule.enqueue(round);
      if (!schedule.needsHost) continue;
      await schedule.lead.finished();
      schedule.deliver(round);
    }
    const finished = schedule.needsHost ? undefined : schedule.lead.finished();
    onEnqueued();
    await finished;
    schedule.giveBack();
  }

  private replay(replay: Replay, onEnqueued: () => void): Promise<void> {
    const { lead } = replay.schedule;
    replay.schedule.gather();
    lead.driver.launchGraph(lead.index, lead.stream, replay.graph);
    replay.running = lead.finished();
    const { running } = replay;
    onEnqueued();
    return running;
  }

  private remember(key: string): void {
    if (this.seen.set(key, null).size <= REMEMBERED_CALLS) return;
    const [[oldest, replay]] = this.seen;
    this.seen.delete(oldest);
    const discard = ({ schedule, graph }: Replay) => {
      schedule.lead.release(graph);
      schedule.giveBack();
    };
    // After a failure, closing releases it.
    replay?.running.then(
      () => discard(replay),
      () => {},
    );
  }
}

/** The GPUs of the ranks, and any other that holds one of their buffers. */
function gpusOf(parts: readonly Part[]): Gpu[] {
  const holders = parts
    .flatMap(({ input, output }) => [input, output])
    .flatMap((memory) => (memory instanceof GpuBuffer ? memory.allocation.gpu : []));
  return [...new Set([...parts.map(({ gpu }) => gpu), ...holders])];
}

function capture(schedule: Schedule): bigint {
  const { lead } = schedule;
  const end = () => lead.hold(lead.driver.endCapture(lead.index, lead.stream), 'destroyGraph');
  lead.driver.beginCapture(lead.index, lead.stream);
  try {
    schedule.enqueue(0);
  } catch (error) {
    // A stream is of no use until its capture has ended, even a broken one, which ends with an error of its own.
    try {
      end();
    } catch {}
    throw error;
  }
  return end();
}
