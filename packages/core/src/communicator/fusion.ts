import type { Start } from '../backend/endpoint.js';
import { describe } from '../call/descriptor.js';
import { checkFixed } from '../call/fixed.js';
import { checkBufferList, isRepeatOf, type ListRequest } from '../call/list.js';
import { sum } from '../call/request.js';
import { isOnHost, sliceOf, type View, viewOf } from '../call/view.js';
import type { Data } from '../data/buffer.js';
import { type DType, elementBytes, viewAs } from '../data/dtype.js';
import { extentOf, packedParts } from '../plan/blocks.js';
import { type Allocations, freeingOnFailure } from './allocations.js';
import type { Binder } from './binder.js';
import { never } from './call-promise.js';
import type { Group } from './group.js';
import type { Copy, Parcels } from './parcels.js';
import type { Result, Stats } from './results.js';
import type { Sequence, Turn } from './sequence.js';

/** A bucket this large is still in the cache when it is unpacked. */
const BUCKET_BYTES = 512 * 1024;
/** For each rank, how large a buffer is copied in and out sooner than it could have a plan of its own. */
const PACKED_BYTES = { sharedMemory: 2 * 1024, network: 64 * 1024 };

/** One plan of a call, with the copies into its bucket and out of it. */
interface Stage {
  readonly pack: readonly Copy[];
  readonly start: Start;
  readonly unpack: readonly Copy[];
  readonly stats: Stats;
}

interface Schedule {
  readonly request: ListRequest;
  readonly stages: readonly Stage[];
}

/** Which buffers go together. Every rank comes to the same, or the call is a mismatch. */
function bucketsOf({ outputs, descriptor }: ListRequest, { size, topology }: Group): number[][] {
  const mostBytes = Math.min(size * PACKED_BYTES[topology.sharedMemory ? 'sharedMemory' : 'network'], BUCKET_BYTES / 2);
  const buckets: number[][] = [];
  let [open, room] = [[] as number[], 0];
  for (const [index, { memory }] of outputs.entries()) {
    // The ring's order of adding depends on where an element lies.
    if (memory.byteLength > mostBytes || descriptor.algorithm === 'ring') buckets.push([index]);
    else {
      if (memory.byteLength > room || open.length === 0) [open, room] = [buckets[buckets.push([]) - 1], BUCKET_BYTES];
      open.push(index);
      room -= memory.byteLength;
    }
  }
  return buckets.length > 0 ? buckets : [[]];
}

/** All-reduces a list of buffers as one call, by packing the small ones into buckets. */
export class Fusion {
  /** The last call on each list, by its first buffer. */
  private readonly memos = new WeakMap<object, Schedule>();
  /** Where every bucket on the host lies, by whether it is a wider output. */
  private readonly rooms: Uint8Array[] = [];
  /** Set while a call has the rooms. */
  private last: Promise<void> | undefined;

  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly binder: Binder,
    private readonly parcels: Parcels,
  ) {}

  issue(list: readonly unknown[], options: unknown): Promise<Result<Data[]>> {
    return this.sequence.attempt('allReduce', () => {
      const memo = this.memos.get(list[0] as object);
      const known = memo && isRepeatOf(memo.request, list, options) ? memo : undefined;
      const request = known?.request ?? checkBufferList(list, options);
      const { descriptor, limits, inputs, outputs } = request;
      const start = () =>
        freeingOnFailure((buckets) =>
          this.sequence.startStaged(descriptor, limits, (turn) => this.run(request, known, buckets, turn)),
        );
      return this.group.hold(() => ({ reads: inputs, writes: outputs, inPlace: true }), start);
    });
  }

  private async run(
    request: ListRequest,
    known: Schedule | undefined,
    buckets: Allocations,
    turn: Turn,
  ): Promise<Result<Data[]>> {
    const { stages } = known ?? this.scheduleOf(request, buckets);
    const own = this.runStages(stages, turn, this.last);
    this.last = own;
    await own;
    if (this.last === own) this.last = undefined;
    buckets.free();
    const total = (field: 'steps' | 'transferredBytes') => sum(stages.map(({ stats }) => stats[field]));
    return {
      output: request.outputs.map(({ data }) => data),
      stats: { ...stages[0].stats, steps: total('steps'), transferredBytes: total('transferredBytes') },
    };
  }

  private async runStages(stages: readonly Stage[], turn: Turn, earlier: Promise<void> | undefined): Promise<void> {
    await earlier;
    for (const stage of stages) {
      if (stage.pack.length > 0) await this.copyAll(stage.pack);
      await turn.execute(stage.start, stage === stages.at(-1));
      if (stage.unpack.length > 0) await this.copyAll(stage.unpack);
    }
  }

  /** After a failure the caller has its buffers back. */
  private copyAll(copies: readonly Copy[]): Promise<unknown> {
    return this.group.world.failure ? never() : Promise.all(copies.map((copy) => copy()).filter(Boolean));
  }

  private scheduleOf(request: ListRequest, buckets: Allocations): Schedule {
    const { inputs, outputs, descriptor } = request;
    const { dtype = 'f32', outputDtype, op, algorithm } = descriptor;
    // The whole call's description goes into each bucket's, so that every tile answers for it.
    const label = describe(descriptor);
    const reduce = (input: View, output: View) => {
      const checked = checkFixed('allReduce', input.data, { output: output.data, dtype, op, algorithm }, this.group);
      const { bound, stats } = this.binder.bind({ ...checked, descriptor: { ...checked.descriptor, label } });
      return { start: bound(input.memory, output.memory), stats };
    };
    const stages = bucketsOf(request, this.group).map((bucket): Stage => {
      if (bucket.length === 1) return { pack: [], ...reduce(inputs[bucket[0]], outputs[bucket[0]]), unpack: [] };
      const blocks = packedParts(bucket.map((index) => inputs[index].length));
      const length = extentOf(blocks);
      const onHost = bucket.every((index) => isOnHost(inputs[index]));
      const [input, output = input] = (outputDtype ? [dtype, outputDtype] : [dtype]).map((type, room) => {
        if (onHost) return this.roomFor(type, length, room);
        return viewOf('a bucket', buckets.add(this.group.device.alloc(type, length)));
      });
      return {
        pack: bucket.map((index, place) => this.parcels.copier(inputs[index], sliceOf(input, blocks[place]))),
        ...reduce(input, output),
        unpack: bucket.map((index, place) => this.parcels.copier(sliceOf(output, blocks[place]), outputs[index])),
      };
    });
    const schedule = { request, stages };
    // Buckets that are on the device serve for one call only.
    if (inputs.length > 0 && buckets.isEmpty) this.memos.set(inputs[0].data, schedule);
    return schedule;
  }

  private roomFor(dtype: DType, length: number, index: number): View {
    this.rooms[index] ??= new Uint8Array(BUCKET_BYTES);
    return viewOf('a bucket', viewAs(dtype, this.rooms[index].subarray(0, length * elementBytes(dtype))), dtype);
  }
}
