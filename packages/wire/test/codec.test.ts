import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as wire from '../src/index.js';
import { arrays, countedBlocks, descriptors, frames, messages } from './arbitraries.js';

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const protocol = (text) => expect.objectContaining({ code: 'PROTOCOL', message: expect.stringMatching(text) });
const framed = (encode, decode) => ({
  encode: (value) => wire.encodeFrame(encode(value)),
  decode: (bytes) => decode(wire.decodeFrame(bytes)),
});

const CODECS = {
  frame: { values: frames, encode: wire.encodeFrame, decode: wire.decodeFrame },
  'counts prefix': { values: countedBlocks, ...framed(wire.encodeCounts, wire.decodeCounts) },
  array: {
    values: arrays,
    encode: wire.encodeArray,
    decode: wire.decodeArray,
    asBits: (array) => ({ ...array, data: bytesOf(array.data) }),
  },
  descriptor: { values: descriptors, encode: wire.encodeDescriptor, decode: wire.decodeDescriptor },
  message: { values: messages, ...framed(wire.encodeMessage, wire.decodeMessage) },
};

describe.each(Object.entries(CODECS))('any %s', (_, { values, encode, decode, asBits = (value) => value }) => {
  test('round-trips, wherever its bytes lie', () => {
    const property = fc.property(values, fc.nat(15), (value, offset) => {
      const moved = Uint8Array.from([...new Array(offset), ...encode(value)]).subarray(offset);
      expect(asBits(decode(moved))).toEqual(asBits(value));
    });
    fc.assert(property, { numRuns: 500 });
  });

  test('is PROTOCOL when cut short or padded', () => {
    const property = fc.property(values, fc.nat(), (value, cut) => {
      const bytes = encode(value);
      expect(() => decode(bytes.subarray(0, cut % bytes.length))).toThrow(protocol(/./));
      expect(() => decode(Uint8Array.of(...bytes, 0))).toThrow(protocol(/./));
    });
    fc.assert(property, { numRuns: 300 });
  });

  test('gives PROTOCOL, or a value no larger than its bytes, when mutated', () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 255))), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(values, edits, (value, changes) => {
      const bytes = encode(value);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      let decoded: unknown;
      try {
        decoded = decode(bytes);
      } catch (error) {
        expect(error).toEqual(protocol(/./));
        return;
      }
      expect(encode(decoded).length).toBeLessThanOrEqual(bytes.length);
    });
    fc.assert(property, { numRuns: 3000 });
  });
});

describe('the frame decoder', () => {
  test('gives the same frames however the stream is split', () => {
    const property = fc.property(fc.array(frames), fc.array(fc.nat(120)), (sent, lengths) => {
      let stream = new Uint8Array(Buffer.concat(sent.map(wire.encodeFrame)));
      const received = [];
      const decoder = new wire.FrameDecoder((frame) => received.push(frame));
      for (const length of [...lengths, Infinity]) {
        decoder.push(stream.subarray(0, length));
        stream = stream.subarray(length);
      }
      decoder.end();
      expect(received).toEqual(sent);
    });
    fc.assert(property, { numRuns: 300 });
  });

  function headerFor(bytes) {
    const header = wire.encodeHeader({
      kind: 'data',
      dtype: 'u8',
      queue: 0,
      call: 0,
      fingerprint: 0n,
      count: 0,
      payload: new Uint8Array(0),
    });
    new BigUint64Array(header.buffer).fill(BigInt(bytes), 3, 5);
    return header;
  }

  test('refuses a frame past its limit from the header alone, and stays refused', () => {
    const decoder = new wire.FrameDecoder(() => {}, { maxBytes: 1000 });
    expect(() => decoder.push(headerFor(1001))).toThrow(protocol(/1001 bytes, and the limit is 1000/));
    expect(() => decoder.push(headerFor(0))).toThrow(protocol(/limit/));
  });

  test('allocates nothing for bytes that a header only promises', () => {
    // No machine could allocate this.
    const decoder = new wire.FrameDecoder(() => {}, { maxBytes: Infinity });
    decoder.push(headerFor(2 ** 52));
    decoder.push(new Uint8Array(100));
    expect(() => decoder.end()).toThrow(protocol(/ends inside a frame/));
  });

  test('borrows an aligned payload and copies a misaligned one', () => {
    const bytes = wire.encodeFrame({
      kind: 'data',
      dtype: 'f32',
      queue: 0,
      call: 0,
      fingerprint: 0n,
      count: 1,
      payload: new Uint8Array(4),
    });
    expect(wire.decodeFrame(bytes).payload.buffer).toBe(bytes.buffer);
    expect(wire.decodeFrame(Uint8Array.of(0, ...bytes).subarray(1)).payload.byteOffset).toBe(0);
  });
});

