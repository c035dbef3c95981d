/** Judges addresses. Nothing here connects or looks anything up. */
import ipaddr from 'ipaddr.js';
import { LatheError } from '../../../shared/errors.ts';
import type { Consent } from '../../contracts/tool.ts';

/** The name or address to connect to: no brackets, and no dot at its end. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.+$/g, '');

/** Anything but an address of the public internet, and anything that cannot be read as one. */
export function isPrivateAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return true;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() !== 'unicast';
  // On a network without IPv4, every IPv4 host is reached through this prefix.
  if (address.match(ipaddr.parseCIDR('64:ff9b::/96')))
    return isPrivateAddress(address.toByteArray().slice(12).join('.'));
  return address.range() !== 'unicast' || !address.match(ipaddr.parseCIDR('2000::/3'));
}

/** Whether the address shows by its spelling alone that it is private. */
export function isPlainlyPrivate(url: URL): boolean {
  const host = hostOf(url);
  if (ipaddr.isValid(host)) return isPrivateAddress(host);
  return !host.includes('.') || /\.(localhost|local|internal|home\.arpa)$/.test(host);
}

/** Without a scheme, https is meant, or http for a private address. */
export function parseAddress(written: string, base?: URL): URL {
  const text = written.trim();
  const isWhole = base !== undefined || /^[a-z][\w+.-]*:(?!\d+(\/|$))/i.test(text);
  const url = isWhole ? URL.parse(text, base?.href) : URL.parse(`http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new LatheError(`"${text}" is not an http:// or https:// address.`);
  if (url.username || url.password)
    throw new LatheError('An address with a user name or a password is not fetched.');
  if (!isWhole && !isPlainlyPrivate(url)) url.protocol = 'https:';
  url.hash = '';
  return url;
}

/**
 * What must be allowed before `url` is asked for. A public host is allowed by name. A private one is allowed with
 * its port, since each port is another service; and where a public name leads to it, as `address`.
 */
export function describeConsent(url: URL, address?: string): Consent {
  const name = url.hostname.replace(/\.+$/, '');
  if (!address && !isPlainlyPrivate(url))
    return { consent: `Fetch from ${name}`, subject: name, detail: url.href };
  const host = address?.includes(':') ? `[${address}]` : (address ?? name);
  const subject = `${host}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  const place = address ? `${name} leads to ${subject}, which` : subject;
  return {
    consent: `Fetch from ${subject}`,
    subject,
    detail: url.href,
    caution: `${place} is on this machine or a private network`,
  };
}
