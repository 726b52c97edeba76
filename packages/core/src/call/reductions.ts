// The reductions that are more than one plan of a built-in op: custom ops, indices and some scans.

import type { Descriptor } from '../backend/descriptor.js';
import type { CustomOp } from '../data/custom-op.js';
import { checkChoice } from '../data/scalars.js';
import { CclError, invalid } from '../errors.js';
import { checkFlag, INDEX_TYPES } from './options.js';
import { checkLength, type FixedRequest } from './request.js';
import { lasting, overlaps, type View, viewOf } from './view.js';

const refusal = (text: string) => new CclError('INVALID_ARGUMENT', text);

/** A view of data that `op`, if there is one, is to reduce. It then says what the array holds. */
export function reducedViewOf(data: unknown, dtype: unknown, op: CustomOp | undefined): View {
  if (op && dtype !== undefined && dtype !== op.dtype) throw invalid('dtype', `${op.dtype}, as the op's is`, dtype);
  return viewOf('data', data, op?.dtype ?? dtype, true);
}

export function describedWith(
  descriptor: Descriptor,
  { name, width, dtype }: CustomOp,
  output: View | undefined,
): Descriptor {
  if (output && output.dtype !== dtype) throw invalid('the dtype of output', `${dtype}, as the op's is`, output.dtype);
  if (descriptor.algorithm === 'ring')
    throw refusal(
      "algorithm 'ring' cannot take an op from defineOp, since it does not combine in the order of the ranks",
    );
  return { ...descriptor, customOp: name, width };
}

export function withCustomOp(request: FixedRequest, op: CustomOp): FixedRequest {
  const { pattern, descriptor, output, blocks } = request;
  const name = blocks ? 'each of counts' : `the length of ${pattern === 'reduceScatter' ? 'each block' : 'data'}`;
  for (const { length } of blocks ?? [{ length: descriptor.count ?? 0 }]) op.checkRecords(name, length);
  return extended(request, describedWith(descriptor, op, output), { op });
}

/** Adds what the options of an all-reduce, a reduce or a scan ask for. */
export function withOptions(request: FixedRequest, indices: unknown, exclusive: unknown, rank: number): FixedRequest {
  return request.pattern === 'scan'
    ? asScan(request, checkFlag('exclusive', exclusive), rank)
    : withIndices(request, indices);
}

function asScan(request: FixedRequest, isExclusive: boolean, rank: number): FixedRequest {
  const { descriptor, extension } = request;
  // An endpoint divides by the number of all the ranks.
  if (!isExclusive) return descriptor.op === 'avg' ? extended(request, descriptor, {}) : request;
  if (descriptor.op === 'avg')
    throw refusal("an exclusive scan cannot take 'avg', since rank 0 would have nothing to average");
  if (extension?.op && !extension.op.identity)
    throw refusal(`an exclusive scan needs an identity, which op ${JSON.stringify(extension.op.name)} lacks`);
  const exclusive = { ...request, descriptor: { ...descriptor, exclusive: true }, variant: 'exclusive' } as const;
  return rank === 0 ? extended(exclusive, exclusive.descriptor, extension ?? {}) : exclusive;
}

function withIndices(request: FixedRequest, given: unknown): FixedRequest {
  if (given === undefined) return request;
  const { descriptor, input, output } = request;
  if (descriptor.op !== 'min' && descriptor.op !== 'max') throw refusal("indices needs op 'min' or 'max'");
  const indices = lasting(viewOf('indices', given));
  checkChoice('the dtype of indices', indices.dtype, INDEX_TYPES);
  checkLength('indices', indices, input.length, 'that of data');
  if (overlaps(indices, lasting(input)) || overlaps(indices, lasting(output)))
    throw refusal('indices must overlap neither data nor output');
  return extended(request, { ...descriptor, indices: indices.dtype }, { indices });
}

/** Core works on its buffers between plans, so it cannot resolve before those have finished. */
function extended(request: FixedRequest, descriptor: Descriptor, extension: FixedRequest['extension']): FixedRequest {
  const [input, output, limits] = [
    lasting(request.input),
    lasting(request.output),
    { ...request.limits, settle: undefined },
  ];
  return { ...request, descriptor, limits, input, output, extension };
}
