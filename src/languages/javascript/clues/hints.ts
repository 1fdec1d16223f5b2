import type { Hints } from '../../../model/cause.ts';
import type { Mutant, Span } from '../../../model/mutant.ts';
import type { Path, Tree } from '../paths.ts';
import { boundNames, firstFrom, isFunction, keyName } from '../syntax.ts';
import { samplesOf } from './samples.ts';

const LARGEST_RING = 60;
const LONGEST_TEXT = 40;
const SAMPLES = { own: 8, other: 3 };

interface Material {
  start: number;
  values?: (string | number)[];
  key?: string | undefined;
  /** A name that may stand for a constant. */
  name?: string;
}

function materialOf({ node, key, parent }: Path): Omit<Material, 'start'> | undefined {
  switch (node.type) {
    case 'Literal': {
      if ('regex' in node) return { values: samplesOf(node.raw!, SAMPLES.other) };
      const { value } = node;
      if (typeof value !== 'number') return typeof value === 'string' ? { values: [value] } : undefined;
      return { values: [parent.node.type === 'UnaryExpression' && parent.node.operator === '-' ? -value : value] };
    }
    case 'TemplateElement':
      return { values: [node.value.cooked ?? ''] };
    case 'Property': {
      const name = keyName(node);
      // The keys of a table are what it is looked up by.
      return parent.node.type === 'ObjectPattern' ? { key: name } : { values: name ? [name] : [] };
    }
    case 'Identifier':
      if (node.name === 'isArray') return { values: ['object'] };
      if (key !== 'property') return { name: node.name };
      return parent.key === 'callee' || node.name === 'length' ? undefined : { key: node.name };
    default:
      return undefined;
  }
}

/** Makes a function that gathers the literals and field names around a mutant: of its statement, function and file. */
export function hintFinder(tree: Tree): (mutant: Mutant, uses: Path[]) => Hints {
  const materials: Material[] = [];
  const constants = new Map<string, Span>();
  for (const path of tree.paths) {
    const { node } = path;
    const material = materialOf(path);
    if (material) materials.push({ start: node.start, ...material });
    if (node.type === 'VariableDeclarator' && node.init && !path.owner && !isFunction(node.init))
      for (const name of boundNames(node.id)) constants.set(name, node.init);
  }
  materials.sort((a, b) => a.start - b.start);
  const within = ({ start, end }: Span) => materials.slice(firstFrom(materials, start), firstFrom(materials, end));

  function ring(spans: Span[], around: number, first: (string | number)[] = []) {
    const direct = spans.flatMap(within).sort((a, b) => Math.abs(a.start - around) - Math.abs(b.start - around));
    const named = new Set(direct.flatMap(({ name }) => (name && constants.get(name)) || []));
    const all = [...direct, ...[...named].flatMap(within)];
    const values = [...first, ...all.flatMap((material) => material.values ?? [])].filter((value) =>
      typeof value === 'number' ? Number.isFinite(value) : value.length <= LONGEST_TEXT,
    );
    return {
      values: [...new Set(values)].slice(0, LARGEST_RING),
      keys: [...new Set(all.flatMap(({ key }) => key ?? []))].slice(0, LARGEST_RING),
    };
  }

  return (mutant, uses) => {
    const { start, end, replacement, family, statement } = mutant;
    const patterns = family === 'Regex' ? [tree.text.slice(start, end), replacement] : [];
    const own = patterns.flatMap((pattern) => samplesOf(pattern, SAMPLES.own));
    const functions = uses.flatMap(({ owner }) => (owner ? [owner.node, owner.owner?.node ?? owner.node] : []));
    const rings = [
      ring([statement], start, own),
      ring([statement, ...new Set(functions)], uses.at(-1)?.node.start ?? start),
      ring([tree], start),
    ];
    return {
      values: rings.map(({ values }) => values),
      keys: rings.map(({ keys }) => keys),
      movesLimit: family === 'EqualityOperator' || family === 'NumberLiteral',
    };
  };
}
