import { constants } from 'node:buffer';
import { CclError } from '@ccl/core';
import type { Fault, Polling } from '@ccl/core/backend';
import { type Routine, useHeapProbe } from '@ccl/core/internal';
import type { DataPlane } from '../data-plane.js';
import type { Addon, EngineOptions, NativeEngine } from './addon.js';
import { NativeCalls } from './native-calls.js';
import { NativeEnvelopes } from './native-envelopes.js';
import { Outcome, Real, Shared, Word } from './shared.js';

/** The addon's engine, which executes plans and carries envelopes. */
export class NativePlane implements DataPlane, Polling {
  readonly plans = { compile: (routine: Routine) => this.calls.compile(routine) };
  readonly envelopes: NativeEnvelopes;
  readonly polling = this;
  readonly longestSpinMs: number;
  private readonly shared: Shared;
  private readonly engine: NativeEngine;
  private readonly calls: NativeCalls;
  private readonly listeners: { wake?: () => void; onBroken?: (fault: Fault) => void } = {};
  private isClosed = false;

  constructor(addon: Addon, options: EngineOptions) {
    const { listeners } = this;
    useHeapProbe(addon.isInHeap);
    this.longestSpinMs = options.longestSpinMs;
    this.shared = new Shared(options.peers.length);
    this.engine = addon.createEngine({ ...options, shared: this.shared.buffer }, () => listeners.wake?.());
    this.calls = new NativeCalls(this.engine, this.shared);
    this.envelopes = new NativeEnvelopes(this.engine, this.shared);
  }

  watch(onBroken: (fault: Fault) => void): void {
    this.listeners.onBroken = onBroken;
  }

  listen(wake: () => void): void {
    this.listeners.wake = wake;
    // The engine may have called before anyone listened.
    setImmediate(wake).unref();
  }

  poll(spinMs: number): 'heard' | 'idle' | 'busy' {
    const { reals, words } = this.shared;
    if (this.isClosed) return 'idle';
    reals[Real.SpinMs] = spinMs;
    this.engine.poll();
    const outcome = words[Word.Outcome];
    if (outcome === Outcome.Idle) return 'idle';
    if (outcome === Outcome.Busy) return 'busy';
    if (outcome === Outcome.Envelope) this.receive(words[Word.Peer]);
    else this.end(words[Word.Ticket], outcome === Outcome.Failed ? this.engine.lastFault() : undefined);
    return 'heard';
  }

  rest(): void {
    if (!this.isClosed) this.engine.rest();
  }

  provide(bytes: number): ArrayBuffer | undefined {
    return bytes <= constants.MAX_LENGTH ? this.engine.allocate(bytes) : undefined;
  }

  cancel(): void {
    this.engine.cancel();
    this.calls.clear();
  }

  discard(queue: number): void {
    this.engine.discard(queue);
  }

  close(): void {
    this.isClosed = true;
    this.listeners.wake = this.listeners.onBroken = undefined;
    this.engine.close();
    this.calls.clear();
  }

  private receive(peer: number): void {
    try {
      this.envelopes.receive(peer);
    } catch (error) {
      if (!(error instanceof CclError)) throw error;
      this.listeners.onBroken?.({ code: 'PROTOCOL', message: error.message, peer });
    }
  }

  /** The ticket 0 is for a fault of a link. */
  private end(ticket: number, fault: Fault | undefined): void {
    if (ticket > 0) this.calls.end(ticket, fault);
    else if (fault) this.listeners.onBroken?.(fault);
  }
}
