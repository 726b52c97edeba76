import { quietly } from '../call/call-promise.js';

/** One rank's communicators over its life, in which `grow` may move it from one endpoint to the next. */
export class Lineage<P> {
  /** The communicator that `grow` has made last, if it has made any. */
  latest: P | undefined;
  /** The closing of those that it has replaced. */
  private readonly closings = new Set<Promise<unknown>>();

  retire(closing: Promise<unknown>): void {
    const ended: Promise<unknown> = quietly(closing).then(() => this.closings.delete(ended));
    this.closings.add(ended);
  }

  get retired(): Promise<unknown> {
    return Promise.all(this.closings);
  }
}
