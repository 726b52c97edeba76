import { fingerprintFrom } from '../backend/fingerprint.js';
import { onHost } from '../data/memory.js';
import { spanOfBytes } from '../data/span.js';
import type { Bound, Work } from '../plan/work.js';
import type { Links } from './links.js';
import { LOOPS } from './loops.js';
import { queuesOver } from './queues.js';
import { type Inline, Runner } from './runner.js';

/** Executes plans on host memory, over any links. Its owner decides when, by calling `advance`. */
export class Executor {
  private readonly runner: Runner;

  /** `wake` is called when work is started, and must lead to `advance` being called later. */
  constructor(links: Links, wake: () => void) {
    this.runner = new Runner(queuesOver(links), LOOPS, wake);
  }

  /** What `Endpoint.bind` gives. Where `isInline` says so, a start goes as far as it can before it returns. */
  bind(work: Work, isInline?: () => boolean): Bound {
    const { dtype, outputDtype, op, blocks, yields } = work;
    const inline: Inline = (run) => {
      if (isInline?.()) while (run.advance());
    };
    const shape = { dtype, outputDtype, op, blocks, yields, fingerprint: fingerprintFrom(work.fingerprint) };
    const shaped = this.runner.compile(work, inline)(shape);
    return (input, output) => shaped(spanOfBytes(onHost(input)), spanOfBytes(onHost(output)));
  }

  /** Moves the first call of each stream a step forward. Returns false once nothing can move until a link changes. */
  advance(): boolean {
    return this.runner.advance();
  }

  /** Drops all work, whose buffers are then free. More may be started afterwards. */
  cancel(): void {
    this.runner.cancel();
  }
}
