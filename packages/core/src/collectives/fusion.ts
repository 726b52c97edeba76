import type { Descriptor } from '../backend/descriptor.js';
import { type Allocations, freeingOnFailure } from '../call/allocations.js';
import { never } from '../call/call-promise.js';
import { checkBufferList, type ListRequest } from '../call/list.js';
import { NO_LIMITS } from '../call/options.js';
import { type FixedRequest, sum } from '../call/request.js';
import type { Result, Stats } from '../call/results.js';
import { isOnHost, type View, viewOf } from '../call/view.js';
import type { Data } from '../data/buffer.js';
import { elementBytes, viewAs } from '../data/dtype.js';
import type { Mover } from '../p2p/mover.js';
import { extentOf, packedParts } from '../plan/blocks.js';
import type { Block } from '../plan/plan.js';
import type { Group } from '../progress/group.js';
import type { Routines } from './routines.js';
import type { Sequence, Turn } from './sequence.js';

/** A bucket this large is still in the cache when it is unpacked. */
const BUCKET_BYTES = 512 * 1024;
/** For each rank, how large a buffer is copied in and out sooner than it could have a plan of its own. */
const PACKED_BYTES = { sharedMemory: 2 * 1024, network: 64 * 1024 };

/** Which buffers go together. Every rank comes to the same, or the call is a mismatch. */
function bucketsOf({ outputs, descriptor }: ListRequest, { size, topology }: Group): number[][] {
  const mostBytes = Math.min(size * PACKED_BYTES[topology.sharedMemory ? 'sharedMemory' : 'network'], BUCKET_BYTES / 2);
  const buckets: number[][] = [];
  let [open, room] = [[] as number[], 0];
  for (const [index, { byteLength }] of outputs.entries()) {
    // The ring's order of adding depends on where an element lies.
    if (byteLength > mostBytes || descriptor.algorithm === 'ring') buckets.push([index]);
    else {
      if (byteLength > room || open.length === 0) [open, room] = [buckets[buckets.push([]) - 1], BUCKET_BYTES];
      open.push(index);
      room -= byteLength;
    }
  }
  return buckets.length > 0 ? buckets : [[]];
}

/** All-reduces a list of buffers as one call, by packing the small ones into buckets. */
export class Fusion {
  /** Where every bucket on the host lies, by whether it is a wider output. */
  private readonly rooms: Uint8Array[] = [];
  /** Set while a call has the rooms. */
  private last: Promise<unknown> | undefined;

  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly routines: Routines,
    private readonly mover: Mover,
  ) {}

  issue(list: readonly unknown[], options: unknown): Promise<Result<Data[]>> {
    return this.sequence.attempt('allReduce', () => {
      const request = checkBufferList(list, options);
      const { descriptor, limits, inputs, outputs } = request;
      const start = () =>
        freeingOnFailure((buckets) =>
          this.sequence.run(descriptor, limits, (turn) => this.run(request, buckets, turn)),
        );
      return this.group.hold(() => ({ reads: inputs, writes: outputs, inPlace: true }), start);
    });
  }

  private async run(request: ListRequest, buckets: Allocations, turn: Turn): Promise<Result<Data[]>> {
    const own = this.reduceAll(request, buckets, turn, this.last);
    this.last = own;
    const all = await own;
    if (this.last === own) this.last = undefined;
    buckets.free();
    const total = (field: 'steps' | 'transferredBytes') => sum(all.map((stats) => stats[field]));
    return {
      output: request.outputs.map(({ data }) => data),
      stats: { ...all[0], steps: total('steps'), transferredBytes: total('transferredBytes') },
    };
  }

  private async reduceAll(request: ListRequest, buckets: Allocations, turn: Turn, earlier: unknown): Promise<Stats[]> {
    const { group, mover } = this;
    const { inputs, outputs, descriptor } = request;
    const [plan, all] = [bucketsOf(request, group), [] as Stats[]];
    await earlier;
    for (const bucket of plan) {
      const blocks = bucket.length === 1 ? [] : packedParts(bucket.map((index) => inputs[index].length));
      const [input, output = input] =
        bucket.length === 1
          ? [inputs[bucket[0]], outputs[bucket[0]]]
          : this.roomsFor(request, bucket, extentOf(blocks), buckets);
      await this.copyAll(blocks, (block, place) =>
        mover.copy(inputs[bucket[place]], input, turn.orderings, undefined, block),
      );
      const stage = stageOn(descriptor, input, output);
      const shape = this.routines.stageOf(stage, turn.fingerprint);
      await turn.execute(shape.on(stage, false), all.push(shape.stats()) === plan.length);
      await this.copyAll(blocks, (block, place) => mover.copy(output, outputs[bucket[place]], turn.orderings, block));
    }
    return all;
  }

  /** After a failure the caller has its buffers back. */
  private copyAll(blocks: readonly Block[], copy: (block: Block, place: number) => Promise<void> | undefined) {
    if (this.group.world.failure) return never();
    const copying = blocks.map(copy).filter(Boolean);
    return copying.length > 0 ? Promise.all(copying) : undefined;
  }

  /** A bucket's input and, if that is wider, its output. */
  private roomsFor({ inputs, descriptor }: ListRequest, bucket: number[], length: number, buckets: Allocations) {
    const { dtype = 'f32', outputDtype } = descriptor;
    const onHost = bucket.every((index) => isOnHost(inputs[index]));
    return (outputDtype ? [dtype, outputDtype] : [dtype]).map((type, room) => {
      if (!onHost) return viewOf('a bucket', buckets.add(this.group.device.alloc(type, length)));
      this.rooms[room] ??= new Uint8Array(BUCKET_BYTES);
      return viewOf('a bucket', viewAs(type, this.rooms[room].subarray(0, length * elementBytes(type))), type);
    });
  }
}

/** The all-reduce of one bucket, whose buffers have been checked. */
function stageOn({ dtype, outputDtype, op, algorithm }: Descriptor, input: View, output: View): FixedRequest {
  const descriptor = { call: 'allReduce', dtype, outputDtype, op, count: input.length, algorithm } as const;
  const [pattern, limits, result, stride] = ['allReduce', NO_LIMITS, output.data, input.length] as const;
  return {
    pattern,
    descriptor,
    limits,
    input,
    output,
    result,
    allocated: false,
    stride,
    blocks: undefined,
    counts: undefined,
  };
}
