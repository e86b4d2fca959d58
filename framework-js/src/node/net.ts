import { NodeSocket } from './internal/http/socket';
import { lacking } from './internal/lacking';

const BYTE = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = new RegExp(String.raw`^${BYTE}(?:\.${BYTE}){3}$`);
const IPV6_GROUPS = 8;

function isIPv4(address: unknown): boolean {
  return IPV4.test(String(address));
}

function isIPv6(address: unknown): boolean {
  // An IPv4 address at the end stands for two groups, and `::` for one or more.
  const text = String(address)
    .replace(/%.+$/, '')
    .replace(/[\d.]+$/, (end) => (isIPv4(end) ? '0:0' : end));
  const halves = text.split('::');
  const groups = halves.flatMap((half) => (half === '' ? [] : half.split(':')));
  const hasRightCount =
    halves.length === 1 ? groups.length === IPV6_GROUPS : halves.length === 2 && groups.length < IPV6_GROUPS;
  return hasRightCount && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

function isIP(address: unknown): number {
  if (isIPv4(address)) return 4;
  return isIPv6(address) ? 6 : 0;
}

module.exports = {
  ...lacking('net', 'BlockList Server SocketAddress connect createConnection createServer'),
  Socket: NodeSocket,
  Stream: NodeSocket,
  isIP,
  isIPv4,
  isIPv6,
};
