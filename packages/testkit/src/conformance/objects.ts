import { type Case, eachRank, expectEqual, expectError, next, onEveryRank, previous, ramp } from './case.js';

/** Unlike JSON, it tells every kind and every number from every other. */
function spell(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return `${typeof value} ${Object.is(value, -0) ? '-0' : value}`;
  const items = Symbol.iterator in value ? [...(value as Iterable<unknown>)] : Object.entries(value);
  return `${value.constructor.name}(${items.map(spell)})`;
}

const awkward = (rank: number) => ({
  numbers: [NaN, Infinity, -Infinity, -0, 2n ** 70n + BigInt(rank)],
  map: new Map<unknown, unknown>([
    [NaN, new Set([rank, '\0n1', undefined])],
    [{ key: 1n }, Float32Array.of(9, -0, NaN, rank).subarray(1)],
  ]),
  arrays: [new BigInt64Array(0), Uint8Array.of(rank), Float64Array.of(0.1)],
});

export const OBJECT_CASES: readonly Case[] = [
  onEveryRank('objects arrive as they were sent, at any depth', 1, async (comm) => {
    for (const value of [NaN, -Infinity, 1n, new Set(), Float32Array.of(1), awkward(0)])
      expectEqual(
        'the broadcast',
        spell(await comm.broadcastObject(comm.rank === 0 ? value : undefined)),
        spell(value),
      );
    expectEqual('the gathered', spell(await comm.allGatherObject(awkward(comm.rank))), spell(eachRank(comm, awkward)));
  }),

  onEveryRank('objects are sent, gathered and scattered', 1, async (comm) => {
    const [root, large] = [comm.size - 1, ramp(100_000, comm.rank)];
    const sends = [awkward(comm.rank), large].map((value, tag) => comm.sendObject(value, { to: next(comm), tag }));
    large.fill(0);
    const { value, ...source } = await comm.recvObject({ from: 'any', tag: 'any' });
    expectEqual(
      'the first',
      [spell(value), source],
      [spell(awkward(previous(comm))), { from: previous(comm), tag: 0 }],
    );
    expectEqual(
      'the second',
      (await comm.recvObject({ from: previous(comm), tag: 1 })).value,
      ramp(100_000, previous(comm)),
    );
    await Promise.all(sends);
    const all = await comm.gatherObject(awkward(comm.rank), { root });
    expectEqual('the gathered', spell(all), spell(comm.rank === root ? eachRank(comm, awkward) : undefined));
    expectEqual('the scattered', spell(await comm.scatterObject(all, { root })), spell(awkward(comm.rank)));
  }),

  onEveryRank('an object that meets the receive of an array is a mismatch', 2, async (comm) => {
    const call = [() => comm.sendObject('text', { to: 1 }), () => comm.recvArray({ from: 0 })][comm.rank];
    await expectError(
      Promise.resolve(call?.()).then(() => comm.barrier()),
      'MISMATCH',
      [0, 1],
      /sendObject\(tag 0\).*recvArray/,
    );
  }),

  onEveryRank('a built-in that cannot be carried is refused by its path', 1, async (comm) => {
    const refused = comm.allGatherObject({ layers: [0, new Map([['bias', new WeakMap()]])] });
    await expectError(refused, 'INVALID_ARGUMENT', [], /value\.layers\[1\]\.get\("bias"\) must be .* not a WeakMap/);
    await comm.barrier();
  }),

  onEveryRank('an object that is too large is a limit on every rank, and names its sender', 2, async (comm) => {
    const large = new Array(600).fill('x'.repeat(2 ** 20));
    await expectError(comm.broadcastObject(large, { root: 1 }), 'LIMIT', [1], /too large/);
  }),
];
