import { describe, expect, test } from 'vitest';
import { aim } from '../../../src/checks/requirements/aim.ts';
import { csharp } from '../../../src/languages/csharp/language.ts';
import { go } from '../../../src/languages/go/language.ts';
import { applyPatch } from '../../../src/model/mutant.ts';

const OTHER_FILES = {
  'go.mod': 'module example.com/shop\n',
  'other.go': 'package p\nconst maxKg Weight = 3 * 10\n',
  'rules/v2/limits.go': 'package limits\nconst (\n Min = 1\n Max = 30_000\n)\n',
  'Limits.cs': `class Limits { public const decimal Max = 30m; public static readonly TimeSpan Life = TimeSpan.FromDays(7); }
    partial class A { const int Most = 30; } class Base { protected static int Top => 30; }
    class Options { public int MaxKg { get; set; } = 30; }`,
};

async function chartOf(file, text) {
  const files = { ...OTHER_FILES, [file]: text };
  const charter = await (file.endsWith('.go') ? go : csharp).charter({
    read: (name) => files[name],
    list: () => Object.keys(files),
  });
  return charter.chart({ file, text });
}

const source = (file, code) =>
  file === 'a.go' ? `package p\n${code}\n` : code.includes('class A') ? code : `class A { ${code} }`;

async function agreementOf(file, text, rule) {
  const { decisions } = await chartOf(file, text);
  return aim(rule, { reached: decisions, nearby: [], all: decisions }).limits[0].agreement;
}

const HEAVY = 'A parcel weighing more than 30 kg is refused.';
const OLD = 'An invitation older than 7 days is rejected.';

describe('the rule against the code', () => {
  test.each([
    ['a.go', HEAVY, 'func f(w int) bool { return w OP 30 }'],
    ['a.go', HEAVY, 'func f(w int) bool { most := 30; return !(w OP most) }'],
    ['a.go', HEAVY, 'func f(w float64) bool { return w OP float64(maxKg) }'],
    ['a.go', HEAVY, 'import "example.com/shop/rules/v2"\nfunc f(g int) { switch { case g OP limits.Max: } }'],
    ['a.go', HEAVY, 'import l "example.com/shop/rules/v2"\nfunc f(g int) bool { return g OP l.Max }'],
    ['a.go', HEAVY, 'func New() *P { return &P{max: 30} }\nfunc (p *P) f(w int) bool { return w OP p.max }'],
    [
      'a.go',
      HEAVY,
      'type band struct { name string; max int }\nvar bands = []band{{"a", 5}, {"b", 30}}\nfunc f(w int, b band) bool { return w OP b.max }',
    ],
    ['a.go', HEAVY, 'var most = map[string]int{"a": 5, "b": 30}\nfunc f(w int, k string) bool { return w OP most[k] }'],
    ['a.go', OLD, 'const life = 7 * 24 * time.Hour\nfunc f(t time.Time) bool { return time.Since(t) OP life }'],
    ['A.cs', HEAVY, 'bool F(decimal w) => w OP Limits.Max;'],
    ['A.cs', HEAVY, 'using static Shop.Limits; class A { bool F(double w) => w OP (double)Max; }'],
    ['A.cs', HEAVY, 'partial class A { bool F(int w) => w OP Most; }'],
    ['A.cs', HEAVY, 'class A : Base { bool F(int w) => w OP Top; }'],
    ['A.cs', HEAVY, 'Options _options; bool F(int w) => w OP _options.MaxKg;'],
    ['A.cs', HEAVY, 'readonly int most; A(int most = 30) { this.most = most; } bool F(int w) => w OP this.most;'],
    [
      'A.cs',
      HEAVY,
      'record Band(string Name, int Max); static Band[] all = [new("a", 5), new("b", 30)]; bool F(int w, int i) => w OP all[i].Max;',
    ],
    ['A.cs', HEAVY, 'bool F(int w) => w is OP 30;'],
    ['A.cs', HEAVY, 'int F(Parcel p) => p switch { { Weight: OP 30 } => 1, _ => 0 };'],
    ['A.cs', HEAVY, 'void F(int w) { switch (w) { case OP 30 and < 90: break; } }'],
    ['A.cs', OLD, 'bool F(DateTime now, DateTime sent) => now - sent OP Limits.Life;'],
    ['A.cs', OLD, 'bool F(DateTime now, DateTime sent) => now OP sent.AddDays(7);'],
    ['A.cs', OLD, 'bool F(DateTime now, DateTime sent) => now.AddDays(-7) OP sent;'],
  ])('%s: %s `%s`', async (file, rule, code) => {
    const [right, wrong] = ['>', '>='].map((operator) => source(file, code.replace('OP', operator)));
    expect((await agreementOf(file, right, rule)).outcome).toBe('agrees');
    const { outcome, correction } = await agreementOf(file, wrong, rule);
    expect(outcome).toBe('contradicted');
    expect(applyPatch(wrong, correction)).toBe(right);
  });

  test('times in Go are ordered by After and Before', async () => {
    const expired = (condition) => source('a.go', `func f(now, sent time.Time) bool { return ${condition} }`);
    const outcome = async (condition) => (await agreementOf('a.go', expired(condition), OLD)).outcome;
    expect(await outcome('now.After(sent.AddDate(0, 0, 7))')).toBe('agrees');
    expect(await outcome('!now.Before(sent.Add(168 * time.Hour))')).toBe('contradicted');
  });

  test.each([
    ['a.go', 'func f(w int) bool { most := 30; most++; return w >= most }'],
    ['a.go', 'func f(w, maxKg int) bool { return w >= maxKg }'],
    ['A.cs', 'int most = 30; void Set(int n) { most = n; } bool F(int w) => w >= most;'],
    ['A.cs', 'partial class A { bool F(int w, int Most) => w >= Most; }'],
    ['A.cs', 'const int X = Y, Y = X; bool F(int w) => w >= X;'],
  ])('%s: a name that changes, is hidden or is circular is no constant: `%s`', async (file, code) => {
    expect((await agreementOf(file, source(file, code), HEAVY)).outcome).toBe('not-checked');
  });

  test.each([
    ['a.go', 'func (c *C) Add(p P) { if len(c.photos) >= 6 { return }; c.photos = append(c.photos, p) }'],
    ['A.cs', 'void Add(P p) { if (photos.Count >= 6) return; photos.Add(p); }'],
  ])('%s: a count that is taken before adding one agrees with "up to"', async (file, code) => {
    expect((await agreementOf(file, source(file, code), 'A claim can have up to six photos.')).outcome).toBe('agrees');
  });
});

