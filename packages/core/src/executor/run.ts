import { elementBytes, type TypedArray } from '../data/dtype.js';
import { reasonText } from '../errors.js';
import type { Instruction, Port, Program } from '../plan/lower.js';
import type { Fault, Work } from '../plan/work.js';
import { combine } from './combine.js';
import type { Links, Tile } from './links.js';

interface Cursor {
  tile: number;
  step: number;
}

/** One call on its way through a program. */
export class Run {
  fault: Fault | undefined;
  private readonly cursors: Cursor[];
  private readonly memory: Record<Exclude<Port['kind'], 'queue'>, ArrayBufferView>;
  private readonly call: number;

  constructor(
    private readonly links: Links,
    private readonly work: Work,
    private readonly program: Program,
    call: number,
    input: TypedArray,
    output: TypedArray,
  ) {
    this.call = call >>> 0;
    this.cursors = program.lanes.map(() => ({ tile: 0, step: 0 }));
    this.memory = {
      input,
      output,
      scratch: program.scratchBytes > 0 ? new Uint8Array(new ArrayBuffer(program.scratchBytes)) : output,
    };
  }

  get done(): boolean {
    return this.program.lanes.every((lane, index) => this.cursors[index].tile >= lane.tiles);
  }

  /** Gives each lane one step on one tile, and says whether any could take it. */
  advance(): boolean {
    let moved = false;
    try {
      for (let lane = 0; lane < this.cursors.length && !this.fault; lane++) moved = this.advanceLane(lane) || moved;
    } catch (error) {
      // A buffer was transferred while the call had it, or memory ran out.
      this.fault = { code: 'DEVICE', message: `a call cannot use its memory: ${reasonText(error)}` };
    }
    return moved;
  }

  private advanceLane(index: number): boolean {
    const { lanes, tileLength } = this.program;
    const { steps, tiles, follows } = lanes[index];
    const cursor = this.cursors[index];
    if (cursor.tile >= tiles) return false;
    if (follows >= 0 && this.cursors[follows].tile < Math.min(cursor.tile + 1, lanes[follows].tiles)) return false;
    const step = steps[cursor.step];
    const start = cursor.tile * tileLength;
    const hasTile = start === 0 || start < step.length;
    if (hasTile && !this.execute(step, start, Math.min(tileLength, step.length - start))) return false;
    if (++cursor.step === steps.length) {
      cursor.step = 0;
      cursor.tile++;
    }
    return true;
  }

  private execute(step: Instruction, start: number, count: number): boolean {
    const { links, work } = this;
    const bytes = (port: Port) => count * elementBytes(port.dtype);
    const inbox = (port: Port) => links.inbox(port.peer, port.queue);
    const outbox = (port: Port) => links.outbox(port.peer, port.queue);
    const local = (port: Port, { buffer, byteOffset }: ArrayBufferView) => {
      const skipped = port.kind === 'scratch' ? 0 : start * elementBytes(port.dtype);
      return new Uint8Array(buffer, byteOffset + port.offset + skipped, bytes(port));
    };

    let ready = true;
    for (const port of step.from) {
      if (port.kind !== 'queue') continue;
      const tile = inbox(port).peek();
      if (tile) this.fault ??= this.faultIn(tile, port, bytes(port));
      else ready = false;
    }
    if (!ready || this.fault) return false;
    if (step.to.some((port) => port.kind === 'queue' && !outbox(port).ready(bytes(port)))) return false;

    const sources = step.from.map((port) =>
      port.kind === 'queue' ? (inbox(port).peek() as Tile).data : local(port, this.memory[port.kind]),
    );
    const targets = step.to.map((port) =>
      port.kind === 'queue' ? outbox(port).reserve(bytes(port)) : local(port, this.memory[port.kind]),
    );
    if (count > 0) {
      const { dtype, op, route } = work;
      if (op && step.computes) combine({ dtype, op, ranks: route.members.length }, step, sources, targets[0]);
      const value = step.computes ? targets[0] : sources[0];
      for (const target of targets) {
        if (target.buffer !== value.buffer || target.byteOffset !== value.byteOffset) target.set(value);
      }
    }
    for (const port of step.to) {
      if (port.kind !== 'queue') continue;
      outbox(port).commit({ call: this.call, fingerprint: work.fingerprint, dtype: port.dtype });
    }
    for (const port of step.from) if (port.kind === 'queue') inbox(port).release();
    return true;
  }

  private faultIn({ call, fingerprint, data }: Tile, { peer }: Port, bytes: number): Fault | undefined {
    if (call !== this.call || fingerprint !== this.work.fingerprint) {
      return { code: 'MISMATCH', message: 'a tile belongs to another call', peer, call };
    }
    if (data.length === bytes) return undefined;
    return { code: 'PROTOCOL', message: `a tile has ${data.length} bytes where ${bytes} are due`, peer };
  }
}
