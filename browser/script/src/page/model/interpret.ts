// Makes a reading of a measured page: its order, its controls, their names and their ids.

import { arrange } from './arrange.ts';
import type { Measured, Reading } from './box.ts';
import { Boxes } from './boxes.ts';
import { findControls } from './controls.ts';
import type { Identities } from './identity.ts';
import { muteLabels, takeDrawnValue, tieLabels } from './labels.ts';
import { nameControl } from './names.ts';
import { controlsOf, partsOf } from './parts.ts';
import type { History } from './records.ts';

/** `earlier` has the boxes of the reading from which some of this page's were kept. */
export function interpret(page: Measured, identities: Identities, history: History, earlier?: Boxes): Reading {
  arrange(page.root);
  const parts = partsOf(page.root);
  const fresh = earlier ? parts.filter((box) => !box.interpreted) : parts;
  const kept = new Set(earlier && parts.filter((box) => box.interpreted));
  // Labels, fields, modals, frames, panes and cuts are among these.
  const rare = fresh.filter((box) => !box.ordinary || box.modal || box.scroll || box.cut !== undefined);
  const reading: Reading = {
    ...page,
    boxes: new Boxes(page.root, fresh, kept, earlier),
    controls: [],
    passwords: [],
    modals: rare.filter((box) => box.modal),
    frames: rare.filter((box) => box.token !== undefined && box.visible),
    panes: rare.filter((box) => box.scroll),
    cut: rare.some((box) => box.cut !== undefined),
  };
  for (const box of rare) tieLabels(box, reading);
  findControls(reading, rare);
  for (const { control } of fresh) {
    if (!control) continue;
    nameControl(control, reading);
    takeDrawnValue(control);
    muteLabels(control, reading);
  }
  // Muting a label may have taken its control away.
  reading.controls = controlsOf(parts);
  reading.passwords = rare.flatMap(({ control, field }) => (control && field?.password && field.value) || []);
  identities.identify(reading, parts, history);
  for (const box of fresh) box.interpreted = true;
  return reading;
}
