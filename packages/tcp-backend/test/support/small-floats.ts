/** All-reduces on 2 ranks that have every value of every float of 8 or 16 bits. */
export function everySmallFloat() {
  return [
    ['f8e4m3', Uint8Array],
    ['f8e5m2', Uint8Array],
    ['f16', Uint16Array],
    ['bf16', Uint16Array],
  ].flatMap(([dtype, Codes]) => {
    // For 8 bits this is every pair. For 16, each value meets one near it, where rounding is hardest.
    const first = Codes.from({ length: 65_536 }, (_, i) => i);
    const second = Codes.from(first, (_, i) => (Codes === Uint8Array ? i >> 8 : i ^ ((i * 40_503) & 0x8fff)));
    return ['sum', 'prod', 'avg'].map((op) => ({ operation: 'allReduce', dtype, op, inputs: [first, second] }));
  });
}
