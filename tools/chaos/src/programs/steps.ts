// Every kind of call, as a step that all members of a communicator take and that checks its own results.

import { deepStrictEqual } from 'node:assert';
import type { Communicator, DeviceBuffer, Limits } from '@ccl/core';
import { calls, checkCall } from '@ccl/testkit';
import fc from 'fast-check';

/** What a step is given. Its members all have the same `seed` and `label`. */
export interface Scene {
  readonly comm: Communicator;
  readonly seed: number;
  /** No other step has it. */
  readonly label: string;
  readonly limits: Limits;
  /** Whether a receive may be from `'any'`, which would wait on for a sender that has closed. */
  readonly fromAny: boolean;
  /** Lets the program go on while a call and its check are pending. */
  overlap(check: Promise<unknown>): void;
}

/** It has issued all its collectives by the time it returns or resolves. */
export type Step = (scene: Scene) => unknown;

/** Lengths that are empty, fit an envelope, fit a tile, just miss an envelope, and overfill a queue. */
const LENGTHS = [0, 1, 3, 17, 700, 5000, 16_385, 300_000];

/** A number below `count` that depends only on the rest. */
export function pick(count: number, ...salts: number[]): number {
  const mixed = salts.reduce((hash, salt) => Math.imul(hash ^ (hash >>> 15) ^ salt, 0x9e3779b1), 0x85ebca6b);
  return (mixed >>> 12) % count;
}

const lengthOf = (...salts: number[]) => LENGTHS[pick(LENGTHS.length, ...salts)];

/** A seed from `first` on. With `isLong`, it is one for which steps move the most data. */
export const seedOf = (first: number, isLong: boolean): number =>
  isLong && lengthOf(first) !== LENGTHS.at(-1) ? seedOf(first + 1, isLong) : first;

const ranksOf = ({ size }: Communicator) => [...new Array(size).keys()];
const neighbours = ({ rank, size }: Communicator, by: number) => [
  (rank + by) % size,
  (rank + size - (by % size)) % size,
];

function ramp(length: number, slope: number, start: number): Int32Array {
  const values = new Int32Array(length);
  for (let index = 0; index < length; index++) values[index] = Math.imul(index, slope) + start;
  return values;
}

const dataOf = (length: number, seed: number, rank: number) => ramp(length, rank + 1, seed);
const totalOf = (length: number, seed: number, size: number) => ramp(length, (size * (size + 1)) / 2, seed * size);

async function onDevice({ device }: Communicator, array: Int32Array): Promise<DeviceBuffer<'i32'>> {
  const buffer = device.alloc('i32', array.length);
  await buffer.write(array);
  return buffer;
}

async function expectData(actual: Int32Array | DeviceBuffer<'i32'>, expected: Int32Array): Promise<void> {
  const values = actual instanceof Int32Array ? actual : await actual.read();
  if (!(actual instanceof Int32Array)) actual.free();
  const at = expected.findIndex((value, index) => value !== values[index]);
  if (at >= 0 || values.length !== expected.length)
    throw new Error(`element ${at} of ${values.length} is ${values[at]}, not ${expected[at]} of ${expected.length}`);
}

/** Any collective on buffers, with any dtype, algorithm and options, against the oracle. */
const collective: Step = ({ comm, seed, label, limits, overlap }) => {
  const [call] = fc.sample(calls({ ranks: comm.size }), { seed, numRuns: 1, unbiased: true });
  return new Promise<void>((onIssued) => {
    const issuing = (issue: () => unknown) => {
      onIssued();
      return issue();
    };
    const issue = (name: string, ...args: unknown[]) =>
      Reflect.apply(Reflect.get(comm, name), comm, args.with(-1, { ...(args.at(-1) as object), label, ...limits }));
    const limited = {
      ...{ rank: comm.rank, size: comm.size, device: comm.device },
      [call.operation]: (...args: unknown[]) => issuing(() => issue(call.operation, ...args)),
      prepare(...args: unknown[]) {
        const prepared = issue('prepare', ...args) as { start(): unknown };
        return { start: () => issuing(prepared.start) };
      },
    };
    overlap(checkCall(limited as unknown as Communicator, call).finally(onIssued));
  });
};

/** Its input is freed while the call is pending. */
const allocated: Step = async ({ comm, seed, label, limits, overlap }) => {
  const length = lengthOf(seed);
  const [input, output] = [await onDevice(comm, dataOf(length, seed, comm.rank)), comm.device.alloc('i32', length)];
  const sum = comm.allReduce(input, { output, label, ...limits });
  input.free();
  overlap(sum.then(() => expectData(output, totalOf(length, seed, comm.size))));
};

const uneven: Step = async ({ comm, seed, label, limits, overlap }) => {
  const blockOf = (from: number, to: number) => dataOf(lengthOf(seed, from, to) >> 2, seed + to, from);
  const joined = (blocks: Int32Array[]) =>
    new Int32Array(new Uint8Array(Buffer.concat(blocks.map(({ buffer }) => new Uint8Array(buffer)))).buffer);
  const sent = ranksOf(comm).map((to) => blockOf(comm.rank, to));
  const data = pick(2, seed, 1) ? joined(sent) : await onDevice(comm, joined(sent));
  const trade = comm.allToAllV(data, { sendCounts: sent.map(({ length }) => length), label, ...limits });
  if (!(data instanceof Int32Array)) data.free();
  overlap(
    trade.then(({ output }) => expectData(output, joined(ranksOf(comm).map((from) => blockOf(from, comm.rank))))),
  );
};

