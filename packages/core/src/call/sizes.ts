const UNITS = ['', 'k', 'm', 'g', 't'];

/** `4096`, `64k`, `64M`, `64MB` or `64 MiB`, and otherwise undefined. As in nccl-tests, every unit is a power of 1024. */
export function parseBytes(text: string): number | undefined {
  const parts = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?(?:b|bytes?)?$/.exec(text.trim().toLowerCase());
  const bytes = parts ? Number(parts[1]) * 1024 ** UNITS.indexOf(parts[2] ?? '') : NaN;
  return Number.isSafeInteger(bytes) ? bytes : undefined;
}
