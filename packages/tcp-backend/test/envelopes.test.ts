import { runSettled } from '@ccl/core';
import { spanOfBytes } from '@ccl/core/internal';
import { tcp } from '@ccl/tcp-backend';
import { decodeFrame, encodeCounts, encodeFrame, encodeMessage, HEADER_BYTES } from '@ccl/wire';
import { ACCEPT_QUEUES, deliverFrame, headBytesFor, SEND_QUEUES, writeHead } from '@ccl/wire/internal';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { tapConnections } from './support/tap.js';

function frameOf(context, envelope, data) {
  const head = new DataView(new ArrayBuffer(headBytesFor(8)));
  const payload = data && { span: spanOfBytes(data), byteOffset: 0, byteLength: data.length };
  const headBytes = writeHead(head, context, envelope, payload);
  return { head, headBytes, body: data ?? new Uint8Array(0), bodyBytes: data?.length ?? 0 };
}

const bytesOf = ({ head, headBytes, body }) => Uint8Array.from([...new Uint8Array(head.buffer, 0, headBytes), ...body]);

function delivered(frame) {
  const calls = [];
  deliverFrame(3, frame, (...args) => calls.push(args));
  return calls;
}

test('an eager send is a data frame whose fingerprint is its tag, and is read back as it was', () => {
  const property = fc.property(fc.nat(1023), fc.maxSafeInteger(), fc.uint8Array(), (context, tag, data) => {
    const envelope = { type: 'send', id: 0, dtype: 'u8', count: data.length, tag: tag + 0 };
    const header = { kind: 'data', dtype: 'u8', queue: SEND_QUEUES + context, call: 0, count: data.length };
    const frame = frameOf(context, envelope, data);
    expect(bytesOf(frame)).toEqual(
      encodeFrame({ ...header, fingerprint: BigInt.asUintN(64, BigInt(tag)), payload: data }),
    );
    expect(delivered(frame)).toEqual([[3, context, envelope, data]]);
  });
  fc.assert(property);
});

test('an offer and its acceptance are frames that @ccl/wire reads, and are read back as they were', () => {
  const fields = fc.record({
    id: fc.nat(2 ** 30 - 1),
    count: fc.nat(2 ** 31 - 1).map((count) => count * 9),
    tag: fc.nat(),
  });
  const property = fc.property(fc.nat(1023), fields, (context, { id, count, tag }) => {
    const offer = { type: 'send', id, dtype: 'f64', count, tag };
    expect(decodeFrame(bytesOf(frameOf(context, offer)))).toMatchObject({
      queue: SEND_QUEUES + context,
      call: id,
      count,
      fingerprint: BigInt(tag),
      prefix: { blocks: 1, deferred: true },
    });
    expect(delivered(frameOf(context, offer))).toEqual([[3, context, offer, undefined]]);
    const accept = { type: 'accept', id };
    expect(decodeFrame(bytesOf(frameOf(context, accept)))).toMatchObject({ queue: ACCEPT_QUEUES + context, call: id });
    expect(delivered(frameOf(context, accept))).toEqual([[3, context, accept, undefined]]);
  });
  fc.assert(property);
});

test('the counts of a V call are the frame that @ccl/wire writes, and are read back as they were', () => {
  const counts = fc.array(
    fc.oneof(
      fc.nat(9),
      fc.maxSafeNat().map((count) => Math.floor(count / 64)),
    ),
    { minLength: 1, maxLength: 8 },
  );
  const label = fc.record({ call: fc.nat(2 ** 32 - 1), fingerprint: fc.bigInt(0n, 2n ** 64n - 1n) });
  const property = fc.property(fc.nat(1023), counts, label, (context, counts, { call, fingerprint }) => {
    const total = counts.reduce((a, b) => a + b);
    const data = total < 100 ? new Uint8Array(2 * total).fill(5) : undefined;
    const envelope = { type: 'counts', call, fingerprint, dtype: 'i16', counts };
    const frame = frameOf(context, envelope, data);
    expect(bytesOf(frame)).toEqual(encodeFrame(encodeMessage({ ...envelope, context, data })));
    expect(delivered(frame)).toEqual([[3, context, envelope, data]]);
  });
  fc.assert(property);
});

describe.each(['native', 'portable'])('on the data link of the %s engine', (engine) => {
  /** Counts of two i32 for rank 0, with one field changed. */
  function counts(at, value, data = new Uint8Array(8)) {
    const bytes = Buffer.from(encodeFrame(encodeCounts({ dtype: 'i32', counts: [2, 0], data })));
    bytes.writeUInt32LE(value, at);
    return bytes;
  }

  test.each([
    ['a sum unlike the count', counts(HEADER_BYTES, 1), /add up to 1/],
    ['a count that is too large', counts(HEADER_BYTES + 4, 2 ** 31), /a count that is too large/],
    ['a wrong length of data', counts(24, 3), /wrong data length/],
    ['a prefix that is cut short', counts(40, 4), /cut short/],
    ['unknown flags', counts(4, 1 | (5 << 16) | (5 << 24)), /unknown flags/],
    ['a control message', encodeFrame(encodeMessage({ type: 'left', context: 0 })), /came on a data link/],
  ])('%s is PROTOCOL, naming its sender', async (_, bytes, message) => {
    const streams = await tapConnections();
    const [{ reason }] = await runSettled(tcp({ ranks: 2, engine, transport: 'tcp' }), (comm) => {
      if (comm.rank === 1) return comm.recv(new Int32Array(1), { from: 0 });
      streams.find((stream) => stream.bytes().includes('"purpose":"data"')).to.write(bytes);
      return comm.allToAllV(new Int32Array(0), { sendCounts: [0, 0] });
    });
    expect(reason).toMatchObject({ code: 'PROTOCOL', ranks: [1], message: expect.stringMatching(message) });
  });

  test('a send that control messages overtake is still received before its sender is missed', async () => {
    const streams = await tapConnections();
    const outcomes = await runSettled(tcp({ ranks: 2, engine, transport: 'tcp' }), async (comm) => {
      if (comm.rank === 0) return (await comm.recv(new Int32Array(1), { from: 1 })).output[0];
      const { to } = streams.find((stream) => stream.bytes().includes('"purpose":"data"'));
      to.cork();
      setTimeout(() => to.uncork(), 100);
      return comm.send(Int32Array.of(7), { to: 0 });
    });
    expect(outcomes.map(({ value, reason }) => reason ?? value)).toEqual([7, undefined]);
  });
});
