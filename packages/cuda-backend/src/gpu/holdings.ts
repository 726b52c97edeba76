import type { Driver } from '../driver.js';

/** The work on one device, in this whole process, that may never end: what waits for another process, or has failed. */
export class Stalls {
  private static readonly all = new WeakMap<Driver, Stalls[]>();
  private count = 0;
  private readonly putOff: (() => void)[] = [];

  static of(driver: Driver, device: number): Stalls {
    const byDevice = Stalls.all.get(driver) ?? [];
    Stalls.all.set(driver, byDevice);
    byDevice[device] ??= new Stalls();
    return byDevice[device];
  }

  add(ended: Promise<unknown>): void {
    this.count++;
    ended.then(() => {
      if (--this.count === 0) for (const action of this.putOff.splice(0)) action();
    });
  }

  /** Freeing blocks the thread until the device is idle, which it may never be while a stream waits for a dead peer. */
  whenNone(action: () => void): void {
    if (this.count === 0) action();
    else this.putOff.push(action);
  }
}

interface Holding {
  readonly release: () => void;
  /** Its owner counts as one until it releases it. */
  users: number;
  isOwned: boolean;
}

/** What has been made on a device, by handle, and when each may be released. */
export class Holdings {
  /** Set once a release has failed. */
  defect: unknown;
  private readonly held = new Map<bigint | object, Holding>();

  constructor(private readonly stalls: Stalls) {}

  add<Handle extends bigint | object>(handle: Handle, release: () => void): Handle {
    this.held.set(handle, { release, users: 1, isOwned: true });
    return handle;
  }

  /** Keeps something that another process or library is using, even past the end, until the result is called. */
  retain(handle: bigint | object): () => void {
    const holding = this.held.get(handle) as Holding;
    holding.users++;
    return () => this.leave(handle, holding);
  }

  release(handle: bigint | object): void {
    const holding = this.held.get(handle);
    if (!holding?.isOwned) return;
    holding.isOwned = false;
    this.leave(handle, holding);
  }

  releaseAll(): void {
    for (const handle of [...this.held.keys()].reverse()) this.release(handle);
  }

  private leave(handle: bigint | object, holding: Holding): void {
    if (--holding.users > 0) return;
    this.held.delete(handle);
    this.stalls.whenNone(() => {
      try {
        holding.release();
      } catch (error) {
        this.defect ??= error;
      }
    });
  }
}
