import type { Envelope, Excerpt, Payload } from '../backend/envelope.js';
import type { Message, MessageBody, Messages, MessageType } from '../backend/message.js';
import { cached } from '../cached.js';
import { CclError } from '../errors.js';
import type { Group } from './group.js';

type Handler<T extends MessageType> = (from: number, message: Messages[T], payload: Payload | undefined) => void;

/** Carries messages to start-up ranks, this one included. */
export interface Carrier {
  post(to: number, message: Message): void;
  send(to: number, context: number, envelope: Envelope, payload: Excerpt | undefined): void;
}

/** One communicator's control messages and envelopes, by its own numbering of the ranks. It sends none after `left`. */
export class Messenger {
  private readonly handlers = new Map<MessageType, { handle: Handler<never>; outlastsFailure: boolean }[]>();

  constructor(
    private readonly group: Group,
    private readonly carrier: Carrier,
  ) {}

  /** A handler that throws a `CclError` fails the world. */
  on<T extends MessageType>(type: T, handle: Handler<T>): void {
    this.handlersOf(type).push({ handle, outlastsFailure: false });
  }

  /** Such a handler goes before the others. */
  onEvenAfterFailure<T extends MessageType>(type: T, handle: Handler<T>): void {
    this.handlersOf(type).unshift({ handle, outlastsFailure: true });
  }

  post(to: number, body: MessageBody): void {
    this.postAll([to], body);
  }

  /**
   * Members that know this communicator by the same number are given the same message, which none may change. A body
   * that is being passed on still has the number by which it came here, and that is replaced.
   */
  postAll(ranks: readonly number[], body: MessageBody): void {
    const { members, contexts } = this.group.route;
    if (this.group.hasLeft) return;
    let message: Message | undefined;
    for (const to of ranks) {
      if (message?.context !== contexts[to]) message = { ...body, context: contexts[to] };
      this.carrier.post(members[to], message);
    }
  }

  send(to: number, envelope: Envelope, payload?: Excerpt): void {
    const { members, contexts } = this.group.route;
    if (!this.group.hasLeft) this.carrier.send(members[to], contexts[to], envelope, payload);
  }

  deliver(from: number, message: MessageBody, payload: Payload | undefined): void {
    const { group } = this;
    const handlers = this.handlers.get(message.type);
    try {
      for (let index = 0; handlers && index < handlers.length; index++) {
        const { handle, outlastsFailure } = handlers[index];
        if (outlastsFailure || !group.world.failure) handle(from, message as never, payload);
      }
    } catch (error) {
      if (!(error instanceof CclError)) throw error;
      group.fail(error.code, error.message, error.ranks.length > 0 ? error.ranks : [from]);
    }
  }

  private handlersOf(type: MessageType) {
    return cached(this.handlers, type, () => []);
  }
}