const summaryOf = ({ decisions, landmarks }) => [
  ...decisions.map(
    ({ symbol, label, refuses, loops }) =>
      `${symbol}: ${label}${loops ? ' loops' : ''}${refuses ? ` ${refuses.by} if ${refuses.when}` : ''}`,
  ),
  ...landmarks.map(({ kind, label }) => `${kind} ${label}`),
];

test('a Go source shows its decisions, guards, exported functions and effects', async () => {
  const code = `func (s *Store) Save(user User, n int) error {
    if !user.Admin || n < 0 { return ErrDenied }
    if n == 0 { return nil }
    for i := 0; i < n; i++ { os.WriteFile("a", nil, 0) }
    switch n { case 1: }
    return nil
  }
  func known(name string) bool { if !ready { return false }; return strings.HasPrefix(name, "a") }`;
  expect(summaryOf(await chartOf('a.go', source('a.go', code)))).toEqual([
    'Store.Save: !user.Admin error if true',
    'Store.Save: n < 0 error if true',
    'Store.Save: n == 0',
    'Store.Save: i < n loops',
    'known: !ready no if true',
    'known: strings.HasPrefix(name, "a")',
    'function Store.Save',
    'effect files: os.WriteFile',
  ]);
});

test('a C# source shows its decisions, guards, public methods and effects', async () => {
  const code = `public void Save(User user, int n) {
    if (user is null || n is not (> 0 and < 9)) throw new Exception();
    if (user.Roles.Any(role => role == "guest")) return;
    while (busy) File.Delete("a");
  }
  int Band(int n) => n switch { < 0 => throw new Exception(), 1 when strict => 1, _ => 2 };`;
  expect(summaryOf(await chartOf('A.cs', source('A.cs', code)))).toEqual([
    'A.Save: user is null error if true',
    'A.Save: > 0 error if false',
    'A.Save: < 9 error if false',
    'A.Save: user.Roles.Any(role => role == "guest") no if true',
    'A.Save: role == "guest" no if true',
    'A.Save: busy loops',
    'A.Band: < 0 error if true',
    'A.Band: strict',
    'function A.Save',
    'effect files: File.Delete',
  ]);
});
