import { accumulatorOf, combine, DTYPES, elementBytes, REDUCE_OPS } from '@ccl/core/internal';
import type { Combination, Driver } from '../driver.js';
import { PINNED, TestMemory } from './test-memory.js';
import { type Task, TestStreams } from './test-streams.js';

export interface TestDriverOptions {
  readonly devices?: number;
  readonly peerAccess?: boolean;
  readonly memoryBytes?: number;
  /** Integers that pick how work is delayed and reordered. */
  readonly schedule?: readonly number[];
  /** Makes pointers real addresses, so that an adapter can register device memory, as with nvidia-peermem. */
  readonly addressOf?: (bytes: Uint8Array) => number;
}

/** A stream or an event: the last work in it. While it is part of a capture, that is a node of the graph. */
interface Marker {
  readonly device: number;
  last?: Task | undefined;
  captured?: Task | undefined;
}

/** A stand-in for CUDA on the CPU, which holds the backend to CUDA's rules. It says nothing about a real GPU's speed. */
export class TestDriver implements Driver {
  /** What has been created and not destroyed. */
  readonly live = new Map<bigint, string>();
  private readonly memory: TestMemory;
  private readonly streams: TestStreams;
  private readonly markers = new Map<bigint, Marker>();
  private readonly graphs = new Map<bigint, Task[]>();
  private readonly peers = new Set<string>();
  private capture: Task[] | undefined;
  private handles = 16n;

  constructor(private readonly options: TestDriverOptions = {}) {
    this.memory = new TestMemory(options.addressOf);
    this.streams = new TestStreams(options.schedule ?? []);
  }

  probe() {
    return { driverVersion: 13_000, devices: this.options.devices ?? 1, status: 'no error' };
  }

  bindThread(): void {}

  busId(device: number): string {
    return `test:0${device}`;
  }

  enablePeerAccess(device: number, peer: number): boolean {
    if (this.options.peerAccess !== false) this.peers.add(`${device} ${peer}`);
    return this.options.peerAccess !== false;
  }

  freeBytes(device: number): number {
    return (this.options.memoryBytes ?? 2 ** 32) - this.memory.used(device);
  }

  malloc(device: number, bytes: number): bigint {
    if (bytes > this.freeBytes(device)) throw new Error('out of memory');
    return this.created('device memory', this.memory.add(device, bytes).start);
  }

  /** Unlike cudaFree it does not wait for the device, so that work which still needs the memory faults. */
  free(_: number, pointer: bigint): void {
    this.memory.remove(this.destroyed('device memory', pointer));
  }

  mallocPinned(_: number, length: number) {
    const { start, bytes } = this.memory.add(PINNED, length);
    return { pointer: this.created('pinned memory', start), buffer: bytes.buffer as ArrayBuffer };
  }

  freePinned(_: number, pointer: bigint): void {
    this.memory.remove(this.destroyed('pinned memory', pointer));
  }

  owns(device: number, pointer: bigint): boolean {
    return this.memory.find(pointer)?.device === device;
  }

  createStream(device: number): bigint {
    this.markers.set(this.handles, { device });
    return this.created('stream', this.handles++);
  }

  destroyStream(_: number, stream: bigint): void {
    this.markers.delete(this.destroyed('stream', stream));
  }

  synchronize(device: number, stream: bigint): void {
    this.streams.runToward(this.marker(device, stream).last);
  }

  createEvent(device: number): bigint {
    this.markers.set(this.handles, { device });
    // Making an event is allowed during a capture.
    this.live.set(this.handles, 'event');
    return this.handles++;
  }

  destroyEvent(_: number, event: bigint): void {
    this.markers.delete(this.destroyed('event', event));
  }

  record(device: number, stream: bigint, event: bigint): void {
    const { last, captured } = this.marker(device, stream);
    Object.assign(this.marker(device, event), { last, captured });
  }

  wait(device: number, stream: bigint, event: bigint): void {
    const [own, { last, captured }] = [this.marker(device, stream), this.marker(undefined, event)];
    if (own.captured && !captured) throw new Error('a capture cannot depend on work outside it');
    if (captured) own.captured ??= captured;
    this.enqueue(own, undefined, captured ?? last);
  }

  hasHappened(device: number, event: bigint): boolean {
    return this.streams.runToward(this.marker(device, event).last, 1 + (this.streams.pick() % 64));
  }

