import type { CallEvent } from '@ccl/core';
import type { Failure, Route } from '@ccl/core/backend';
import { ranksText } from '@ccl/core/internal';

/** One collective, as its members issue it. */
export class Roll {
  /** The virtual time at which the last of them did. */
  fullUs = Infinity;
  issued = 0;
  /** The ranks whose buffers have no values, and those whose buffers have. */
  readonly blank: number[] = [];
  readonly valued: number[] = [];
}

/** Notes when all the members of each collective have issued it, and that their buffers are of one kind. */
export class Attendance {
  /** By communicator and number, those that some member has yet to issue. */
  private readonly open = new Map<string, Map<number, Roll>>();

  constructor(private readonly fail: (rank: number, failure: Failure) => void) {}

  attend(call: CallEvent, { members, contexts }: Route, hasValues: boolean | undefined, nowUs: number): Roll {
    const [key, number] = [`${members[0]} ${contexts[0]}`, call.number as number];
    const rolls = this.open.get(key) ?? new Map<number, Roll>();
    const roll = rolls.get(number) ?? new Roll();
    this.open.set(key, rolls.set(number, roll));
    if (hasValues !== undefined) (hasValues ? roll.valued : roll.blank).push(call.rank);
    if (++roll.issued < members.length) return roll;
    rolls.delete(number);
    roll.fullUs = nowUs;
    const { blank, valued } = roll;
    if (blank.length === 0 || valued.length === 0) return roll;
    const sides = `there are buffers with no values on ${ranksText(blank)}, and typed arrays on ${ranksText(valued)}`;
    const worldRanks = (valued.length > blank.length ? blank : valued)
      .map((rank) => members[rank])
      .sort((a, b) => a - b);
    this.fail(call.worldRank, { code: 'MISMATCH', message: `call ${number}, ${call.text}: ${sides}`, worldRanks });
    return roll;
  }

  discard(rank: number, context: number): void {
    this.open.delete(`${rank} ${context}`);
  }
}
