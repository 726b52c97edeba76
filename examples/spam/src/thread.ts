// One rank, for `runThreads`. Rank 0 tells its progress on the channel that `data` names.

import type { Communicator } from '@ccl/core';
import { loadCorpus } from './corpus.js';
import { train } from './train.js';

export default function program(comm: Communicator, channelName: string) {
  const progress = comm.rank === 0 ? new BroadcastChannel(channelName) : undefined;
  return train(comm, loadCorpus()(comm.rank, comm.size), (done) => progress?.postMessage(done));
}
