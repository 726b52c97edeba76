// What other examples train on.

export { loadCorpus, type Shard } from './corpus.js';
export { evaluate, Model, type Report, STEPS } from './model.js';
