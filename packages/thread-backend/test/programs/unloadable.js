// It fails to load on one rank only, in the way that `data` names.

import { workerData } from 'node:worker_threads';

if (workerData.handle.rank === 1) {
  if (workerData.data.how === 'exits') process.exit(4);
  throw new SyntaxError('no good');
}

export default (_, { started }) => Atomics.add(started, 0, 1);
