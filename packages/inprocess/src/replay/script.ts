import type { Decision, Noted, Precedents, Taken } from '@ccl/core/internal';
import type { RankRecord } from './rank-record.js';

/** The last step of a rank whose record ends while it is open. */
export interface Vanishing {
  readonly kind: 'vanish';
  readonly issued: number;
  readonly told: number;
  readonly cause: string;
}

/** What happens at a place of its own among a rank's tellings. */
export type Cue = Exclude<Decision, { readonly kind: 'choice' | 'access' }> | Vanishing;

/** A rank's record, in the form in which a replay looks things up. */
export class Script {
  /** The last is an `end` or a vanishing. */
  readonly cues: Cue[] = [];
  readonly choices = new Map<string, Taken | 'none'>();
  readonly precedents = new Map<string, Precedents>();
  /** The calls of `grow` that admit newcomers. */
  readonly growths = new Set<number>();
  /** By how many calls had been issued, their hash, and the last of them in words if that is known. */
  readonly marks = new Map<number, { readonly hash: number; readonly text?: string }>();

  constructor(readonly record: RankRecord) {
    let error: Extract<Decision, { kind: 'reject' }>['error'];
    const vanishing = vanishingOf(record);
    for (const decision of record.decisions) {
      this.marks.set(decision.issued, decision);
      if (decision.kind === 'choice') this.choices.set(`${decision.call} ${decision.index}`, decision.took);
      else if (decision.kind === 'access')
        this.precedents.set(`${decision.window} ${decision.origin} ${decision.access}`, decision.after);
      else if (vanishing && (decision.kind === 'end' || !precedes(decision, vanishing))) continue;
      else if (decision.kind === 'reject') {
        error = decision.error ?? error;
        this.cues.push({ ...decision, error });
      } else this.cues.push(decision);
    }
    for (const cue of this.cues) if (cue.kind === 'growth') this.growths.add(cue.call);
    for (const call of record.lastCalls) this.marks.set(call.issued, call);
    if (vanishing) this.cues.push(vanishing);
  }
}

/** A killed rank is told nothing after its last call. Its program could only go on to whatever killed it. It still admits newcomers, which may have no other host. */
const precedes = ({ issued, told, kind }: Decision, last: Vanishing & { isTold: boolean }) =>
  last.isTold
    ? told < last.told || (kind !== 'tell' && kind !== 'reject')
    : issued < last.issued || (kind === 'growth' && told <= last.told);

function vanishingOf({ name, decisions, lastCalls, isCut }: RankRecord): (Vanishing & { isTold: boolean }) | undefined {
  const [decision, call]: [Decision | undefined, Noted | undefined] = [decisions.at(-1), lastCalls.at(-1)];
  const after = call ? `its last call was ${call.text}` : 'it had made no call';
  const { issued = 0, told = 0 } = (isCut || decision?.kind === 'end' ? decision : call) ?? {};
  const place = { kind: 'vanish', issued, told, isTold: false } as const;
  if (decision?.kind === 'end')
    return decision.status === undefined
      ? undefined
      : { ...place, isTold: true, cause: `its process exited with status ${decision.status}, and ${after}` };
  return {
    ...place,
    cause: isCut ? `${name} is cut short after ${issued} calls` : `its process was killed, and ${after}`,
  };
}
