/** The proxy variables, read as curl reads them. Loopback never goes through a proxy. */
import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { LatheError } from '../../shared/errors.ts';

const agents = new Map<string, Agent>();

const readVariable = (env: NodeJS.ProcessEnv, name: string): string =>
  env[name] || env[name.toUpperCase()] || '';
const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, '');

function isLoopback(url: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:7f\w\w:\w+)$/.test(hostOf(url));
}

function isInSubnet(host: string, network: string, bits: number): boolean {
  const version = isIP(host);
  if (version === 0 || version !== isIP(network) || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, family);
  return subnet.check(host, family);
}

function isExempt(url: URL, exemption: string): boolean {
  const host = hostOf(url);
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(exemption) ?? [];
  if (network) return isInSubnet(host, network, Number(bits));
  if (exemption === '*' || exemption === host) return true;
  const [, name, port] = /^(?:\*?\.)?\[?(.+?)\]?(?::(\d+))?$/.exec(exemption) ?? [];
  const urlPort = url.port || (url.protocol === 'https:' ? '443' : '80');
  return (host === name || host.endsWith(`.${name}`)) && (!port || port === urlPort);
}

export function findProxy(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const given = readVariable(env, `${url.protocol.slice(0, -1)}_proxy`) || readVariable(env, 'all_proxy');
  if (!given || isLoopback(url)) return undefined;
  const exemptions = readVariable(env, 'no_proxy')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (exemptions.some((exemption) => isExempt(url, exemption))) return undefined;
  const proxy = URL.parse(given.includes('://') ? given : `http://${given}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  // The value is not repeated, as it may hold a password.
  throw new LatheError(
    'The proxy variable must be an http:// or https:// address. Correct HTTPS_PROXY, HTTP_PROXY or ALL_PROXY.',
  );
}

/** Undefined for a direct connection. */
export async function chooseAgent(url: URL, env: NodeJS.ProcessEnv): Promise<Agent | undefined> {
  const proxy = findProxy(url, env);
  if (!proxy) return undefined;
  const name = `${url.protocol}${proxy.href}`;
  const known = agents.get(name);
  if (known) return known;
  const agent =
    url.protocol === 'https:'
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive: true })
      : new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
  agents.set(name, agent);
  return agent;
}
