import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';
import { CclError } from '@ccl/core';
import { invalid } from '@ccl/core/internal';
import { type NameList, select, splitRule } from './name-list.js';

export function parseInterfaces(name: string, text: unknown): NameList {
  const { rule, rest } = splitRule(typeof text === 'string' ? text : '');
  const names = rest.split(',').map((part) => part.trim());
  if (names.every((part) => /^[^/^=]+$/.test(part))) return { rule, names };
  throw invalid(
    name,
    'the name of a network interface, several such as ib0,eth1, or those to avoid, as in ^docker,lo',
    text,
  );
}

/** IPv4 if there is one. A link-local IPv6 address is no use to another host, which has its own name for the link. */
function bestOf(addresses: readonly NetworkInterfaceInfo[] = []): string | undefined {
  return (addresses.find(({ family }) => family === 'IPv4') ?? addresses.find(({ scopeid }) => !scopeid))?.address;
}

/** The address to listen on. Of what a list does not leave out, the one that leads to rank 0 is best, and loopback last. */
export function addressOn(list: NameList, routed: string, interfaces = networkInterfaces()): string {
  const usable = Object.entries(interfaces).flatMap(([name, addresses = []]) => {
    const address = bestOf(addresses);
    const merit = addresses[0]?.internal ? 0 : addresses.some((each) => each.address === routed) ? 2 : 1;
    return address === undefined ? [] : [{ name, address, merit }];
  });
  const allowed = select(list, usable, ({ name }) => [name]);
  const [found] = list.rule === 'only' ? allowed : allowed.sort((a, b) => b.merit - a.merit);
  if (found) return found.address;
  const choices = usable.map(({ name, address }) => `${name} (${address})`).join(', ');
  const wanted = list.rule === 'only' ? list.names.join(' or ') : `but ${list.names.join(' and ')}`;
  throw new CclError(
    'UNAVAILABLE',
    `this host has no interface ${wanted} that is up and has an address. Set CCL_INTERFACE to one of ${choices}.`,
  );
}
