import { run, runSettled } from '@ccl/core';
import { runThreads } from '@ccl/thread-backend';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Links } from '../src/links/links.js';
import { Board } from '../src/memory/board.js';
import { Heap } from '../src/memory/heap.js';
import { allHere, programUrl } from './support.js';

const [KIB, MIB] = [2 ** 10, 2 ** 20];

describe('the heap', () => {
  test('is shared by the ranks, gives LIMIT when it is full, and has room again after free()', () =>
    run(allHere({ ranks: 2, heapBytes: ' 1 MiB' }), async (comm) => {
      const large = comm.rank === 0 ? comm.device.alloc('u8', 700 * KIB) : undefined;
      large?.array.fill(9);
      await comm.barrier();
      const refusal = {
        code: 'LIMIT',
        message: expect.stringMatching(/has 1048576 bytes, of which 331776 are free.*heapBytes/),
      };
      expect(() => comm.device.alloc('u8', 400 * KIB)).toThrow(expect.objectContaining(refusal));
      expect(() => comm.device.alloc('f64', 2 ** 40)).toThrow(expect.objectContaining(refusal));
      await comm.barrier();
      large?.free();
      await comm.barrier();
      if (comm.rank === 1) expect(comm.device.alloc('u8', MIB).array.every((byte) => byte === 0)).toBe(true);
    }));

  test('keeps a freed buffer until the calls that have it end', () =>
    run(allHere({ ranks: 2, heapBytes: MIB }), async (comm) => {
      if (comm.rank === 1) {
        await comm.recv(new Int8Array(1), { from: 0, tag: 1 });
        const { output } = await comm.recv(new Int8Array(MIB), { from: 0 });
        return expect(output.every((byte) => byte === 5)).toBe(true);
      }
      const buffer = comm.device.alloc('i8', MIB);
      buffer.array.fill(5);
      const sent = comm.send(buffer, { to: 1 });
      buffer.free();
      expect(() => comm.device.alloc('i8', 1)).toThrow('cannot allocate');
      await Promise.all([sent, comm.send(new Int8Array(1), { to: 1, tag: 1 })]);
    }));

  test('refuses a block only if no gap would hold it', () =>
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.integer({ min: 1, max: 20 * KIB }), fc.nat(1), fc.nat(2)), { maxLength: 80, size: 'max' }),
        (steps) => {
          const board = new Board({ memory: { buffer: new SharedArrayBuffer(MIB) }, ranks: 1, heapBytes: 64 * KIB });
          board.layout.heap = MIB / 2;
          const [heaps, held] = [[new Heap(board, 0), new Heap(board, 1023)], []];
          const pages = new Array(64).fill('-');
          const mark = (address, bytes, mark) =>
            pages
              .splice((address - MIB / 2) / KIB, Math.ceil(bytes / KIB), ...mark.repeat(Math.ceil(bytes / KIB)))
              .join('');
          for (const [bytes, thread, action] of steps) {
            const gap = '-'.repeat(Math.ceil(bytes / KIB));
            if (action === 0 && held.length > 0) {
              const [block] = held.splice(bytes % held.length, 1);
              heaps[thread].free(...block);
              mark(...block, '-');
              continue;
            }
            const address = heaps[thread].allocate(bytes);
            expect(address !== undefined).toBe(pages.join('').includes(gap));
            if (address !== undefined) expect(mark(...held[held.push([address, bytes]) - 1], '#')).toBe(gap);
          }
        },
      ),
    ));

  test('gives threads that allocate at once zeroed buffers that never overlap', async () => {
    const options = { ranks: 4, heapBytes: '4M', data: { name: 'allocating' } };
    expect(await runThreads(programUrl('sundry'), options)).toEqual([0, 0, 0, 0]);
  });

  test('takes back the buffers that are dropped without free()', () =>
    runThreads(programUrl('sundry'), { ranks: 2, data: { name: 'dropping' } }));
});

