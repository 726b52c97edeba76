// A replay tells a program of one call at a time, and lets it run until it waits again. Where calls overlap, a recording
// does the same, or else the order in which two tasks went on would depend on their microtasks, which no record has. That
// costs a tenth of a small call, so a program that has long made one call at a time is told of each at once.

import type { Journal, Taken, Telling } from '../backend/journal.js';
import type { Station } from '../backend/station.js';
import type { CclError } from '../errors.js';
import { Fifo } from '../fifo.js';
import { afterMicrotasks, onEnding } from '../runtime.js';
import type { RecordFile } from './record-file.js';
import { type DecisionBody, hashWith, type Placing } from './record-format.js';
import type { Sketch } from './sketch.js';

/** For how many calls after the last that overlapped, and after the start, the program is told of one at a time. */
const CAREFUL_CALLS = 1024;

const RESOLVED = Promise.resolve();

const unended = new Set<Recording>();
let isListening = false;

/** Writes down what timing decides for one rank, on every endpoint that `grow` moves it to. */
export class Recording implements Journal {
  issued = 0;
  hash = 0;
  told = 0;
  decisions = 0;
  private lastTold = -1;
  private lastError = '';
  /** The calls that have passed the gate and of which the program has yet to be told, and those of them that have ended. */
  private untold = 0;
  private readonly ready = new Fifo<() => void>();
  private carefulCalls = CAREFUL_CALLS;
  /** Set from when a call passes until the program can have gone on from it. */
  private isPassing = false;
  /** Set from a call or a telling until no microtask is left. */
  private isDraining = false;
  private hasJustTold = false;
  /** Whether a timer or I/O has led to a call while others were pending. The next telling must then wait for that call. */
  private hasLateCall = false;
  private served = 0;
  private servedNoted = 0;
  private isEnding = false;

  constructor(private readonly file: RecordFile) {}

  /** It throws `UNAVAILABLE` if the record cannot be made. */
  begin(placing: Placing, map: Station['map']): void {
    this.file.open(placing, map);
    unended.add(this);
    if (isListening) return;
    isListening = true;
    onEnding('exit', (status) => {
      for (const recording of unended) recording.finish(status);
    });
  }

  get latest(): number {
    return this.issued - 1;
  }

  /** Whether the program is about to go on, so that waiting for other ranks would only hold it up. */
  get isTelling(): boolean {
    return this.hasJustTold || this.ready.length > 0;
  }

  issue(sketch: Sketch, print: number): void {
    if (this.untold > 0 || this.isPassing) {
      this.carefulCalls = CAREFUL_CALLS;
      this.hasLateCall ||= !this.isDraining;
    }
    if (this.carefulCalls > 0) {
      this.carefulCalls--;
      this.drain();
    }
    this.issued++;
    this.hash = hashWith(this.hash, print);
    this.file.note(sketch, this);
  }

  passes(): boolean {
    if (this.carefulCalls > 0) return false;
    this.noteTelling(this.issued - 1, undefined);
    this.isPassing = true;
    RESOLVED.then(this.onPassed);
    return true;
  }

  gate<T>(telling: Telling<T>): Telling<T> {
    this.untold++;
    return new Gate(this, this.issued - 1, telling);
  }

  /** Tells the program of a call that has passed the gate, now or when it has finished with those before. */
  tell<T>(call: number, telling: Telling<T>, value: T | undefined, error?: CclError, onSeen?: () => void): void {
    if (this.carefulCalls === 0) this.tellNow(call, telling, value, error, onSeen);
    else {
      this.ready.push(() => this.tellNow(call, telling, value, error, onSeen));
      this.drain();
    }
  }

  choose(call: number, index: number, took: Taken | 'none'): void {
    this.decide({ kind: 'choice', call, index, took });
  }

  countServed(): void {
    this.served++;
  }

  /** Called as a communicator has closed. A replay must not let it do so before it has served as many accesses. */
  noteServed(): void {
    if (this.served > this.servedNoted) this.decide({ kind: 'served', accesses: this.served });
    this.servedNoted = this.served;
  }

  decide(body: DecisionBody): void {
    const { issued, told, hash } = this;
    this.decisions++;
    this.file.append({ ...body, issued, told, hash });
  }

  /** The rank has closed. Its record ends once the program has been told so. */
  end(): void {
    this.isEnding = true;
    if (this.untold === 0) this.finish(undefined);
  }

  private finish(status: number | undefined): void {
    this.decide({ kind: 'end', status });
    this.file.close();
    unended.delete(this);
  }

  private tellNow<T>(call: number, telling: Telling<T>, value: T | undefined, error?: CclError, onSeen?: () => void) {
    this.untold--;
    this.noteTelling(call, error);
    if (this.isEnding) this.end();
    if (error) telling.reject(error, onSeen);
    else telling.fulfil(value as T);
  }

  private noteTelling(call: number, error: CclError | undefined): void {
    if (error) this.noteError(call, error);
    else if (call !== this.lastTold + 1 || this.hasLateCall) this.decide({ kind: 'tell', call });
    this.hasLateCall = false;
    this.lastTold = call;
    this.told++;
  }

  private noteError(call: number, { code, message, ranks, worldRanks }: CclError): void {
    const error = { code, message, ranks, worldRanks };
    const json = JSON.stringify(error);
    this.decide({ kind: 'reject', call, error: json === this.lastError ? undefined : error });
    this.lastError = json;
  }

  private drain(): void {
    if (this.isDraining) return;
    this.isDraining = true;
    RESOLVED.then(this.awaitLastMicrotask);
  }

  private readonly onPassed = (): void => {
    this.isPassing = false;
  };

  private readonly awaitLastMicrotask = (): void => {
    this.hasJustTold = false;
    afterMicrotasks(this.onDrained);
  };

  private readonly onDrained = (): void => {
    this.isDraining = false;
    const tell = this.ready.shift();
    if (!tell) return;
    this.hasJustTold = true;
    this.drain();
    tell();
  };
}

class Gate<T> implements Telling<T> {
  constructor(
    private readonly recording: Recording,
    private readonly call: number,
    private readonly telling: Telling<T>,
  ) {}

  fulfil(value: T): void {
    this.recording.tell(this.call, this.telling, value);
  }

  reject(error: CclError, onSeen?: () => void): void {
    this.recording.tell(this.call, this.telling, undefined, error, onSeen);
  }
}