const list: Step = ({ comm, seed, label, limits, overlap }) => {
  const arrays = [0, 1, 2].map((index) => dataOf(lengthOf(seed, index), seed, comm.rank));
  const check = () => Promise.all(arrays.map((array) => expectData(array, totalOf(array.length, seed, comm.size))));
  overlap(comm.allReduce(arrays, { label, ...limits }).then(check));
};

const objects: Step = ({ comm, seed, label, limits, overlap }) => {
  const objectOf = (rank: number) =>
    new Map<unknown, unknown>([
      [rank, [NaN, BigInt(seed)]],
      ['text', 'x'.repeat(lengthOf(seed, rank))],
    ]);
  const [root, options] = [pick(comm.size, seed), { label, ...limits }];
  const arrayOf = (rank: number) => ({
    dtype: 'i32' as const,
    shape: [lengthOf(seed)],
    data: dataOf(lengthOf(seed), seed, rank),
  });
  const ways = [
    async () => deepStrictEqual(await comm.allGatherObject(objectOf(comm.rank), options), ranksOf(comm).map(objectOf)),
    async () => deepStrictEqual(await comm.broadcastObject(objectOf(comm.rank), { root, ...options }), objectOf(root)),
    async () => {
      const { data } = await comm.broadcastArray(comm.rank === root ? arrayOf(root) : undefined, { root, ...options });
      await expectData(data as Int32Array, arrayOf(root).data);
    },
  ];
  overlap(ways[pick(ways.length, seed, 1)]());
};

const barrier: Step = ({ comm, label, limits, overlap }) => overlap(comm.barrier({ label, ...limits }));

/** Two messages with one tag, which arrive in order. The two ends may be one rank. */
const messages: Step = ({ comm, seed, label, limits, fromAny, overlap }) => {
  const [sender, to, tag] = [pick(comm.size, seed, 1), pick(comm.size, seed, 2), Number(label)];
  const from = fromAny && pick(2, seed, 3) ? 'any' : sender;
  for (const index of [0, 1]) {
    const [data, isShaped] = [dataOf(lengthOf(seed, index), seed + index, sender), pick(3, seed, index, 4) === 0];
    const array = { dtype: 'i32' as const, shape: [data.length], data };
    if (comm.rank === sender)
      overlap(isShaped ? comm.sendArray(array, { to, tag, ...limits }) : comm.send(data, { to, tag, ...limits }));
    if (comm.rank !== to) continue;
    // Were only the first to be given up, the second would rightly take its message.
    const options = { from, tag, ...(index === 1 && limits) } as const;
    const received = isShaped
      ? comm.recvArray(options).then(({ data, from }) => ({ output: data as Int32Array, from }))
      : comm.recv(new Int32Array(data.length), options);
    overlap(received.then(({ output, from }) => expectData(output, data).then(() => deepStrictEqual(from, sender))));
  }
};

/** Half of the time it receives into the buffer that it sends. */
const ring: Step = async ({ comm, seed, label, limits, overlap }) => {
  const [[to, from], length, tag] = [neighbours(comm, pick(3, seed, 1)), lengthOf(seed), Number(label)];
  const own = dataOf(length, seed, comm.rank);
  const send = pick(2, seed, 2) ? own : await onDevice(comm, own);
  const recv = pick(2, seed, 3) ? send : new Int32Array(length);
  const batch = comm.batch(
    [
      { send, to, tag },
      { recv, from, tag },
    ],
    limits,
  );
  overlap(batch.then(() => expectData(recv, dataOf(length, seed, from))));
};

/** Each rank puts into the second half of its neighbour's window, and gets the first. */
const window: Step = async ({ comm, seed, limits, overlap }) => {
  const [[to, from], length] = [neighbours(comm, 1), lengthOf(seed) >> 1];
  const whole = dataOf(2 * length, seed, comm.rank);
  const buffer = pick(2, seed, 1) ? whole.slice() : await onDevice(comm, whole);
  const opened = await comm.window(buffer, limits);
  overlap(opened.put(dataOf(length, -seed, comm.rank), { to, offset: length, ...limits }));
  overlap(opened.signal(to, limits));
  const got = opened.get(new Int32Array(length), { from: to, ...limits });
  overlap(got.then(({ output }) => expectData(output, dataOf(length, seed, to))));
  if (pick(2, seed, 2)) overlap(opened.flush(limits));
  await opened.wait(from, limits);
  whole.set(dataOf(length, -seed, from), length);
  overlap(opened.close(limits).then(() => expectData(buffer, whole)));
};

export const STEPS = { collective, allocated, uneven, list, objects, barrier, messages, ring, window };

/** Takes steps one after another, and rejects with the first error. */
export async function takeInTurn(steps: readonly Step[], scene: Omit<Scene, 'overlap'>): Promise<void> {
  for (const step of steps) {
    const checks: Promise<unknown>[] = [];
    const overlap = (check: Promise<unknown>) => {
      checks.push(check);
      check.catch(() => {});
    };
    await step({ ...scene, overlap });
    await Promise.all(checks);
  }
}

/** Makes a communicator of some of another's ranks, by `split` or by `subgroup`. Its members get it. */
export async function derive(
  { comm, seed, limits }: Omit<Scene, 'overlap'>,
  ranks: readonly number[],
): Promise<Communicator | null> {
  const key = ranks.indexOf(comm.rank);
  if (pick(2, seed, 9)) return comm.split({ color: key < 0 ? null : 0, key, ...limits });
  return key < 0 ? null : comm.subgroup(ranks, limits);
}

/** At least one of `size` ranks, in any order. */
export function someRanks(size: number, seed: number): number[] {
  const shuffled = [...new Array(size).keys()].sort((a, b) => pick(1000, seed, a) - pick(1000, seed, b));
  return shuffled.slice(0, Math.max(1, size - pick(3, seed)));
}
