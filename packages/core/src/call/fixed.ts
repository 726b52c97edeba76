import { algorithmsFor } from '../algorithms/catalogue.js';
import { checkInteger, checkRank } from '../data/scalars.js';
import { invalid } from '../errors.js';
import { PATTERN_TRAITS, type Pattern } from '../plan/pattern.js';
import {
  type CommonOptions,
  checkLabel,
  checkLimits,
  checkNames,
  collectiveAnd,
  readCommon,
  type Unchecked,
} from './options.js';
import { type Caller, checkAlgorithm, checkCapacity, checkLength, checkOp, type FixedRequest } from './request.js';
import {
  checkOverlap,
  DATA_IN_OUTPUT,
  newView,
  newViewLike,
  OUTPUT_IN_DATA,
  outputViewOf,
  reducedViewOf,
  type View,
  viewOf,
} from './view.js';

const OPTIONS = collectiveAnd();
const STRIDED_OPTIONS = collectiveAnd('count', 'stride');

/** Stands in for a buffer that a rank does not have. */
const NO_DATA = newView('u8', 0);

/** Checks a collective in which every block has the same length. */
export function checkFixed(pattern: Pattern, data: unknown, unchecked: unknown, caller: Caller): FixedRequest {
  const { divided, reduces, rootOnly } = PATTERN_TRAITS[pattern];
  const isStrided = divided !== undefined && rootOnly === undefined;
  const given = checkNames(unchecked, isStrided ? STRIDED_OPTIONS : OPTIONS);
  const options = readCommon(given);
  const root = rootOnly && checkRank('root', options.root ?? 0, caller.size);
  const absent = root === caller.rank ? undefined : rootOnly;
  const { input, output, result, allocated, count, stride } =
    pattern === 'barrier'
      ? only(NO_DATA)
      : absent === 'input' && (data === undefined || options.output !== undefined)
        ? only(viewOf('output', options.output, options.dtype))
        : checkBuffers(pattern, absent === 'output', data, options, isStrided ? spacingOf(given) : undefined, caller);
  const descriptor = {
    call: pattern,
    dtype: pattern === 'barrier' ? undefined : input.dtype,
    // Where results do not travel, each rank may choose for itself.
    outputDtype: pattern === 'allReduce' && output.dtype !== input.dtype ? output.dtype : undefined,
    op: reduces ? checkOp(options.op, input.dtype) : undefined,
    count: pattern === 'barrier' ? undefined : count,
    root,
    algorithm: options.algorithm === undefined ? undefined : checkAlgorithm(options.algorithm, algorithmsFor(pattern)),
    label: checkLabel(options.label),
  };
  const limits = checkLimits(options);
  return {
    pattern,
    descriptor,
    limits,
    input,
    output,
    result,
    allocated,
    stride,
    blocks: undefined,
    counts: undefined,
  };
}

interface Buffers extends Pick<FixedRequest, 'input' | 'output' | 'result' | 'allocated' | 'stride'> {
  readonly count: number;
}

/** For a rank that has one buffer. */
function only(view: View): Buffers {
  return { input: view, output: view, result: view.data, allocated: false, count: view.length, stride: view.length };
}

/** The options `count` and `stride`, where either is given. */
type Spacing = { readonly count: unknown; readonly stride: unknown } | undefined;

function spacingOf({ count, stride }: Unchecked): Spacing {
  return count === undefined && stride === undefined ? undefined : { count, stride };
}

function checkBuffers(
  pattern: Pattern,
  lacksOutput: boolean,
  data: unknown,
  options: CommonOptions,
  spacing: Spacing,
  { rank, size, device }: Caller,
): Buffers {
  const { divided, reduces } = PATTERN_TRAITS[pattern];
  const input = reduces ? reducedViewOf(data, options.dtype) : viewOf('data', data, options.dtype);
  const { count, stride } = checkBlocks(input, divided === 'input' || divided === 'both', spacing, size);
  const given = options.output === undefined ? undefined : outputViewOf(options.output, input, reduces);
  if (lacksOutput) {
    const result = divided ? newViewLike(input, 0, device) : (given ?? input);
    return { input, output: input, result: result.data, allocated: divided !== undefined, count, stride };
  }

  const manyBlocks = divided === 'output' || divided === 'both';
  if (given) {
    if (manyBlocks) checkDivided('output', given, count, spacing?.stride, size);
    else checkLength('output', given, count, divided ? 'one block' : 'that of data');
    checkOverlap(input, given, divided ? IN_PLACE[divided] : 'identical', divided ? rank * stride : 0);
  }
  const length = divided === 'both' ? input.length : manyBlocks ? stride * size : count;
  const output = given ?? (divided ? newViewLike(input, length, device) : input);
  return { input, output, result: output.data, allocated: !given && divided !== undefined, count, stride };
}

const IN_PLACE = { input: OUTPUT_IN_DATA, output: DATA_IN_OUTPUT, both: undefined };

function checkBlocks(input: View, divided: boolean, spacing: Spacing, size: number) {
  if (!spacing) {
    const count = divided ? input.length / size : input.length;
    if (!Number.isInteger(count)) throw invalid('the length of data', `a multiple of the ${size} ranks`, input.length);
    return { count, stride: count };
  }
  const count = checkInteger('count', spacing.count ?? (divided ? undefined : input.length));
  const stride = checkInteger('stride', spacing.stride ?? count, count);
  if (divided) checkDivided('data', input, count, spacing.stride, size);
  else checkLength('data', input, count, 'count');
  return { count, stride };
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
