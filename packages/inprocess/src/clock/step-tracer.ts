import type { Operand, Step } from '@ccl/core/backend';
import { type Anchor, ranksText, TraceBuilder } from '@ccl/core/internal';

/** A transfer, which becomes an arrow once the steps at both of its ends are drawn. */
export interface Sent {
  readonly from: number;
  readonly to: number;
  readonly bytes: number;
  origin?: Anchor;
}

interface TimedStep {
  readonly rank: number;
  readonly lane: number;
  readonly step: Step;
  readonly startUs: number;
  readonly endUs: number;
}

const hasPeer = (operands: readonly Operand[]) => operands.some((operand) => 'peer' in operand);

function nameOf({ from, to }: Step, received: readonly Sent[], sent: readonly Sent[]): string {
  const parts = [
    received.length > 0 && `receive from ${ranksText(received.map((each) => each.from))}`,
    from.length > 1 && 'reduce',
    hasPeer(to) && `send to ${ranksText(sent.map((each) => each.to))}`,
  ];
  return parts.filter(Boolean).join('; ') || 'copy';
}

/** A trace that also has plans' steps, on a track for each lane, and arrows for what they send. */
export class StepTracer extends TraceBuilder {
  step({ rank, lane, step, startUs, endUs }: TimedStep, received: readonly Sent[], sent: readonly Sent[]): void {
    const category =
      step.from.length > 1 ? 'reduce' : hasPeer(step.to) ? 'send' : hasPeer(step.from) ? 'receive' : 'copy';
    const start = this.slice({
      rank,
      track: `lane ${lane}`,
      category,
      name: nameOf(step, received, sent),
      startUs,
      endUs,
    });
    for (const each of sent) each.origin = start;
    for (const { origin, to, bytes } of received) {
      // An arrow must end inside its slice, and no sooner than it starts.
      if (origin)
        this.arrow(
          origin,
          { ...start, ts: Math.min(endUs, Math.max(origin.ts, (startUs + endUs) / 2)) },
          { to, bytes },
        );
    }
  }
}
