import type { Deliver, Envelope, Listener, Loss, Message } from '@ccl/core/backend';
import { Fifo } from '@ccl/core/internal';
import type { JobClock } from './clock/job-clock.js';
import type { Injector } from './faults/injector.js';
import type { Scheduler } from './scheduler.js';

/** A message, or the news that its sender will send no more. */
type Cargo = Message | Loss;

/** A pair's control messages, or its envelopes where those travel apart. */
type Wire = 'control' | 'data';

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

  /** For each rank, what takes its envelopes. */
  readonly deliverers: Deliver[] = [];
  /** The pairs of which one wire has ended, and the other has yet to. */
  private readonly halfEnded = new Set<number>();

  /** `live` has each rank that has neither closed nor crashed. With `hasDataWires`, envelopes travel apart. */
  constructor(
    private readonly live: readonly (Listener | undefined)[],
    private readonly scheduler: Scheduler,
    private readonly clock: JobClock,
    private readonly injector: Injector | undefined,
    private readonly hasDataWires: boolean,
  ) {}

  /** The news arrives after all that was sent. */
  end(from: number, to: number, loss: Loss): void {
    this.send(from, to, loss);
    if (this.hasDataWires) this.send(from, to, loss, 'data');
  }

  send(from: number, to: number, cargo: Cargo, wire: Wire = 'control'): void {
    const { live, scheduler, clock } = this;
    if (!live[to]) return;
    const drawArrival =
      clock.isTraced && 'type' in cargo ? clock.drawMessage(from, to, cargo.type, bytesOf(cargo)) : undefined;
    const mayBeHeldUp = clock.network || this.injector || !scheduler.isInOrder || this.hasDataWires;
    if (mayBeHeldUp) this.sendApart(from, to, wire, { cargo, drawArrival });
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
        this.deliver(from, rank, inbox.cargoes[index], 'control');
      });
    });
    return inbox;
  }

  private sendApart(from: number, to: number, wire: Wire, flight: Flight): void {
    const { scheduler, clock, injector } = this;
    const [pair, bytes] = [2 * (from * this.live.length + to) + Number(wire === 'data'), bytesOf(flight.cargo)];
    const flights = this.inFlight.get(pair) ?? new Fifo();
    this.inFlight.set(pair, flights);
    flights.push(flight);
    // Whichever of a wire's tasks runs first, it delivers the oldest thing on it.
    const arrive = () => {
      if (injector?.holdsBack(from, to, arrive)) return;
      const oldest = flights.shift() as Flight;
      if (flights.length === 0) this.inFlight.delete(pair);
      oldest.drawArrival?.();
      this.deliver(from, to, oldest.cargo, wire);
    };
    const depart = () => {
      if (injector?.holdsUp(from, depart)) return;
      if (clock.network) scheduler.addAt(clock.network.messageUs(from, to, bytes, scheduler.agenda.nowUs), arrive);
      else scheduler.add(arrive);
    };
    depart();
  }

  private deliver(from: number, to: number, cargo: Cargo, wire: Wire): void {
    const listener = this.live[to];
    if (!listener) return;
    if (!('type' in cargo)) {
      const pair = from * this.live.length + to;
      if (!this.hasDataWires || this.halfEnded.delete(pair)) listener.lost(from, cargo);
      else this.halfEnded.add(pair);
    } else if (wire === 'control') listener.message(from, cargo);
    else this.deliverers[to](from, cargo.context, cargo as Envelope, 'data' in cargo ? cargo.data : undefined);
  }
}
