import { algorithmsFor } from '../algorithms/catalogue.js';
import type { Descriptor } from '../backend/descriptor.js';
import { checkDType, checkList } from '../data/scalars.js';
import { CclError, invalid } from '../errors.js';
import type { Block } from '../plan/plan.js';
import { collide } from './learned.js';
import { checkLabel, checkLimits, checkNames, collectiveAnd, type Limits, readCommon } from './options.js';
import { checkAlgorithm, checkLength, checkOp, sum } from './request.js';
import { digestOf } from './shared-counts.js';
import { lasting, outputViewOf, startsAt, type View, viewOf } from './view.js';

const OPTIONS = collectiveAnd();

/** A checked all-reduce of a list of buffers. */
export interface ListRequest {
  readonly descriptor: Descriptor;
  readonly limits: Limits;
  readonly inputs: readonly View[];
  readonly outputs: readonly View[];
}

function viewsOf(name: string, list: readonly unknown[], check: (item: unknown, index: number) => View): View[] {
  const views = checkList(name, list).map((item, index) => {
    try {
      return lasting(check(item, index));
    } catch (error) {
      throw error instanceof CclError ? new CclError(error.code, `at index ${index}, ${error.message}`) : error;
    }
  });
  const odd = views.findIndex(({ dtype }) => dtype !== views[0].dtype);
  if (odd >= 0)
    throw invalid(`the dtype of ${name}[${odd}]`, `${views[0].dtype}, as that of ${name}[0]`, views[odd].dtype);
  return views;
}

function anyOverlap(views: readonly View[]): boolean {
  const byBuffer = new Map<object, Block[]>();
  for (const { memory, buffer, byteLength } of views) {
    const block = { offset: memory.byteOffset, length: byteLength };
    if (!byBuffer.get(buffer)?.push(block)) byBuffer.set(buffer, [block]);
  }
  return [...byBuffer.values()].some((blocks) => blocks.length > 1 && collide(blocks));
}

export function checkBufferList(list: readonly unknown[], given: unknown): ListRequest {
  const options = readCommon(checkNames(given, OPTIONS));
  const inputs = viewsOf('data', list, (item) => viewOf('data', item, options.dtype, true));
  const { output } = options;
  if (output !== undefined && (!Array.isArray(output) || output.length !== inputs.length))
    throw invalid('output', `a list of ${inputs.length} buffers, as data is`, output);
  const outputs = !output
    ? inputs
    : viewsOf('output', output, (item, index) => {
        const view = outputViewOf(item, inputs[index], true);
        checkLength('output', view, inputs[index].length, 'that of data');
        return view;
      });
  const isInPlace = (input: View, index: number) =>
    input.buffer === outputs[index].buffer && startsAt(input, outputs[index], 0);
  if (anyOverlap(output ? [...outputs, ...inputs.filter((input, index) => !isInPlace(input, index))] : inputs))
    throw new CclError('INVALID_ARGUMENT', 'the buffers of a list must not overlap, unless an output is its own input');

  const [lengths, dtype] = [inputs.map(({ length }) => length), inputs[0]?.dtype ?? checkDType(options.dtype ?? 'f32')];
  const descriptor = {
    call: 'allReduce',
    dtype,
    outputDtype: outputs.length > 0 && outputs[0].dtype !== dtype ? outputs[0].dtype : undefined,
    op: checkOp(options.op, dtype),
    count: sum(lengths),
    digest: digestOf([lengths]),
    algorithm: checkAlgorithm(options.algorithm, algorithmsFor('allReduce')),
    label: checkLabel(options.label),
  } as const;
  return { descriptor, limits: checkLimits(options), inputs, outputs };
}
