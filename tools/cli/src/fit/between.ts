// What a table's times are taken to do between its sizes, and just beyond them.

export interface Point {
  readonly bytes: number;
  readonly us: number;
}

/** A time that rises by the first factor, between gaps in which it rises by less than the second, takes a step. */
const [LEAST_STEP, MOST_BESIDE_STEP] = [2, 1.2];
/** NCCL's changes of protocol lie between these, which decides where a step goes if the sizes around it do not. */
const STEP_BYTES = [2 ** 16, 2 ** 23];

/** The size at which the time steps up, if it does so between `points[at]` and the next. */
function stepAfter(points: readonly Point[], at: number): number | undefined {
  const [before, below, above, after]: (Point | undefined)[] = [-1, 0, 1, 2].map((offset) => points[at + offset]);
  if (!before || !below || !above || !after || above.us < LEAST_STEP * below.us) return undefined;
  if (Math.max(below.us / before.us, after.us / above.us) >= MOST_BESIDE_STEP) return undefined;
  const middle = Math.sqrt(below.bytes * above.bytes);
  const usual = Math.min(Math.max(middle, STEP_BYTES[0]), STEP_BYTES[1]);
  return usual > below.bytes && usual <= above.bytes ? usual : middle;
}

/** The sizes at which a table's times take a step. */
export const stepsOf = (points: readonly Point[]): number[] => points.flatMap((_, at) => stepAfter(points, at) ?? []);

const onLine = (a: Point, b: Point, bytes: number) => a.us + ((b.us - a.us) * (bytes - a.bytes)) / (b.bytes - a.bytes);

/**
 * The points, and one for each doubling in a wider gap, halfway between a straight line and a power law. Two constants
 * can bend a curve in many ways between two sizes, and these hold it to the plainest.
 */
export function filledIn(points: readonly Point[]): Point[] {
  const filled = points.flatMap((below, at) => {
    const above = points[at + 1];
    if (!above || stepAfter(points, at)) return below;
    const parts = Math.max(1, Math.round(Math.log2(above.bytes / below.bytes)));
    return Array.from({ length: parts }, (_, part) => {
      const bytes = Math.round(below.bytes * (above.bytes / below.bytes) ** (part / parts));
      return { bytes, us: (onLine(below, above, bytes) + below.us * (above.us / below.us) ** (part / parts)) / 2 };
    });
  });
  const [first, second] = points;
  const bytes = first.bytes / 2;
  // A table that starts where times already grow says more about the sizes below it than its first stretch would.
  if (second.us < MOST_BESIDE_STEP * first.us) return filled;
  return [{ bytes, us: Math.max(onLine(first, second, bytes), first.us / 2) }, ...filled];
}
