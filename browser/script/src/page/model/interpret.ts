// Makes a reading of a measured page: its order, its controls, their names and their ids.

import { arrange } from './arrange.ts';
import { type Box, isBox, type Measured, type Reading } from './box.ts';
import { findControls } from './controls.ts';
import type { Identities } from './identity.ts';
import { muteLabels, takeDrawnValue } from './labels.ts';
import { nameControl } from './names.ts';
import type { History } from './records.ts';

function index(box: Box, reading: Reading): void {
  reading.boxes.set(box.source, box);
  if (box.modal) reading.modals.push(box);
  if (box.scroll) reading.panes.push(box);
  if (box.token !== undefined && box.visible) reading.frames.push(box);
  reading.cut ||= box.cut !== undefined;
  for (const child of box.children) if (isBox(child)) index(child, reading);
}

export function interpret(page: Measured, identities: Identities, history: History): Reading {
  const reading: Reading = { ...page, boxes: new Map(), controls: [], modals: [], frames: [], panes: [], cut: false };
  arrange(page.root);
  index(page.root, reading);
  findControls(reading);
  for (const { control } of reading.boxes.values()) {
    if (!control) continue;
    nameControl(control, reading);
    takeDrawnValue(control);
    muteLabels(control, reading);
  }
  // Muting a label may have taken its control away.
  for (const { control } of reading.boxes.values()) if (control) reading.controls.push(control);
  identities.identify(reading, history);
  return reading;
}
