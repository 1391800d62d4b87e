// Pictures of a tab. A browser gives only what shows, in the display's pixels, so they are scaled, and a
// whole page is put together from one for each screenful.

import type { Extent, Point } from '../wire.ts';
import { bringForward, order } from './tabs.ts';

const extent = (tab: number, to?: Point): Promise<Extent> => order(tab, 0, { command: 'extent', params: to });

async function visiblePart(tab: number): Promise<ImageBitmap> {
  const address = await browser.tabs.captureVisibleTab(await bringForward(tab), { format: 'png' });
  if (!(await browser.tabs.get(tab)).active) throw new Error('another tab came to the front during the capture');
  return createImageBitmap(await (await fetch(address)).blob());
}

/** Returns a PNG in base64. */
export async function capture(tab: number, fullPage: boolean): Promise<string> {
  await bringForward(tab);
  const start = await extent(tab);
  const canvas = document.createElement('canvas');
  [canvas.width, canvas.height] = fullPage ? [start.fullWidth, start.fullHeight] : [start.width, start.height];
  const draw = async ({ x, y }: Point): Promise<void> => {
    const picture = await visiblePart(tab);
    canvas.getContext('2d')?.drawImage(picture, x, y, start.width, start.height);
    picture.close();
  };
  if (!fullPage) await draw({ x: 0, y: 0 });
  else {
    // Each part covers the scroll bars of the one before it.
    for (let y = 0; y < start.fullHeight; y += start.clientHeight || start.fullHeight)
      for (let x = 0; x < start.fullWidth; x += start.clientWidth || start.fullWidth)
        await draw(await extent(tab, { x, y }));
    await extent(tab, start);
  }
  return canvas.toDataURL('image/png').slice('data:image/png;base64,'.length);
}
