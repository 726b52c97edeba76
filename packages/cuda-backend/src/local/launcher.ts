import type { Flight } from '../gpu/flight.js';
import type { Flights } from '../gpu/flights.js';
import type { Gpu } from '../gpu/gpu.js';
import { streamsOf } from '../gpu/ordering.js';
import type { Track } from '../gpu/track.js';
import { GpuBuffer } from '../memory/buffer.js';
import type { Pins } from '../memory/pinned.js';
import { extentsOf, keepPinned } from '../step.js';
import { type Entrant, type Part, trace } from './dataflow.js';
import { Schedule } from './schedule.js';

const REMEMBERED_CALLS = 256;
/** A graph keeps its working memory, so a call that needs more than this is launched anew each time. */
const GRAPH_WORKING_BYTES = 1 << 20;

interface Replay {
  readonly schedule: Schedule;
  readonly graph: bigint;
  latest?: Flight;
}

/** Runs calls whose parts have all arrived. One that comes again with the same buffers is replayed as a CUDA graph. */
export class Launcher {
  /** By the parts' numbers: null for a call that has come once. */
  private readonly seen = new Map<string, Replay | null>();

  constructor(
    private readonly flights: Flights,
    private readonly pins: Pins,
  ) {}

  start(entrants: readonly Entrant[]): Flight {
    const extents = entrants.flatMap(({ part }) => extentsOf(part, this.pins));
    const orderings = entrants.flatMap((entrant) => streamsOf(entrant.orderings));
    const flight = this.flights.start(entrants[0].part.gpu, { extents, orderings });
    for (const { part } of entrants) keepPinned(part, this.pins, flight);
    return flight;
  }

  /** Puts a call on its flight. It has to wait for the GPUs only if there are ordinary arrays, and then gives a promise. */
  enqueue(parts: readonly Part[], flight: Flight): Promise<void> | undefined {
    const { gpu, stream } = flight.lead;
    const isOnGpus = parts.every(({ input, output }) => input instanceof GpuBuffer && output instanceof GpuBuffer);
    // A graph's kernels cannot be guarded.
    const key = isOnGpus && !flight.charter.isGuarded ? parts.map(({ id }) => id).join() : undefined;
    const known = key === undefined ? undefined : this.seen.get(key);
    const schedule = known?.schedule ?? new Schedule(gpusOf(parts), trace(parts, this.pins));
    const fitsGraph = key !== undefined && schedule.workingBytes <= GRAPH_WORKING_BYTES;
    if (fitsGraph && known !== undefined) {
      const replay = known ?? replayOf(schedule);
      this.seen.set(key, replay);
      replay.latest = flight;
      return void gpu.driver.launchGraph(gpu.index, stream, replay.graph);
    }
    if (fitsGraph) this.remember(key);
    flight.onDrained(() => schedule.giveBack());
    schedule.borrow();
    const tracks = new Map(schedule.gpus.map((each) => [each, each === gpu ? flight.lead : flight.branch(each)]));
    if (schedule.needsHost) return runStaged(schedule, flight.lead, tracks);
    for (let round = 0; round < schedule.rounds; round++) enqueueRound(schedule, round, flight.lead, tracks);
    return undefined;
  }

  private remember(key: string): void {
    if (this.seen.set(key, null).size <= REMEMBERED_CALLS) return;
    const [[oldest, replay]] = this.seen;
    this.seen.delete(oldest);
    replay?.latest?.over.then(() => {
      replay.schedule.gpus[0].holdings.release(replay.graph);
      replay.schedule.giveBack();
    });
  }
}

/** The GPUs of the ranks, and any other that holds one of their buffers. */
function gpusOf(parts: readonly Part[]): Gpu[] {
  const holders = parts
    .flatMap(({ input, output }) => [input, output])
    .flatMap((memory) => (memory instanceof GpuBuffer ? memory.allocation.gpu : []));
  return [...new Set([...parts.map(({ gpu }) => gpu), ...holders])];
}

function replayOf(schedule: Schedule): Replay {
  const [lead] = schedule.gpus;
  schedule.borrow();
  const levels = schedule.launchesOf(0).map((level) => level.map(({ gpu, launch }) => ({ device: gpu.index, launch })));
  return { schedule, graph: lead.hold(lead.driver.createGraph(lead.index, levels), 'destroyGraph') };
}

/** Each level starts after what is on the lead, and ends there. */
function enqueueRound(schedule: Schedule, round: number, lead: Track, tracks: ReadonlyMap<Gpu, Track>): void {
  for (const level of schedule.launchesOf(round)) {
    for (const track of tracks.values()) track.follow(lead);
    for (const { gpu, launch } of level) tracks.get(gpu)?.launch(launch);
    for (const track of tracks.values()) lead.follow(track);
  }
}

async function runStaged(schedule: Schedule, lead: Track, tracks: ReadonlyMap<Gpu, Track>): Promise<void> {
  for (let round = 0; round < schedule.rounds; round++) {
    schedule.stage(round);
    enqueueRound(schedule, round, lead, tracks);
    await lead.finished();
    lead.check();
    schedule.deliver(round);
  }
}
