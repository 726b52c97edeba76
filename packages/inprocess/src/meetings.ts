import type { Route } from '@ccl/core/backend';

interface Meeting {
  arrived: number;
  readonly all: Promise<void>;
  open(): void;
}

/**
 * Holds each collective back until all its ranks have issued it. A real backend lets a rank that only sends go on,
 * so that a program with its calls in the wrong order would work at small sizes and hang at large ones.
 */
export class Meetings {
  private readonly meetings = new Map<string, Meeting>();

  /** Resolves once every member of the route has started this call. */
  attend({ members, contexts }: Route, call: number): Promise<void> {
    const key = `${members[0]} ${contexts[0]} ${call}`;
    const meeting = this.meetings.get(key) ?? convene();
    if (++meeting.arrived < members.length) this.meetings.set(key, meeting);
    else {
      this.meetings.delete(key);
      meeting.open();
    }
    return meeting.all;
  }
}

function convene(): Meeting {
  let open = () => {};
  const all = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { arrived: 0, all, open };
}
