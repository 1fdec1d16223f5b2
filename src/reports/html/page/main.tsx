import { render } from 'preact';
import { App } from './app.tsx';
import { page } from './store.ts';
import { restoreTheme } from './theme.ts';
import './styles/theme.css';
import './styles/base.css';
import './styles/widgets.css';
import './styles/top.css';
import './styles/overview.css';
import './styles/list.css';
import './styles/detail.css';

restoreTheme();
document.title = `${page.project} · redcheck`;
render(<App />, document.getElementById('app')!);
