import type { Pattern } from '../algorithms/algorithm.js';
import { algorithmsFor } from '../algorithms/catalogue.js';
import type { DType } from '../data/dtype.js';
import { opsOf, type ReduceOp } from '../data/reduction.js';
import { invalid } from '../errors.js';
import { blockTable, evenParts, stridedParts } from '../plan/blocks.js';
import type { Block } from '../plan/plan.js';
import { checkLabel, checkLimits, collectiveAnd, readOptions, type Unchecked } from './options.js';
import { type Caller, checkAlgorithm, checkCapacity, checkLength, type FixedRequest } from './request.js';
import { checkChoice, checkInteger, checkRank } from './scalars.js';
import {
  checkOverlap,
  dataInOutput,
  type InPlace,
  newView,
  newViewLike,
  outputInData,
  outputViewOf,
  reducedViewOf,
  startsAt,
  type View,
  viewOf,
} from './view.js';

/** Which buffers hold a block for each rank, and what else a pattern takes. */
interface Form {
  readonly divided?: 'input' | 'output' | 'both';
  readonly reduces?: true;
  /** The buffer that only the root has, or `'none'` if it has a root all the same. */
  readonly rootOnly?: 'input' | 'output' | 'none';
}

const FORMS: Record<Pattern, Form> = {
  allReduce: { reduces: true },
  reduce: { reduces: true, rootOnly: 'output' },
  broadcast: { rootOnly: 'none' },
  allGather: { divided: 'output' },
  reduceScatter: { divided: 'input', reduces: true },
  gather: { divided: 'output', rootOnly: 'output' },
  scatter: { divided: 'input', rootOnly: 'input' },
  allToAll: { divided: 'both' },
  barrier: {},
};

const OPTIONS = collectiveAnd();
const STRIDED_OPTIONS = collectiveAnd('count', 'stride');

/** Stands in for a buffer that a rank does not have. */
export const NO_DATA = newView('u8', 0);

export function isPattern(name: unknown): name is Pattern {
  return typeof name === 'string' && Object.hasOwn(FORMS, name);
}

export const isReduction = (pattern: Pattern): boolean => FORMS[pattern].reduces === true;
export const hasRoot = (pattern: Pattern): boolean => FORMS[pattern].rootOnly !== undefined;

export function checkOp({ op = 'sum' }: Unchecked, dtype: DType): ReduceOp {
  return checkChoice(`op for ${dtype}`, op, opsOf(dtype));
}

/** The block table of a call on `count` elements, or on blocks of that many. */
export function blocksFor(pattern: Pattern, count: number, size: number, stride = count): Block[] {
  if (pattern === 'allReduce') return blockTable(count, evenParts(count, size));
  return blockTable(count, FORMS[pattern].divided && stridedParts(count, stride, size));
}

/** Checks a collective in which every block has the same length. */
export function checkFixed(pattern: Pattern, data: unknown, given: unknown, caller: Caller): FixedRequest {
  const { divided, reduces, rootOnly } = FORMS[pattern];
  const options = readOptions(given, divided && !rootOnly ? STRIDED_OPTIONS : OPTIONS);
  const root = rootOnly && checkRank('root', options.root ?? 0, caller.size);
  const absent = root === caller.rank ? undefined : rootOnly;
  const buffers =
    pattern === 'barrier'
      ? { input: NO_DATA, output: NO_DATA, result: NO_DATA.data, allocated: false, count: 0, stride: 0 }
      : checkBuffers(FORMS[pattern], absent, data, options, caller);
  const { input, output, result, allocated, count, stride } = buffers;
  const descriptor = {
    call: pattern,
    dtype: pattern === 'barrier' ? undefined : input.dtype,
    // Where results do not travel, each rank may choose for itself.
    outputDtype: pattern === 'allReduce' && output.dtype !== input.dtype ? output.dtype : undefined,
    op: reduces && checkOp(options, input.dtype),
    count: pattern === 'barrier' ? undefined : count,
    root,
    algorithm: checkAlgorithm(options, algorithmsFor(pattern)),
    label: checkLabel(options.label),
  };
  const blocks = () => blocksFor(pattern, count, caller.size, stride);
  return { pattern, descriptor, limits: checkLimits(options), input, output, result, allocated, stride, blocks };
}

function checkBuffers(form: Form, absent: Form['rootOnly'], data: unknown, options: Unchecked, caller: Caller) {
  const { divided, reduces = false } = form;
  if (absent === 'input' && (data === undefined || options.output !== undefined)) {
    const output = viewOf('output', options.output, options.dtype);
    return {
      input: output,
      output,
      result: output.data,
      allocated: false,
      count: output.length,
      stride: output.length,
    };
  }
  const input = reduces ? reducedViewOf(data, options.dtype) : viewOf('data', data, options.dtype);
  const { count, stride } = checkBlocks(input, divided === 'input' || divided === 'both', options, caller.size);
  const given = options.output === undefined ? undefined : outputViewOf(options.output, input, reduces);
  if (absent === 'output') {
    const result = divided ? newViewLike(input, 0, caller.device) : (given ?? input);
    return { input, output: input, result: result.data, allocated: divided !== undefined, count, stride };
  }

  const manyBlocks = divided === 'output' || divided === 'both';
  if (given && manyBlocks) checkDivided('output', given, count, options, caller.size);
  else if (given) checkLength('output', given, count, divided ? 'one block' : 'that of data');
  const length = divided === 'both' ? input.length : manyBlocks ? stride * caller.size : count;
  const output = given ?? (divided ? newViewLike(input, length, caller.device) : input);
  if (given) checkOverlap(input, output, inPlace(divided, input, output, caller.rank * stride));
  return { input, output, result: output.data, allocated: !given && divided !== undefined, count, stride };
}

function checkBlocks(input: View, divided: boolean, options: Unchecked, size: number) {
  if (options.count === undefined && options.stride === undefined) {
    const count = divided ? input.length / size : input.length;
    if (!Number.isInteger(count)) throw invalid('the length of data', `a multiple of the ${size} ranks`, input.length);
    return { count, stride: count };
  }
  const count = checkInteger('count', options.count ?? (divided ? undefined : input.length));
  const stride = checkInteger('stride', options.stride ?? count, count);
  if (divided) checkDivided('data', input, count, options, size);
  else checkLength('data', input, count, 'count');
  return { count, stride };
}

function checkDivided(name: string, view: View, count: number, { stride }: Unchecked, size: number): void {
  const blocks = `${size} blocks of ${count}`;
  if (typeof stride !== 'number') checkLength(name, view, size * count, blocks);
  else checkCapacity(name, view, count === 0 ? 0 : (size - 1) * stride + count, `${blocks}, ${stride} apart`);
}

function inPlace(divided: Form['divided'], input: View, output: View, ownOffset: number): InPlace | undefined {
  if (divided === 'both') return undefined;
  if (divided === 'input') return outputInData(input, output, ownOffset);
  if (divided === 'output') return dataInOutput(input, output, ownOffset);
  return { allowed: 'identical', holds: startsAt(input, output, 0) };
}
