/** A setting that picks network interfaces or RDMA devices. Letter case does not count. */
export interface NameList {
  /** `only` takes the names in order of preference. The others leave out what starts with a name, or is one. */
  readonly rule: 'only' | 'except-prefixes' | 'except';
  readonly names: readonly string[];
}

/** The rule that a list starts with, as NCCL writes it, and the rest in lower case. */
export function splitRule(text: string): { rule: NameList['rule']; rest: string } {
  const [, not, exactly, rest] = /^\s*(\^?)\s*(=?)([\s\S]*)/.exec(text.toLowerCase()) as string[];
  return { rule: not ? (exactly ? 'except' : 'except-prefixes') : 'only', rest };
}

/** The items that a list lets through. `namesOf` gives what each is known by. */
export function select<T>({ rule, names }: NameList, items: readonly T[], namesOf: (item: T) => string[]): T[] {
  const matches = (item: T, name: string) =>
    namesOf(item).some((own) =>
      rule === 'except-prefixes' ? own.toLowerCase().startsWith(name) : own.toLowerCase() === name,
    );
  if (rule === 'only') return [...new Set(names.flatMap((name) => items.filter((item) => matches(item, name))))];
  return items.filter((item) => !names.some((name) => matches(item, name)));
}
