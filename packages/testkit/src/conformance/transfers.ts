import {
  type Case,
  eachRank,
  expectEqual,
  expectError,
  LENGTHS,
  LONG,
  next,
  onEveryRank,
  pause,
  previous,
  ramp,
} from './case.js';

export const TRANSFER_CASES: readonly Case[] = [
  onEveryRank('a send and a receive posted together finish at any size', 1, async (comm) => {
    for (const length of [0, ...LENGTHS]) {
      const [, { output, from }] = await Promise.all([
        comm.send(ramp(length, comm.rank), { to: next(comm) }),
        comm.recv(new Int32Array(length), { from: previous(comm) }),
      ]);
      expectEqual('from', from, previous(comm));
      expectEqual(`${length} elements`, output, ramp(length, previous(comm)));
    }
  }),

  onEveryRank(
    'ranks that all await a small send first finish, or are told of the deadlock',
    2,
    async (comm, { detectsDeadlock }) => {
      const sent = comm.send(ramp(1, comm.rank), { to: next(comm) });
      if (detectsDeadlock)
        return expectError(
          sent,
          'DEADLOCK',
          eachRank(comm, (rank) => rank),
          /cycle 0 → 1 → .*0/,
        );
      await sent;
      expectEqual(
        'the data',
        (await comm.recv(new Int32Array(1), { from: previous(comm) })).output,
        ramp(1, previous(comm)),
      );
    },
  ),

  onEveryRank('transfers match by tag, and in order within a tag', 1, async (comm) => {
    for (const length of LENGTHS) {
      const sends = [1, 2, 1, -7].map((tag, index) => comm.send(ramp(length, index), { to: next(comm), tag }));
      const receives = [-7, 2, 1, 1].map((tag) => comm.recv(new Int32Array(length), { from: previous(comm), tag }));
      const [outputs] = await Promise.all([Promise.all(receives), ...sends]);
      for (const [index, salt] of [3, 1, 0, 2].entries())
        expectEqual(`receive ${index}`, outputs[index].output, ramp(length, salt));
    }
  }),

  onEveryRank("a receive from 'any' says whom it heard", 2, async (comm) => {
    if (comm.rank > 0) return comm.send(ramp(3, comm.rank), { to: 0, tag: 5 });
    const heard: number[] = [];
    while (heard.length < comm.size - 1) {
      const { output, from } = await comm.recv(new Int32Array(3), { from: 'any', tag: 5 });
      expectEqual('the data', output, ramp(3, from as number));
      heard.push(from as number);
    }
    expectEqual(
      'the senders',
      heard.sort((a, b) => a - b),
      eachRank(comm, (rank) => rank).slice(1),
    );
  }),

  onEveryRank('a batch takes this rank and null as peers, and device buffers', 1, async (comm) => {
    const [own, untouched, buffer] = [new Int32Array(9000), Int32Array.of(4), comm.device.alloc('i32', 2)];
    const results = await comm.batch([
      { recv: buffer, from: previous(comm), tag: 1 },
      { send: ramp(9000, 1), to: comm.rank },
      { recv: own, from: comm.rank },
      { send: untouched, to: null },
      { recv: untouched, from: null },
      { send: ramp(2, comm.rank), to: next(comm), tag: 1 },
    ]);
    expectEqual(
      'the sources',
      results.map((result) => (result ? result.from : 'sent')),
      [previous(comm), 'sent', comm.rank, 'sent', null, 'sent'],
    );
    expectEqual('the buffers', [own, untouched, await buffer.read()], [ramp(9000, 1), [4], ramp(2, previous(comm))]);
    buffer.free();
  }),

  onEveryRank('the receiver of an array learns its dtype and shape', 1, async (comm) => {
    for (const shape of [[], [3, 0], [2, 2], [300, 300]]) {
      const data = new Float64Array(2 * shape.reduce((a, b) => a * b, 1)).fill(0.5);
      const [, received] = await Promise.all([
        comm.sendArray({ dtype: 'c128', shape, data }, { to: next(comm) }),
        comm.recvArray({ from: 'any' }),
      ]);
      expectEqual('the array', received, {
        dtype: 'c128',
        shape,
        data,
        from: previous(comm),
        tag: 0,
        count: data.length / 2,
      });
    }
  }),

  onEveryRank('sends that run far ahead of their receives stay in order and hold up nothing else', 2, async (comm) => {
    const [messages, length] = [1500, 500];
    const sends =
      comm.rank === 0 ? Array.from({ length: messages }, (_, index) => comm.send(ramp(length, index), { to: 1 })) : [];
    let finished = 0;
    for (const send of sends)
      send.then(
        () => finished++,
        () => {},
      );
    await comm.allReduce(new Float32Array(100_000));
    // Rank 1 has posted no receive yet, so whatever has finished is held in its memory.
    expectEqual('whether every send was buffered', finished === messages, false);
    await comm.barrier();
    for (let index = 0; comm.rank === 1 && index < messages; index++) {
      expectEqual(
        `message ${index}`,
        (await comm.recv(new Int32Array(length), { from: 0 })).output,
        ramp(length, index),
      );
    }
    await Promise.all(sends);
  }),

  onEveryRank('transfers pass a collective that is still waiting', 2, async (comm) => {
    const data = ramp(300_000, 1);
    if (comm.rank === 0) return Promise.all([comm.allReduce(data), comm.send(ramp(300_000, 2), { to: 1 })]);
    if (comm.rank === 1)
      expectEqual('the data', (await comm.recv(new Int32Array(300_000), { from: 0 })).output, ramp(300_000, 2));
    return comm.allReduce(data);
  }),

  onEveryRank('closing delivers pending sends and cancels unmatched receives', 2, async (comm) => {
    if (comm.rank === 1) {
      for (const length of LENGTHS)
        expectEqual('the data', (await comm.recv(new Int32Array(length), { from: 0 })).output, ramp(length, 3));
    }
    if (comm.rank !== 0) return;
    const sends = LENGTHS.map((length) => comm.send(ramp(length, 3), { to: 1 }));
    const unmatched = comm.recv(new Int32Array(1), { from: 1 });
    await Promise.all([comm.close(), comm.close(), ...sends]);
    await expectError(unmatched, 'CLOSED');
    await expectError(comm.barrier(), 'CLOSED');
  }),

  onEveryRank("closing finishes a batch's sends and cancels its unmatched receives", 2, async (comm) => {
    if (comm.rank === 1) {
      // It hears of the closing first, and must still let the sender go only once all of the data is here.
      await pause(20);
      expectEqual('the data', (await comm.recv(new Int32Array(LONG), { from: 'any' })).output, ramp(LONG, 3));
    }
    if (comm.rank !== 0) return;
    const batch = comm.batch([
      { send: ramp(LONG, 3), to: 1 },
      { recv: new Int32Array(1), from: 0 },
    ]);
    await comm.close();
    await expectError(batch, 'CLOSED');
  }),

  onEveryRank('an unmatched receive times out or is aborted alone', 2, async (comm) => {
    if (comm.rank === 0) {
      await expectError(comm.recv(new Int32Array(1), { from: 1, timeoutMs: 10 }), 'TIMEOUT', [1]);
      const controller = new AbortController();
      const aborted = comm.recv(new Int32Array(1), { from: 1, signal: controller.signal });
      controller.abort();
      await expectError(aborted, 'ABORTED', [0]);
    }
    await comm.barrier();
    if (comm.rank === 1) await comm.send(Int32Array.of(8), { to: 0 });
    if (comm.rank === 0) expectEqual('a later receive', (await comm.recv(new Int32Array(1), { from: 1 })).output, [8]);
  }),
];
