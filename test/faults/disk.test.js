import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { littleProject } from '../app/little-project.js';
import { ageProject, PASSING, start, temporaryIn, testFile } from '../cli/redcheck.js';
import { contentsOf, ON_WINDOWS } from './watch.js';

const works = ([command, ...args]) => spawnSync(command, args, { stdio: 'ignore' }).status === 0;

/** Runs `script` where only it sees a small disk on `$0`. `"$@"` is redcheck. */
const withDisk = (size, folder, script) => [
  ...'unshare --map-root-user --mount sh -c'.split(' '),
  `mount -t tmpfs -o size=${size} tmpfs "$0" && ${script}`,
  folder,
];

describe.skipIf(!works(withDisk('1m', import.meta.dirname, 'true')))('a full disk (needs `unshare`)', () => {
  const NO_ROOM = /^redcheck: There is no room for scratch copies in .*\n.*TMPDIR/m;

  test('copies that do not fit get one message, and none is left', async () => {
    const small = littleProject({});
    const wrapper = withDisk('1m', small, '"$@"; code=$?; ls "$0"; exit $code');
    const folder = ageProject({ 'data.txt': 'x'.repeat(2e6) });
    const { code, stdout, stderr } = await start(folder, [], temporaryIn(small), wrapper).finished;
    expect([code, stdout, stderr]).toEqual([3, '', expect.stringMatching(NO_ROOM)]);
  });

  test('a test that fails because the disk has filled kills no mutant, in this run or the next', async () => {
    const small = littleProject({});
    // Stands for another program, which fills the disk once the baseline is over.
    const fills = `import fs from 'node:fs';
      test('saves', () => {
        const disk = ${JSON.stringify(small)};
        if (fs.existsSync(disk + '/armed') && isAdult(18) === false) try { fs.writeFileSync(disk + '/big', Buffer.alloc(40e6)); } catch {}
        isAdult(1);
        fs.writeFileSync('saved.txt', 'x'.repeat(1e5));
      });`;
    const folder = ageProject({ 'test/age.test.js': testFile(PASSING + fills) });
    const args = ['--json', '--mutators', 'EqualityOperator'];
    const wrapper = withDisk('30m', small, 'touch "$0/armed" && "$@"');

    const full = await start(folder, args, temporaryIn(small), wrapper).finished;
    const next = await start(folder, args, temporaryIn(small)).finished;

    expect([full.code, full.stderr]).toEqual([3, expect.stringMatching(NO_ROOM)]);
    expect(JSON.parse(next.stdout).total).toMatchObject({ killed: 1, survived: 1 });
  });

  test("`init` leaves the user's file whole, and `run` still answers", async () => {
    const [folder, small] = [
      ageProject({ 'redcheck.config.json': '{}', 'AGENTS.md': 'x'.repeat(4090) }),
      littleProject({}),
    ];
    const script = `cp -r . "$0/p" && cd "$0/p" && ! cat /dev/zero 2>/dev/null >../big;
      "$@" init --agents; echo "init $?"; "$@" run; echo "run $?"; diff -r -x .redcheck . "$OLDPWD" && echo same`;
    const { stdout, stderr } = await start(folder, [], {}, withDisk('1m', small, script)).finished;
    expect(stderr).toContain('redcheck: Could not write AGENTS.md: its disk is full.');
    expect(stdout).toMatch(/^init 3\n.*src\/age\.js:1.*\nrun 0\nsame\n$/s);
    expect(stdout + stderr).toMatch(/Could not write \.redcheck\/.*its disk is full/);
  });
});

test.skipIf(process.platform !== 'linux')('an answer that cannot be printed is no pass', async () => {
  const wrapper = ['sh', '-c', 'exec "$@" >/dev/full', 'sh'];
  const { code, stderr } = await start(ageProject(), ['init'], {}, wrapper).finished;
  expect([code, stderr]).toEqual([3, expect.stringMatching(/^redcheck: Could not print.*disk is full\.\n[^\n]*\n$/)]);
});

test('a temporary folder that is missing gets one message', async () => {
  const { code, stderr } = await start(ageProject(), [], temporaryIn(path.join(littleProject({}), 'gone'))).finished;
  expect([code, stderr]).toEqual([3, expect.stringMatching(/Could not make a scratch folder in .*gone/)]);
});

/** Root is held to permissions only without these. */
const AS_A_USER = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search,-fowner'] : [];

describe.skipIf(ON_WINDOWS || !works([...AS_A_USER, 'true']))('permissions', () => {
  const chmod = (mode, folder) => {
    spawnSync('chmod', ['-R', mode, folder]);
    onTestFinished(() => spawnSync('chmod', ['-R', 'u+rwX', folder]));
  };

  test('a read-only project is judged, and what cannot be saved is said', async () => {
    const folder = ageProject();
    const before = contentsOf(folder);
    chmod('a-w', folder);

    const ran = await start(folder, ['--json', '--mutators', 'EqualityOperator'], {}, AS_A_USER).finished;
    const accepted = await start(folder, ['accept', JSON.parse(ran.stdout).findings[0].id], {}, AS_A_USER).finished;

    expect([ran.code, JSON.parse(ran.stdout)]).toMatchObject([
      0,
      { total: { killed: 1, survived: 1 }, notices: [{ message: expect.stringContaining('permission is denied') }] },
    ]);
    expect([accepted.code, accepted.stderr]).toEqual([3, expect.stringMatching(/^redcheck: Could not write .*denied/)]);
    expect(contentsOf(folder)).toEqual(before);
  });

  test('files and folders that the user cannot read are left out of the copy', async () => {
    const folder = ageProject({ 'database/rows': '', 'secret.key': '' });
    for (const name of ['database', 'secret.key']) chmod('a-rwx', path.join(folder, name));
    const { code, stdout } = await start(folder, ['--json'], {}, AS_A_USER).finished;
    expect([code, JSON.parse(stdout).notices]).toEqual([0, []]);
  });
});
