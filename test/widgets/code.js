import { python } from '@codemirror/lang-python';
import { basicSetup, EditorView } from 'codemirror';

window.view = new EditorView({
  doc: 'print(1)',
  parent: document.querySelector('main'),
  extensions: [basicSetup, python(), EditorView.contentAttributes.of({ 'aria-label': 'Program' })],
});
