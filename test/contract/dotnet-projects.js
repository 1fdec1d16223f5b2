import fs from 'node:fs';
import path from 'node:path';
import { xSync } from 'tinyexec';
import which from 'which';

/** The major version of the SDK on the PATH, or 0. */
export const SDK = which.sync('dotnet', { nothrow: true })
  ? Number.parseInt(xSync('dotnet', ['--version']).stdout) || 0
  : 0;

export const SETTINGS = `<Project><PropertyGroup>
  <TargetFramework>net${SDK}.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>
</PropertyGroup></Project>`;

/** `packages` are each `NAME@VERSION`, and `projects` each a folder beside this project's, named as its project is. */
export function csproj({ packages = [], projects = [], properties = '', items = '' } = {}) {
  const references = [
    ...packages.map((name) => `<PackageReference Include="${name.replace('@', '" Version="')}" />`),
    ...projects.map((name) => `<ProjectReference Include="..\\${name}\\${name}.csproj" />`),
  ];
  return `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>${properties}</PropertyGroup>
  <ItemGroup>${references.join('')}${items}</ItemGroup>
</Project>`;
}

/** Makes an assembly that stands for a package. */
export function compileLibrary(source, file) {
  const [, version, parent] = /(\S+) \[(.+)\]\s*$/.exec(xSync('dotnet', ['--list-sdks']).stdout);
  const [compiler, standard] = ['Roslyn/bincore/csc.dll', 'ref/netstandard.dll'].map((part) =>
    path.join(parent, version, part),
  );
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.txt`, source);
  const options = ['-target:library', '-optimize', `-reference:${standard}`, `-out:${file}`];
  xSync('dotnet', [compiler, ...options, `${file}.txt`], { throwOnError: true });
}

export const XUNIT = ['Microsoft.NET.Test.Sdk@18.12.0', 'xunit@2.9.3', 'xunit.runner.visualstudio@4.0.1'];

const xunit = {
  using: 'Xunit',
  suite: '',
  fact: '[Fact]',
  skipped: '[Fact(Skip = "later")]',
  rows: (...rows) => `[Theory]${rows.map((row) => `[InlineData(${row})]`).join('')}`,
  from: (member) => `[Theory][MemberData(nameof(${member}))]`,
  label: (text) => `[Trait("Requirement", "${text}")]`,
  same: 'Assert.Equal(wanted, got)',
};

/** How each framework spells the same tests. Two run on VSTest, and two on Microsoft.Testing.Platform. */
export const FRAMEWORKS = [
  { name: 'xUnit 2', space: 'Two', ...xunit, packages: XUNIT },
  {
    name: 'xUnit 3',
    space: 'Three',
    ...xunit,
    packages: ['xunit.v3@4.0.3'],
    properties: '<OutputType>Exe</OutputType>',
  },
  {
    name: 'NUnit',
    space: 'Nu',
    packages: [XUNIT[0], 'NUnit@5.0.0', 'NUnit3TestAdapter@6.3.1'],
    using: 'NUnit.Framework',
    suite: '',
    fact: '[Test]',
    skipped: '[Test, Ignore("later")]',
    rows: (...rows) => rows.map((row) => `[TestCase(${row})]`).join(''),
    from: (member) => `[TestCaseSource(nameof(${member}))]`,
    label: (text) => `[Category("${text}")]`,
    same: 'Assert.That(got, Is.EqualTo(wanted))',
  },
  {
    name: 'MSTest',
    space: 'Ms',
    packages: ['MSTest@4.5.3'],
    properties: '<OutputType>Exe</OutputType><EnableMSTestRunner>true</EnableMSTestRunner>',
    using: 'Microsoft.VisualStudio.TestTools.UnitTesting',
    suite: '[TestClass]',
    fact: '[TestMethod]',
    skipped: '[TestMethod, Ignore]',
    rows: (...rows) => `[TestMethod]${rows.map((row) => `[DataRow(${row})]`).join('')}`,
    from: (member) => `[TestMethod][DynamicData(nameof(${member}))]`,
    label: (text) => `[TestCategory("${text}")]`,
    same: 'Assert.AreEqual(wanted, got)',
  },
];

export const FRONT_END = {
  'web/package.json': { name: 'web', type: 'module', scripts: { test: 'vitest run' } },
  'web/node_modules/.keep': '',
  'web/src/price.ts': 'export const gross = (net: number): number => net * 2;\n',
  'web/src/price.test.ts':
    "import { expect, test } from 'vitest';\nimport { gross } from './price';\ntest('doubles', () => expect(gross(3)).toBe(6));\n",
};
