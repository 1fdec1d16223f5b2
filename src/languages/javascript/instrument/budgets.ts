import type { Node } from 'oxc-parser';
import { afterDirectives } from '../mutators/statements.ts';
import type { Path } from '../paths.ts';
import { bare, dottedName, type AnyFunction } from '../syntax.ts';
import { wrap, type Edit } from '../../common/edits.ts';
import { Layer } from './layers.ts';
import { BOARD, boardAt, canRunBeforeHeader, LOADED_BOARD } from './header.ts';

export function countCalls(path: Path<AnyFunction>): Edit[] {
  const { body } = path.node;
  if (!body) return [];
  const step = `${canRunBeforeHeader(path) ? LOADED_BOARD : boardAt(path)}.step()`;
  return body.type === 'BlockStatement'
    ? [wrap(afterDirectives(body), `${step};`, '', Layer.prologue)]
    : [wrap(body, `(${step},`, ')', Layer.step)];
}

/** Code that reads an operand again without effects. A mutant may have removed the guard of a member, hence `?.`. */
function reading(expression: Node): string | undefined {
  const node = bare(expression);
  switch (node.type) {
    case 'Identifier':
    case 'ThisExpression':
      return dottedName(node);
    case 'Literal':
      return typeof node.value === 'number' || typeof node.value === 'bigint' ? `(${node.raw})` : undefined;
    case 'UpdateExpression':
      return reading(node.argument);
    case 'UnaryExpression': {
      const value = node.operator === '-' && reading(node.argument);
      return value ? `(-${value})` : undefined;
    }
    case 'MemberExpression': {
      const object = reading(node.object);
      const key = node.computed ? reading(node.property) : node.property.name;
      if (!object || !key) return undefined;
      // TypeScript erases a constant enum, and fills in its members only where they are written plainly.
      if (/^[A-Z]\w*$/.test(object) && !node.computed && node.property.type === 'Identifier') return `${object}.${key}`;
      return `${object}?.${node.computed ? `[${key}]` : node.property.type === 'PrivateIdentifier' ? `#${key}` : key}`;
    }
    case 'BinaryExpression': {
      const [left, right] = [reading(node.left), reading(node.right)];
      return left && right && /^(?:[-+*/]|<<|>>>?)$/.test(node.operator)
        ? `(${left}${node.operator}${right})`
        : undefined;
    }
    default:
      return undefined;
  }
}

function conjuncts(test: Node): Node[] {
  const node = bare(test);
  return node.type === 'LogicalExpression' && node.operator === '&&'
    ? [...conjuncts(node.left), ...conjuncts(node.right)]
    : [node];
}

function orderedBounds(node: Node): string | undefined {
  if (node.type !== 'BinaryExpression' || !/^[<>]=?$/.test(node.operator)) return undefined;
  const [left, right] = [reading(node.left), reading(node.right)];
  return left && right && (node.operator.startsWith('<') ? `${left},${right}` : `${right},${left}`);
}

function unorderedBounds(node: Node): string | undefined {
  if (node.type !== 'BinaryExpression' || !node.operator.startsWith('!=')) {
    const value = reading(node);
    return value && `0,${value}`;
  }
  const [left, right] = [reading(node.left), reading(node.right)];
  if (!left || !right || left === 'undefined' || right === 'undefined') return undefined;
  return `...((l,r)=>typeof l=="number"&&typeof r=="number"?l<r?[l,r]:[r,l]:[])(${left},${right})`;
}

/** The last arguments of `spin`: two values such that the loop runs while the first is below the second. */
function bounds(loop: Node): string {
  const parts = 'test' in loop && loop.test ? conjuncts(loop.test) : [];
  const found = [...parts.map(orderedBounds), ...parts.map(unorderedBounds)].find(Boolean);
  return found ? `,${found}` : '';
}

export function countTurns(path: Path, body: Node, number: number): Edit[] {
  let labelled = path;
  while (labelled.parent.node.type === 'LabeledStatement') labelled = labelled.parent;
  // Each loop's own block shadows the counter of the loop around it.
  const turn = `${BOARD}n`;
  return [
    wrap(labelled.node, `{let ${turn}=0;`, '}', Layer.loop),
    wrap(body, `{++${turn}>${BOARD}.turns&&${BOARD}.spin(${number},${turn}${bounds(path.node)});`, '}', Layer.turn),
  ];
}
