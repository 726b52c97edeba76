import type { Failure } from '../backend/endpoint.js';
import type { Replay } from '../backend/journal.js';
import type { Communicator } from './communicator.js';

/** What `run` needs of a communicator beyond its public methods. */
export interface Lifecycle {
  /** Whether the program has seen the failure of the rank's latest world. */
  readonly observed: boolean;
  /** Set once the rank has been made to act as if its process had ended. */
  readonly death: Failure | undefined;
  readonly replay?: Pick<Replay, 'vanished' | 'isOmitted'> | undefined;
  crash(failure: Failure): void;
  /** Closes the communicator and all that `shrink` has made, or is still making, beside it. */
  closeAll(): Promise<void>;
}

/** A registered symbol is found through a `Proxy`, and by a second copy of this package. */
export const LIFECYCLE = Symbol.for('@ccl/core/lifecycle');

/** A wrapper that hides the symbol is driven through its public methods. */
export function lifecycleOf(comm: Communicator): Lifecycle {
  return (
    (comm as { readonly [LIFECYCLE]?: Lifecycle })[LIFECYCLE] ?? {
      observed: false,
      death: undefined,
      crash: ({ message }) => comm.abort(message),
      closeAll: () => comm.close(),
    }
  );
}
