import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';
import { CclError } from '@ccl/core';
import { invalid } from '@ccl/core/internal';

/** The names in a list such as `ib0,eth1`. */
export function parseInterfaces(name: string, text: unknown): string[] {
  const names = typeof text === 'string' ? text.split(',').map((part) => part.trim()) : [''];
  if (names.every((part) => /^[^/]+$/.test(part))) return names;
  throw invalid(name, 'the name of a network interface, or several such as ib0,eth1', text);
}

/** IPv4 if there is one. A link-local IPv6 address is no use to another host, which has its own name for the link. */
function bestOf(addresses: readonly NetworkInterfaceInfo[] = []): string | undefined {
  return (addresses.find(({ family }) => family === 'IPv4') ?? addresses.find(({ scopeid }) => !scopeid))?.address;
}

/** The address of the first of these interfaces that this host has. */
export function addressOn(names: readonly string[]): string {
  const usable = Object.entries(networkInterfaces()).flatMap(([name, addresses]) => {
    const address = bestOf(addresses);
    return address === undefined ? [] : [{ name, address }];
  });
  const [found] = names.flatMap((wanted) => usable.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase()));
  if (found) return found.address;
  const choices = usable.map(({ name, address }) => `${name} (${address})`).join(', ');
  throw new CclError(
    'UNAVAILABLE',
    `this host has no interface ${names.join(' or ')} that is up and has an address. Set CCL_INTERFACE to one of ${choices}.`,
  );
}
