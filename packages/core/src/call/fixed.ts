import { algorithmsFor } from '../algorithms/catalogue.js';
import { checkInteger, checkRank } from '../data/scalars.js';
import { invalid } from '../errors.js';
import { lookupIn } from '../lookup.js';
import { type Pattern, type PatternTraits, patternTraits } from '../plan/pattern.js';
import { checkLabel, checkLimits, checkNames, collectiveAnd, readCommon, type Unchecked } from './options.js';
import { reducedViewOf, withCustomOp, withOptions } from './reductions.js';
import {
  type Caller,
  checkAlgorithm,
  checkCapacity,
  checkLength,
  checkOp,
  customIn,
  type FixedRequest,
} from './request.js';
import {
  checkOverlap,
  DATA_IN_OUTPUT,
  newView,
  newViewLike,
  OUTPUT_IN_DATA,
  outputViewOf,
  overlaps,
  type View,
  viewOf,
} from './view.js';

const OPTIONS = collectiveAnd();
const STRIDED_OPTIONS = collectiveAnd('count', 'stride');
const INDEXED_OPTIONS = collectiveAnd('indices');

const optionsOf = lookupIn<Pattern, readonly string[]>({
  allReduce: INDEXED_OPTIONS,
  reduce: INDEXED_OPTIONS,
  broadcast: OPTIONS,
  allGather: STRIDED_OPTIONS,
  reduceScatter: STRIDED_OPTIONS,
  gather: OPTIONS,
  scatter: OPTIONS,
  allToAll: STRIDED_OPTIONS,
  barrier: OPTIONS,
  scan: collectiveAnd('exclusive'),
});

/** Stands in for a buffer that a rank does not have. */
const NO_DATA = newView('u8', 0);

/** Checks a collective in which every block has the same length. */
export function checkFixed(pattern: Pattern, data: unknown, unchecked: unknown, caller: Caller): FixedRequest {
  const { divided, reduces, rootOnly } = patternTraits(pattern);
  const isStrided = divided !== undefined && rootOnly === undefined;
  const given = checkNames(unchecked, optionsOf(pattern));
  const options = readCommon(given);
  const root = rootOnly && checkRank('root', options.root ?? 0, caller.size);
  const absent = rootOnly === undefined || root === caller.rank ? 'none' : rootOnly;
  const hasOnlyOutput = absent === 'input' && (data === undefined || options.output !== undefined);
  const isBarrier = pattern === 'barrier';
  const custom = reduces && options.op !== undefined ? customIn(options.op) : undefined;
  const input = isBarrier
    ? NO_DATA
    : hasOnlyOutput
      ? viewOf('output', options.output, options.dtype)
      : custom
        ? reducedViewOf(data, options.dtype, custom)
        : viewOf('data', data, options.dtype, reduces);

  let count = input.length;
  let stride = count;
  let output = input;
  if (divided !== undefined && !hasOnlyOutput) {
    const spacing = isStrided ? spacingOf(given) : undefined;
    count = checkCount(input, divided !== 'output', spacing, caller.size);
    stride = spacing ? checkStride(input, divided !== 'output', count, spacing, caller.size) : count;
    output = checkDividedOutput(pattern, absent, input, options.output, count, stride, spacing, caller);
  } else if (options.output !== undefined && !hasOnlyOutput && !isBarrier) {
    output = outputViewOf(options.output, input, reduces);
    if (absent !== 'output') checkWholeOutput(input, output);
  }

  const descriptor = {
    call: pattern,
    dtype: isBarrier ? undefined : input.dtype,
    // Where results do not travel, each rank may choose for itself.
    outputDtype: output.dtype !== input.dtype && pattern === 'allReduce' ? output.dtype : undefined,
    op: reduces && !custom ? checkOp(options.op, input.dtype) : undefined,
    count: isBarrier ? undefined : count,
    root,
    algorithm: options.algorithm === undefined ? undefined : checkAlgorithm(options.algorithm, algorithmsFor(pattern)),
    label: options.label === undefined ? undefined : checkLabel(options.label),
  };
  const request = {
    pattern,
    descriptor,
    limits: checkLimits(options),
    input,
    output: absent === 'output' ? input : output,
    result: output.data,
    allocated: divided !== undefined && (options.output === undefined || absent === 'output'),
    stride,
    blocks: undefined,
    counts: undefined,
    variant: divided === 'both' && overlaps(input, output) ? ('inPlace' as const) : undefined,
    extension: undefined,
  };
  if (!reduces) return request;
  const { indices, exclusive } = given;
  const withOp = custom ? withCustomOp(request, custom) : request;
  return indices === undefined && pattern !== 'scan' ? withOp : withOptions(withOp, indices, exclusive, caller.rank);
}

/** The options `count` and `stride`, where either is given. */
interface Spacing {
  readonly count: unknown;
  readonly stride: unknown;
}

function spacingOf({ count, stride }: Unchecked): Spacing | undefined {
  return count === undefined && stride === undefined ? undefined : { count, stride };
}

/** The length of one block. `isDivided` says whether the input has one for each rank. */
function checkCount(input: View, isDivided: boolean, spacing: Spacing | undefined, size: number): number {
  if (spacing) return checkInteger('count', spacing.count ?? (isDivided ? undefined : input.length));
  const count = isDivided ? input.length / size : input.length;
  if (!Number.isInteger(count)) throw invalid('the length of data', `a multiple of the ${size} ranks`, input.length);
  return count;
}

function checkStride(input: View, isDivided: boolean, count: number, spacing: Spacing, size: number): number {
  const stride = checkInteger('stride', spacing.stride ?? count, count);
  if (isDivided) checkDivided('data', input, count, spacing.stride, size);
  else checkLength('data', input, count, 'count');
  return stride;
}

function checkWholeOutput(input: View, output: View): void {
  checkLength('output', output, input.length, 'that of data');
  checkOverlap(input, output, 'identical');
}

/** The output of a pattern in which some buffer has a block for each rank. It is allocated if it is not `given`. */
function checkDividedOutput(
  pattern: Pattern,
  absent: PatternTraits['rootOnly'],
  input: View,
  given: unknown,
  count: number,
  stride: number,
  spacing: Spacing | undefined,
  { rank, size, device }: Caller,
): View {
  const { divided, reduces } = patternTraits(pattern);
  const output = given === undefined ? undefined : outputViewOf(given, input, reduces);
  if (absent === 'output') return newViewLike(input, 0, device);
  if (!output)
    return newViewLike(input, divided === 'both' ? input.length : divided === 'output' ? stride * size : count, device);
  if (divided === 'input') checkLength('output', output, count, 'one block');
  else checkDivided('output', output, count, spacing?.stride, size);
  const inPlace = divided === 'input' ? OUTPUT_IN_DATA : divided === 'output' ? DATA_IN_OUTPUT : 'identical';
  checkOverlap(input, output, inPlace, divided === 'both' ? 0 : rank * stride);
  return output;
}

/** The words of an error are put together only if there is one. */
function checkDivided(name: string, view: View, count: number, stride: unknown, size: number): void {
  if (typeof stride !== 'number') {
    if (view.length !== size * count) checkLength(name, view, size * count, `${size} blocks of ${count}`);
    return;
  }
  const least = count === 0 ? 0 : (size - 1) * stride + count;
  if (view.length < least) checkCapacity(name, view, least, `${size} blocks of ${count}, ${stride} apart`);
}
