import { concat, type DecodeLimits, malformed, Reader } from './bytes.js';
import { decodeHeader, type Frame, frameOf, HEADER_BYTES } from './frame.js';

/**
 * Cuts a stream into frames, however it is split into chunks. It holds only bytes that have arrived, so a header that
 * promises much costs nothing. Payloads may borrow from the chunks, which must therefore not be reused.
 *
 * @example
 * ```ts
 * const decoder = new FrameDecoder((frame) => console.log(frame.kind), { maxBytes: 1 << 20 });
 * socket.on('data', (chunk) => decoder.push(chunk));
 * socket.on('end', () => decoder.end());
 * ```
 */
export class FrameDecoder {
  private pieces: Uint8Array[] = [];
  private held = 0;
  private current: ReturnType<typeof decodeHeader> | undefined;
  private error: unknown;

  /** `limits` is read anew for each frame. */
  constructor(
    private readonly onFrame: (frame: Frame) => void,
    private readonly limits: DecodeLimits = {},
  ) {}

  /** Delivers each frame that `chunk` completes. Once it has thrown `PROTOCOL` it always does. */
  push(chunk: Uint8Array): void {
    if (this.error) throw this.error;
    const reader = new Reader(chunk, 'a chunk');
    for (;;) {
      const bytes = this.take(reader, this.current?.payloadBytes ?? HEADER_BYTES);
      if (!bytes) return;
      const header = this.current?.header;
      this.current = header ? undefined : this.decodeHeader(bytes);
      if (header) this.onFrame(frameOf(header, bytes));
    }
  }

  /** Throws `PROTOCOL` if the stream ended inside a frame. */
  end(): void {
    if (this.error) throw this.error;
    if (this.current || this.held > 0) throw malformed('the stream ends inside a frame');
  }

  private decodeHeader(bytes: Uint8Array) {
    try {
      return decodeHeader(bytes, this.limits);
    } catch (error) {
      this.error = error;
      throw error;
    }
  }

  private take(reader: Reader, length: number): Uint8Array | undefined {
    if (reader.remaining === 0 && length > 0) return undefined;
    const piece = reader.bytes(Math.min(reader.remaining, length - this.held));
    if (piece.length === length) return piece;
    if (piece.length > 0) this.pieces.push(piece);
    this.held += piece.length;
    if (this.held < length) return undefined;
    const joined = concat(this.pieces);
    this.pieces = [];
    this.held = 0;
    return joined;
  }
}
