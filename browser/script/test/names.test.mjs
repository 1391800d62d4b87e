import { testOutlines } from './support/model.mjs';

testOutlines('names', {
  label: '[1 fill]Town',
  'labelled-by': 'Due [1 fill]Due',
  'caption-before-field': '[1 fill]Floor',
  'caption-of-another-field': ['[1 fill]', '[2 fill]First'],
  'caption-beyond-another-control': 'Cost [1 button]Help [2 fill]',
  'words-for-screen-readers': '[1 button]Dismiss',
  'words-from-a-style-sheet': '[1 button]Heading 2',
  'decorative-icon': '[1 button]Total',
  'icon-class': '[1 button]paper plane',
  'icon-set': '[1 button]magnet',
  'command-class': '[1 button]next',
  'layout-classes': '[1 button]',
  'generated-id': '[1 button]',
  'drop-downs-in-a-row': '9 found [1 combobox]Colour [2 combobox]Size',
  'drop-down-under-a-heading': ['Sorting', '[1 combobox]Newest'],
  'drop-down-for-a-hidden-select': '[1 combobox]Pilot: = "Amy"',
  'choice-drawn-over-a-field': '[1 combobox fill]Crew = "Team B"',
  'prompt-drawn-over-a-field': '[1 combobox fill]Crew Pick one',
  'label-that-points-nowhere': [
    'Optional, and shown to nobody but you and the people who share this shelf with you',
    '[1 fill]Notes',
  ],
  'label-between-two-fields': [
    'Span',
    'Give both ends, in whichever order you like, and leave out the year if it is this one',
    '[1 fill]',
    '[2 fill]',
  ],
  'faded-words': '[1]Home',
  'drawn-label': '[1 button]Pump',
});
