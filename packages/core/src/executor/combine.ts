import { type DType, elementBytes } from '../data/dtype.js';
import { pairwiseSplit, type ReduceOp } from '../data/reduction.js';
import type { Form } from '../plan/plan.js';
import type { Kernels, Place } from './kernels.js';

/** What a step's operands hold. */
export interface Forms {
  readonly from: readonly Form[];
  readonly to: Form;
}

/** The first temporary holds narrow values on their way into or out of the kernels' reach. */
const NARROW = 0;
/** The others are one for each level of the pairwise split. */
const TOP_LEVEL = 1;

/** Computes the steps of one reduction, in the order that docs/arithmetic.md defines. */
export class Combiner {
  private readonly accumulator: DType;
  private readonly width: number;
  private readonly widens: boolean;

  /** An average is divided by `ranks`. */
  constructor(
    private readonly kernels: Kernels,
    private readonly dtypes: Readonly<Record<Form, DType>>,
    private readonly op: ReduceOp,
    private readonly ranks: number,
  ) {
    this.accumulator = dtypes.partial;
    this.width = elementBytes(dtypes.partial);
    this.widens = dtypes.input !== dtypes.partial || dtypes.input === 'bool';
  }

  /** `target` may be one of the `sources`. */
  combine(forms: Forms, sources: readonly Place[], target: Place, count: number): void {
    const most = Math.min(count, this.kernels.mostBytes / this.width);
    this.combinePiece(forms, sources, target, most);
    for (let first = most; first < count; first += most)
      this.combineRest(forms, sources, target, first, Math.min(most, count - first));
  }

  private combineRest(forms: Forms, sources: readonly Place[], target: Place, first: number, count: number): void {
    const rest = (place: Place, holds: Form) => place.plus(first * elementBytes(this.dtypes[holds]));
    this.combinePiece(
      forms,
      sources.map((place, index) => rest(place, forms.from[index])),
      rest(target, forms.to),
      count,
    );
  }

  private combinePiece(forms: Forms, sources: readonly Place[], target: Place, count: number): void {
    const { kernels, accumulator } = this;
    const isResult = forms.to === 'result';
    const dtype = isResult ? this.dtypes.result : accumulator;
    const isReached = kernels.reaches(target);
    const total = isReached && dtype === accumulator ? target : kernels.temporary(TOP_LEVEL, count * this.width);
    let values = this.fold(forms, sources, 0, sources.length, count, TOP_LEVEL, total);
    if (isResult && this.op === 'avg') {
      kernels.divide(accumulator, this.ranks, values, total, count);
      values = total;
    }
    let bytes = count * this.width;
    if (dtype !== accumulator) {
      bytes = count * elementBytes(dtype);
      const narrowed = isReached ? target : kernels.temporary(NARROW, bytes);
      kernels.narrow(dtype, accumulator, values, narrowed, count);
      values = narrowed;
    }
    if (!values.equals(target)) kernels.copy(values, target, bytes);
  }

  /** Gives the place of the outcome, which is `into` unless it is that of a source. */
  private fold(
    forms: Forms,
    sources: readonly Place[],
    start: number,
    end: number,
    count: number,
    level: number,
    into?: Place,
  ): Place {
    if (end - start === 1) return this.accumulatorsOf(sources[start], forms.from[start], count, level, into);
    const { kernels } = this;
    const middle = end - start === 2 ? start + 1 : start + pairwiseSplit(end - start);
    const left = this.fold(forms, sources, start, middle, count, level);
    const right = this.fold(forms, sources, middle, end, count, level + 1);
    const combined = into ?? kernels.temporary(level, count * this.width);
    kernels.apply(this.accumulator, this.op, left, right, combined, count);
    return combined;
  }

  private accumulatorsOf(source: Place, holds: Form, count: number, level: number, into: Place | undefined): Place {
    const { kernels } = this;
    const widens = this.widens && holds === 'input';
    const isReached = kernels.reaches(source);
    if (isReached && !widens) return source;
    const accumulators = into ?? kernels.temporary(level, count * this.width);
    if (!widens) kernels.copy(source, accumulators, count * this.width);
    else {
      const { input } = this.dtypes;
      const bytes = count * elementBytes(input);
      const inputs = isReached ? source : kernels.temporary(NARROW, bytes);
      if (!isReached) kernels.copy(source, inputs, bytes);
      kernels.widen(input, this.accumulator, inputs, accumulators, count);
    }
    return accumulators;
  }
}
