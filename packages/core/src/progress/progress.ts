import type { Endpoint, Polling } from '../backend/endpoint.js';
import { afterMicrotasks, afterTurn, ORIGIN_MS, realTimeMs } from '../runtime.js';

/** The longest that calls which end without the event loop may keep it from its timers and I/O. */
const TURN_MS = 4;
/** A rank's turn delays its peers too. Turns therefore fall due by the time of day, so that all ranks take them at once. */
const periodOf = (ms: number) => Math.floor((ORIGIN_MS + ms) / TURN_MS);
/** Reading the clock would be a tenth of a small call, so it is read about this often, and at least every so many calls. */
const [LOOK_MS, MOST_CALLS_PER_LOOK] = [0.25, 64];
/** A call counts once for each this many bytes. */
const BYTES_PER_CALL = 1024;
/** Real time must not decide anything on the simulator, so there the event loop turns after this many calls. */
const SIMULATED_CALLS_PER_TURN = 4096;

/** How long a new call's first look lasts. An answer over shared memory mostly comes within that. */
const FIRST_LOOK_MS = 0.004;
/** How long one poll keeps the thread, between two turns of the event loop. */
const SLICE_MS = 0.25;
/** How many envelopes that no call waits for are delivered in one turn. */
const ENVELOPES_PER_TURN = 256;

/** What has timers to start once its calls turn out to wait for longer than a moment. */
interface Timed {
  startTimers(): void;
}

const RESOLVED = Promise.resolve();

/**
 * Decides when one rank polls, sleeps and lets the event loop turn.
 *
 * Polling starts only after the program's synchronous code, since that may have yet to send what the peer is waiting
 * for. It takes one short look in a microtask, and spins only once no other microtask is left. It goes on in slices, with a
 * turn of the event loop after each, for as long as its patience lasts. Patience is full while waits are shorter than
 * that, and halves with each longer one.
 */
export class Progress {
  /** The pending calls of all the rank's communicators. */
  private waiting = 0;
  private readonly untimed: Timed[] = [];
  private readonly polling: Polling | undefined;
  /** Set on the strict simulator, where a pending call ends only by its scheduler, which lets the event loop turn. */
  private readonly isScheduled: boolean;
  private patienceMs: number;
  /** When a call last began or something last came. It is NaN until the clock is next read. */
  private heardMs = NaN;
  private isAsleep = false;
  /** Whether a call has begun, and none has ended or been looked for in vain since. */
  private isFresh = false;
  private willLook = false;
  private willSpin = false;
  /** How many windows are open. Their accesses are served even while no call is pending. */
  private windows = 0;
  private willRest = false;

  /** Set while the event loop is owed a turn. No call resolves meanwhile. */
  private turn: Promise<void> | undefined;
  private turnedMs = 0;
  private lookedMs = 0;
  private callsPerLook = 1;
  private callsLeft = SIMULATED_CALLS_PER_TURN;

  constructor(
    private readonly endpoint: Pick<Endpoint, 'polling' | 'inspector' | 'replay' | 'envelopes' | 'after'>,
    private readonly recording?: { readonly isTelling: boolean },
  ) {
    this.polling = endpoint.polling;
    this.isScheduled = endpoint.inspector !== undefined && endpoint.envelopes === undefined;
    this.patienceMs = this.polling?.longestSpinMs ?? 0;
    if (!endpoint.inspector) this.callsLeft = 0;
    this.polling?.listen(() => this.wake());
  }

  /** A call has become pending. */
  begin(timed: Timed): void {
    this.waiting++;
    if (this.isScheduled) this.callsLeft = SIMULATED_CALLS_PER_TURN;
    if (!this.polling) timed.startTimers();
    else if (this.untimed[0] !== timed && !this.untimed.includes(timed)) this.untimed.push(timed);
    this.heardMs = NaN;
    this.isAsleep = false;
    this.isFresh = true;
    this.lookSoon();
  }

  /** The call that has just begun goes on in microtasks of its own, which a look that waits would hold up. */
  lookBriefly(): void {
    this.isFresh = false;
  }

  end(): void {
    this.waiting--;
  }

  countWindows(change: number): void {
    this.windows += change;
  }

  /** The promise of a call that has finished as it was issued. */
  settle<T>(value: T, bytes: number): Promise<T> {
    const turn = this.turnBefore(bytes);
    if (turn) return value === undefined ? (turn as Promise<T>) : turn.then(() => value);
    return value === undefined ? (RESOLVED as Promise<T>) : Promise.resolve(value);
  }

