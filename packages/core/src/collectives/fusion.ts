import { type Allocations, freeingOnFailure } from '../call/allocations.js';
import { checkBufferList, type ListName, type ListRequest } from '../call/list.js';
import type { Binding, Result } from '../call/results.js';
import { isOnHost, newView, type View, viewOf } from '../call/view.js';
import type { Data } from '../data/buffer.js';
import { type DType, elementBytes, viewAs } from '../data/dtype.js';
import { extentOf, packedParts } from '../plan/blocks.js';
import type { Block } from '../plan/plan.js';
import type { Group } from '../progress/group.js';
import { meet, relay } from './relay.js';
import type { Sequence } from './sequence.js';
import { type StageParts, Stages, stageOn } from './stages.js';

/** A bucket this large is still in the cache when it is unpacked. */
const BUCKET_BYTES = 512 * 1024;
/** For each rank, how large a buffer is copied in and out sooner than it could have a plan of its own. */
const PACKED_BYTES = { sharedMemory: 2 * 1024, network: 64 * 1024 };

type ListResult = Result<Data[]>;

/** Which buffers go together, each bucket having one dtype. Every rank comes to the same, or the call is a mismatch. */
function bucketsOf({ pattern, outputs, descriptor }: ListRequest, { size, topology }: Group): number[][] {
  const mostBytes = Math.min(size * PACKED_BYTES[topology.sharedMemory ? 'sharedMemory' : 'network'], BUCKET_BYTES / 2);
  // The ring's order of adding depends on where an element lies.
  const mayPack = pattern === 'broadcast' || descriptor.algorithm !== 'ring';
  const buckets: number[][] = [];
  const open = new Map<DType, { readonly indexes: number[]; room: number }>();
  for (const [index, { byteLength, dtype }] of outputs.entries()) {
    if (byteLength > mostBytes || !mayPack) {
      buckets.push([index]);
      continue;
    }
    let bucket = open.get(dtype);
    if (!bucket || byteLength > bucket.room) {
      bucket = { indexes: [], room: BUCKET_BYTES };
      open.set(dtype, bucket);
      buckets.push(bucket.indexes);
    }
    bucket.indexes.push(index);
    bucket.room -= byteLength;
  }
  return buckets.length > 0 ? buckets : [[]];
}

/** Whether this rank's inputs are used, and whether its outputs are written. */
function rolesIn({ pattern, descriptor, inputs, outputs }: ListRequest, { rank }: Group) {
  const isRoot = descriptor.root === rank;
  const isKept = (index: number) => isRoot && inputs[index].memory === outputs[index].memory;
  return { sends: pattern === 'allReduce' || isRoot, isKept };
}

function all(copies: readonly (Promise<void> | undefined)[]): Promise<unknown> | undefined {
  return copies.some(Boolean) ? Promise.all(copies) : undefined;
}

/** All-reduces or broadcasts a list of buffers as one call, by packing the small ones into buckets. */
export class Fusion {
  /** Where every bucket on the host lies, by whether it is a wider output. */
  private readonly rooms: Uint8Array[] = [];
  /** Set while a call has the rooms. */
  private last: Promise<unknown> | undefined;

  constructor(
    private readonly parts: StageParts,
    private readonly sequence: Sequence,
  ) {}

  issue(name: ListName, list: readonly unknown[], options: unknown): Promise<ListResult> {
    return this.sequence.attempt(name, () => this.bind(name, list, options).issue());
  }

  /** It throws if an argument is wrong. */
  bind(name: ListName, list: readonly unknown[], options: unknown): Binding<ListResult> {
    const { group, mover } = this.parts;
    const request = checkBufferList(name, list, options, group.size);
    const { descriptor, limits, inputs, outputs } = request;
    const views = inputs === outputs ? inputs : [...inputs, ...outputs];
    for (const view of views) mover.checkOwn(view);
    const buckets = bucketsOf(request, group);
    const footprint = () => {
      const { sends, isKept } = rolesIn(request, group);
      return { reads: sends ? inputs : [], writes: outputs.filter((_, index) => !isKept(index)), inPlace: true };
    };
    const start = () =>
      freeingOnFailure((spares) =>
        this.sequence.run(descriptor, limits, (turn) =>
          this.run(request, buckets, spares, new Stages(this.parts, turn)),
        ),
      );
    return { views, issue: () => group.hold(footprint, start) };
  }

  private async run(
    request: ListRequest,
    buckets: number[][],
    spares: Allocations,
    stages: Stages,
  ): Promise<ListResult> {
    const own = this.runAfter(this.last, request, buckets, spares, stages);
    this.last = own;
    await own;
    if (this.last === own) this.last = undefined;
    spares.free();
    return { output: request.outputs.map(({ data }) => data), stats: stages.stats };
  }

  private async runAfter(
    earlier: unknown,
    request: ListRequest,
    buckets: number[][],
    spares: Allocations,
    stages: Stages,
  ) {
    const { pattern, inputs, outputs, descriptor, custom } = request;
    const { sends, isKept } = rolesIn(request, this.parts.group);
    await earlier;
    if (custom) await meet(stages);
    for (const bucket of buckets) {
      const blocks: Block[] = bucket.length === 1 ? [] : packedParts(bucket.map((index) => inputs[index].length));
      const [input, output = input] =
        bucket.length === 1
          ? [inputs[bucket[0]], outputs[bucket[0]]]
          : this.roomsFor(request, bucket, extentOf(blocks), spares);
      if (sends) await all(blocks.map((block, place) => stages.copy(inputs[bucket[place]], input, undefined, block)));
      const stage = stageOn(pattern, descriptor, input, output);
      await (custom ? relay(stages, stage, custom) : stages.run(stage, bucket === buckets.at(-1)));
      await all(
        blocks.map((block, place) =>
          isKept(bucket[place]) ? undefined : stages.copy(output, outputs[bucket[place]], block),
        ),
      );
    }
  }

  /** A bucket's input and, if that is wider, its output. */
  private roomsFor({ inputs, descriptor }: ListRequest, bucket: number[], length: number, spares: Allocations): View[] {
    if (bucket.length === 0) return [newView(descriptor.dtype as DType, 0)];
    const [{ dtype }, { outputDtype }] = [inputs[bucket[0]], descriptor];
    const onHost = bucket.every((index) => isOnHost(inputs[index]));
    return (outputDtype ? [dtype, outputDtype] : [dtype]).map((type, room) => {
      if (!onHost) return viewOf('a bucket', spares.add(this.parts.group.device.alloc(type, length)));
      this.rooms[room] ??= new Uint8Array(BUCKET_BYTES);
      return viewOf('a bucket', viewAs(type, this.rooms[room].subarray(0, length * elementBytes(type))), type);
    });
  }
}
