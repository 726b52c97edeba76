import { type DType, elementBytes, type TypedArray } from '../data/dtype.js';

/** For each float, the bits of its highest word that are no sign, and the greatest of those that is not NaN. */
const NAN_BOUNDS: Partial<Record<DType, readonly [magnitude: number, greatest: number]>> = {
  f8e4m3: [0x7f, 0x7e],
  f8e5m2: [0x7f, 0x7c],
  f16: [0x7fff, 0x7c00],
  bf16: [0x7fff, 0x7f80],
  f32: [0x7fffffff, 0x7f800000],
  f64: [0x7fffffff, 0x7ff00000],
};

type Words = Uint8Array | Uint16Array | Int32Array;

function wordsOf({ buffer, byteOffset, byteLength }: TypedArray, width: number): Words {
  const Words = width === 1 ? Uint8Array : width === 2 ? Uint16Array : Int32Array;
  return new Words(buffer as ArrayBuffer, byteOffset, byteLength / Words.BYTES_PER_ELEMENT);
}

/** All ones unless the word is 0. */
const anyOf = (word: number) => (word | -word) >> 31;

/**
 * Gives the greatest index to each element whose own value is not the winner, so that the least index of all the ranks
 * is a winner's. A NaN always wins. It has no branch that depends on the data, since those would be guessed wrong.
 */
export function markLosers(
  dtype: DType,
  own: TypedArray,
  winners: TypedArray,
  indexType: DType,
  indices: TypedArray,
): void {
  const width = elementBytes(dtype);
  const [mine, best, marks] = [wordsOf(own, width), wordsOf(winners, width), wordsOf(indices, 4)];
  const [magnitude, greatest] = NAN_BOUNDS[dtype] ?? [0, 0];
  const [count, isLong, top] = [
    own.byteLength / width,
    elementBytes(indexType) === 8,
    indexType.startsWith('i') ? 0x7fffffff : -1,
  ];
  for (let i = 0; i < count; i++) {
    let loses: number;
    if (width === 8) {
      const low = mine[2 * i];
      const high = mine[2 * i + 1];
      loses =
        anyOf((low ^ best[2 * i]) | (high ^ best[2 * i + 1])) &
        ~((greatest - ((high | (anyOf(low) & 1)) & magnitude)) >> 31);
    } else if (dtype === 'bool') loses = anyOf(mine[i]) ^ anyOf(best[i]);
    else loses = anyOf(mine[i] ^ best[i]) & ~((greatest - (mine[i] & magnitude)) >> 31);
    if (isLong) marks[2 * i] |= loses;
    const at = isLong ? 2 * i + 1 : i;
    marks[at] ^= (marks[at] ^ top) & loses;
  }
}
