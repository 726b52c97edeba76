import { type DType, defineOp, type Op, type TypedArray } from '@ccl/core';
import { algorithmsFor, DTYPES, elementBytes, newArray, opsOf, type Pattern } from '@ccl/core/internal';
import fc from 'fast-check';
import type { Call } from './call.js';
import { extremeCodes, fromCodes, partOf } from './extremes.js';
import { dividesInput, hasCounts, hasMatrix, isReduction, isUneven } from './operations.js';
import { bytesOf, indexTypeOf, join, lengthOf, slice, sum, tabulate } from './oracle/arrays.js';
import { OPERATIONS, type Operation } from './oracle/oracle.js';

/** Any dtype. */
export function dtypes(): fc.Arbitrary<DType> {
  return fc.constantFrom<DType>('f32', ...DTYPES.filter((dtype) => dtype !== 'f32'));
}

/** Arrays of a dtype. Ordinary values are mixed with any bits at all, NaNs, signed zeros, subnormals and extremes. */
export function values(dtype: DType, { minLength = 0, maxLength = 32 } = {}): fc.Arbitrary<TypedArray> {
  const part = partOf(dtype);
  const isFloat = /^b?f/.test(part);
  const extreme = fc.constantFrom(...extremeCodes(dtype)).map((code) => fromCodes(part, [code]));
  const anyBits = fc.bigInt(0n, 2n ** BigInt(8 * elementBytes(part)) - 1n).map((code) => fromCodes(part, [code]));
  // Values of like size with all their bits in use, so that the order of a sum shows in its rounding.
  const ordinary = fc
    .integer({ min: -999, max: 999 })
    .map((n) => tabulate(part, 1, () => (isFloat ? n / 97 : BigInt(n))));
  const scalar = dtype === 'bool' ? extreme : fc.oneof({ arbitrary: ordinary, weight: 6 }, extreme, anyBits);
  const element = part === dtype ? scalar : fc.tuple(scalar, scalar).map((pair) => join(part, pair));
  return fc.array(element, { minLength, maxLength, size: 'max' }).map((elements) => join(dtype, elements));
}

function countsUpTo(maxCount: number): fc.Arbitrary<number> {
  return fc.oneof({ arbitrary: fc.nat(Math.min(maxCount, 20)), weight: 3 }, fc.constant(0), fc.nat(maxCount));
}

/** `ranks` rows of `ranks` counts, many of them zero. */
export function countMatrices(ranks: number, maxCount = 20): fc.Arbitrary<number[][]> {
  const each = { minLength: ranks, maxLength: ranks };
  return fc.array(fc.array(countsUpTo(maxCount), each), each);
}

/** Bounds on what {@link calls} draws. */
export interface CallConstraints {
  readonly ranks: number;
  readonly operations?: readonly Operation[];
  readonly dtypes?: readonly DType[];
  /** The most elements, or rows, in a block. The default is 100. */
  readonly maxCount?: number;
  /** Adds calls with `customOp`, `indices` and `exclusive`. */
  readonly extended?: boolean;
}

/** Its outcome shows any change in the order of combining, and any cut inside a record. Its identity is all zeros. */
function scrambling(dtype: DType, width: number): Op {
  const size = width * elementBytes(dtype);
  return defineOp({
    name: 'scramble',
    dtype,
    width,
    identity: new Array(partOf(dtype) === dtype ? width : 2 * width).fill(0),
    combine(left, right) {
      const [a, b] = [bytesOf(left), bytesOf(right)];
      for (let i = 0; i < a.length; i++) a[i] += b[i] + a[i] * b[i] * b[i - (i % size) + ((i + 1) % size)];
    },
  });
}

/** What makes a reduction more than a built-in op on every rank's data. */
function extensions(operation: Operation, dtype: DType) {
  const takesIndices = /^(allR|r)educe$/.test(operation) && opsOf(dtype).includes('max');
  return fc.record({
    kind: fc.constantFrom('none', 'none', 'custom', takesIndices ? 'indices' : 'none'),
    exclusive: operation === 'scan' ? fc.boolean() : fc.constant(false),
    width: fc.constantFrom(1, 2, 3),
    op: fc.constantFrom('max' as const, 'min' as const),
    indices: fc
      .constantFrom(...(['i32', 'u32', 'i64', 'u64'] as const))
      .chain((type) => values(type, { minLength: 1, maxLength: 8 })),
  });
}

