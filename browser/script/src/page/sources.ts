// Fetches source maps. It is done from the page, so that its cookies, proxy and allowedOrigins hold.

import type { FoundMap, SourceMapParams } from '../wire.gen.ts';

/** The network log leaves out requests that carry this. */
const ACCEPT = '*/*;for=source-map';
const MAX_MAP_CHARS = 30 << 20;
const COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)/;

/** The addresses that were fetched here, which are no resources of the page's. */
export const ownFetches = new Set<string>();

async function load(address: string): Promise<Response> {
  ownFetches.add(address);
  const response = await fetch(address, { headers: { accept: ACCEPT } });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

/** A policy may forbid fetching a data: address. */
function inlineText(address: string): string {
  const [kind = '', data = ''] = address.split(/,(.*)/s);
  if (!kind.endsWith(';base64')) return decodeURIComponent(data);
  const binary = atob(data);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new TextDecoder().decode(bytes);
}

async function find(url: string): Promise<FoundMap> {
  const script = await load(url);
  const text = await script.text();
  const comment = text.slice(text.lastIndexOf(' sourceMappingURL=') - '//#'.length);
  const link = script.headers.get('sourcemap') ?? COMMENT.exec(comment)?.[1];
  if (!link) return {};
  const isInline = link.startsWith('data:');
  const address = isInline ? url : new URL(link, url).href;
  const map = JSON.parse(isInline ? inlineText(link) : await (await load(address)).text());
  const json = JSON.stringify(map, (key, value) => (key === 'sourcesContent' || key === 'names' ? undefined : value));
  return json.length > MAX_MAP_CHARS ? {} : { url: address, json };
}

/** An inline script's address is its document's, and to ask for that again might repeat what it did. */
export async function sourceMap({ url }: SourceMapParams): Promise<FoundMap> {
  const documents = [location.href, ...performance.getEntriesByType('navigation').map(({ name }) => name)];
  if (documents.some((each) => each.split('#')[0] === url.split('#')[0])) return {};
  return find(url).catch(() => ({}));
}
