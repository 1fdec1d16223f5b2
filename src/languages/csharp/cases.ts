import path from 'node:path';
import type { CaseTable, CaseWriter, TestSetting } from '../../model/cases.ts';
import type { ProjectFiles } from '../../model/chart.ts';
import {
  comment,
  FILL_IN_OUTCOME,
  FROM_THE_RULE,
  identifierOf,
  indented,
  limitsOf,
  literal,
  signatureFinder,
  spaced,
} from '../common/cases.ts';
import { parse } from './parse.ts';
import { projectHolding } from './projects.ts';
import { symbolOf } from './syntax.ts';

const { dirname, join } = path.posix;

interface Framework {
  namespace: string;
  /** Matches a test or a project file that uses it. */
  sign: RegExp;
  /** The attributes of the class, of a method with rows, and of a row. */
  onClass(id: string): string[];
  onMethod: string[];
  row: string;
  equal(expected: string, actual: string): string;
  holds(condition: string, message: string): string;
}

const FRAMEWORKS: Framework[] = [
  {
    namespace: 'Xunit',
    sign: /\[(?:Fact|InlineData)\b|\busing Xunit\b|"xunit/i,
    onClass: (id) => [`[Trait("Requirement", ${id})]`],
    onMethod: ['[Theory]'],
    row: 'InlineData',
    equal: (expected, actual) => `Assert.Equal(${expected}, ${actual});`,
    holds: (condition, message) => `Assert.True(${condition}, ${message});`,
  },
  {
    namespace: 'NUnit.Framework',
    sign: /\[Test(?:Case|Fixture)?[\](,]|\busing NUnit\b|"NUnit/i,
    onClass: (id) => [`[Property("Requirement", ${id})]`],
    onMethod: [],
    row: 'TestCase',
    equal: (expected, actual) => `Assert.That(${actual}, Is.EqualTo(${expected}));`,
    holds: (condition, message) => `Assert.That(${condition}, Is.True, ${message});`,
  },
  {
    namespace: 'Microsoft.VisualStudio.TestTools.UnitTesting',
    sign: /\[Test(?:Class|Method)\b|"MSTest/i,
    onClass: (id) => ['[TestClass]', `[TestCategory(${id})]`],
    onMethod: ['[TestMethod]'],
    row: 'DataRow',
    equal: (expected, actual) => `Assert.AreEqual(${expected}, ${actual});`,
    holds: (condition, message) => `Assert.IsTrue(${condition}, ${message});`,
  },
];

const frameworkIn = (text = '') => FRAMEWORKS.find(({ sign }) => sign.test(text));
const nested = (lines: string[]) => ['{', ...indented(lines, '    '), '}'];

function blank(note: string, result: string, name: string, parameter: string): string[] {
  const given = parameter.split(' ')[1];
  return [
    comment(note),
    `private static ${result} ${name}(${parameter})`,
    ...nested([`throw new System.NotImplementedException($"Fill in ${name}(): call the code with {${given}}.");`]),
  ];
}

function testOf(table: CaseTable, { file, neighbour, project }: TestSetting): string {
  const { id, rule, examples } = table;
  const manifest = projectHolding(file, project.list());
  const framework = frameworkIn(manifest && project.read(manifest)) ?? frameworkIn(neighbour?.text) ?? FRAMEWORKS[0]!;
  const method = (head: string, rows: string[][], body: string[]) => [
    ...framework.onMethod,
    ...rows.map((cells) => `[${framework.row}(${cells.join(', ')})]`),
    `public void ${head}`,
    ...nested(body),
  ];
  const parts = limitsOf(table).map(({ limit, rows, suffix, note, isWhole }) => {
    const [name, parameter] = [`RuleApplies${suffix}`, `${isWhole ? 'int' : 'double'} value`];
    const title = identifierOf(`is ${limit.replace(/(?<=\d)\.(?=\d)/g, ' point ').replace(/(?<=\d),(?=\d)/g, '')}`);
    return {
      blank: blank(note, 'bool', name, parameter),
      method: method(
        `${title}${suffix && `Limit${suffix}`}(${parameter}, bool applies)`,
        rows.map(({ value, applies }) => [isWhole ? `${value}` : `${value}d`, `${applies}`]),
        [framework.equal('applies', `${name}(value)`)],
      ),
    };
  });
  if (examples.length > 0) {
    parts.push({
      blank: blank(`${FILL_IN_OUTCOME} The input is JSON.`, 'object', 'OutcomeOf', 'string input'),
      method: method(
        'GivesTheStatedOutcome(string why, string input, string expected)',
        examples.map(({ why, input, expected }) => [why, JSON.stringify(input), JSON.stringify(expected)].map(literal)),
        [
          'var outcome = JsonSerializer.SerializeToNode(OutcomeOf(input), new JsonSerializerOptions(JsonSerializerDefaults.Web));',
          framework.holds(
            'JsonNode.DeepEquals(JsonNode.Parse(expected), outcome)',
            '$"{why}: got {outcome}, expected {expected}"',
          ),
        ],
      ),
    });
  }
  const usings = [...(examples.length > 0 ? ['System.Text.Json', 'System.Text.Json.Nodes'] : []), framework.namespace];
  const type = [
    comment(`[${id}] ${rule.slice(0, 300)}`),
    comment(FROM_THE_RULE),
    ...framework.onClass(literal(id)),
    `public class ${identifierOf(id)}CasesTests`,
    ...nested(spaced([...parts.map((part) => part.blank), ...parts.map((part) => part.method)])),
  ];
  const [, space = 'Requirements', isForFile] =
    /^\uFEFF?\s*namespace\s+([\p{L}\d_.]+)\s*(;)?/mu.exec(neighbour?.text ?? '') ?? [];
  const body = isForFile ? [`namespace ${space};`, '', ...type] : [`namespace ${space}`, ...nested(type)];
  return `${spaced([usings.map((used) => `using ${used};`), body]).join('\n')}\n`;
}

const testProject = ({ list, read }: ProjectFiles) =>
  list().find((file) => file.endsWith('.csproj') && frameworkIn(read(file)));

export const caseWriter: CaseWriter = {
  runners: ['dotnet test'],
  signature: signatureFinder(parse, {
    namesOf: (node, tree) => (node.type === 'method_declaration' ? symbolOf(tree, node).split('.') : undefined),
    concealed(node) {
      if (node.field === 'body' || node.type === 'attribute_list' || node.type.startsWith('preproc_')) return '';
      const siblings = node.parent?.type === 'parameter' ? node.parent.children : [];
      return siblings[siblings.indexOf(node) - 1]?.type === '=' ? '…' : undefined;
    },
  }),
  testFile: (name, neighbour, project) =>
    join(dirname(neighbour ?? testProject(project) ?? '.'), `${identifierOf(name)}CasesTests.cs`),
  test: testOf,
};
