import { algorithmsFor } from '../algorithms/catalogue.js';
import type { Descriptor } from '../backend/descriptor.js';
import type { CustomOp } from '../data/custom-op.js';
import { dtypeCode } from '../data/dtype.js';
import { checkDType, checkList, checkRank } from '../data/scalars.js';
import { CclError, invalid } from '../errors.js';
import type { Block } from '../plan/plan.js';
import { collide } from './learned.js';
import { checkLabel, checkLimits, checkNames, collectiveAnd, type Limits, readCommon } from './options.js';
import { checkSuits, reducedViewOf, withoutSettle } from './reductions.js';
import { checkAlgorithm, checkLength, checkOp, customIn, sum } from './request.js';
import { digestOf } from './shared-counts.js';
import { lasting, outputViewOf, startsAt, type View, viewOf } from './view.js';

const OPTIONS = collectiveAnd();

/** The collectives that take a list of buffers. */
export type ListName = 'allReduce' | 'broadcast';

/** An array of numbers is a mistaken buffer, and is refused as one. */
export const isBufferList = (data: unknown): data is unknown[] => Array.isArray(data) && typeof data[0] !== 'number';

/** A checked collective on a list of buffers. */
export interface ListRequest {
  readonly pattern: ListName;
  readonly descriptor: Descriptor;
  readonly limits: Limits;
  readonly inputs: readonly View[];
  readonly outputs: readonly View[];
  readonly custom: CustomOp | undefined;
}

function viewsOf(name: string, list: readonly unknown[], check: (item: unknown, index: number) => View): View[] {
  return checkList(name, list).map((item, index) => {
    try {
      return lasting(check(item, index));
    } catch (error) {
      throw error instanceof CclError ? new CclError(error.code, `at index ${index}, ${error.message}`) : error;
    }
  });
}

function checkOneDType(name: string, views: readonly View[]): void {
  const odd = views.findIndex(({ dtype }) => dtype !== views[0].dtype);
  if (odd >= 0)
    throw invalid(`the dtype of ${name}[${odd}]`, `${views[0].dtype}, as that of ${name}[0]`, views[odd].dtype);
}

function anyOverlap(views: readonly View[]): boolean {
  const byBuffer = new Map<object, Block[]>();
  for (const { memory, buffer, byteLength } of views) {
    const block = { offset: memory.byteOffset, length: byteLength };
    if (!byBuffer.get(buffer)?.push(block)) byBuffer.set(buffer, [block]);
  }
  return [...byBuffer.values()].some((blocks) => blocks.length > 1 && collide(blocks));
}

function outputsOf(output: unknown, inputs: readonly View[], reduces: boolean): readonly View[] {
  if (output !== undefined && (!Array.isArray(output) || output.length !== inputs.length))
    throw invalid('output', `a list of ${inputs.length} buffers, as data is`, output);
  const outputs = !output
    ? inputs
    : viewsOf('output', output, (item, index) => {
        const view = outputViewOf(item, inputs[index], reduces);
        checkLength('output', view, inputs[index].length, 'that of data');
        return view;
      });
  const isInPlace = (input: View, index: number) =>
    input.buffer === outputs[index].buffer && startsAt(input, outputs[index], 0);
  if (anyOverlap(output ? [...outputs, ...inputs.filter((input, index) => !isInPlace(input, index))] : inputs))
    throw new CclError('INVALID_ARGUMENT', 'the buffers of a list must not overlap, unless an output is its own input');
  return outputs;
}

export function checkBufferList(
  pattern: ListName,
  list: readonly unknown[],
  given: unknown,
  size: number,
): ListRequest {
  const options = readCommon(checkNames(given, OPTIONS));
  const reduces = pattern === 'allReduce';
  const custom = reduces ? customIn(options.op) : undefined;
  const inputs = viewsOf('data', list, (item) => {
    const view = reduces ? reducedViewOf(item, options.dtype, custom) : viewOf('data', item, options.dtype);
    custom?.checkRecords('the length of data', view.length);
    return view;
  });
  if (reduces) checkOneDType('data', inputs);
  const outputs = outputsOf(options.output, inputs, reduces);
  if (reduces) checkOneDType('output', outputs);

  const lengths = inputs.map(({ length }) => length);
  const dtype = inputs[0]?.dtype ?? custom?.dtype ?? checkDType(options.dtype ?? 'f32');
  const isMixed = inputs.some((input) => input.dtype !== dtype);
  const descriptor = {
    call: pattern,
    dtype: isMixed ? 'u8' : dtype,
    outputDtype: outputs.length > 0 && outputs[0].dtype !== dtype ? outputs[0].dtype : undefined,
    op: reduces && !custom ? checkOp(options.op, dtype) : undefined,
    count: sum(isMixed ? inputs.map(({ byteLength }) => byteLength) : lengths),
    digest: digestOf(isMixed ? [lengths, inputs.map((input) => dtypeCode(input.dtype))] : [lengths]),
    root: reduces ? undefined : checkRank('root', options.root ?? 0, size),
    algorithm: checkAlgorithm(options.algorithm, algorithmsFor(pattern)),
    label: checkLabel(options.label),
  } as const;
  const limits = checkLimits(options);
  if (!custom) return { pattern, descriptor, limits, inputs, outputs, custom };
  checkSuits(custom, descriptor, outputs[0]);
  const named = { ...descriptor, customOp: custom.name, width: custom.width };
  return { pattern, descriptor: named, limits: withoutSettle(limits), inputs, outputs, custom };
}
