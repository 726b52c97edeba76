import type { Communicator } from '@ccl/core';
import { bandwidthsOf } from '../operations.js';
import { SIZE_COLUMNS, tableOf } from '../table.js';
import { type TrialSettings, trialOf } from './trial.js';

const WARM_UP_MS = 200;
const BATCHES = 7;
const BATCH_MS = 20;
const MAX_CALLS = 2 ** 18;

export interface Sweep extends TrialSettings {
  readonly sizes: readonly number[];
  readonly json: boolean;
}

const COLUMNS = [...SIZE_COLUMNS, ['wrong', 6], ['of a copy', 10]] as const;

/** The slowest rank's milliseconds for `calls` calls, each awaited before the next. */
async function timeBatch(comm: Communicator, call: () => Promise<unknown>, calls: number): Promise<number> {
  await comm.barrier();
  const start = performance.now();
  for (let i = 0; i < calls; i++) await call();
  const { output } = await comm.allReduce(Float64Array.of(performance.now() - start), { op: 'max' });
  return output[0];
}

/** Warms up while growing the batch until it is long enough to time, and then takes the median batch. */
async function microsecondsPerCall(comm: Communicator, call: () => Promise<unknown>): Promise<number> {
  let calls = 2;
  // A slow early batch, before the runtime has compiled the call, must not fix the batch's size.
  for (let spentMs = 0, isShort = true; isShort || spentMs < WARM_UP_MS; ) {
    const ms = await timeBatch(comm, call, calls);
    spentMs += ms;
    isShort = ms < BATCH_MS && calls < MAX_CALLS;
    if (isShort) calls *= 2;
  }
  const samples: number[] = [];
  while (samples.length < BATCHES) samples.push((1000 * (await timeBatch(comm, call, calls))) / calls);
  return samples.sort((a, b) => a - b)[BATCHES >> 1];
}

/** The time in which the ranks' GPUs read and write as many bytes by plain device-to-device copies, one for each rank. */
async function copyMicroseconds(comm: Communicator, touchedBytes: number): Promise<number> {
  const alone = await comm.subgroup([comm.rank]);
  const [from, to] = [0, 1].map(() => comm.device.alloc('u8', Math.ceil(touchedBytes / 2)));
  const us = await microsecondsPerCall(comm, alone.prepare('broadcast', from, { output: to }).start);
  for (const buffer of [from, to]) buffer.free();
  await alone.close();
  return us;
}

/** Measures and checks each size. Rank 0 prints. It throws at the end if any element was wrong on any rank. */
export async function sweep(comm: Communicator, settings: Sweep): Promise<void> {
  const { operation, dtype, json } = settings;
  const { backend, engine, transports } = comm.info;
  const print = (line: string) => comm.rank === 0 && console.log(line);
  const redop = operation.includes('reduce') ? settings.op : 'none';
  const onGpu = comm.device.kind !== 'host';
  const { head, row } = tableOf(COLUMNS.slice(0, onGpu ? undefined : -1));
  let allWrong = 0;
  for (const [index, size] of settings.sizes.entries()) {
    const { count, bytes, touchedBytes, call, countWrong, free } = await trialOf(comm, settings, size);
    const { algorithm } = (await call()).stats;
    if (index === 0 && !json) {
      print(
        `# ${operation}, out of place, ${comm.size} ranks, ${backend} backend, ${engine} engine, ${transports.join(' and ') || 'no links'}`,
      );
      print(head);
    }
    const wrongBefore = await countWrong();
    const us = await microsecondsPerCall(comm, call);
    const [wrong] = (await comm.allReduce(Float64Array.of(wrongBefore + (await countWrong())))).output;
    free();
    const ofCopy = onGpu ? (await copyMicroseconds(comm, touchedBytes)) / us : undefined;
    const { algbw, busbw } = bandwidthsOf(operation, comm.size, bytes, us);
    const figures = [
      us.toFixed(2),
      algbw.toFixed(3),
      busbw.toFixed(3),
      wrong,
      ...(ofCopy ? [`${Math.round(100 * ofCopy)}%`] : []),
    ];
    if (json)
      print(
        JSON.stringify({
          op: operation,
          bytes,
          count,
          dtype,
          redop,
          ranks: comm.size,
          algorithm,
          transports,
          us,
          algbw,
          busbw,
          wrong,
          ofCopy,
        }),
      );
    else print(row([bytes, count, dtype, redop, algorithm, ...figures]));
    allWrong += wrong;
  }
  if (allWrong > 0) throw new Error(`${allWrong} elements were wrong`);
}
