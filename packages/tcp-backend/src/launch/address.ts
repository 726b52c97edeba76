import { BlockList, isIP } from 'node:net';
import { invalid } from '@ccl/core/internal';

export interface Address {
  readonly host: string;
  readonly port: number;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Whether a host is loopback as written. A name that only resolves to loopback here may be reachable from elsewhere. */
export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host === 'localhost' : LOOPBACK.check(host, family === 4 ? 'ipv4' : 'ipv6');
}

export function parseAddress(name: string, text: unknown): Address {
  const parts =
    typeof text === 'string' && /^(?:tcp:\/\/)?(?:\[([^\]\s]+)\]|([^:\s/[\]]+)) *: *(\d{1,5})\/?$/i.exec(text.trim());
  const port = parts ? Number(parts[3]) : 0;
  if (!parts || port < 1 || port > 65535) throw invalid(name, 'host:port, such as node1:29400 or [::1]:29400', text);
  return { host: (parts[1] ?? parts[2]).toLowerCase(), port };
}

export function parseHost(name: string, text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1').toLowerCase();
  if (isIP(host) === 0 && !/^[\w.-]+$/.test(host)) throw invalid(name, 'a host name or an IP address', text);
  return host;
}

export function addressText({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

const MOST_ADDRESSES = 64;

/** One address, or a list such as `node1:29400,node2:29400` or `node1,node2:29400`. The job starts at the first. */
export function parseAddresses(name: string, text: unknown): Address[] {
  const parts = typeof text === 'string' ? text.split(',').filter((part) => part.trim()) : [];
  if (parts.length <= 1) return [parseAddress(name, parts[0] ?? text)];
  if (parts.length > MOST_ADDRESSES) throw invalid(name, `a list of at most ${MOST_ADDRESSES} hosts`, text);
  const hasPort = (part: string) => /:\s*\d+\/?\s*$/.test(part);
  const { port } = parseAddress(name, parts.findLast(hasPort) ?? text);
  return parts.map((part) => parseAddress(name, hasPort(part) ? part : `${part}:${port}`));
}
