import type { Backend, HostDevice } from '@ccl/core';
import { type BackendOptions, communicatorOf, settingsOf } from '@ccl/core/backend';
import {
  ARRIVALS,
  checkChoice,
  checkInteger,
  checkList,
  invalid,
  LONGEST_TIMER_MS,
  read,
  readOptions,
  type Trace,
  variable,
  welcomed,
  writeTrace,
} from '@ccl/core/internal';
import { Cluster, type ClusterOptions } from './cluster.js';
import { SimulatedEndpoint } from './endpoint.js';
import { checkFaults, type Fault, returnsIn } from './faults/fault.js';
import type { JobRecord } from './replay/read-record.js';
import { openingsOf } from './replay/read-record.js';
import { replayOf } from './replay/replay.js';
import { checkLibrary, place, placeAnywhere, withRoomFor } from './topology/placement.js';
import { MAX_RANKS } from './topology/read.js';
import type { Library, Topology } from './topology/topology.js';

/** The options of {@link simulator}. */
export interface SimulatorOptions extends BackendOptions {
  readonly ranks: number;
  /** Integers that pick the interleaving of the ranks' steps. Empty, the default, is first come, first served. */
  readonly schedule?: readonly number[] | undefined;
  /**
   * By default every send waits for its receive and every collective for all ranks, so that a program which could hang
   * does. With `'drawn'` the schedule decides, call by call, whether a small send is eager and whether a call finishes
   * as soon as it can, as on a real backend.
   */
  readonly eager?: false | 'drawn' | undefined;
  readonly faults?: readonly Fault[] | undefined;
  /** How many newcomers wait for `grow` from the start. `run` gives their results after those of the first ranks. */
  readonly newcomers?: number | undefined;
  /** A preset's name, or a topology. Transfers then take virtual time, and `'auto'` picks what is quickest on it. */
  readonly topology?: Topology | string | undefined;
  /** Whose times are modelled. NCCL sends the partial sums of small floats as they are, and ccl, the default, as f32. */
  readonly library?: Library | undefined;
  /**
   * With `false`, buffers from `device.alloc` have a length and no memory. Calls on them are checked, matched and timed, so
   * that a large model's step fits in a small machine. Typed arrays still carry values.
   */
  readonly values?: boolean | undefined;
  /**
   * How long every rank must wait, with nothing moving, before that is a `DEADLOCK`. The default is 100. Raise it for
   * programs that overlap calls with I/O.
   */
  readonly deadlockMs?: number | undefined;
  /** What each rank's device can allocate, in bytes or as in `'16 GiB'`. The default is the topology's, or no limit. */
  readonly memory?: number | string | undefined;
  /** Makes it an error to close with a device buffer that has not been freed. */
  readonly requireFree?: boolean | undefined;
  /** A file for the job's trace, or a function that is given it, once all ranks have closed. `CCL_TRACE` is the default. */
  readonly trace?: string | ((trace: Trace) => void) | undefined;
}

/** The options of {@link simulator} for a replay. The record decides all else. */
export interface ReplayOptions {
  /** What `readRecord` gives. */
  readonly replay: JobRecord;
  /** If it is given, it must be the record's. */
  readonly ranks?: number | undefined;
}

const OPTIONS = [
  'ranks',
  'replay',
  'schedule',
  'eager',
  'faults',
  'newcomers',
  'topology',
  'library',
  'values',
  'deadlockMs',
  'memory',
  'requireFree',
  'trace',
  'timeoutMs',
  'maxMessageBytes',
];

/**
 * Simulated devices in this process. Each runs the plans that real backends run, step by step, on its own memory. The
 * same `schedule` and `faults` replay the same run. It is stricter than a real backend: calls in an order that could
 * hang do so at any size, and a buffer that a pending call writes holds poison. With `replay` it runs the ranks of a real
 * job, and decides alike all that timing decided there. A program that makes other calls then gets `MISMATCH`.
 *
 * @example
 * ```ts
 * await run(simulator({ ranks: 8 }), (comm) => comm.allReduce(Float32Array.of(comm.rank)));
 * await runSettled(simulator({ replay: readRecord('crash') }), program);
 * ```
 */
export function simulator(options: SimulatorOptions | ReplayOptions): Backend<HostDevice> {
  const { replay } = Object(options) as Partial<ReplayOptions>;
  if (replay !== undefined) {
    const backend = replayOf(replay);
    return {
      async open() {
        const { size } = openingsOf(replay)[0][0].head;
        checkChoice('ranks, beside replay,', readOptions(options, ['replay', 'ranks']).ranks ?? size, [size]);
        return backend.open();
      },
    };
  }
  return {
    async open() {
      const { newcomers, ...checked } = checkOptions(options);
      const endpointOf = (rank: number): SimulatedEndpoint => new SimulatedEndpoint(cluster, rank);
      const cluster = new Cluster(checked, (rank, signal) => welcomed(endpointOf(rank), { signal }));
      const comms = Array.from({ length: checked.founders }, (_, rank) => communicatorOf(endpointOf(rank)));
      for (let count = 0; count < newcomers; count++) cluster.lobby.expect(0);
      return Object.defineProperty(comms, ARRIVALS, { value: cluster.lobby.arrivals.map(({ promise }) => promise) });
    },
  };
}

function checkOptions(options: unknown): ClusterOptions & { readonly newcomers: number } {
  const given = readOptions(options, OPTIONS);
  const { ranks, topology, schedule = [], deadlockMs = 100, memory, trace = variable('CCL_TRACE') } = given;
  if (!Array.isArray(schedule) || !checkList('schedule', schedule).every(Number.isSafeInteger))
    throw invalid('schedule', 'a list of integers', schedule);
  if (trace !== undefined && typeof trace !== 'string' && typeof trace !== 'function')
    throw invalid('trace', 'a path or a function', trace);
  const first = topology === undefined ? placeAnywhere(ranks) : place(topology, ranks ?? NaN, given.library);
  const newcomers = checkInteger('newcomers', given.newcomers ?? 0, 0, MAX_RANKS);
  const placement = withRoomFor(first, newcomers + returnsIn(given.faults));
  checkLibrary(given.library);
  return {
    placement,
    founders: first.ranks,
    newcomers,
    hasTopology: topology !== undefined,
    hasValues: checkChoice('values', given.values ?? true, [true, false]),
    settings: settingsOf(given),
    schedule: [...schedule],
    isDrawn: checkChoice('eager', given.eager ?? false, [false, 'drawn']) === 'drawn',
    faults: checkFaults(given.faults ?? [], placement.ranks),
    deadlockMs: deadlockMs === Infinity ? deadlockMs : checkInteger('deadlockMs', deadlockMs, 0, LONGEST_TIMER_MS),
    memoryBytes: memory === undefined ? (placement.memoryBytes ?? Infinity) : read.size('memory', memory),
    requireFree: checkChoice('requireFree', given.requireFree ?? false, [true, false]),
    onTrace: typeof trace === 'string' ? (made) => writeTrace(trace, made) : (trace as ClusterOptions['onTrace']),
  };
}
