const errors: ErrorConstructor & {
  stackTraceLimit?: number | undefined;
  captureStackTrace?(target: object, callee: unknown): void;
} = Error;

/** Where a program called a function. It is put into words only if an error needs it. */
export class CallSite {
  declare private readonly stack: string | undefined;

  /** `callee` must be running. Each frame that is kept costs about a microsecond, so only its caller's is. */
  constructor(callee: unknown) {
    const { stackTraceLimit } = errors;
    errors.stackTraceLimit = 1;
    errors.captureStackTrace?.(this, callee);
    errors.stackTraceLimit = stackTraceLimit;
  }

  /** Such as ` at /app/train.js:12:9`, or nothing if the runtime does not say. */
  describe(): string {
    const place = /(?:\(|at (?:async )?|@)(?:file:\/\/)?((?:[a-z]+:|\/)[^(]*?:\d+:\d+)\)?$/im.exec(
      this.stack ?? '',
    )?.[1];
    return place ? ` at ${place}` : '';
  }
}
