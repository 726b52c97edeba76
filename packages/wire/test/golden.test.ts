// The samples were written from docs/wire.md, not by the codec. Every later release must still read them.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as wire from '../src/index.js';

const golden = (name, version = 1) =>
  new Uint8Array(
    Buffer.from(
      readFileSync(new URL(`golden/${name}.v${version}.hex`, import.meta.url), 'utf8').replaceAll(/\s/g, ''),
      'hex',
    ),
  );
const bytesOf = (array) => new Uint8Array(array.buffer);
const fingerprint = 0x0123456789abcdefn;
const descriptor = {
  call: 'reduce',
  dtype: 'bf16',
  outputDtype: 'f32',
  op: 'avg',
  count: 4096,
  root: 2,
  algorithm: 'tree',
  label: 'é',
};

function pins(name, value, encode, decode, version = 1) {
  test(`the ${name} sample of version ${version} is written and read exactly`, () => {
    expect(encode(value)).toEqual(golden(name, version));
    expect(decode(golden(name, version))).toEqual(value);
  });
}

const tile = {
  kind: 'data',
  dtype: 'f32',
  queue: 6,
  call: 7,
  fingerprint,
  count: 2,
  payload: bytesOf(Float32Array.of(1, -2)),
};
pins('tile', tile, wire.encodeFrame, wire.decodeFrame);

const credit = {
  kind: 'credit',
  dtype: 'u8',
  queue: 6,
  call: 262_400,
  fingerprint: 0n,
  count: 0,
  payload: new Uint8Array(0),
};
pins('credit', credit, wire.encodeFrame, wire.decodeFrame);

const encodeCounts = (blocks) => wire.encodeFrame(wire.encodeCounts(blocks, { queue: 1, call: 7, fingerprint }));
const decodeCounts = (bytes) => wire.decodeCounts(wire.decodeFrame(bytes));
pins('counts', { dtype: 'i16', counts: [1, 0, 2], data: bytesOf(Int16Array.of(1, -2, 3)) }, encodeCounts, decodeCounts);
pins('counts-deferred', { dtype: 'i16', counts: [0, 2 ** 32] }, encodeCounts, decodeCounts);

// −0 and a signalling NaN, compared as bits.
const asBits = ({ data, ...head }) => ({ ...head, data: new Uint32Array(data.buffer, data.byteOffset, data.length) });
const array = { dtype: 'f32', shape: [2, 1], data: Uint32Array.of(0x80000000, 0x7fa00001) };
pins(
  'array',
  array,
  ({ data, ...head }) => wire.encodeArray({ ...head, data: new Float32Array(data.buffer) }),
  (bytes) => asBits(wire.decodeArray(bytes)),
);

pins('descriptor', descriptor, wire.encodeDescriptor, wire.decodeDescriptor);
const scan = { call: 'scan', dtype: 'f64', count: 6, customOp: 'moments', width: 3, exclusive: true, indices: 'i32' };
pins('descriptor', scan, wire.encodeDescriptor, wire.decodeDescriptor, 2);

const messages = [
  { type: 'send', tag: -2, shape: [2], id: 9, dtype: 'u8', count: 2, data: Uint8Array.of(4, 5) },
  { type: 'accept', id: 9 },
  { type: 'allowance', bytes: 512 },
  { type: 'put', window: 1, offset: 2, request: 3, id: 4, dtype: 'i32', count: 6 },
  { type: 'landed', request: 3 },
  { type: 'get', window: 1, offset: 2, count: 6, request: 3 },
  { type: 'got', request: 3, id: 4, dtype: 'i32', count: 0, data: new Uint8Array(0) },
  { type: 'signal', window: 1 },
  { type: 'join', ranks: [3, 0], joined: 2 },
  { type: 'ask', call: 12 },
  { type: 'answer', call: 12, issued: 13, pending: 1, descriptor },
  { type: 'goodbye', issued: 13, accepted: 12, matched: 5, idle: true },
  { type: 'dismiss' },
  { type: 'left' },
  { type: 'revoke', code: 'PEER_LOST', message: 'gone', worldRanks: [2] },
].map((body) => ({ ...body, context: 1 }));

function decodeAll(bytes) {
  const decoded = [];
  new wire.FrameDecoder((frame) => decoded.push(wire.decodeMessage(frame))).push(bytes);
  return decoded;
}
const encodeAll = (all) =>
  new Uint8Array(Buffer.concat(all.map((message) => wire.encodeFrame(wire.encodeMessage(message)))));
pins('messages', messages, encodeAll, decodeAll);

const recoveryMessages = [
  { type: 'probe', request: 3 },
  { type: 'status', request: 3, text: 'idle', waiting: false },
  { type: 'position', round: 2, flag: true, excluded: [4], complete: false, joined: 5 },
  { type: 'verdict', round: 2, flag: false, excluded: [4], contexts: [5, 6] },
  { type: 'resign' },
].map((body) => ({ ...body, context: 1 }));
pins('recovery-messages', recoveryMessages, encodeAll, decodeAll);

const orderingMessages = [
  { type: 'receipt', signals: 1024, context: 1 },
  { type: 'fence', envelopes: 300, context: 1 },
];
pins('ordering-messages', orderingMessages, encodeAll, decodeAll);
pins('trailer', [{ type: 'trailer', context: 1 }], encodeAll, decodeAll);
const object = { type: 'object', tag: -2, id: 9, dtype: 'u8', count: 2, data: Uint8Array.of(0x7b, 0x7d), context: 1 };
pins('object', [object], encodeAll, decodeAll);
const mappingMessages = [
  { type: 'unmap', id: 300, isUnread: true, context: 0 },
  { type: 'unmapped', id: 300, context: 0 },
];
pins('mapping-messages', mappingMessages, encodeAll, decodeAll);
const watchingMessages = [
  { type: 'survey', request: 3 },
  { type: 'sighting', request: 3, claim: 'reported', json: '{}' },
  { type: 'knock' },
  { type: 'present' },
].map((body) => ({ ...body, context: 0 }));
pins('watching-messages', watchingMessages, encodeAll, decodeAll);
const trailMessages = [
  { type: 'trail', request: 3, context: 1 },
  { type: 'needs', request: 3, ranks: [0, 300], context: 1 },
];
pins('trail-messages', trailMessages, encodeAll, decodeAll);
pins('welcome', [{ type: 'welcome', members: [0, 4], contexts: [5, 6], context: 0 }], encodeAll, decodeAll);

test('a descriptor has a one-line text form', () => {
  expect(wire.describe({ ...descriptor, label: 'a\n"b"' })).toBe(
    'reduce(bf16 → f32 × 4096, avg, root 2, tree, "a\\n\\"b\\"")',
  );
});

test("a fingerprint is the FNV-1a hash of the text's code units", () => {
  const fnv = (text) =>
    [...text].reduce(
      (hash, unit) => BigInt.asUintN(64, (hash ^ BigInt(unit.charCodeAt(0))) * 0x100000001b3n),
      0xcbf29ce484222325n,
    );
  expect(fnv('foobar')).toBe(0x85944171f73967e8n);
  expect(wire.fingerprintOf(descriptor)).toBe(fnv('reduce(bf16 → f32 × 4096, avg, root 2, tree, "é")'));
});
