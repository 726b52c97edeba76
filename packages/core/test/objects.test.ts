import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeObject, encodeObject } from '../src/call/object-codec.js';

const carried = (value) => decodeObject(encodeObject(value));

test('any mix of JSON, numbers, bigints, maps, sets and typed arrays arrives as it was sent', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string().map((rest) => `\0${rest}`),
    fc.constantFrom('\0M', '\0u', '__proto__'),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small' },
      ...[
        fc.double(),
        fc.bigInt(),
        fc.boolean(),
        fc.constant(null),
        text,
        fc.float32Array(),
        fc.bigUint64Array(),
        fc.uint8Array(),
      ],
      fc.array(tie('value')),
      fc.array(fc.tuple(text, tie('value'))).map(Object.fromEntries),
      fc.array(fc.tuple(tie('value'), tie('value'))).map((entries) => new Map(entries)),
      fc.array(tie('value')).map((items) => new Set(items)),
    ),
  }));
  fc.assert(
    fc.property(value, (each) => deepStrictEqual(carried(each), each)),
    { numRuns: 1000 },
  );
});

test('what JSON has a rule for keeps that rule', () => {
  class Point {
    x = NaN;
  }
  const given = { date: new Date(0), gone: undefined, point: new Point(), list: [undefined] };
  expect(carried(given)).toStrictEqual({ date: '1970-01-01T00:00:00.000Z', point: { x: NaN }, list: [null] });
});

test('a Buffer arrives as one, wherever it is', () => {
  const bytes = Buffer.from('abc');
  for (const value of [bytes, { bytes, list: [1, bytes], map: new Map([[bytes, bytes]]) }])
    deepStrictEqual(carried(value), value);
});

test.each([
  [{ a: [/x/] }, 'value.a[0] must be'],
  [{ 'a b': new Set([1, new Error('x')]) }, 'value["a b"].values()[1] must be'],
  [new Map([[Promise.resolve(), 1]]), 'value.keys()[0] must be'],
  [new ArrayBuffer(1), 'value must be'],
])('%o is refused by its path', (value, message) => {
  expect(() => encodeObject(value)).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) }),
  );
});

test('a value that is inside itself is refused, and one that is nested too deeply is a limit', () => {
  const [list, map, bytes] = [[], new Map(), [Buffer.of(1)]];
  list.push(list);
  bytes.push(bytes);
  map.set(1, map);
  for (const value of [list, map, bytes])
    expect(() => encodeObject(value)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
  const doubled = new Array(60).fill(0).reduce((inner) => ({ left: inner, right: inner }), NaN);
  expect(() => encodeObject(doubled)).toThrow(expect.objectContaining({ code: 'LIMIT' }));
  const deep = new Array(100_000).fill(0).reduce((inner) => [inner], []);
  expect(() => encodeObject(deep)).toThrow(expect.objectContaining({ code: 'LIMIT' }));
});
