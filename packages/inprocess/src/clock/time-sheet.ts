import type { CallEvent } from '@ccl/core';
import type { Roll } from '../attendance.js';

/** Modelled milliseconds that a rank has spent in calls while it was not computing. */
export interface TimeInCalls {
  /** With data on its way. */
  readonly communicationMs: number;
  /** Before the other ranks had come. */
  readonly waitingMs: number;
}

/** Where a rank's modelled time has gone. The three times add up to all that it has spent computing or in calls. */
export interface TimeSpent extends TimeInCalls {
  readonly computeMs: number;
  /** By name. `hiddenMs` is communication that went on behind compute or other calls, and so cost nothing. */
  readonly communicators: Readonly<Record<string, TimeInCalls & { readonly hiddenMs: number }>>;
}

class Account {
  communicationUs = 0;
  waitingUs = 0;
  /** For how long its calls have had data on its way, and until when. */
  movingUs = 0;
  movedUntilUs = 0;
  /** Its sends, receives and window accesses that are on their way, since when there has been one, and when the last ended. */
  transfers = 0;
  transfersSinceUs = 0;
  transfersUntilUs = -1;
}

/** Accounts for one rank's time. A stretch in which it does not compute is charged to the call whose end ends it. */
export class TimeSheet {
  private computeUs = 0;
  /** All time before this has been charged. It lies ahead while the rank computes. */
  private chargedUs = 0;
  private readonly accounts = new Map<string, Account>();
  private readonly pending = new Map<CallEvent, { readonly startUs: number; readonly roll: Roll | undefined }>();

  compute(startUs: number, endUs: number): void {
    this.computeUs += endUs - startUs;
    this.chargedUs = endUs;
  }

  /** A collective has a roll. */
  begin(call: CallEvent, roll: Roll | undefined, nowUs: number): void {
    if (this.pending.size === 0) this.chargedUs = Math.max(this.chargedUs, nowUs);
    this.pending.set(call, { startUs: nowUs, roll });
  }

  end(call: CallEvent, nowUs: number): void {
    const { startUs = nowUs, roll } = this.pending.get(call) ?? {};
    const account = this.accountOf(call.communicator);
    const hasMoved = account.transfers > 0 || account.transfersUntilUs === nowUs;
    const movingUs = Math.min(nowUs, Math.max(startUs, roll?.fullUs ?? (hasMoved ? account.transfersSinceUs : nowUs)));
    const fromUs = Math.min(this.chargedUs, nowUs);
    account.waitingUs += Math.max(0, movingUs - fromUs);
    account.communicationUs += nowUs - Math.max(fromUs, movingUs);
    account.movingUs += nowUs - Math.max(movingUs, account.movedUntilUs);
    account.movedUntilUs = nowUs;
    this.chargedUs = Math.max(this.chargedUs, nowUs);
    this.pending.delete(call);
  }

  /** Notes that a transfer starts, and gives what notes its end. */
  transfer(communicator: string, nowUs: number): (endUs: number) => void {
    const account = this.accountOf(communicator);
    if (account.transfers++ === 0) account.transfersSinceUs = nowUs;
    return (endUs) => {
      account.transfers--;
      account.transfersUntilUs = endUs;
    };
  }

  /** Compute that has been charged and has yet to end counts as far as it has come. */
  spent(nowUs: number): TimeSpent {
    const entries = [...this.accounts].map(([name, { communicationUs, waitingUs, movingUs }]) => {
      const hiddenMs = Math.max(0, movingUs - communicationUs) / 1000;
      return [name, { communicationMs: communicationUs / 1000, waitingMs: waitingUs / 1000, hiddenMs }] as const;
    });
    const total = (key: keyof TimeInCalls) => entries.reduce((sum, [, times]) => sum + times[key], 0);
    return {
      computeMs: (this.computeUs - Math.max(0, this.chargedUs - nowUs)) / 1000,
      communicationMs: total('communicationMs'),
      waitingMs: total('waitingMs'),
      communicators: Object.fromEntries(entries),
    };
  }

  private accountOf(communicator: string): Account {
    const account = this.accounts.get(communicator) ?? new Account();
    this.accounts.set(communicator, account);
    return account;
  }
}
