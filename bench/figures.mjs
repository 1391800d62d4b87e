/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/**
 * The median time of several runs, in ms.
 * @param {number} runs
 * @param {(run: number) => unknown} work
 */
export async function timed(runs, work) {
  const times = [];
  for (let run = 1; run <= runs; run++) {
    const began = performance.now();
    await work(run);
    times.push(performance.now() - began);
  }
  return median(times);
}

/** @param {number} value */
export const rounded = (value) => value.toFixed(value < 20 ? 1 : 0);

/** A median with its range. @param {number[]} values */
export function spread(values) {
  const digits = median(values) < 20 ? 1 : 0;
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((n) =>
    n.toFixed(digits),
  );
  return `${middle} (${least}–${most})`;
}

/**
 * The median time of some work, each time after a small page has been loaded.
 * @param {{ open(url: string): Promise<unknown> }} tab
 * @param {string} site
 * @param {() => Promise<unknown>} work
 */
export async function afterSmallPage(tab, site, work) {
  const times = [];
  while (times.length < 5) times.push(await tab.open(`${site}/small`).then(() => timed(1, work)));
  return median(times);
}
