import type { Pool } from './pool.js';

/** How many a rank makes of each size, and the logarithm of the largest size. */
const [MOST_MADE, LARGEST_SIZE] = [4, 17];

/**
 * The buffers that a rank may give away with an entry. Each belongs to whichever rank last received an entry in it.
 *
 * Reading an entry moves its lines to the reader's cache. To write the next entry there costs that rank nothing, whereas
 * it would have to win back each line of a buffer from its pool. A rank that only sends runs out of shuttles.
 */
export class Shuttles {
  /** By size, the addresses of those that the rank has. The last is the likeliest to be in the cache. */
  private readonly held = Array.from({ length: LARGEST_SIZE + 1 }, (): number[] => []);
  private readonly made = this.held.map(() => 0);

  constructor(private readonly pool: Pick<Pool, 'carve'>) {}

  /** It gives 0 if the rank has none of that size. */
  take(size: number): number {
    if (size > LARGEST_SIZE) return 0;
    const held = this.held[size];
    if (held.length > 0) return held.pop() as number;
    if (this.made[size] === MOST_MADE) return 0;
    const address = this.pool.carve(1 << size);
    this.made[size]++;
    return address;
  }

  keep(size: number, address: number): void {
    this.held[size].push(address);
  }
}
