import type { Assertion } from '../../../model/test-code.ts';
import { closest, field } from '../nodes.ts';
import type { Node } from '../syntax-tree.ts';
import type { Claim, Question } from './dialect.ts';
import type { Origins } from './origins.ts';

/** The values under an assertion, found by looking through whatever only asks a question about them. */
export interface Operands extends Pick<Assertion, 'form' | 'literal'> {
  nodes: Node[];
}

const OPERATORS: Record<string, Question['asks']> = {
  '==': 'equal',
  '!=': 'differ',
  '<': 'order',
  '<=': 'order',
  '>': 'order',
  '>=': 'order',
};
/** Values of which only the sign, or whether there are any, can be asserted. */
const SIGNED = /[cC]ompar|\bCmp\(|[cC]alls\b|[cC]allCount/;
const PLAIN_TEXT = /^@?["`]([^"`\\]+)["`]$/;

export function operatorOf(node: Node): string | undefined {
  return /^(?:binary|unary|prefix_unary)_expression$/.test(node.type)
    ? node.children.find(({ named }) => !named)?.type
    : undefined;
}

export function sidesOf(node: Node): Node[] {
  return [field(node, 'left')!, field(node, 'right')!];
}

export function operandsOf({ form, values }: Claim, origins: Origins): Operands {
  const { dialect, tree } = origins;
  const nodes: Node[] = [];
  let literal: string | undefined;
  let [isExact, isRelation] = [true, false];

  function take(expression: Node): void {
    const node = dialect.bare(expression);
    literal = PLAIN_TEXT.exec(origins.text(node))?.[1] ?? literal;
    if (!dialect.isLiteral(node)) nodes.push(expression);
  }

  /** Either side may be written first, and the one that the code under test gives is the subject. */
  function takeCompared(about: Node[]): void {
    const isExpected = (node: Node) => Number(!origins.originOf(node).callsForeign);
    about.toSorted((a, b) => isExpected(a) - isExpected(b)).forEach(take);
  }

  function questionOf(node: Node): Question | undefined {
    const asks = OPERATORS[operatorOf(node) ?? ''];
    return dialect.questionOf(node, tree) ?? (asks && { asks, about: sidesOf(node) });
  }

  /** A name that holds the answer to a question which was asked just before. */
  function declared(node: Node): Node {
    const value = origins.valueOf(node);
    const statement = closest(value, ({ type }) => /statement$|^short_var_declaration$/.test(type));
    const isNear = statement && /^[^\n]*\n?[^\n]*$/.test(tree.text.slice(statement.end, node.start).trim());
    return value && isNear && questionOf(dialect.bare(value)) ? dialect.bare(value) : node;
  }

  function look(expression: Node, holds: boolean): void {
    const node = declared(dialect.bare(expression));
    const operator = operatorOf(node);
    if (operator === '!') return look(node.children.at(-1)!, !holds);
    if (operator === '&&' || operator === '||') {
      isExact &&= holds === (operator === '&&');
      return sidesOf(node).forEach((side) => look(side, holds));
    }
    const question = questionOf(node);
    if (!question) return take(expression);
    const { asks, about } = question;
    const isEquality = asks === (holds ? 'equal' : 'differ');
    const inner = about.map((side) => declared(dialect.bare(side))).find((side) => questionOf(side));
    if (inner) return lookThrough(inner, about, isEquality);
    isExact &&= isEquality;
    isRelation ||= !isEquality && asks !== 'other' && !about.some((side) => origins.mayBeConstant(side));
    if (asks === 'other') about.forEach(take);
    else takeCompared(about);
  }

  /** For `(err != nil) == wanted`, `diff(a, b) == ""` and `abs(a - b) < margin`. */
  function lookThrough(inner: Node, sides: Node[], isEquality: boolean): void {
    const { asks, about } = questionOf(inner)!;
    const other = origins.text(sides.find((side) => dialect.isLiteral(dialect.bare(side))));
    if (/^(?:true|false)$/.test(other)) return look(inner, isEquality === (other === 'true'));
    // Where the test's data says which way the answer goes, that is what the test is about.
    isRelation ||= other === '' && operatorOf(inner) !== undefined;
    isExact &&= asks === 'differ' && !operatorOf(inner) && (isEquality || other !== '""');
    takeCompared(about);
  }

  if (typeof form === 'boolean') look(values[0]!, form);
  else if (form === 'exact' && values.some((value) => questionOf(dialect.bare(value)))) {
    const inner = values.map(dialect.bare).find(questionOf)!;
    lookThrough(inner, values, true);
  } else {
    if (form === 'exact') takeCompared(values);
    else values.forEach(take);
    if (form !== 'relation' && form !== 'loose') return { form, nodes, literal };
    isExact = false;
    isRelation = form === 'relation' && !values.some((value) => origins.mayBeConstant(value));
  }
  isRelation ||= nodes.some((node) => SIGNED.test(origins.text(node)));
  return { form: isExact ? 'exact' : isRelation ? 'relation' : 'loose', nodes, literal };
}
