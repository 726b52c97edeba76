import type { Shape } from '../backend/endpoint.js';
import { bufferOf, type Span } from '../data/span.js';
import { CclError, reasonText } from '../errors.js';
import type { Fault } from '../plan/work.js';
import type { Combiner, Forms } from './combine.js';
import { Place } from './kernels.js';
import type { Inlet, Outlet } from './queues.js';
import { type Action, type End, Kind, PARTIAL, type TypedScript } from './script.js';

/** What a run keeps for each lane: the element that its tile starts at, its action, and the end of its last tile. */
enum Cursor {
  Start,
  Action,
  End,
  Length,
}

/** One call on its way through a script. */
export class Run {
  fault: Fault | undefined = undefined;
  private readonly cursors: number[];
  private lanesLeft = 0;
  private readonly call: number;
  private readonly input: ArrayBufferLike;
  private readonly inputAt: number;
  private readonly output: ArrayBufferLike;
  private readonly outputAt: number;
  private readonly scratch: ArrayBufferLike;
  private readonly registerBytes: number;
  /** Whether the input is left as it is, so that a peer may read it there at any time during the call. */
  private readonly inputStays: boolean;
  /** The queues whose readers may still be reading this call's buffers. */
  private borrowers: Outlet[] | undefined = undefined;

  constructor(
    private readonly typed: TypedScript,
    private readonly shape: Shape,
    call: number,
    input: Span,
    output: Span,
  ) {
    const { lanes, queues, registers } = typed.script;
    this.call = call | 0;
    this.cursors = new Array<number>(Cursor.Length * lanes.length);
    let longest = 0;
    for (let lane = 0; lane < lanes.length; lane++) longest = Math.max(longest, this.beginLane(lane));
    this.input = queues.canonical(bufferOf(input));
    this.inputAt = input.memory.byteOffset;
    this.output = output === input ? this.input : queues.canonical(bufferOf(output));
    this.outputAt = output === input ? this.inputAt : output.memory.byteOffset;
    this.registerBytes = registers > 0 ? Math.min(longest, typed.tileLength) * typed.widths[PARTIAL] : 0;
    this.scratch = registers > 0 ? new ArrayBuffer(registers * this.registerBytes) : this.output;
    this.inputStays =
      !typed.mayOverwrite ||
      this.input !== this.output ||
      this.inputAt + input.byteLength <= this.outputAt ||
      this.outputAt + output.byteLength <= this.inputAt;
  }

  get done(): boolean {
    return this.lanesLeft === 0 && !this.borrowers;
  }

  /** Gives each lane one action on one tile, and says whether any could take it. */
  advance(): boolean {
    let moved = false;
    try {
      const { length } = this.typed.script.lanes;
      for (let lane = 0; lane < length && !this.fault; lane++) moved = this.advanceLane(lane) || moved;
    } catch (error) {
      // Either the queues have no memory left, or a buffer was transferred while the call had it.
      this.fault =
        error instanceof CclError
          ? { code: error.code, message: error.message }
          : { code: 'DEVICE', message: `a call cannot use its memory: ${reasonText(error)}` };
    }
    if (this.lanesLeft > 0 || !this.borrowers?.every((outlet) => outlet.isReturned())) return moved;
    this.borrowers = undefined;
    return true;
  }

  /** Gives the length of the lane's longest block. */
  private beginLane(lane: number): number {
    const { cursors } = this;
    const { actions } = this.typed.script.lanes[lane];
    const at = Cursor.Length * lane;
    let end = 0;
    // An empty block still has one tile, so that every queue of a plan carries the fingerprint.
    for (let index = 0; index < actions.length; index++)
      end = Math.max(end, 1, this.shape.blocks[actions[index].block].length);
    cursors[at + Cursor.Start] = cursors[at + Cursor.Action] = 0;
    cursors[at + Cursor.End] = end;
    if (end > 0) this.lanesLeft++;
    return end;
  }

  private advanceLane(lane: number): boolean {
    const { cursors } = this;
    const { script, tileLength } = this.typed;
    const at = Cursor.Length * lane;
    const start = cursors[at + Cursor.Start];
    if (start >= cursors[at + Cursor.End]) return false;
    const { actions, follows } = script.lanes[lane];
    if (follows >= 0) {
      const ahead = cursors[Cursor.Length * follows + Cursor.Start];
      if (ahead <= start && ahead < cursors[Cursor.Length * follows + Cursor.End]) return false;
    }
    const action = actions[cursors[at + Cursor.Action]];
    const left = this.shape.blocks[action.block].length - start;
    if (start === 0 || left > 0) {
      const count = Math.min(tileLength, left);
      if (!this.isReady(action, count) || !this.execute(action, start, count)) return false;
    }
    if (++cursors[at + Cursor.Action] < actions.length) return true;
    cursors[at + Cursor.Action] = 0;
    cursors[at + Cursor.Start] = start + tileLength;
    if (start + tileLength >= cursors[at + Cursor.End]) this.lanesLeft--;
    return true;
  }