  zero(device: number, stream: bigint, pointer: bigint, bytes: number): void {
    this.enqueue(this.marker(device, stream), () => this.memory.write(pointer, new Uint8Array(bytes)));
  }

  copy(device: number, stream: bigint, to: bigint, from: bigint, bytes: number): void {
    this.enqueue(this.marker(device, stream), () => this.memory.write(to, this.memory.read(from, bytes)));
  }

  combine(device: number, stream: bigint, launch: Combination): void {
    const { count, divisor, narrows, sources, isPartial, targets } = launch;
    const [dtype, op] = [DTYPES[launch.dtype], REDUCE_OPS[launch.op]];
    const wide = accumulatorOf(dtype, op);
    const from = isPartial.map((partial) =>
      partial ? ({ holds: 'partial', dtype: wide } as const) : ({ holds: 'input', dtype } as const),
    );
    const to = { holds: divisor > 0 ? 'result' : 'partial', dtype: narrows ? dtype : wide } as const;
    this.enqueue(this.marker(device, stream), () => {
      for (const pointer of [...sources, ...targets]) {
        const owner = this.memory.at(pointer, 0).device;
        if (owner !== device && owner !== PINNED && !this.peers.has(`${device} ${owner}`))
          throw new Error('a kernel has no access to a peer');
      }
      const result = new Uint8Array(count * elementBytes(to.dtype));
      combine(
        { dtype, op, ranks: divisor },
        { from, to: [to] },
        sources.map((at, i) => this.memory.read(at, count * elementBytes(from[i].dtype))),
        result,
      );
      for (const target of targets) this.memory.write(target, result);
    });
  }

  beginCapture(device: number, stream: bigint): void {
    const root = { after: [], done: false };
    this.capture = [root];
    this.marker(device, stream).captured = root;
  }

  endCapture(device: number, stream: bigint): bigint {
    const nodes = this.capture ?? [];
    const joined = new Set([this.marker(device, stream).captured]);
    for (const node of joined) for (const earlier of node?.after ?? []) joined.add(earlier);
    this.capture = undefined;
    for (const marker of this.markers.values()) marker.captured = undefined;
    if (nodes.some((node) => !joined.has(node))) throw new Error('a captured stream has not been joined');
    this.graphs.set(this.handles, nodes);
    return this.created('graph', this.handles++);
  }

  launchGraph(device: number, stream: bigint, graph: bigint): void {
    const own = this.marker(device, stream);
    const tasks = new Map<Task, Task>();
    for (const node of this.graphs.get(graph) as Task[]) {
      tasks.set(node, this.streams.add([own.last, ...node.after.map((earlier) => tasks.get(earlier))], node.action));
    }
    own.last = this.streams.add([...tasks.values()]);
  }

  destroyGraph(_: number, graph: bigint): void {
    this.graphs.delete(this.destroyed('graph', graph));
  }

  exportMemory(_: number, pointer: bigint): Uint8Array {
    if (this.live.get(pointer) !== 'device memory') throw new Error('only a whole allocation can be exported');
    return this.memory.export(pointer);
  }

  importMemory(device: number, handle: Uint8Array): bigint {
    return this.created('import', this.memory.import(device, handle));
  }

  closeImport(_: number, pointer: bigint): void {
    this.memory.remove(this.destroyed('import', pointer));
  }

  exportDmabuf(): number {
    throw new Error('operation not supported');
  }

  private enqueue(stream: Marker, action: (() => void) | undefined, alsoAfter?: Task): void {
    if (stream.captured) {
      stream.captured = { after: [stream.captured, ...(alsoAfter ? [alsoAfter] : [])], action, done: false };
      this.capture?.push(stream.captured);
    } else stream.last = this.streams.add([stream.last, alsoAfter], action);
  }

  private marker(device: number | undefined, handle: bigint): Marker {
    const marker = this.markers.get(handle);
    if (!marker || marker.device !== (device ?? marker.device)) throw new Error('invalid resource handle');
    return marker;
  }

  private created(kind: string, handle: bigint): bigint {
    if (this.capture) throw new Error(`making ${kind} is not allowed during a capture`);
    this.live.set(handle, kind);
    return handle;
  }

  private destroyed(kind: string, handle: bigint): bigint {
    if (this.live.get(handle) !== kind) throw new Error(`it is not live ${kind}`);
    this.live.delete(handle);
    return handle;
  }
}
