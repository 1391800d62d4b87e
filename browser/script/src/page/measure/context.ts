// What an element inherits from its place in the tree.

import type { Box } from '../model/box.ts';
import type { Earlier } from './keep.ts';
import { type Clip, UNCLIPPED } from './visibility.ts';

export interface Context {
  cursor: string;
  inRow: boolean;
  inert: boolean;
  code: boolean;
  /** Words that are faded out there still name it. */
  inButton: boolean;
  /** It has a shadow tree, or is drawn in one. */
  inShadow: boolean;
  /** Set where nothing is drawn, and yet the content counts. */
  undrawn: '' | 'masked' | 'onHover' | 'fallback';
  clip: Clip;
  /** The clip for absolutely placed descendants, which escape all but their containing block's. */
  placedClip: Clip;
  /** That containing block. */
  container: Box | undefined;
  /** Set where boxes of the last reading may still hold. */
  earlier: Earlier | undefined;
}

export const rootContext = (earlier: Earlier | undefined): Context => ({
  cursor: 'auto',
  inRow: false,
  inert: false,
  code: false,
  inButton: false,
  inShadow: false,
  undrawn: '',
  clip: UNCLIPPED,
  placedClip: UNCLIPPED,
  container: undefined,
  earlier,
});
