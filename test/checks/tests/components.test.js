import { expect, test } from 'vitest';
import { tests } from '../../../dist/index.js';
import { runnableProject } from '../../app/little-project.js';

test("Testing Library's queries prove a test, and merely rendering does not", async () => {
  const cwd = runnableProject({
    'package.json': { type: 'module', scripts: { test: 'vitest run --environment jsdom --globals' } },
    'vitest.config.js': "export default { esbuild: { jsx: 'automatic' } };",
    'src/Badge.jsx': `export function Badge({ unread, hint }) {
  return <p title={hint}>{unread > 0 && <b>{unread} new</b>}</p>;
}`,
    'test/Badge.test.jsx': `import { render, screen } from '@testing-library/react';
import { Badge } from '../src/Badge.jsx';
test('shows the count', () => {
  render(<Badge unread={3} />);
  screen.getByText('3 new');
});
test('is bold', () => expect(render(<Badge unread={1} />).container.querySelector('b')).toBeTruthy());
test('shows nothing at zero', () => {
  render(<Badge unread={0} />);
  expect(screen.queryByText(/new/)).toBeNull();
});
test('passes the hint on', () => expect(render(<Badge hint="Mail" />).container.firstChild.title).toBe('Mail'));
test('renders', () => expect(render(<Badge unread={2} />).container).toBeDefined());`,
  });
  expect((await tests({ cwd })).tests.map(({ verdict }) => verdict)).toEqual([...Array(4).fill('proven'), 'hollow']);
});
