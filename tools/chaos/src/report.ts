import type { ErrorCode } from '@ccl/core';

/** What a rank says, as one line of JSON. `at` is `Date.now()`. */
export type Report = { readonly at: number } & News;

export type News =
  /** A newcomer is about to call. */
  | { readonly kind: 'calling' }
  | { readonly kind: 'refused'; readonly code: ErrorCode; readonly message: string }
  | { readonly kind: 'running' }
  /** It has been told to finish, by the start of this round. */
  | { readonly kind: 'released'; readonly round: number }
  /** It is about to make a call unlike the others'. */
  | { readonly kind: 'straying' }
  /** `worldRanks` are those at fault, and `members` those of the call's communicator. */
  | {
      readonly kind: 'error';
      readonly code: ErrorCode;
      readonly worldRanks: readonly number[];
      readonly members: readonly number[];
      readonly message: string;
    }
  /** A result was not the oracle's, or something other than a `CclError` was thrown. */
  | { readonly kind: 'wrong'; readonly message: string }
  /** `members` are the ranks that it finished with. It has none if it was left out or in a minority. */
  | {
      readonly kind: 'ended';
      readonly members: readonly number[];
      readonly calls: number;
      readonly longestCallMs: number;
    };
