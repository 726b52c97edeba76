/** What a rank's process is doing, as the system tells it, and its status file. */
export interface Glimpse {
  readonly isStopped: boolean;
  readonly file: Uint8Array | undefined;
}

/** What lets a rank be seen from outside its process, and its records be told from those of other jobs. */
export interface Station {
  /** Alike on all ranks of the job, and on no other's. */
  readonly job: string;
  /** The descriptor of the file in which the rank keeps its last call, if it has one. */
  readonly statusFile?: number | undefined;
  /** Whether `ccl run` has started the rank. That reads the rest of its status from the file too, and joins the traces. */
  readonly isWatched?: boolean | undefined;
  /** Maps the start of a file. Without it, each call costs a write. */
  readonly map?: ((descriptor: number, bytes: number) => ArrayBuffer) | undefined;
  /** Looks at another rank without asking it. It gives undefined for one that is out of sight, as on another host. */
  readonly glimpse?: ((rank: number) => Glimpse | undefined) | undefined;
}
