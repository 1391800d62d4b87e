// Says where elements are, for pictures.

import type { ControlRects, Rect, Ref } from '../../wire.gen.ts';
import { elementAt, elementOf, unshadowed, viewport } from '../measure/dom.ts';
import { tokensIn } from '../measure/frames.ts';
import { enclosing, isOutside } from '../model/box.ts';
import { read } from '../reading.ts';
import { mustExist } from './refusal.ts';

const areaOf = ({ x, y, width, height }: DOMRect): Rect => ({ x, y, width, height });

export const area = ({ id }: Ref): Rect => areaOf(unshadowed(mustExist(id)).getBoundingClientRect());

/** Where the controls are, leaving out those in the viewport that something else covers. */
export function controlAreas(): ControlRects {
  const reading = read();
  const areas = reading.controls.flatMap(({ id, box }) => {
    const rect = box.onHover ? undefined : unshadowed(elementOf(box)).getClientRects()[0];
    const isInSight = rect && !isOutside(rect, viewport());
    // What a child frame has scrolled out of sight is not in any picture.
    if (!rect || (window !== top && !isInSight)) return [];
    const hit = isInSight ? elementAt(rect.x + rect.width / 2, rect.y + rect.height / 2) : undefined;
    const hitBox = hit && reading.boxes.get(hit);
    return !hitBox || enclosing(hitBox, (at) => at === box || at.tag === 'label') ? [{ id, ...areaOf(rect) }] : [];
  });
  return { areas, frames: tokensIn(reading.frames) };
}
