import { CclError, type HostDevice } from '@ccl/core';
import { newHostDevice } from '@ccl/core/backend';
import { CallSite } from '@ccl/core/internal';
import { newBlankDevice } from '../blank-buffer.js';

/** One rank's device, and what is allocated on it. */
export class DeviceLedger {
  readonly device: HostDevice;
  private usedBytes = 0;
  private readonly live = new Set<{ bytes: number; site: CallSite }>();

  constructor(
    private readonly rank: number,
    private readonly limitBytes: number,
    private readonly requireFree: boolean,
    hasValues: boolean,
  ) {
    const book = (bytes: number) => this.book(bytes);
    this.device = hasValues ? newHostDevice({ book }) : newBlankDevice(book);
  }

  /** Throws if a buffer is left that must not be. */
  checkFreed(): void {
    const [first] = this.live;
    if (!first) return;
    const more = this.live.size > 1 ? `, and ${this.live.size - 1} more` : '';
    const message = `rank ${this.rank} closed and never freed the buffer of ${first.bytes} bytes that it allocated${first.site.describe()}${more}`;
    throw new CclError('BUFFER_IN_USE', message, { ranks: [this.rank] });
  }

  private book(bytes: number): () => void {
    const { rank, usedBytes, limitBytes } = this;
    if (usedBytes + bytes > limitBytes) {
      const message = `rank ${rank} cannot allocate ${bytes} bytes: its device has ${limitBytes}, and ${usedBytes} are in use`;
      throw new CclError('LIMIT', message, { ranks: [rank] });
    }
    const entry = this.requireFree && bytes > 0 ? { bytes, site: new CallSite(this.device.alloc) } : undefined;
    if (entry) this.live.add(entry);
    this.usedBytes += bytes;
    return () => {
      this.usedBytes -= bytes;
      if (entry) this.live.delete(entry);
    };
  }
}
