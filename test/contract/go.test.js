import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { beforeAll, describe, expect, test } from 'vitest';
import { mutantFor, mutate } from './projects.js';

const MODULE = 'module example.com/shop\n\ngo 1.21\n';

const SOURCE = `package shop

import (
	"os"
	"sync"
)

type User struct{ Name string }

var limit = 4 * 5
var rate int
var once sync.Once
var units int

func init()                     { rate = 3 + 4 }
func Limit() int                { return limit }
func Rate() int                 { return rate }
func Units(metres int) int      { once.Do(func() { units = metres * 100 }); return units }
func Total(price, count int) int { return price * count }
func IsAdult(age int) bool      { return age >= 18 }
func IsChild(age int) bool      { return age < 12 }
func Refund(paid, fee int) int  { return paid - fee }
func Doubled(n int) int         { return n + n }
func Halved(n int) int          { return n / 2 }
func Area(side int) int         { return side * side }
func NameOf(user *User) string {
	if user == nil {
		return ""
	}
	return user.Name
}
func CountDown(n int) (steps int) {
	for left := n; left > 0; left-- {
		steps = n
	}
	return
}
func Padded(length int) int {
	for width := length; width < 3; width++ {
		length = 3
	}
	return length
}
func FreeSlots(hours int) int {
	for minute := 0; ; minute += hours * 60 {
		if minute > 10080*hours {
			return 0
		}
	}
}
func Depth(n int) int {
	if n == 0 {
		return 0
	}
	return Depth(n-1) | 1
}
func Later(ready int) {
	done := make(chan bool)
	go func() {
		if ready == 1 {
			close(done)
		}
	}()
	<-done
}
func Tidy(stale int) {
	if stale != 0 {
		os.Remove("testdata/price")
	}
}
`;

const TESTS = `package shop

import (
	"os"
	"testing"
)

var prepared int

func TestMain(m *testing.M) { prepared++; os.Exit(m.Run()) }

func same(t *testing.T, got, want int) {
	if got != want {
		t.Fatalf("got %d, want %d", got, want)
	}
}

func TestPanicsAlready(t *testing.T) { panic("broken") }
func TestFresh(t *testing.T)         { same(t, prepared, 1); same(t, Units(5), 500); same(t, Rate(), 7) }
func TestLimit(t *testing.T)         { same(t, Limit(), 20) }
func TestMultiplies(t *testing.T)    { same(t, Total(3, 4), 12) }
func TestNoUser(t *testing.T)        { NameOf(nil) }
func TestCountsDown(t *testing.T)    { same(t, CountDown(Padded(3)), 3) }
func TestNoSlot(t *testing.T)        { same(t, FreeSlots(60), 0) }
func TestDepth(t *testing.T)         { same(t, Depth(3), 1) }
func TestWaits(t *testing.T)         { Later(1) }
func TestRedAlready(t *testing.T)    { same(t, Doubled(2), 5) }
func TestKeepsFile(t *testing.T) {
	Tidy(0)
	if _, err := os.Stat("testdata/price"); err != nil {
		t.Error(err)
	}
}
func TestAges(t *testing.T) {
	both := make(chan bool, 2)
	t.Run("lets adults in", func(t *testing.T) {
		t.Parallel()
		go func() { both <- IsAdult(40) }()
		<-both
	})
	t.Run("knows a child (1.5 years)", func(t *testing.T) {
		t.Parallel()
		if !IsChild(1) {
			t.Error("no child")
		}
	})
}
func ExampleArea() {
	println(Area(3))
	os.Stdout.WriteString(string(rune('0' + Area(3))))
	// Output: 9
}
`;

const PROGRAM = {
  'cmd/sum/main.go': 'package main\n\nimport "fmt"\n\nfunc main() { three := 3; fmt.Print(three + 4) }\n',
  'cmd/sum/main_test.go': `package main

import (
	"os"
	"os/exec"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 1 {
		main()
		return
	}
	m.Run()
}

func TestProgram(t *testing.T) {
	program := exec.Command(os.Args[0])
	program.Env = []string{}
	if printed, _ := program.Output(); string(printed) != "7" {
		t.Errorf("it printed %s", printed)
	}
}
`,
};

