import { algorithmsFor } from '../algorithms/catalogue.js';
import { CclError, invalid } from '../errors.js';
import type { Block } from '../plan/plan.js';
import { type Descriptor, digestOf } from './descriptor.js';
import { checkOp } from './fixed.js';
import { collide } from './learned.js';
import { checkLabel, checkLimits, collectiveAnd, type Limits, readOptions, type Unchecked } from './options.js';
import { OptionsSnapshot } from './options-snapshot.js';
import { checkAlgorithm, checkLength, sum } from './request.js';
import { checkDType } from './scalars.js';
import { isIntact, outputViewOf, reducedViewOf, startsAt, type View } from './view.js';

const OPTIONS = collectiveAnd();

/** A checked all-reduce of a list of buffers. */
export interface ListRequest {
  readonly descriptor: Descriptor;
  readonly limits: Limits;
  readonly inputs: readonly View[];
  readonly outputs: readonly View[];
  readonly options: OptionsSnapshot;
}

const isListOf = (list: unknown, views: readonly View[]) =>
  Array.isArray(list) &&
  list.length === views.length &&
  views.every((view, index) => view.data === list[index] && isIntact(view));

/** The snapshot leaves out the list of outputs, which may be made anew, or changed in place. */
const withoutOutput = (options: unknown) =>
  typeof options === 'object' && options ? { ...options, output: undefined } : options;

/** Whether checking these arguments would give `request` again. */
export function isRepeatOf(request: ListRequest, list: readonly unknown[], options: unknown): boolean {
  const { inputs, outputs } = request;
  if (!isListOf(list, inputs) || !request.options.matches(withoutOutput(options))) return false;
  const output = (options as Unchecked | undefined)?.output;
  return output === undefined ? outputs === inputs : isListOf(output, outputs);
}

function viewsOf(name: string, list: readonly unknown[], check: (item: unknown, index: number) => View): View[] {
  const views = Array.from(list, (item, index) => {
    try {
      return check(item, index);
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
  for (const { memory } of views) {
    const block = { offset: memory.byteOffset, length: memory.byteLength };
    if (!byBuffer.get(memory.buffer)?.push(block)) byBuffer.set(memory.buffer, [block]);
  }
  return [...byBuffer.values()].some((blocks) => blocks.length > 1 && collide(blocks));
}

export function checkBufferList(list: readonly unknown[], given: unknown): ListRequest {
  const options = readOptions(given, OPTIONS);
  const inputs = viewsOf('data', list, (item) => reducedViewOf(item, options.dtype));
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
    input.memory.buffer === outputs[index].memory.buffer && startsAt(input, outputs[index], 0);
  if (anyOverlap(output ? [...outputs, ...inputs.filter((input, index) => !isInPlace(input, index))] : inputs))
    throw new CclError('INVALID_ARGUMENT', 'the buffers of a list must not overlap, unless an output is its own input');

  const [lengths, dtype] = [inputs.map(({ length }) => length), inputs[0]?.dtype ?? checkDType(options.dtype ?? 'f32')];
  const descriptor = {
    call: 'allReduce',
    dtype,
    outputDtype: outputs.length > 0 && outputs[0].dtype !== dtype ? outputs[0].dtype : undefined,
    op: checkOp(options, dtype),
    count: sum(lengths),
    digest: digestOf(lengths.join()),
    algorithm: checkAlgorithm(options, algorithmsFor('allReduce')),
    label: checkLabel(options.label),
  } as const;
  return {
    descriptor,
    limits: checkLimits(options),
    inputs,
    outputs,
    options: new OptionsSnapshot(withoutOutput(given)),
  };
}
