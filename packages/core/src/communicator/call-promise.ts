const ignore = () => {};

/**
 * The promise of a call that did not finish at once. It is marked handled, so that overlapped calls cannot end the
 * process before they are awaited. It also notices being awaited, so that a failure that nobody saw is not lost.
 */
export class CallPromise<T> extends Promise<T> {
  private awaited = false;
  private onSeen = ignore;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  /** `onSeen` is called once the program has both been given the error and waited for it. */
  static create<T>(): {
    promise: Promise<T>;
    resolve(value: T): void;
    reject(error: unknown, onSeen?: () => void): void;
  } {
    let resolve!: (value: T) => void;
    let reject!: (error: unknown) => void;
    const promise = new CallPromise<T>((...settlers) => {
      [resolve, reject] = settlers;
    });
    return {
      promise,
      resolve,
      reject(error, onSeen = ignore) {
        quietly(promise);
        reject(error);
        if (promise.awaited) onSeen();
        else promise.onSeen = onSeen;
      },
    };
  }

  static rejected(error: unknown, onSeen?: () => void): Promise<never> {
    const { promise, reject } = CallPromise.create<never>();
    reject(error, onSeen);
    return promise;
  }

  // biome-ignore lint/suspicious/noThenProperty: this is a promise
  override then<A = T, B = never>(
    onFulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    onRejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.awaited = true;
    this.onSeen();
    return super.then(onFulfilled, onRejected);
  }
}

/** Resolves when a call ends, however it does, without counting as the program having seen its error. */
export const quietly = (call: Promise<unknown>): Promise<unknown> =>
  Promise.prototype.then.call(call, undefined, ignore);

/** Like {@link quietly}, and passes on the error if there is one. */
export function whenSettled(call: Promise<unknown>, then: (error?: unknown) => void): void {
  Promise.prototype.then.call(call, () => then(), then);
}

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
