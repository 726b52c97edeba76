export enum Weight {
  None,
  Heavy = 7,
}

export function weigh(weight: Weight): Int32Array {
  if (weight === Weight.None) throw new Error('it has no weight');
  return Int32Array.of(weight);
}
