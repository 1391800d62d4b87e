// Makes a reading of a measured page: its order, its controls, their names and their ids.

import { arrange } from './arrange.ts';
import { type Box, type Control, isBox, type Measured, memoOf, type Reading, visit } from './box.ts';
import { Boxes } from './boxes.ts';
import { findControls } from './controls.ts';
import type { Identities } from './identity.ts';
import { muteLabels, takeDrawnValue, tieLabels } from './labels.ts';
import { nameControl } from './names.ts';
import type { History } from './records.ts';

/** The boxes that were just measured, and the tops of the parts that were kept, in reading order. */
function partsOf(box: Box, parts: Box[] = []): Box[] {
  parts.push(box);
  if (!box.interpreted) for (const child of box.children) if (isBox(child)) partsOf(child, parts);
  return parts;
}

function controlsIn(kept: Box): Control[] {
  const memo = memoOf(kept);
  if (!memo.controls) {
    const found = kept.control ? [kept.control] : [];
    visit(kept, (child) => void (isBox(child) && child.control && found.push(child.control)));
    memo.controls = found;
  }
  return memo.controls;
}

/** `earlier` has the boxes of the reading from which some of this page's were kept. */
export function interpret(page: Measured, identities: Identities, history: History, earlier?: Boxes): Reading {
  arrange(page.root);
  const parts = partsOf(page.root);
  const fresh = parts.filter((box) => !box.interpreted);
  // Modals, frames, panes and cuts are never kept.
  const reading: Reading = {
    ...page,
    boxes: new Boxes(page.root, fresh, new Set(parts.filter((box) => box.interpreted)), earlier),
    controls: [],
    modals: fresh.filter((box) => box.modal),
    frames: fresh.filter((box) => box.token !== undefined && box.visible),
    panes: fresh.filter((box) => box.scroll),
    cut: fresh.some((box) => box.cut !== undefined),
  };
  for (const box of fresh) tieLabels(box, reading);
  findControls(reading, fresh);
  for (const { control } of fresh) {
    if (!control) continue;
    nameControl(control, reading);
    takeDrawnValue(control);
    muteLabels(control, reading);
  }
  // Muting a label may have taken its control away.
  for (const box of parts) {
    if (box.interpreted) for (const control of controlsIn(box)) reading.controls.push(control);
    else if (box.control) reading.controls.push(box.control);
  }
  identities.identify(reading, history);
  for (const box of fresh) box.interpreted = true;
  return reading;
}
