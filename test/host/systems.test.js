import { describe, expect, test, vi } from 'vitest';
import { cmdLine, fromCmd } from '../../src/app/detect/cmd.ts';
import { commandsOf } from '../../src/app/detect/shell.ts';
import { familyOf, rowsOfPs, rowsOfTasklist } from '../../src/host/census.ts';
import { toolchainPlaces, withPrograms } from '../../src/host/environment.ts';
import { LANE_IN_PATH } from '../../src/host/lane-files.ts';
import { ancestry, isInside, isInstalled, isPackageCache, relativePath, withoutFolder } from '../../src/host/paths.ts';
import { moveToLane } from '../../src/runners/lanes.ts';

vi.mock('node:path', async (original) => {
  const { win32 } = await original();
  return { ...win32, default: win32 };
});

const { raw } = String;
const LANE = raw`C:\Users\Jo Doe\AppData\Local\Temp\redcheck-pid42-a1B2c3\000`;

describe('with the paths of Windows', () => {
  test.each([
    [raw`C:\work\app`, raw`C:\work\app\src\a.js`, true],
    [raw`C:\work\app`, 'c:/Work/app/src/a.js', true],
    ['C:\\', raw`C:\work`, true],
    [raw`\\server\share\app`, raw`\\server\share\app\a.js`, true],
    [raw`C:\work\app`, raw`C:\work\app2\a.js`, false],
    [raw`C:\work\app`, raw`D:\work\app\a.js`, false],
  ])('whether %s holds %s is %s', (folder, file, expected) => expect(isInside(folder, file)).toBe(expected));

  test('paths are shown with forward slashes, whatever the case of the drive', () => {
    expect(relativePath(raw`c:\app`, raw`C:\app\src\a.js`)).toBe('src/a.js');
    expect(withoutFolder(raw`C:\app\a.js imports C:/app/b.js`, raw`C:\app`)).toBe('a.js imports b.js');
  });

  test('the way up ends at the drive or the share', () => {
    expect(ancestry(raw`C:\work\app`)).toEqual([raw`C:\work\app`, raw`C:\work`, 'C:\\']);
    expect(ancestry(raw`\\server\share\app`)).toEqual([raw`\\server\share\app`, '\\\\server\\share\\']);
  });

  test('packages and their caches are told from the project', () => {
    const files = [raw`C:\a\node_modules\b\c.js`, raw`C:\a\node_modules\.cache\c`, raw`C:\a\my_node_modules\c.js`];
    expect([files.map(isInstalled), files.map(isPackageCache)]).toEqual([
      [true, true, false],
      [false, true, false],
    ]);
  });

  test('a path moves to another lane as a path, a glob, a pattern and a URL', () => {
    const spellings = (lane) => ({
      path: raw`${lane}\repo\a.js`,
      glob: [`${lane.replaceAll('\\', '/')}/repo/**`],
      pattern: `^${lane.replaceAll('\\', '\\\\')}`,
      url: `file:///${encodeURI(lane.replaceAll('\\', '/'))}/repo/a.js`,
      unrelated: raw`C:\data\000`,
    });
    const other = LANE.replace(/000$/, '012');
    expect(moveToLane(spellings(LANE), LANE, other)).toEqual(spellings(other));
  });

  test('a process finds its lane in its stack', () => {
    expect(LANE_IN_PATH.exec(raw`    at f (${LANE}\repo\a.js:1:1)`)[0]).toBe(LANE);
  });

  test('the search path keeps its spelling', () => {
    expect(withPrograms({ Path: raw`C:\bin` }, [raw`D:\a`])).toEqual({ Path: raw`D:\a;C:\bin` });
  });
});

describe('a script for cmd.exe', () => {
  const where = { folder: raw`C:\app`, env: {} };
  const read = (script) => commandsOf(fromCmd(script), where);

  test.each([
    ['set NODE_ENV=test&& jest', { NODE_ENV: 'test' }, ['jest']],
    ['SET "A=b c" && set D=%A% && jest', { A: 'b c', D: 'b c' }, ['jest']],
    [raw`node_modules\.bin\mocha test\unit\a.js`, {}, ['node_modules/.bin/mocha', 'test/unit/a.js']],
    [raw`jest --testRegex "\.spec\.js"`, {}, ['jest', '--testRegex', raw`\.spec\.js`]],
  ])('is understood: %s', (script, env, words) => {
    expect(read(script).map((command) => [command.env, command.words.map(({ value }) => value)])).toEqual([
      [env, words],
    ]);
  });

  test('is written back with its folder and variables', () => {
    const [command] = read(raw`cd "my lib" && set A=1&& bin\check --all %A%`);
    expect(cmdLine(command, where.folder)).toBe(raw`pushd "my lib" && set "A=1" && bin\check --all %A% && popd`);
  });
});

test.each([
  [
    'win32',
    raw`C:\Users\jo`,
    { LOCALAPPDATA: raw`D:\Local` },
    raw`D:\Local\go-build`,
    raw`C:\Users\jo\AppData\Roaming\go\env`,
  ],
  ['darwin', '/Users/jo', {}, '/Users/jo/Library/Caches/go-build', '/Users/jo/Library/Application Support/go/env'],
  ['linux', '/home/jo', { XDG_CACHE_HOME: '/fast' }, '/fast/go-build', '/home/jo/.config/go/env'],
])('toolchains keep the places that they have on %s', (platform, home, env, GOCACHE, GOENV) => {
  expect(toolchainPlaces(platform, home, env)).toMatchObject({ GOCACHE, GOENV });
});

test("a family is found in macOS's list of processes by its mark, its parents and its groups", () => {
  const rows = rowsOfPs(
    [
      '  400     1   400  51200 -zsh HOME=/Users/jo',
      '  500   450   500 102400 node worker.js HOME=/a b REDCHECK_PROCESS=redcheck-pid450-abcdef/1 CI=true',
      '  501   500   501   2048 sleep 90',
      '  502     1   500   1024 sleep 90',
      '  600   450   600   1024 node worker.js REDCHECK_PROCESS=redcheck-pid450-abcdef/12',
    ].join('\n'),
  );
  const family = familyOf(rows, ({ mark }) => mark === 'redcheck-pid450-abcdef/1');
  expect(family.map(({ pid, bytes }) => [pid, bytes / 2 ** 20])).toEqual([
    [500, 100],
    [501, 2],
    [502, 1],
  ]);
});

test("memory is read from Windows's list of tasks in any language", () => {
  const rows = rowsOfTasklist(
    '"node.exe","12","Console","1","1,048,576 K"\r\n"a, b.exe","13","Console","1","2.048 Ko"\r\n',
  );
  expect(rows).toEqual([
    { pid: 12, bytes: 2 ** 30 },
    { pid: 13, bytes: 2 ** 21 },
  ]);
});
