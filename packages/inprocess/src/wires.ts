import type { Listener, Loss, Message } from '@ccl/core/backend';
import { Fifo } from '@ccl/core/internal';
import type { JobClock } from './clock/job-clock.js';
import type { Injector } from './faults/injector.js';
import type { Scheduler } from './scheduler.js';

/** A message, or the news that its sender will send no more. */
type Cargo = Message | Loss;

interface Flight {
  readonly cargo: Cargo;
  readonly drawArrival: (() => void) | undefined;
}

/** A large job has millions of messages in flight as it closes, so these have no object each. */
interface Inbox {
  readonly senders: number[];
  readonly cargoes: Cargo[];
  readonly drawArrivals: Map<number, () => void>;
}

const bytesOf = (cargo: Cargo) => ('data' in cargo ? (cargo.data?.length ?? 0) : 0);

/** Carries messages between simulated ranks, in order for each pair. */
export class Wires {
  private readonly inFlight = new Map<number, Fifo<Flight>>();
  /** Where nothing can hold them up, a rank's messages are delivered together, which is far kinder to the cache. */
  private readonly inboxes: (Inbox | undefined)[] = [];

  /** `live` has each rank that has neither closed nor crashed. */
  constructor(
    private readonly live: readonly (Listener | undefined)[],
    private readonly scheduler: Scheduler,
    private readonly clock: JobClock,
    private readonly injector: Injector | undefined,
  ) {}

  send(from: number, to: number, cargo: Cargo): void {
    const { live, scheduler, clock } = this;
    if (!live[to]) return;
    const drawArrival =
      clock.isTraced && 'type' in cargo ? clock.drawMessage(from, to, cargo.type, bytesOf(cargo)) : undefined;
    if (clock.network || this.injector || !scheduler.isInOrder) this.sendApart(from, to, { cargo, drawArrival });
    else {
      const { senders, cargoes, drawArrivals } = this.inboxes[to] ?? this.openInbox(to);
      if (drawArrival) drawArrivals.set(senders.length, drawArrival);
      senders.push(from);
      cargoes.push(cargo);
    }
  }

  private openInbox(rank: number): Inbox {
    const inbox: Inbox = { senders: [], cargoes: [], drawArrivals: new Map() };
    this.inboxes[rank] = inbox;
    this.scheduler.add(() => {
      this.inboxes[rank] = undefined;
      inbox.senders.forEach((from, index) => {
        inbox.drawArrivals.get(index)?.();
        this.deliver(from, rank, inbox.cargoes[index]);
      });
    });
    return inbox;
  }

  private sendApart(from: number, to: number, flight: Flight): void {
    const { scheduler, clock, injector } = this;
    const [pair, bytes] = [from * this.live.length + to, bytesOf(flight.cargo)];
    const wire = this.inFlight.get(pair) ?? new Fifo();
    this.inFlight.set(pair, wire);
    wire.push(flight);
    // Whichever of a wire's tasks runs first, it delivers the oldest thing on it.
    const arrive = () => {
      if (injector?.holdsBack(from, to, arrive)) return;
      const oldest = wire.shift() as Flight;
      if (wire.length === 0) this.inFlight.delete(pair);
      oldest.drawArrival?.();
      this.deliver(from, to, oldest.cargo);
    };
    const depart = () => {
      if (injector?.holdsUp(from, depart)) return;
      if (clock.network) scheduler.addAt(clock.network.messageUs(from, to, bytes, scheduler.agenda.nowUs), arrive);
      else scheduler.add(arrive);
    };
    depart();
  }

  private deliver(from: number, to: number, cargo: Cargo): void {
    if ('type' in cargo) this.live[to]?.message(from, cargo);
    else this.live[to]?.lost(from, cargo);
  }
}
