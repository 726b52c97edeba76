/**
 * Looks names up in a table. One call asks about the same name many times, and the runtime is slow to find a property
 * whose name varies, so the last answer is kept.
 */
export function lookupIn<Name extends string, T>(table: Readonly<Record<Name, T>>): (name: Name) => T {
  let lastName = Object.keys(table)[0] as Name;
  let last = table[lastName];
  return (name) => {
    if (name !== lastName) {
      last = table[name];
      lastName = name;
    }
    return last;
  };
}

/** Gives each name's index in its list. */
export function codesOf<Name extends string>(names: readonly Name[]): (name: Name) => number {
  return lookupIn(Object.fromEntries(names.map((name, code) => [name, code])) as Record<Name, number>);
}
