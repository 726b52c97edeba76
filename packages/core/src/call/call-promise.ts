const ignore = () => {};

let isPeeking = false;

/**
 * The promise of a call that did not finish at once. It notices being awaited, so that a failure that nobody saw is not
 * lost. `await` and `then` both ask a promise for its constructor, and this one answers that it is a plain promise, so
 * that awaiting it takes no extra microtasks.
 */
class WatchedPromise<T> extends Promise<T> {
  /** It is undefined once the promise has been awaited. */
  #onSeen: (() => void) | undefined = ignore;

  // biome-ignore lint/complexity/useLiteralKeys: written as a plain name, it would declare the class's constructor
  override get ['constructor'](): PromiseConstructor {
    if (!isPeeking && #onSeen in this) {
      const onSeen = this.#onSeen;
      this.#onSeen = undefined;
      onSeen?.();
    }
    return Promise;
  }

  static isAwaited(promise: WatchedPromise<unknown>): boolean {
    return promise.#onSeen === undefined;
  }

  static whenAwaited(promise: WatchedPromise<unknown>, onSeen: () => void): void {
    if (promise.#onSeen === undefined) onSeen();
    else promise.#onSeen = onSeen;
  }
}

/** A call's promise, and the means to settle it. */
export class CallOutcome<T> {
  readonly promise: Promise<T>;
  private settle!: (value: unknown) => void;

  constructor() {
    this.promise = new WatchedPromise<T>((resolve) => {
      this.settle = resolve as typeof this.settle;
    });
  }

  get isAwaited(): boolean {
    return WatchedPromise.isAwaited(this.promise as WatchedPromise<T>);
  }

  /**
   * Runs `look` in a microtask whose asynchronous stack, in V8, goes on with the function that awaits this call. V8 finds
   * that by following the promises that the microtask would resolve. This one never does.
   */
  behindAwait<R>(look: () => R): Promise<R> {
    return new Promise((found) => {
      const probe = Promise.resolve().then(() => {
        found(look());
        return never();
      });
      probe.then(this.settle);
    });
  }

  fulfil(value: T): void {
    this.settle(value);
  }

  /**
   * The promise is marked handled, so that overlapped calls cannot end the process before they are awaited. `onSeen` is
   * called once the program has both been given the error and waited for it.
   */
  reject(error: unknown, onSeen = ignore): void {
    quietly(this.promise);
    this.settle(Promise.reject(error));
    WatchedPromise.whenAwaited(this.promise as WatchedPromise<T>, onSeen);
  }
}

export function rejected(error: unknown, onSeen?: () => void): Promise<never> {
  const outcome = new CallOutcome<never>();
  outcome.reject(error, onSeen);
  return outcome.promise;
}

/** Passes on a call's error, if any, when it ends. That does not count as the program having seen the error. */
export function whenSettled(call: Promise<unknown>, then: (error?: unknown) => void): Promise<void> {
  isPeeking = true;
  const settled = call.then(() => then(), then);
  isPeeking = false;
  return settled;
}

/** Resolves when a call ends, however it does. */
export const quietly = (call: Promise<unknown>): Promise<void> => whenSettled(call, ignore);

/** For a body whose call is about to be ended by a failure. */
export const never = <T = never>(): Promise<T> => new Promise(ignore);

export interface Deferred<T = void> {
  readonly promise: Promise<T>;
  resolve(value: T | PromiseLike<T>): void;
}

export function deferred<T = void>(): Deferred<T> {
  let resolve!: Deferred<T>['resolve'];
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
