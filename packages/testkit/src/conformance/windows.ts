import { sum } from '../oracle/arrays.js';
import {
  type Case,
  eachRank,
  expectEqual,
  expectError,
  LENGTHS,
  LONG,
  next,
  onEveryRank,
  previous,
  ramp,
} from './case.js';

export const WINDOW_CASES: readonly Case[] = [
  onEveryRank('a signal arrives after the puts made before it', 1, async (comm) => {
    for (const length of LENGTHS) {
      const buffer = comm.device.alloc('i32', length + 3);
      const window = await comm.window(buffer);
      window.put(ramp(length, comm.rank), { to: next(comm), offset: 2 });
      window.put(Int32Array.of(-1), { to: next(comm), offset: 2 });
      window.signal(next(comm));
      await window.wait(previous(comm));
      const expected = new Int32Array(length + 3);
      expected.set(ramp(length, previous(comm)).fill(-1, 0, 1), 2);
      expectEqual('the window', await buffer.read(), expected);
      await window.close();
      buffer.free();
    }
  }),

  onEveryRank('a get reads windows of different lengths, and sees a flushed put', 1, async (comm) => {
    const window = await comm.window(ramp(100_000 + comm.rank, comm.rank));
    const from = next(comm);
    for (const [offset, length] of [
      [99_999 + from, 1],
      [5, 90_000],
      [7, 0],
    ]) {
      const { output } = await window.get(new Int32Array(length), { from, offset });
      expectEqual(`${length} at ${offset}`, output, ramp(length, 31 * offset + from));
    }
    window.put(ramp(20_000, -comm.rank), { to: from, offset: 1 });
    await window.flush();
    await comm.barrier();
    const { output } = await window.get(new Int32Array(20_000), { from: comm.rank, offset: 1 });
    expectEqual('what was put', output, ramp(20_000, -previous(comm)));
    await window.close();
  }),

  onEveryRank('putV is the sending half of an all-to-all-v', 1, async (comm) => {
    const countOf = (from: number, to: number) => ((from + 2 * to) % 3) * 3000;
    const before = (from: number, to: number) => sum(eachRank({ size: from }, (earlier) => countOf(earlier, to)));
    const sendCounts = eachRank(comm, (to) => countOf(comm.rank, to));
    const data = ramp(sum(sendCounts), comm.rank);
    const inbox = new Int32Array(before(comm.size, comm.rank));
    const window = await comm.window(inbox);
    window.putV(data, { sendCounts, remoteOffsets: eachRank(comm, (to) => before(comm.rank, to)) });
    await window.close();
    expectEqual('the window', inbox, (await comm.allToAllV(data, { sendCounts })).output);
  }),

  onEveryRank('windows on different dtypes are a mismatch', 2, async (comm) => {
    const last = comm.size - 1;
    const opening = comm.window(comm.rank === last ? new Int32Array(4) : new Float32Array(4));
    await expectError(opening, 'MISMATCH', [last], /window\(i32\)/);
  }),

  onEveryRank('a buffer that is freed keeps its contents for its open window and its pending send', 1, async (comm) => {
    const [exposed, sent] = [0, 1].map(() => comm.device.alloc('i32', LONG));
    for (const buffer of [exposed, sent]) await buffer.write(ramp(LONG, comm.rank));
    const [window, send] = [await comm.window(exposed), comm.send(sent, { to: next(comm) })];
    for (const buffer of [exposed, sent]) buffer.free();
    await comm.barrier();
    const from = previous(comm);
    for (const { output } of [
      await window.get(new Int32Array(LONG), { from }),
      await comm.recv(new Int32Array(LONG), { from }),
    ])
      expectEqual('the contents', output, ramp(LONG, from));
    await Promise.all([send, window.close()]);
  }),

  onEveryRank('an access outside a window, or after it is closed, is refused', 1, async (comm) => {
    const inbox = new Int32Array(4);
    const window = await comm.window(inbox);
    await expectError(
      window.put(Int32Array.of(1, 2), { to: 0, offset: 3 }),
      'INVALID_ARGUMENT',
      [],
      /offset.* from 0 to 2/,
    );
    await expectError(window.get(new Int32Array(5), { from: 0 }), 'INVALID_ARGUMENT');
    await expectError(window.put(Float32Array.of(1), { to: 0 }), 'INVALID_ARGUMENT');
    const unanswered = window.wait(next(comm));
    await window.close();
    await expectError(unanswered, 'CLOSED');
    await expectError(window.put(Int32Array.of(1), { to: 0 }), 'CLOSED');
    expectEqual('the window', inbox, [0, 0, 0, 0]);
  }),
];
