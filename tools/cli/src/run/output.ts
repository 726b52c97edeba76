import { fstatSync } from 'node:fs';
import type { Readable } from 'node:stream';

/** The start of a line waits this long for its end, so that other ranks' lines seldom break it. */
const HOLD_MS = 50;
/** A line that comes in pieces of this size is still being written. It is held up to the second size. */
const [LARGE_PIECE_BYTES, MOST_HELD_BYTES] = [4096, 4 * 2 ** 20];
/** Something that a rank started may hold its output open after the rank has gone. */
const LINGER_MS = 1000;

/** Who has written the start of the last line of a file or terminal, if that line has no end yet. */
interface Line {
  author: Relay | undefined;
}

/** One of the launcher's own two outputs. */
export class Outlet {
  private readonly paused = new Set<Readable>();

  constructor(
    readonly stream: NodeJS.WriteStream,
    readonly line: Line,
  ) {
    stream.on('drain', () => {
      for (const input of this.paused) input.resume();
      this.paused.clear();
    });
  }

  /** `bytes` has a character for each byte. While the reader is behind, `input` is not read, so its rank waits. */
  write(bytes: string, input: Readable): void {
    if (!this.stream.write(bytes, 'latin1')) this.paused.add(input.pause());
  }

  /** Writes a line of the launcher's own. */
  say(text: string): void {
    this.stream.write(`${this.line.author ? '\n' : ''}${text}\n`);
    this.line.author = undefined;
  }
}

/** Where the two lead to the same place, a line of one can break a line of the other. */
export function openOutlets(): { stdout: Outlet; stderr: Outlet } {
  const [out, err] = [1, 2].map((descriptor) => fstatSync(descriptor));
  const line = { author: undefined };
  const isShared = out.dev === err.dev && out.ino === err.ino;
  return {
    stdout: new Outlet(process.stdout, line),
    stderr: new Outlet(process.stderr, isShared ? line : { ...line }),
  };
}

/** Copies one output of a rank, byte for byte, with a prefix before each line. */
export class Relay {
  /** Resolves once all has been copied. */
  readonly ended: Promise<void>;
  private held = '';
  private timer: NodeJS.Timeout | undefined;
  private hasPaused = false;

  constructor(
    private readonly input: Readable,
    private readonly outlet: Outlet,
    private readonly prefix: string,
  ) {
    input.on('data', (piece: Buffer) => this.take(piece.toString('latin1')));
    input.on('pause', () => (this.hasPaused = true));
    this.ended = new Promise((resolve) => input.on('close', () => resolve(this.end())));
  }

  /** Stops waiting for the output's end, once all that the rank itself wrote has been read. */
  linger(): void {
    this.hasPaused = this.input.isPaused();
    const look = () => (this.hasPaused ? this.linger() : this.input.destroy());
    if (!this.input.destroyed) setTimeout(() => setImmediate(look), LINGER_MS).unref();
  }

  private take(piece: string): void {
    const whole = piece.lastIndexOf('\n') + 1;
    if (whole > 0) {
      this.held += piece.slice(0, whole);
      this.flush();
    }
    this.held += piece.slice(whole);
    if (this.held.length > MOST_HELD_BYTES) this.flush();
    else if (this.held && (!this.timer || piece.length >= LARGE_PIECE_BYTES)) this.hold();
  }

  /** What has come by the end of the wait is read first. */
  private hold(): void {
    clearTimeout(this.timer);
    const look = () => this.timer === timer && (this.input.isPaused() ? this.hold() : this.flush());
    const timer = setTimeout(() => setImmediate(look), HOLD_MS);
    this.timer = timer;
  }

  private flush(): void {
    const { held, prefix } = this;
    const { line, stream } = this.outlet;
    clearTimeout(this.timer);
    [this.held, this.timer] = ['', undefined];
    if (!held) return;
    const start = line.author === this ? '' : `${line.author && prefix ? '\n' : ''}${prefix}`;
    // On a terminal, a carriage return would write over the prefix.
    const starts = stream.isTTY ? /\n(?!$)|\r(?!\n)/g : /\n(?!$)/g;
    line.author = held.endsWith('\n') ? undefined : this;
    this.outlet.write(start + (prefix ? held.replace(starts, `$&${prefix}`) : held), this.input);
  }

  private end(): void {
    this.flush();
    if (this.outlet.line.author !== this || !this.prefix) return;
    this.outlet.line.author = undefined;
    this.outlet.write('\n', this.input);
  }
}
