import { decode, encode } from '@ccl/core';
import { expect, test } from 'vitest';

test.each([
  [
    'f16',
    [1, -2, 65_504, 65_519.99, 65_520, 2 ** -24, 2 ** -25, 1.5 * 2 ** -24, -0],
    [0x3c00, 0xc000, 0x7bff, 0x7bff, 0x7c00, 1, 0, 2, 0x8000],
  ],
  ['bf16', [1, 257, 259, 1e39, -Infinity, 2 ** -133], [0x3f80, 0x4380, 0x4382, 0x7f80, 0xff80, 1]],
  ['f8e4m3', [1, 448, 464, 464.01, Infinity, 2 ** -9], [0x38, 0x7e, 0x7e, 0x7f, 0x7f, 1]],
  ['f8e5m2', [1, 57_344, 61_440, 2 ** -16], [0x3c, 0x7b, 0x7c, 1]],
  ['bool', [0, 2, true], [0, 1, 1]],
  ['i8', [200, -1.9, 257n], [-56, -1, 1]],
  ['u64', [-1, 2n ** 63n, 1.5], [2n ** 64n - 1n, 2n ** 63n, 1n]],
  ['c64', [1, 2], [1, 2]],
])('encode gives the codes of %s', (dtype, numbers, codes) => {
  expect([...encode(dtype, numbers)]).toEqual(codes);
});

test('encode rounds once, where going through f32 would round twice', () => {
  expect([...encode('f16', [1 + 2 ** -11 + 2 ** -40])]).toEqual([0x3c01]);
});

test.each([
  ['f16', Uint16Array, 2046],
  ['bf16', Uint16Array, 254],
  ['f8e4m3', Uint8Array, 2],
  ['f8e5m2', Uint8Array, 6],
])('every %s code but the NaNs survives decode and encode', (dtype, Codes, nans) => {
  const codes = Codes.from({ length: 256 ** Codes.BYTES_PER_ELEMENT }, (_, code) => code);
  const values = decode(dtype, codes);
  const again = encode(dtype, values);
  expect(values.filter(Number.isNaN)).toHaveLength(nans);
  expect(codes.filter((code) => !Number.isNaN(values[code]) && again[code] !== code)).toHaveLength(0);
});

test.each([
  () => encode('f24', [1]),
  () => encode('c64', [1]),
  () => encode('f16', ['1']),
  () => encode('f16', 3),
  () => decode('f16', new Float32Array(1)),
])('%s is refused', (call) => {
  expect(call).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
});
