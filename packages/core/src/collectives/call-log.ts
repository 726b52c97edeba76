import type { Descriptor } from '../backend/descriptor.js';
import { REMEMBERED_CALLS } from '../record/recorder.js';

/**
 * What a communicator's latest collectives were. A run of equal calls takes one place, since a rank that only sends can
 * get far ahead in one and must still be able to say what it did.
 */
export class CallLog {
  private readonly runs: { readonly first: number; readonly descriptor: Descriptor }[] = [];
  private added = 0;

  /** Notes a call that does not repeat the one before. */
  add(first: number, descriptor: Descriptor): void {
    this.runs[this.added++ & (REMEMBERED_CALLS - 1)] = { first, descriptor };
  }

  /** `call` must have been issued. It gives undefined for one that is long past. */
  descriptorOf(call: number): Descriptor | undefined {
    const at = (index: number) => this.runs[index & (REMEMBERED_CALLS - 1)];
    let [low, high] = [this.added - this.runs.length, this.added];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (at(middle).first <= call) low = middle;
      else high = middle;
    }
    return at(low).first <= call ? at(low).descriptor : undefined;
  }
}