const FLAKY = (counter) => `package shop

import (
	"os"
	"testing"
)

func TestEveryThirdTime(t *testing.T) {
	runs, _ := os.ReadFile(${JSON.stringify(counter)})
	os.WriteFile(${JSON.stringify(counter)}, append(runs, '.'), 0o666)
	if Halved(2); len(runs)%3 == 2 {
		t.Fail()
	}
}
`;

describe.skipIf(!which.sync('go', { nothrow: true }))('go test (needs Go) keeps the contract', () => {
  const options = { mutators: ['ArithmeticOperator', 'EqualityOperator', 'UpdateOperator'] };
  let result;
  const mutant = (find, replace, file = 'shop.go') => mutantFor(result, file, find, replace);
  const titleOf = (id) => result.tests.find((known) => known.id === id)?.titles.join(' > ');
  beforeAll(async () => {
    const broken = {
      'broken/a.go': 'package broken\n\nfunc Less(n int) int { return n - 1 }\n',
      'broken/a_test.go': 'package broken\n\nvar _ = missing\n',
    };
    result = await mutate(
      { 'go.mod': MODULE, 'shop.go': SOURCE, 'shop_test.go': TESTS, 'testdata/price': '3', ...PROGRAM, ...broken },
      options,
    );
  });

  test('a failed assertion kills a mutant, and the test is named with its place', () => {
    const { status, killedBy, killedHow, reason } = mutant('price * count', 'price / count');
    expect([status, titleOf(killedBy), killedHow]).toEqual(['Killed', 'TestMultiplies', 'assertion']);
    expect(reason).toContain('got 0, want 12');
    expect(result.tests.find(({ id }) => id === killedBy)).toMatchObject({ file: 'shop_test.go', line: 21 });
  });

  test('a panic is a crash', () => {
    const { status, killedBy, killedHow } = mutant('user == nil', 'user != nil');
    expect([status, titleOf(killedBy), killedHow]).toEqual(['Killed', 'TestNoUser', 'crash']);
  });

  test('parallel subtests each have their own reach and kills, their goroutines included', () => {
    const { status, reachedBy } = mutant('age >= 18', 'age > 18');
    expect([status, reachedBy.map(titleOf)]).toEqual(['Survived', ['TestAges > lets_adults_in']]);
    expect(titleOf(mutant('age < 12', 'age >= 12').killedBy)).toBe('TestAges > knows_a_child_(1.5_years)');
  });

  test('an example is a test', () => {
    const { killedBy, reachedBy } = mutant('side * side', 'side / side');
    expect([killedBy, ...reachedBy].map(titleOf)).toEqual(['ExampleArea', 'ExampleArea']);
  });

  test('code that no test runs is unreached', () => {
    expect(mutant('paid - fee', 'paid + fee').status).toBe('NoCoverage');
  });

  test('variables, init and sync.Once are fresh for each trial', () => {
    expect(mutant('4 * 5', '4 / 5')).toMatchObject({ status: 'Killed', loadTime: true });
    expect(mutant('3 + 4', '3 - 4')).toMatchObject({ status: 'Killed', loadTime: true });
    expect(mutant('metres * 100', 'metres / 100').status).toBe('Killed');
  });

  test('an endless loop, an endless recursion and a deadlock are detected, and a long finite loop is not', () => {
    expect(mutant('left--', 'left++')).toMatchObject({
      status: 'Timeout',
      reason: expect.stringContaining('no sign of ending'),
    });
    expect(mutant('width < 3', 'width >= 3').reason).toContain('no sign of ending');
    expect(mutant('n-1', 'n+1')).toMatchObject({ status: 'Killed', reason: expect.stringContaining('stack overflow') });
    expect(mutant('ready == 1', 'ready != 1')).toMatchObject({
      status: 'Timeout',
      reason: expect.stringContaining('deadlock'),
    });
    expect(mutant('hours * 60', 'hours / 60').status).toBe('Survived');
  });

  test('a file that a mutant deletes is back for the next', () => {
    expect(titleOf(mutant('stale != 0', 'stale == 0').killedBy)).toBe('TestKeepsFile');
    expect(result.tests.find(({ titles }) => titles[0] === 'TestKeepsFile').state).toBe('passing');
  });

  test('code reached only in a child process with no environment is judged', () => {
    expect(mutant('three + 4', 'three - 4', 'cmd/sum/main.go').status).toBe('Killed');
  });

  test('no test needs a slower way of running', () => {
    expect(result.notices).toEqual([]);
  });

  test('red tests are named, neither kill nor spare a mutant, and do not stop the tests after them', () => {
    expect(
      result.tests
        .filter(({ state }) => state !== 'passing')
        .map(({ titles }) => titles[0])
        .sort(),
    ).toEqual(['TestPanicsAlready', 'TestRedAlready']);
    expect(mutant('n + n', 'n - n').status).toBe('RuntimeError');
  });

  test('a package whose tests do not compile is named, and its mutants get no verdict', () => {
    expect(result.brokenFiles).toEqual([
      { file: 'broken/a_test.go', message: expect.stringContaining('undefined: missing') },
    ]);
    expect(mutant('n - 1', 'n + 1', 'broken/a.go').status).toBe('RuntimeError');
  });

  test('a change that an earlier test makes up for survives, though its own test would fail alone', async () => {
    const source =
      'package shop\n\nvar open bool\n\nfunc Unlock() { open = true }\n\nfunc Enter(hour int) bool {\n\tif hour > 8 {\n\t\topen = true\n\t}\n\treturn open\n}\n';
    const tests = `package shop
import ("testing"; "time")
func TestUnlock(t *testing.T) { Unlock(); time.Sleep(50 * time.Millisecond) }
func TestEnter(t *testing.T) { if !Enter(9) { t.Fail() } }`;
    const shop = await mutate({ 'go.mod': MODULE, 'shop.go': source, 'shop_test.go': tests }, options);
    expect(mutantFor(shop, 'shop.go', 'hour > 8', 'hour <= 8').status).toBe('Survived');
  });

  test('a run of one package leaves out the tests that cannot reach it, and works under -trimpath', async () => {
    const part = (name) => ({
      [`${name}/a.go`]: `package ${name}\n\nconst Rate = 2 * 3\n\nfunc Glue(parts []string) string { return parts[0] + parts[1] }\n`,
      [`${name}/a_test.go`]: `package ${name}\n\nimport "testing"\n\nfunc TestGlue(t *testing.T) { Glue([]string{"a", "b"}) }\n`,
    });
    const user = 'package user\n\nimport "example.com/shop/near"\n\nvar Slots [near.Rate - 1]int\n';
    const files = { 'go.mod': MODULE, ...part('near'), ...part('far'), 'user/a.go': user };
    const near = await mutate(files, { ...options, paths: ['near'], runner: 'go test -trimpath ./...' });
    expect(near.tests.map(({ file }) => file)).toEqual(['near/a_test.go']);
    expect(near.notices).toEqual([]);
    expect(near.mutants.map(({ status, reason }) => [status, reason])).toEqual([
      ['CompileError', expect.stringContaining('invalid array length')],
      ['CompileError', expect.stringContaining('operator - not defined')],
    ]);
  });

  test('a package that imports one that is missing is named, with what Go says of it', async () => {
    const source = 'package shop\n\nimport "example.com/shop/gone"\n\nfunc Next() int { return gone.Last + 1 }\n';
    const shop = await mutate(
      { 'go.mod': MODULE, 'shop.go': source, 'shop_test.go': 'package shop\n' },
      { ...options, runner: 'GOPROXY=off go test ./...' },
    );
    expect(shop.brokenFiles).toEqual([
      { file: 'shop_test.go', message: expect.stringContaining('example.com/shop/gone') },
    ]);
    expect(shop.mutants.map(({ status }) => status)).toEqual(['RuntimeError']);
  });

  test('a flaky test is never credited with a kill', async () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'flaky-'));
    const flaky = await mutate(
      { 'go.mod': MODULE, 'shop.go': SOURCE, 'shop_test.go': FLAKY(path.join(folder, 'runs')) },
      options,
    );
    fs.rmSync(folder, { recursive: true });
    expect(flaky.tests.map(({ state }) => state)).toEqual(['flaky']);
    expect(flaky.mutants.filter(({ status }) => status === 'Killed')).toEqual([]);
  });
});
