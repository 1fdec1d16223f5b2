import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, test, vi } from 'vitest';
import { Repository } from '../../dist/host/git.js';
import { littleProject } from '../app/little-project.js';
import { commit, edit, git, repository } from '../app/repository.js';

beforeEach(() => void vi.stubEnv('GITHUB_BASE_REF', ''));

function changed(cwd, since) {
  const found = new Repository(cwd);
  const differences = found.differencesFrom(found.baseOf(since, () => {}));
  return differences.map(({ place }) => path.relative(cwd, place)).sort();
}

function refusal(cwd, since) {
  try {
    return changed(cwd, since);
  } catch ({ kind, message, remedy }) {
    return `${kind}: ${message} ${remedy}`;
  }
}

test("a change is what is committed, staged, unstaged or untracked, and not the default branch's own news", () => {
  const cwd = repository({ unstaged: '', gone: '', '.gitignore': 'ignored' });
  git(cwd, 'branch', 'work');
  edit(cwd, { theirs: '' });
  commit(cwd);
  git(cwd, 'switch', 'work');
  edit(cwd, { committed: '' });
  commit(cwd);
  edit(cwd, { staged: '', unstaged: 'x', gone: undefined, 'né w': '', ignored: '', 'node_modules/a/index.js': '' });
  git(cwd, 'add', 'staged');
  expect(changed(cwd)).toEqual(['committed', 'gone', 'né w', 'staged', 'unstaged']);
  expect(changed(cwd, 'HEAD')).toEqual(['gone', 'né w', 'staged', 'unstaged']);
});

test('commits on the default branch count until they are pushed', () => {
  const origin = repository({});
  git(origin, 'clone', '.', '../clone');
  const cwd = path.join(origin, '../clone');
  edit(cwd, { unpushed: '' });
  commit(cwd);
  expect(changed(cwd)).toEqual(['unpushed']);
});

test('before and in a first commit, everything is new', () => {
  const cwd = littleProject({ a: '', b: '' });
  git(cwd, 'init');
  git(cwd, 'add', 'a');
  expect(changed(cwd)).toEqual(['a', 'b']);
  commit(cwd);
  expect(changed(cwd, 'HEAD~1')).toEqual(['a', 'b']);
});

test('a shallow clone, an unknown ref and a folder outside git each get their remedy', () => {
  const origin = repository({});
  git(origin, 'switch', '-c', 'work');
  edit(origin, { a: '' });
  commit(origin);
  git(origin, 'switch', 'main');
  git(origin, 'clone', '--depth=1', '--branch=work', pathToFileURL(origin).href, '../shallow');
  const shallow = path.join(origin, '../shallow');
  expect(refusal(shallow)).toMatch(/^unjudged: .*--unshallow/);
  expect(refusal(shallow, 'HEAD~1')).toMatch(/^unjudged: .*--unshallow/);
  expect(refusal(origin, 'mian')).toMatch(/^usage: git knows no commit "mian"/);
  expect(refusal(origin, '--all')).toMatch(/^usage: git knows no commit "--all"/);
  expect(refusal(littleProject({}))).toMatch(/^usage: [^]*git init/);
});