  /** What a call that has ended must wait for before it resolves, if the event loop is due a turn. */
  turnBefore(bytes: number): Promise<void> | undefined {
    if (this.windows > 0 && this.polling && !this.willRest) this.restOnceIdle();
    this.callsLeft -=
      this.isScheduled || bytes < BYTES_PER_CALL ? 1 : Math.min(bytes / BYTES_PER_CALL, MOST_CALLS_PER_LOOK) | 0;
    return this.callsLeft > 0 ? this.turn : (this.turn ?? this.considerTurn());
  }

  /** Delivers all that has come, up to a bound, since peers may go on sending. */
  drain(most = 1 << 16): void {
    for (let left = most; left > 0 && this.polling?.poll(0) === 'heard'; left--) this.heardMs = NaN;
  }

  /** An endpoint also finds by itself that core has stopped polling, but later than an access should have to wait. */
  private restOnceIdle(): void {
    this.willRest = true;
    afterTurn(() => {
      this.willRest = false;
      if (this.waiting === 0 && !this.turn) this.polling?.rest();
    });
  }

  private considerTurn(): Promise<void> | undefined {
    const { endpoint } = this;
    // A replay lets the event loop turn between its tellings.
    if (endpoint.replay) return undefined;
    if (endpoint.inspector) {
      this.callsLeft = SIMULATED_CALLS_PER_TURN;
      return this.takeTurn((action) => endpoint.after(0, action));
    }
    const nowMs = realTimeMs();
    const calls = Math.floor((this.callsPerLook * LOOK_MS) / (nowMs - this.lookedMs));
    this.callsLeft = this.callsPerLook = Math.max(1, Math.min(calls, 2 * this.callsPerLook, MOST_CALLS_PER_LOOK)) | 0;
    this.lookedMs = nowMs;
    return periodOf(nowMs) !== periodOf(this.turnedMs) ? this.takeTurn(afterTurn) : undefined;
  }

  private takeTurn(defer: (action: () => void) => void): Promise<void> {
    this.turn = new Promise((resolve) =>
      defer(() => {
        this.turn = undefined;
        this.turnedMs = realTimeMs();
        resolve();
        this.drain(ENVELOPES_PER_TURN);
        this.startTimers();
        this.lookSoon();
      }),
    );
    return this.turn;
  }

  private wake(): void {
    const { polling, isAsleep } = this;
    if (!polling) return;
    this.turnedMs = realTimeMs();
    if (isAsleep) {
      const wouldHavePaid = this.turnedMs - this.heardMs < polling.longestSpinMs;
      this.patienceMs = wouldHavePaid ? polling.longestSpinMs : this.patienceMs / 2;
    }
    this.isAsleep = false;
    this.drain(ENVELOPES_PER_TURN);
    if (this.waiting > 0) this.lookSoon();
    else polling.rest();
  }

  private lookSoon(): void {
    if (this.willLook || this.waiting === 0 || !this.polling) return;
    this.willLook = true;
    RESOLVED.then(this.look);
  }

  private readonly look = (): void => {
    this.willLook = false;
    const { waiting } = this;
    const outcome = this.poll(this.isFresh ? Math.min(this.patienceMs, FIRST_LOOK_MS) : 0);
    this.isFresh &&= outcome === 'heard' && this.waiting === waiting;
    if (outcome === 'heard' || this.willSpin || this.waiting === 0) return;
    this.willSpin = true;
    afterMicrotasks(this.spin);
  };

  private readonly spin = (): void => {
    this.willSpin = false;
    if (this.recording?.isTelling) {
      this.lookSoon();
      return;
    }
    const spinMs = Math.min(this.patienceMs, SLICE_MS);
    const outcome = this.poll(spinMs);
    if (outcome === 'heard' || outcome === undefined) return;
    this.startTimers();
    const nowMs = realTimeMs();
    this.heardMs ||= nowMs - spinMs;
    if (outcome === 'idle' && nowMs - this.heardMs < this.patienceMs) {
      this.willSpin = true;
      afterTurn(this.spinAfterTurn);
    } else {
      this.isAsleep = outcome === 'idle';
      this.polling?.rest();
    }
  };

  private readonly spinAfterTurn = (): void => {
    this.turnedMs = realTimeMs();
    this.spin();
  };

  /** It gives undefined if there is no reason to poll now. */
  private poll(spinMs: number): ReturnType<Polling['poll']> | undefined {
    if (this.waiting === 0 || this.turn) return undefined;
    const outcome = this.polling?.poll(spinMs);
    if (outcome !== 'heard') return outcome;
    this.heardMs = NaN;
    if (this.waiting > 0 && !this.turnBefore(0)) this.lookSoon();
    return outcome;
  }

  private startTimers(): void {
    for (const timed of this.untimed.splice(0)) timed.startTimers();
  }
}