describe('each fault in a counts prefix is its own error', () => {
  const good = wire.encodeCounts({ dtype: 'i16', counts: [1, 2], data: new Uint8Array(6) });
  const withCounts = (...counts) => ({
    ...good,
    payload: Uint8Array.of(...bytesOf(BigUint64Array.from(counts)), 0, 0, 0, 0, 0, 0),
  });

  test.each([
    [/lacks the counts flag/, { ...good, prefix: undefined }],
    [/prefix is cut short/, { ...good, payload: good.payload.subarray(0, 15) }],
    [/a count that is too large/, withCounts(2n ** 63n, 2n)],
    [/sum of the counts is too large/, withCounts(2n ** 52n, 2n ** 52n)],
    [/add up to 4, but the header's count is 3/, withCounts(2n, 2n)],
    [/wrong data length: 5 bytes/, { ...good, payload: good.payload.subarray(0, 21) }],
  ])('%s', (text, frame) => {
    expect(() => wire.decodeCounts(frame)).toThrow(protocol(text));
  });
});

describe('an array', () => {
  test('is its head followed by any ranges that cover it', () => {
    const property = fc.property(arrays, fc.nat(), (array, cut) => {
      const [whole, head] = [wire.encodeArray(array), wire.encodeArrayHead(array)];
      const middle = cut % (array.shape.reduce((a, b) => a * b, 1) + 1);
      const ranges = [wire.encodeArrayRange(array, 0, middle), wire.encodeArrayRange(array, middle)];
      expect(new Uint8Array(Buffer.concat([head, ...ranges]))).toEqual(whole);
      expect(wire.decodeArrayHead(head)).toEqual({
        dtype: array.dtype,
        shape: array.shape,
        headBytes: head.length,
        dataBytes: array.data.byteLength,
      });
      expect(bytesOf(wire.decodeArrayRange(array.dtype, ranges[1]))).toEqual(ranges[1]);
    });
    fc.assert(property);
  });

  test('has one element with no dimensions, and none with a zero extent however large the others', () => {
    expect(wire.decodeArrayHead(wire.encodeArrayHead({ dtype: 'f64', shape: [] })).dataBytes).toBe(8);
    expect(
      wire.decodeArray(wire.encodeArrayHead({ dtype: 'f64', shape: [...new Array(40).fill(2 ** 50), 0] })).data,
    ).toHaveLength(0);
  });

  test.each([
    [/neither 0 nor 1/, Uint8Array.of(0, 0, 2)],
    [/overflows/, wire.encodeArrayHead({ dtype: 'u8', shape: [2 ** 40, 2 ** 40] })],
    [/the limit is 17179869184/, wire.encodeArrayHead({ dtype: 'f32', shape: [2 ** 33] })],
    [/format version 2/, Uint8Array.of(32, 0, 1)],
  ])('is refused with %s', (text, bytes) => {
    expect(() => wire.decodeArray(bytes)).toThrow(protocol(text));
  });

  test.each([
    { dtype: 'f32', shape: [3], data: new Float32Array(2) },
    { dtype: 'f32', shape: [2], data: new Int32Array(2) },
    { dtype: 'bool', shape: [1], data: Uint8Array.of(2) },
    { dtype: 'u8', shape: [-1], data: new Uint8Array(0) },
  ])('is not encoded from %o', (array) => {
    expect(() => wire.encodeArray(array)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
  });
});
