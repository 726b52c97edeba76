// The reductions that core makes out of others, piece by piece.

import { never } from '../call/call-promise.js';
import type { FixedRequest } from '../call/request.js';
import { bytesIn, overlaps, type View, viewOf } from '../call/view.js';
import { decode } from '../data/codec.js';
import { elementBytes, type TypedArray } from '../data/dtype.js';
import { identityOf } from '../data/identity.js';
import { onHost } from '../data/memory.js';
import { accumulatorOf, type ReduceOp } from '../data/reduction.js';
import { Combiner } from '../executor/combine.js';
import { placeOf } from '../executor/kernels.js';
import { LOOPS } from '../executor/loops.js';
import { markLosers } from '../executor/losers.js';
import type { Form } from '../plan/plan.js';
import { LONG_PIECE_BYTES, PIECE_BYTES, Room } from './rooms.js';
import { piecesOf, type Stages, stageOn } from './stages.js';

/** The values are all-reduced, and then the least is taken of the indices that came with them. */
export async function reduceWithIndices(stages: Stages, request: FixedRequest, indices: View): Promise<void> {
  const { pattern, descriptor, input, output } = request;
  const { group } = stages.parts;
  const { op, algorithm, root } = descriptor;
  const receives = (root ?? group.rank) === group.rank;
  const widest = Math.max(elementBytes(input.dtype), elementBytes(indices.dtype));
  const isApart = receives && output.dtype === input.dtype && !overlaps(input, output);
  const pieceBytes = group.topology.sharedMemory ? PIECE_BYTES : LONG_PIECE_BYTES;
  for (const block of piecesOf(input.length, pieceBytes / widest)) {
    const rooms: Room[] = [];
    const keep = (room: Room) => rooms[rooms.push(room) - 1].view;
    const own = stages.reach(input, block) ?? keep(await stages.fetch(input, block));
    const placed = isApart ? stages.reach(output, block) : undefined;
    const winners = placed ?? keep(new Room(input.dtype, block.length));
    await stages.run(stageOn('allReduce', { op, algorithm }, own, winners), false);
    const reached = receives ? stages.reach(indices, block) : undefined;
    const marks = reached ?? keep(await stages.fetch(indices, block));
    if (!stages.mayTouch(input, output, indices)) return never();
    const best = onHost(winners.memory);
    (group.endpoint.markLosers ?? markLosers)(
      input.dtype,
      onHost(own.memory),
      best,
      indices.dtype,
      onHost(marks.memory),
    );
    await stages.run(
      stageOn(pattern, { op: 'min', algorithm, root }, marks, marks),
      block.offset + block.length === input.length,
    );
    if (receives && !placed) {
      const values = output.dtype === input.dtype ? winners : viewOf('output', decode(input.dtype, best));
      await stages.copy(values, output, undefined, block);
    }
    if (receives && !reached) await stages.copy(marks, indices, undefined, block);
    for (const room of rooms) room.leave();
  }
}

/** The accumulators are summed, and each rank divides by the number of ranks up to itself. */
export async function scanAverage(
  stages: Stages,
  { descriptor: { algorithm }, input, output }: FixedRequest,
): Promise<void> {
  const accumulator = accumulatorOf(input.dtype, 'avg');
  const dtypes = { input: input.dtype, partial: accumulator, result: output.dtype };
  const combiner = new Combiner(LOOPS, dtypes, 'avg', stages.parts.group.rank + 1);
  const convert = (from: View, holds: Form, to: View, gives: Form) =>
    combiner.combine({ from: [holds], to: gives }, [placeOf(bytesIn(from))], placeOf(bytesIn(to)), from.length);
  for (const block of piecesOf(input.length, PIECE_BYTES / elementBytes(accumulator))) {
    const own = await stages.fetch(input, block);
    const [sums, averages] = [accumulator, output.dtype].map((dtype) => new Room(dtype, block.length));
    convert(own.view, 'input', sums.view, 'partial');
    await stages.run(
      stageOn('scan', { op: 'sum', algorithm }, sums.view, sums.view),
      block.offset + block.length === input.length,
    );
    convert(sums.view, 'partial', averages.view, 'result');
    await stages.copy(averages.view, output, undefined, block);
    for (const room of [own, sums, averages]) room.leave();
  }
}

/** What rank 0 does after an exclusive scan, in which nothing comes to it. */
export async function fillWithIdentity(stages: Stages, { descriptor, output, extension }: FixedRequest): Promise<void> {
  const { dtype } = output;
  const record: TypedArray = extension?.op?.identity ?? identityOf(dtype, descriptor.op as ReduceOp);
  const most = Math.max(1, Math.floor(PIECE_BYTES / record.byteLength)) * (descriptor.width ?? 1);
  const room = new Room(dtype, Math.min(most, output.length));
  const bytes = bytesIn(room.view);
  if (bytes.length > 0) bytes.set(bytesIn(viewOf('identity', record, dtype)));
  for (let filled = record.byteLength; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  for (const block of piecesOf(output.length, most))
    await stages.copy(room.view, output, { offset: 0, length: block.length }, block);
  room.leave();
}
