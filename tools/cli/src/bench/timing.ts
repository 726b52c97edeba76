import type { Communicator } from '@ccl/core';
import { median } from '../statistics.js';

const WARM_UP_MS = 100;
/** The runtime is still compiling during a job's first measurement, so that one warms up until either is reached. */
const FIRST_WARM_UP = { calls: 30_000, ms: 2000 };
/** On threads the whole path is JavaScript, and a new size can have much of it compiled again. */
export const THREAD_WARM_UP_MS = 500;
const warmed = new WeakSet<Timer>();
const BATCHES = 5;
const BATCH_MS = 10;
const MAX_CALLS = 2 ** 18;

/** Without `iters`, the number of calls follows from their time. */
export interface Timing {
  readonly warmupIters?: number | undefined;
  readonly iters?: number | undefined;
  /** How long each measurement warms up for, without `iters`. */
  readonly warmUpMs?: number | undefined;
}

/** What the ranks need to time a call together. */
type Timer = Pick<Communicator, 'barrier' | 'allReduce'>;

type Call = () => Promise<unknown>;

/** The slowest rank's milliseconds for `calls` calls, each awaited before the next. */
async function timeBatch(comm: Timer, call: Call, calls: number): Promise<number> {
  await comm.barrier();
  const start = performance.now();
  for (let i = 0; i < calls; i++) await call();
  const { output } = await comm.allReduce(Float64Array.of(performance.now() - start), { op: 'max' });
  return output[0];
}

/** Warms up while growing the batch until it is long enough to time, and gives the batch's size. */
async function warmUp(comm: Timer, call: Call, leastMs: number): Promise<number> {
  let callsDue = warmed.has(comm) ? 0 : FIRST_WARM_UP.calls;
  warmed.add(comm);
  let calls = 2;
  // A slow early batch, before the runtime has compiled the call, must not fix the batch's size.
  for (let spentMs = 0, isShort = true; isShort || spentMs < (callsDue > 0 ? FIRST_WARM_UP.ms : leastMs); ) {
    const ms = await timeBatch(comm, call, calls);
    spentMs += ms;
    callsDue -= calls;
    isShort = ms < BATCH_MS && calls < MAX_CALLS;
    if (isShort) calls *= 2;
  }
  return calls;
}

/** The mean of `iters` calls, or that of the median batch. It is the same on every rank. */
export async function microsecondsPerCall(
  comm: Timer,
  call: Call,
  { warmupIters, iters, warmUpMs = WARM_UP_MS }: Timing = {},
): Promise<number> {
  await timeBatch(comm, call, warmupIters ?? (iters ? 5 : 0));
  if (iters) return (1000 * (await timeBatch(comm, call, iters))) / iters;
  const calls = await warmUp(comm, call, warmUpMs);
  const samples: number[] = [];
  while (samples.length < BATCHES) samples.push((1000 * (await timeBatch(comm, call, calls))) / calls);
  return median(samples);
}

/** The time in which the ranks' GPUs read and write as many bytes by plain device-to-device copies, one for each rank. */
export async function copyMicroseconds(comm: Communicator, touchedBytes: number, timing: Timing): Promise<number> {
  const alone = await comm.subgroup([comm.rank]);
  const [from, to] = [0, 1].map(() => comm.device.alloc('u8', Math.ceil(touchedBytes / 2)));
  const us = await microsecondsPerCall(comm, alone.prepare('broadcast', from, { output: to }).start, timing);
  for (const buffer of [from, to]) buffer.free();
  await alone.close();
  return us;
}
