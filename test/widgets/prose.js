import { baseKeymap, toggleMark } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';

const plugins = [keymap({ ...baseKeymap, 'Mod-b': toggleMark(schema.marks.strong) })];
window.view = new EditorView(document.querySelector('main'), {
  state: EditorState.create({ schema, plugins }),
  attributes: { 'aria-label': 'Letter' },
});
