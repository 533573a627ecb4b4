// The studio's entry point.

import { effect } from '@preact/signals';
import { render } from 'preact';

import './ui/index.js';
import { App } from './app/app.js';
import { locale } from './base/i18n.js';

effect(() => void (document.documentElement.lang = locale()));
// A file that is dropped beside its target would replace the page.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
render(<App />, document.body);
