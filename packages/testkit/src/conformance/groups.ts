import { type Case, eachRank, expectEqual, expectError, next, onEveryRank, previous, ramp } from './case.js';

export const GROUP_CASES: readonly Case[] = [
  onEveryRank('split orders by key and then rank, and null gives null', 2, async (comm) => {
    const colorOf = (rank: number) => (rank === 1 ? null : rank % 2);
    const keyOf = (rank: number) => -Math.floor(rank / 4);
    const part = await comm.split({ color: colorOf(comm.rank), key: keyOf(comm.rank) });
    if (!part) return expectEqual('the rank with no communicator', comm.rank, 1);
    const members = eachRank(comm, (rank) => rank)
      .filter((rank) => colorOf(rank) === colorOf(comm.rank))
      .sort((a, b) => keyOf(a) - keyOf(b));
    expectEqual(
      'the place',
      [part.worldRanks, part.rank, part.size],
      [members, members.indexOf(comm.rank), members.length],
    );
    expectEqual('an all-gather', (await part.allGather(Int32Array.of(comm.rank))).output, members);
  }),

  onEveryRank('subgroups that only their members make are independent', 4, async (comm) => {
    const members = [
      [3, 0],
      [1, 2],
    ].find((ranks) => ranks.includes(comm.rank));
    if (!members) return;
    const pair = await comm.subgroup(members);
    const [, { output }] = await Promise.all([
      pair.send(Int32Array.of(comm.rank), { to: next(pair) }),
      pair.recv(new Int32Array(1), { from: previous(pair) }),
    ]);
    expectEqual('the partner', output, [3 - comm.rank]);
    expectEqual('an all-gather', (await pair.allGather(Int32Array.of(comm.rank))).output, members);
  }),

  onEveryRank('communicators progress side by side, in whatever order each rank uses them', 2, async (comm) => {
    const reversed = await comm.split({ color: 0, key: -comm.rank });
    const nested = await reversed.subgroup(eachRank(comm, (rank) => rank));
    const uses = [comm, reversed, nested].map((each, salt) => async () => {
      const { output } = await each.allReduce(ramp(400_000, salt + each.rank), { op: 'min' });
      expectEqual(`communicator ${salt}`, output, ramp(400_000, salt));
    });
    await Promise.all((comm.rank % 2 === 0 ? uses : uses.reverse()).map((use) => use()));
    expectEqual(
      'the nested members',
      nested.worldRanks,
      eachRank(comm, (rank) => comm.size - 1 - rank),
    );
    await reversed.close();
    await expectError(nested.barrier(), 'CLOSED');
    await comm.barrier();
  }),

  onEveryRank("a communicator's name is passed on, and shows in its errors", 2, async (comm) => {
    const rows = await comm.split({ color: 0, name: 'rows' });
    const [unnamed, own] = [await rows.split({ color: 0 }), await rows.subgroup([rows.rank], { name: 'own' })];
    expectEqual(
      'the names',
      [comm, rows, unnamed, own].map(({ name }) => name),
      ['world', 'rows', 'rows', 'own'],
    );
    await expectError(
      own.recv(new Int32Array(1), { from: 0, timeoutMs: 1 }),
      'TIMEOUT',
      undefined,
      /communicator "own"/,
    );
    await comm.agree(true);
    await expectError(rows.allReduce(new Int32Array(comm.rank)), 'MISMATCH', undefined, /communicator "rows"/);
    expectEqual('the name after shrink', (await rows.shrink()).name, 'rows');
  }),

  onEveryRank('closed communicators make room for new ones', 2, async (comm) => {
    for (let round = 0; round < 30; round++) {
      const part = await comm.split({
        color: (comm.rank + round) % 3 === 0 ? 0 : 1,
        key: round % 2 === 0 ? 0 : -comm.rank,
      });
      const { output } = await part.allReduce(new Int32Array(5000).fill(round));
      expectEqual(`round ${round}`, output, new Int32Array(5000).fill(round * part.size));
      await part.close();
    }
  }),
];
