import { Fifo, type Listener, type Loss, type Message } from '@ccl/core/backend';
import type { JobClock } from './clock/job-clock.js';
import type { Injector } from './faults/injector.js';
import type { Scheduler } from './scheduler.js';

/** A message, or the news that its sender will send no more. */
type Cargo = Message | Loss;

interface Flight {
  readonly cargo: Cargo;
  readonly drawArrival: (() => void) | undefined;
}

/** Carries messages between simulated ranks, in order for each pair. */
export class Wires {
  private readonly inFlight = new Map<number, Fifo<Flight>>();
  /** Where nothing can reorder them, all pairs share one wire. A large job has millions on it as it closes. */
  private readonly shared = { pairs: new Fifo<number>(), cargoes: new Fifo<Cargo>() };

  /** `live` has each rank that has neither closed nor crashed. */
  constructor(
    private readonly live: readonly (Listener | undefined)[],
    private readonly scheduler: Scheduler,
    private readonly clock: JobClock,
    private readonly injector: Injector | undefined,
  ) {}

  send(from: number, to: number, cargo: Cargo): void {
    const { live, scheduler, clock, shared } = this;
    if (!live[to]) return;
    const pair = from * live.length + to;
    if (clock.isRunning || this.injector || !scheduler.isInOrder) this.sendApart(from, to, pair, cargo);
    else {
      shared.pairs.push(pair);
      shared.cargoes.push(cargo);
      scheduler.add(this.deliverShared);
    }
  }

  private sendApart(from: number, to: number, pair: number, cargo: Cargo): void {
    const { scheduler, clock, injector } = this;
    const bytes = 'data' in cargo ? (cargo.data?.length ?? 0) : 0;
    const wire = this.inFlight.get(pair) ?? new Fifo();
    this.inFlight.set(pair, wire);
    wire.push({ cargo, drawArrival: 'type' in cargo ? clock.drawMessage(from, to, cargo.type, bytes) : undefined });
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

  private readonly deliverShared = (): void => {
    const { pairs, cargoes } = this.shared;
    const pair = pairs.shift() as number;
    this.deliver(Math.floor(pair / this.live.length), pair % this.live.length, cargoes.shift() as Cargo);
  };

  private deliver(from: number, to: number, cargo: Cargo): void {
    if ('type' in cargo) this.live[to]?.message(from, cargo);
    else this.live[to]?.lost(from, cargo);
  }
}
