// Counts what the document has loaded, and what it still awaits.

import type { LoadedResources, Resource } from '../wire.gen.ts';
import { shorten } from './model/text.ts';
import { ownFetches } from './sources.ts';

const MAX_RESOURCES = 250;

const list: Resource[] = [];
let count = 0;

function noteResources(entries: PerformanceEntryList): void {
  for (const entry of entries as PerformanceResourceTiming[]) {
    // Chrome lists the icon that it fetches of its own accord.
    if (entry.initiatorType === 'other' && entry.name === `${location.origin}/favicon.ico`) continue;
    if (entry.initiatorType === 'fetch' && ownFetches.has(entry.name)) continue;
    if (++count <= MAX_RESOURCES)
      list.push({ index: count, type: entry.initiatorType, url: shorten(entry.name, 2000) });
  }
}

// An observer is not limited by the page's timing buffer, which the page may also clear.
const observer = new PerformanceObserver((observed) => noteResources(observed.getEntries()));

export function countResources(): void {
  observer.observe({ type: 'resource', buffered: true });
}

/** How many of the document itself, its images and its fonts are known to be still loading. */
export function pendingResources(): number {
  const images = [...document.images].filter((image) => !image.complete && image.loading !== 'lazy');
  return images.length + Number(document.fonts.status === 'loading') + Number(document.readyState !== 'complete');
}

export function resources(): LoadedResources {
  noteResources(observer.takeRecords());
  return { list, count, loading: document.readyState !== 'complete', pendingCount: pendingResources() };
}