  /** Every tile that is there is checked, even if another is missing. */
  private isReady({ reads, writes }: Action, count: number): boolean {
    let isReady = true;
    for (let index = 0; index < reads.length; index++) {
      const { inlet, index: peer, form } = reads[index];
      if (inlet.peek()) this.fault ??= this.faultIn(inlet, peer, count * this.typed.widths[form]);
      else isReady = false;
    }
    if (!isReady || this.fault) return false;
    for (let index = 0; index < writes.length; index++)
      if (!writes[index].outlet.ready(count * this.typed.widths[writes[index].form])) return false;
    return true;
  }

  private execute(action: Action, start: number, count: number): boolean {
    const { reads, writes, to, forms } = action;
    const { combiner, formTypes } = this.typed;
    if (count === 0) for (let index = 0; index < writes.length; index++) writes[index].outlet.reserve(0);
    else if (combiner && forms) this.compute(action, forms, combiner, start, count);
    else if (to.length > 0) this.spread(to, action.from[0], this.placeOf(action.from[0], start, 0), start, count);
    for (let index = 0; index < reads.length; index++) {
      if (reads[index].inlet.hasHeld()) continue;
      const peer = reads[index].index;
      this.fault = { code: 'PEER_LOST', message: 'it took back a buffer that this rank was reading', peer };
      return false;
    }
    for (let index = 0; index < writes.length; index++)
      writes[index].outlet.commit(this.call, this.shape.fingerprint, formTypes[writes[index].form]);
    for (let index = 0; index < reads.length; index++) reads[index].inlet.release();
    return true;
  }

  private compute({ from, to }: Action, forms: Forms, combiner: Combiner, start: number, count: number): void {
    const bytes = count * this.typed.widths[to[0].form];
    let target = to[0];
    let value = this.placeOf(target, start, bytes);
    // Computing straight into a queue saves a copy, if the kernels cannot reach the caller's buffer.
    if (to.length > 1 && to[1].outlet && !target.outlet && !this.typed.script.kernels.reaches(value)) {
      target = to[1];
      value = this.placeOf(target, start, bytes);
    }
    const sources = new Array<Place>(from.length);
    for (let index = 0; index < from.length; index++) sources[index] = this.placeOf(from[index], start, 0);
    combiner.combine(forms, sources, value, count);
    if (to.length > 1) this.spread(to, target, value, start, count);
  }

  /** Gives a value to every target but the one where it lies. */
  private spread(to: readonly End[], source: End, value: Place, start: number, count: number): void {
    const { kind } = source;
    const bytes = count * this.typed.widths[to[0].form];
    for (let index = 0; index < to.length; index++) {
      const end = to[index];
      if (end === source) continue;
      // A plan writes each element of its output once.
      const stays = kind === Kind.Output || (kind === Kind.Input && (this.inputStays || end.answered));
      if (stays && end.outlet?.borrow(value, bytes)) this.lend(end.outlet);
      else {
        const target = this.placeOf(end, start, bytes);
        if (!value.equals(target)) this.typed.script.kernels.copy(value, target, bytes);
      }
    }
  }

  private lend(outlet: Outlet): void {
    this.borrowers ??= [];
    if (!this.borrowers.includes(outlet)) this.borrowers.push(outlet);
  }

  /** For a queue that is written, this reserves `bytes`. */
  private placeOf({ kind, form, index, inlet, outlet }: End, start: number, bytes: number): Place {
    if (kind === Kind.Queue) return inlet ? inlet.place : (outlet as Outlet).reserve(bytes);
    if (kind === Kind.Scratch) return new Place(this.scratch, index * this.registerBytes);
    const offset = (this.shape.blocks[index].offset + start) * this.typed.widths[form];
    return kind === Kind.Input
      ? new Place(this.input, this.inputAt + offset)
      : new Place(this.output, this.outputAt + offset);
  }

  private faultIn({ call, low, high, byteLength }: Inlet, peer: number, bytes: number): Fault | undefined {
    const { fingerprint } = this.shape;
    if (call !== this.call || low !== fingerprint.low || high !== fingerprint.high)
      return { code: 'MISMATCH', message: 'a tile belongs to another call', peer, call: call >>> 0 };
    if (byteLength === bytes) return undefined;
    return { code: 'PROTOCOL', message: `a tile has ${byteLength} bytes where ${bytes} are due`, peer };
  }
}
