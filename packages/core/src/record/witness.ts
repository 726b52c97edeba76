import type { AnyEndpoint } from '../backend/adapter.js';
import type { Fingerprint } from '../backend/fingerprint.js';
import type { Replay } from '../backend/journal.js';
import type { Route } from '../plan/work.js';
import { variable } from '../runtime.js';
import { CallSite } from './call-site.js';
import { isDebugging } from './channels.js';
import { RecordFile } from './record-file.js';
import { hashWith } from './record-format.js';
import { Recording } from './recording.js';
import { Sketch, type Subject, UNNUMBERED } from './sketch.js';
import { Slate, type Standing } from './slate.js';

/** Follows the calls of one rank of a real backend or a replay, on all its communicators. */
export class Witness implements Standing {
  issued = 0;
  readonly hash = 0;
  readonly told = 0;
  readonly decisions = 0;
  /** The last call. */
  readonly sketch = new Sketch();
  /** Where the program made the call that it is making now, if that has been noted. */
  site: CallSite | undefined = undefined;
  /** Whether that is noted for every call, at a few microseconds each. */
  readonly notesSites: boolean;
  readonly recording: Recording | undefined;
  private readonly replay: Replay | undefined;
  private slate: Slate | undefined;

  /** `predecessor` followed the rank on the endpoint from which `grow` has moved it. */
  constructor(endpoint: AnyEndpoint, predecessor: Witness | undefined) {
    const { replay, station } = endpoint;
    const folder = replay || predecessor ? undefined : variable('CCL_RECORD');
    this.replay = replay;
    this.notesSites = replay !== undefined || isDebugging();
    this.recording = folder ? new Recording(new RecordFile(folder)) : predecessor?.recording;
    try {
      this.slate = station?.statusFile === undefined ? undefined : new Slate(station.statusFile, 0, 1, station.map);
    } catch {
      // A job runs all the same where the disk is full. Only the last call of a silent rank is then unknown.
    }
  }

  /** The program has just called `callee`, which is running. */
  enter(callee: unknown): void {
    this.site = new CallSite(callee);
  }

  /** A collective comes with its number and its fingerprint. */
  note(subject: Subject, route: Route, number = UNNUMBERED, fingerprint?: Fingerprint): void {
    const { sketch } = this;
    sketch.draw(subject, number, route.name);
    this.issued++;
    try {
      this.slate?.write(sketch, this);
    } catch {
      this.slate = undefined;
    }
    if (!this.recording && !this.replay) return;
    const print = hashWith(fingerprint ? fingerprint.low : sketch.print(), route.members.length);
    this.recording?.issue(sketch, print);
    this.replay?.issue(print, `${sketch}`, this.site?.place);
  }
}
