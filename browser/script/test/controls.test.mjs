import { testOutlines } from './support/model.mjs';

testOutlines('controls', {
  'cross-in-a-tab': '[1 tab]notes.md [2 button]Close notes.md',
  'icon-in-a-tab': '[1 tab]notes.md',
  'menu-in-a-drop-down': '[1 combobox expanded]Owner Recent [2 button]Nobody',
  'faded-until-hovered': 'Draft one [1 button]Rename',
  'absent-until-hovered': '- Draft two [1 button]Pin [2]Edit',
  'invisible-unless-hovered': 'Draft three [1]Share',
  'hidden-whatever-the-pointer-does': 'Draft four',
  'menu-that-opens-on-hover': 'Shop',
  'tick-that-others-hide': '[1 button ticked]Mild [2 button]Hot',
  'tick-that-others-lack': ['[1 menuitem ticked]Date', '[2 menuitem]Name'],
  'tick-as-a-commands-icon': '[1 button]Approve [2 button]Reject',
  'painted-editor': ['[1 fill]Source', '```', 'if ok:', '', '  go(a[1])', '```'],
  'transparent-field-over-its-text': '[1 fill]Query = "x"',
  'editor-with-a-field-of-its-own': '[1 fill]Post = "Body" [2 fill]Caption',
  'image-map': '(image: Deck) [1]Bow [2]Stern',
  suggestions: '[1 fill]Port (Cork | A\\|B)',
  'many-like-cells': '[cut: 60 like cells; a look with find or within lists them]',
  'few-like-cells': '[1 button]Day 0 [2 button]Day 1',
});
