import { type Case, eachRank, expectEqual, expectError, LENGTHS, next, onEveryRank, previous, ramp } from './case.js';

export const MATCHING_CASES: readonly Case[] = [
  onEveryRank('a partial receive takes a shorter message, and leaves the rest of its buffer', 1, async (comm) => {
    const from = previous(comm);
    for (const length of [0, ...LENGTHS]) {
      const [room, buffer] = [new Int32Array(length + 2).fill(-1), comm.device.alloc('i32', length + 1)];
      const [received, results] = await Promise.all([
        comm.recv(room, { from, tag: 3, partial: true }),
        comm.batch([
          { send: ramp(length, 1), to: next(comm), tag: 3 },
          { send: ramp(length, 2), to: next(comm), tag: 4 },
          { recv: buffer, from, tag: 4, partial: true },
        ]),
      ]);
      expectEqual(
        'the results',
        [received.output === room, received.tag, received.count, results[2]?.count],
        [true, 3, length, length],
      );
      expectEqual('the data', room.subarray(0, length), ramp(length, 1));
      expectEqual('the rest', [room.subarray(length), (await buffer.read()).at(-1)], [[-1, -1], 0]);
      buffer.free();
    }
  }),

  onEveryRank('a batch may receive part of a buffer that it sends', 1, async (comm) => {
    const data = Int32Array.of(comm.rank, 7, 8);
    await comm.batch([
      { send: data.subarray(0, 1), to: next(comm) },
      { recv: data, from: previous(comm), partial: true },
    ]);
    expectEqual('the buffer', data, [previous(comm), 7, 8]);
  }),

  onEveryRank('a message that is longer than a partial receive is a mismatch', 2, async (comm) => {
    const call = [
      () => comm.send(ramp(5, 0), { to: 1 }),
      () => comm.recv(new Int32Array(4), { from: 0, partial: true }),
    ][comm.rank];
    await expectError(
      Promise.resolve(call?.()).then(() => comm.barrier()),
      'MISMATCH',
      [0, 1],
      /× 5,.*× at most 4,/,
    );
  }),

  onEveryRank(
    "tag 'any' takes the peer's earliest message, whether that or the receive comes first",
    1,
    async (comm) => {
      const [from, tags] = [previous(comm), [5, -2, 5, 9, 2 ** 40]];
      const send = () => tags.map((tag, index) => comm.send(ramp(2, index), { to: next(comm), tag }));
      const receive = () =>
        ([9, 'any', 'any', 5, 'any'] as const).map((tag) => comm.recv(new Int32Array(2), { from, tag }));
      const expectMatches = async (receives: ReturnType<typeof receive>) =>
        expectEqual(
          'the matches',
          (await Promise.all(receives)).map(({ output, tag }) => [output[0], tag]),
          [3, 0, 1, 2, 4].map((index) => [index, tags[index]]),
        );
      const early = send();
      await comm.probe({ from, tag: 2 ** 40 });
      await Promise.all([expectMatches(receive()), ...early]);
      await comm.barrier();
      const posted = receive();
      await comm.barrier();
      await Promise.all([expectMatches(posted), ...send()]);
    },
  ),

  onEveryRank('a probe says what a receive would take, and leaves it', 2, async (comm) => {
    if (comm.rank > 0) return comm.send(ramp(10_000 * comm.rank, 1), { to: 0, tag: comm.rank + 10 });
    for (let left = comm.size - 1; left > 0; left--) {
      const [probed, again] = await Promise.all([0, 1].map(() => comm.probe({ from: 'any', tag: 'any' })));
      const { from, tag, count } = probed;
      expectEqual(
        'the probes',
        [probed, again],
        new Array(2).fill({ from, tag: from + 10, dtype: 'i32', count: 10_000 * from }),
      );
      expectEqual('the data', (await comm.recv(new Int32Array(count), { from, tag })).output, ramp(count, 1));
    }
  }),

  onEveryRank('a probe that finds nothing times out alone', 1, async (comm) => {
    await expectError(
      comm.probe({ from: next(comm), timeoutMs: 10 }),
      'TIMEOUT',
      undefined,
      /probe\(from \d+, tag 0\)/,
    );
    await comm.barrier();
  }),

  onEveryRank('a prepared batch sends what its buffers hold each time', 1, async (comm) => {
    const [data, other] = [Int32Array.of(comm.rank), new Int32Array(5000)];
    const { start } = comm.prepare('batch', [
      { send: data, to: next(comm) },
      { recv: data, from: previous(comm) },
      { send: ramp(5000, 1), to: comm.rank, tag: 1 },
      { recv: other, from: comm.rank, tag: 1 },
    ]);
    const seen: number[] = [];
    while (seen.length < comm.size) seen.push(await start().then(() => data[0]));
    expectEqual(
      'the values',
      seen,
      eachRank(comm, (hops) => (comm.rank + comm.size - 1 - hops) % comm.size),
    );
    expectEqual('the other buffer', other, ramp(5000, 1));
  }),
];