describe('queues', () => {
  /** The job's third word counts the pages of 64 KiB that its queues have taken. */
  const takenBytes = ({ handles }) => (new Int32Array(handles[0].memory.buffer)[2] & 0xffff) * 64 * KIB;

  test('take memory for the pairs in use, and no more for more calls or for opening again', async () => {
    const backend = allHere({ ranks: 16 });
    const taken = async (turns, peersOf) => {
      await run(backend, async (comm) => {
        const data = new Int8Array(300 * KIB);
        for (let turn = 0; turn < turns; turn++)
          await comm.batch(
            peersOf(comm).flatMap((peer) => [
              { send: data, to: peer },
              { recv: data.slice(), from: peer },
            ]),
          );
      });
      return takenBytes(backend);
    };
    const idle = await taken(0);
    const pair = ({ rank }) => [rank ^ 1];
    const pairs = await taken(2, pair);
    const all = await taken(2, ({ rank, worldRanks }) => worldRanks.filter((peer) => peer !== rank));
    expect(await taken(40, pair)).toBe(pairs);
    expect(all - idle).toBeGreaterThan(3 * (pairs - idle));
    expect(all - idle).toBeLessThan(16 * 15 * 128 * KIB);
  });

  test('that have no memory left fail the job with the cause', async () => {
    const backend = allHere({ ranks: 2 });
    const outcomes = await runSettled(backend, async (comm) => {
      await comm.agree(true);
      new Int32Array(backend.handles[0].memory.buffer)[2] |= 0xfff0;
      await comm.allReduce(new Float32Array(MIB));
    });
    const reason = { code: 'LIMIT', message: expect.stringContaining('memory for queues are in use') };
    expect(outcomes).toMatchObject([{ reason }, { reason }]);
  });

  test('send an entry in the buffer that last came, and never in one that is still to be read', () =>
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(1), fc.nat(1), fc.boolean()), { maxLength: 200, size: 'max' }), (steps) => {
        const board = new Board(allHere({ ranks: 2 }).handles[0]);
        const links = [0, 1].map((rank) => new Links(board, rank, 0));
        const unread = new Map();
        const bytesAt = (at) => new Uint8Array(board.buffer, at, KIB);
        for (const [step, [rank, queue, sends]] of steps.entries()) {
          const [writer, reader] = [links[rank].outlet(1 - rank, queue), links[rank].inlet(1 - rank, queue)];
          if (sends) {
            // Every third is reserved twice, as by a call that failed and the next.
            if (step % 3 === 0) writer.reserve(KIB);
            const { at } = writer.reserve(KIB);
            expect(unread.has(at)).toBe(false);
            unread.set(at, step);
            bytesAt(at).fill(step);
            writer.commit(step, { low: 0, high: 0 });
          } else if (reader.peek()) {
            const { at } = reader.place;
            expect([unread.get(at), new Set(bytesAt(at))]).toEqual([reader.call, new Set([reader.call])]);
            unread.delete(at);
            const isFirst = reader.call === steps.findIndex(([, , sent]) => sent);
            reader.release();
            if (isFirst) expect(links[rank].outlet(1 - rank, 9).reserve(KIB).at).toBe(at);
          }
        }
      }),
      { numRuns: 30 },
    ));

  test('tell a reader that a loan was taken back', () => {
    const board = new Board(allHere({ ranks: 2 }).handles[0]);
    const [writer, reader] = [new Links(board, 0, 0).outlet(1, 7), new Links(board, 1, 0).inlet(0, 7)];
    expect(writer.borrow({ buffer: board.buffer, at: board.layout.heap }, MIB)).toBe(true);
    writer.commit(1, { low: 0, high: 0 });
    expect([reader.peek(), reader.hasHeld(), writer.isReturned()]).toEqual([true, true, false]);
    board.recall(0);
    expect(reader.hasHeld()).toBe(false);
    reader.release();
    expect(writer.isReturned()).toBe(true);
  });
});
