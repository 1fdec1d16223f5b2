import { render } from 'preact';
import { App } from './app.tsx';
import { page } from './store.ts';
import { restoreTheme } from './theme.ts';
import './styles/theme.css';
import './styles/layout.css';
import './styles/detail.css';

restoreTheme();
document.title = `${page.project} · redcheck`;
render(<App />, document.getElementById('app')!);
