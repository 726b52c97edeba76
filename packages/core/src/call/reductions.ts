// The reductions that are more than one plan of a built-in op: custom ops, indices and some scans.

import type { Descriptor } from '../backend/descriptor.js';
import type { CustomOp } from '../data/custom-op.js';
import { checkChoice } from '../data/scalars.js';
import { CclError, invalid } from '../errors.js';
import { checkFlag, INDEX_TYPES, type Limits } from './options.js';
import { checkLength, type Extension, type FixedRequest } from './request.js';
import { lasting, overlaps, type View, viewOf } from './view.js';

const NEITHER: Extension = { op: undefined, indices: undefined };

const refusal = (text: string) => new CclError('INVALID_ARGUMENT', text);

/** A view of data that `op`, if there is one, is to reduce. It then says what the array holds. */
export function reducedViewOf(data: unknown, dtype: unknown, op: CustomOp | undefined): View {
  if (op && dtype !== undefined && dtype !== op.dtype) throw invalid('dtype', `${op.dtype}, as the op's is`, dtype);
  return viewOf('data', data, op?.dtype ?? dtype, true);
}

export function checkSuits({ dtype }: CustomOp, { algorithm }: Descriptor, output: View | undefined): void {
  if (output && output.dtype !== dtype) throw invalid('the dtype of output', `${dtype}, as the op's is`, output.dtype);
  if (algorithm === 'ring')
    throw refusal(
      "algorithm 'ring' cannot take an op from defineOp, since it does not combine in the order of the ranks",
    );
}

export function withCustomOp(request: FixedRequest, op: CustomOp): FixedRequest {
  const { pattern, descriptor, output, blocks } = request;
  const name = blocks ? 'each of counts' : `the length of ${pattern === 'reduceScatter' ? 'each block' : 'data'}`;
  for (const { length } of blocks ?? [{ length: descriptor.count ?? 0 }]) op.checkRecords(name, length);
  checkSuits(op, descriptor, output);
  return extended(request, { op, indices: undefined }, false);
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
  if (!isExclusive) return descriptor.op === 'avg' ? extended(request, NEITHER, false) : request;
  if (descriptor.op === 'avg')
    throw refusal("an exclusive scan cannot take 'avg', since rank 0 would have nothing to average");
  if (extension?.op && !extension.op.identity)
    throw refusal(`an exclusive scan needs an identity, which op ${JSON.stringify(extension.op.name)} lacks`);
  return extended(request, extension ?? (rank === 0 ? NEITHER : undefined), true);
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
  return extended(request, { op: undefined, indices }, false);
}

/** The fields are named one by one, since spreading an object takes as long as a whole small call. */
function extended(request: FixedRequest, extension: Extension | undefined, isExclusive: boolean): FixedRequest {
  const { pattern, limits, input, output, result, allocated, stride, blocks, counts } = request;
  const { call, dtype, outputDtype, op, count, digest, rowLength, root, algorithm, label } = request.descriptor;
  const descriptor = {
    call,
    dtype,
    outputDtype,
    op,
    count,
    digest,
    rowLength,
    root,
    algorithm,
    label,
    customOp: extension?.op?.name,
    width: extension?.op?.width,
    exclusive: isExclusive || undefined,
    indices: extension?.indices?.dtype,
  };
  return {
    pattern,
    descriptor,
    limits: extension ? withoutSettle(limits) : limits,
    input: extension && input.inHeap ? lasting(input) : input,
    output: extension && output.inHeap ? lasting(output) : output,
    result,
    allocated,
    stride,
    blocks,
    counts,
    variant: isExclusive ? 'exclusive' : undefined,
    extension,
  };
}

/** A call on whose buffers core works between plans cannot resolve before those have finished. */
export const withoutSettle = (limits: Limits): Limits => (limits.settle ? { ...limits, settle: undefined } : limits);