/**
 * Whole collectives, with any dtype, op, algorithm and options, for {@link checkCall}.
 *
 * @example
 * ```ts
 * await fc.assert(fc.asyncProperty(calls({ ranks: 3 }), async (call) => {
 *   await run(simulator({ ranks: 3 }), (comm) => checkCall(comm, call));
 * }));
 * ```
 */
export function calls(constraints: CallConstraints): fc.Arbitrary<Call> {
  const { ranks, operations = OPERATIONS, maxCount = 100, extended = false } = constraints;
  const types = constraints.dtypes ? fc.constantFrom(...constraints.dtypes) : dtypes();
  return fc.tuple(fc.constantFrom(...operations), types).chain(([operation, dtype]) => {
    const uneven = isUneven(operation);
    const reduces = isReduction(operation);
    const drawn = fc.record({
      op: fc.constantFrom(...opsOf(dtype)),
      root: fc.nat(ranks - 1),
      algorithm: fc.constantFrom(
        'auto' as const,
        ...(uneven ? ['direct' as const] : algorithmsFor(operation as Pattern)),
      ),
      widens: fc.boolean(),
      rows: uneven
        ? countMatrices(ranks, maxCount)
        : countsUpTo(maxCount).map((count) => [new Array<number>(ranks).fill(count)]),
      pool: values(dtype, { minLength: 1 }),
      more: extended && reduces ? extensions(operation, dtype) : fc.constant(undefined),
      style: fc.record({
        output: fc.constantFrom(...(['omitted', 'separate', 'in place'] as const)),
        onDevice: fc.boolean(),
        gap: fc.constantFrom(0, 0, 1, 3),
        rowLength: uneven ? fc.constantFrom(1, 1, 2, 3) : fc.constant(1),
        countsGiven: fc.boolean(),
        prepared: fc.boolean(),
        label: fc.constantFrom(undefined, 'layer 1', 'é ✓'),
      }),
    });
    return drawn.map(({ op, root, algorithm, widens, rows, pool, more, style }): Call => {
      const customOp = more?.kind === 'custom' ? scrambling(dtype, more.width) : undefined;
      const exclusive = more?.exclusive && (customOp !== undefined || op !== 'avg');
      const matrix = rows.map((row) => row.map((count) => count * style.rowLength * (customOp?.width ?? 1)));
      const [counts] = matrix;
      const lengthOn = (rank: number) =>
        hasMatrix(operation) ? sum(matrix[rank]) : dividesInput(operation) ? sum(counts) : counts[rank];
      const isWide = widens && reduces && !customOp && /^(f8|b?f16)/.test(dtype);
      return {
        operation,
        dtype,
        algorithm: customOp && algorithm === 'ring' ? 'auto' : algorithm,
        op: more?.kind === 'indices' ? more.op : reduces && !customOp ? op : undefined,
        ...(customOp && { customOp }),
        ...(exclusive && { exclusive }),
        ...(more?.kind === 'indices' && {
          indices: counts.map((count, rank) => spread(indexTypeOf(more.indices), more.indices, count, rank + ranks)),
        }),
        root,
        outputDtype: isWide ? 'f32' : undefined,
        counts: hasCounts(operation) ? counts : undefined,
        matrix: hasMatrix(operation) ? matrix : undefined,
        style: isWide ? { ...style, output: 'separate' } : style,
        inputs: counts.map((_, rank) => spread(dtype, pool, lengthOn(rank), rank)),
      };
    });
  });
}

/** `length` elements picked from a small pool, differently at each position and for each `salt`. */
export function spread(dtype: DType, pool: TypedArray, length: number, salt: number): TypedArray {
  const choices = Array.from({ length: lengthOf(dtype, pool) }, (_, index) => bytesOf(slice(dtype, pool, index, 1)));
  const array = newArray(dtype, length);
  const [bytes, size] = [bytesOf(array), elementBytes(dtype)];
  for (let index = 0; index < length; index++) {
    const mixed = Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(salt + 1, 0x85ebca6b);
    const choice = choices[(Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 8) % choices.length];
    for (let byte = 0; byte < size; byte++) bytes[index * size + byte] = choice[byte];
  }
  return array;
}
