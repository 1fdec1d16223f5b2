import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { describe, expect, test } from 'vitest';
import { accept, audit, cases, explain, gate, releaseCheck, status, verify } from '../../dist/index.js';
import { go } from '../../dist/languages/go/language.js';
import { TABLE, variantsOf } from '../languages/common/variants.js';
import { littleProject, writeFiles } from './little-project.js';
import { commit, edit, git } from './repository.js';

const PARCELS = `package parcels

import (
	"errors"

	"example.com/depot/limits"
)

func Weigh(kilos int) error {
	if kilos > limits.MostKilos {
		return errors.New("too heavy")
	}
	return nil
}

func IsSenior(age int) bool {
	return age > 65
}
`;
const WEIGHT_TEST = `package parcels

import "testing"

func TestWeigh(t *testing.T) {
	t.Run("WEIGHT.010 refuses 31 kg", func(t *testing.T) {
		same(t, Weigh(31) != nil, true)
		same(t, Weigh(30) != nil, false)
	})
}
`;
const AGE_TEST = `package parcels

import "testing"

func same(t *testing.T, got, want bool) {
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Guards AGE.010.
func TestSenior(t *testing.T) {
	if IsSenior(65) || !IsSenior(66) {
		t.Error("wrong band")
	}
}
`;
const WEIGHT_RULE = '- id: WEIGHT.010\n  rule: A parcel weighing more than 30 kg is refused.\n';
const AGE_RULE = '- id: AGE.010\n  rule: A member aged at least 65 is a senior.\n';

function depot(files) {
  const cwd = littleProject({
    'go.mod': 'module example.com/depot\n\ngo 1.16\n',
    'limits/limits.go': 'package limits\n\nconst MostKilos = 30\n',
    'parcels/parcels.go': PARCELS,
    'parcels/weight_test.go': WEIGHT_TEST,
    'parcels/age_test.go': AGE_TEST,
    ...files,
  });
  git(cwd, 'init', '-b', 'main');
  commit(cwd);
  return cwd;
}

const run = (cwd, ...line) => spawnSync(line[0], line.slice(1), { cwd, encoding: 'utf8' });
const statesOf = ({ requirements }) => requirements.map(({ state }) => state);
const kindsOf = ({ findings }) => findings.map(({ kind, file }) => `${kind} ${file}`);

describe.skipIf(!which.sync('go', { nothrow: true }))('in a Go module (needs Go)', () => {
  test('an audit passes a renaming, fails an untested change, and explains and accepts its survivor', async () => {
    const cwd = depot();
    edit(cwd, { 'parcels/parcels.go': PARCELS.replaceAll('kilos', 'weight') });
    expect(await audit({ cwd })).toMatchObject({ verdict: 'PASS', changed: { lines: 0 } });

    edit(cwd, { 'parcels/parcels.go': PARCELS.replace('age > 65', 'age > 65 && age != 0') });
    const { verdict, findings } = await audit({ cwd });
    expect(verdict).toBe('FAIL');
    expect(findings).toMatchObject([{ kind: 'survivor', file: 'parcels/parcels.go', line: 17 }]);
    const { id } = findings[0].gap;
    expect((await explain(id, { cwd })).replayed).toMatchObject({ status: 'Survived' });
    expect((await accept({ cwd, ids: [id] })).added).toMatchObject([{ id, symbol: 'IsSenior' }]);
  });

  test("a loosened helper weakens another file's test", async () => {
    const cwd = depot();
    edit(cwd, { 'parcels/age_test.go': AGE_TEST.replace('got != want', 'want && !got') });
    expect(kindsOf(await audit({ cwd }))).toEqual(['weakened parcels/weight_test.go']);
  });

  test('rules are tied by a subtest and a comment, and their receipts go stale with the code and go.mod only', async () => {
    const cwd = depot({ 'requirements.yaml': WEIGHT_RULE + AGE_RULE });
    const verified = await verify({ cwd });
    expect(statesOf(verified)).toEqual(['verified', 'contradicted']);
    expect(verified.requirements[1].limits[0].pinnedBy).toMatchObject([{ name: 'TestSenior' }]);

    edit(cwd, { 'parcels/cover.out': 'mode: set\n', 'requirements.yaml': WEIGHT_RULE });
    expect((await releaseCheck({ cwd })).verdict).toBe('READY');
    for (const file of ['go.mod', 'limits/limits.go', 'parcels/age_test.go']) {
      fs.appendFileSync(path.join(cwd, file), '\n');
      expect(statesOf(await status({ cwd })), file).toEqual(['stale']);
      git(cwd, 'checkout', file);
    }
    edit(cwd, { 'parcels/more.go': 'package parcels\n' });
    expect(statesOf(await status({ cwd }))).toEqual(['stale']);
  });

  test('an emitted table is formatted, fails until it is filled in, and then finds the wrong boundary', async () => {
    const cwd = depot({ 'requirements.yaml': WEIGHT_RULE + AGE_RULE });
    const { file } = (await cases('AGE.010', { cwd, emit: true })).tables[0].test;
    expect(file).toBe('parcels/age_010_cases_test.go');
    const project = { list: () => ['limits/limits.go'], read: () => 'package limits' };
    edit(cwd, { 'limits/odd_test.go': go.cases.test(TABLE, { file: 'limits/odd_test.go', project }) });
    expect(run(cwd, 'gofmt', '-l', '.').stdout).toBe('');
    const blank = run(cwd, 'go', 'test', './...').stdout;
    for (const name of ['age010Applies', 'odd1_2Applies2', 'odd1_2Outcome'])
      expect(blank).toContain(`Fill in ${name}()`);

    const text = fs.readFileSync(path.join(cwd, file), 'utf8');
    edit(cwd, { [file]: text.replace(/t\.Fatalf.*\s+return false/, 'return IsSenior(value)') });
    expect(run(cwd, 'go', 'test', './parcels').stdout.match(/(?<=FAIL: \w+\/)\S+/g)).toEqual(['65_is_at_least_65']);
  });

  test('a gate builds and vets the module', async () => {
    const cwd = depot({ 'limits/say.go': 'package limits\n\nimport "fmt"\n\nvar Said = fmt.Sprintf("%d", "a")\n' });
    expect((await gate('commit', { cwd })).steps.slice(0, 2)).toMatchObject([
      { name: 'build', verdict: 'PASS' },
      { name: 'lint', verdict: 'FAIL', message: expect.stringContaining('go vet') },
    ]);
  });

  test('every change that a chart offers compiles, though it takes away the only use of a name', async () => {
    const text = `package p

import ("strings"; "time")

const life = 7 * 24 * time.Hour

func F(name string, sent, now time.Time) int {
	size, old := len(name), now.After(sent.Add(life))
	if size > 3 && !strings.HasPrefix(name, "a") || old {
		return 1
	}
	word := strings.ToLower(name)
	println(word)
	switch most := 2.5; {
	case float64(len(name)) <= most:
		return 2
	}
	return 0
}
`;
    const variants = await variantsOf(go, { file: 'p.go', text }, 'println(word)');
    expect(variants.length).toBeGreaterThan(20);
    const cwd = littleProject({ 'go.mod': 'module p\n' });
    writeFiles(cwd, Object.fromEntries(variants.map((variant, index) => [`v${index}/p.go`, variant])));
    expect(run(cwd, 'go', 'build', './...')).toMatchObject({ stderr: '', status: 0 });
  });
});
