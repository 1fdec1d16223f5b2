import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { xSync } from 'tinyexec';
import which from 'which';

/** redcheck's families that make what gremlins makes by default. */
export const GREMLINS_FAMILIES = 'ArithmeticOperator,EqualityOperator,UnaryOperator,UpdateOperator';

const STATUSES = {
  KILLED: 'Killed',
  LIVED: 'Survived',
  'NOT COVERED': 'NoCoverage',
  'TIMED OUT': 'Timeout',
  'NOT VIABLE': 'CompileError',
};
const SWAPS = {
  ARITHMETIC_BASE: { '+': '-', '-': '+', '*': '/', '/': '*', '%': '*' },
  CONDITIONALS_BOUNDARY: { '>=': '>', '>': '>=', '<=': '<', '<': '<=' },
  CONDITIONALS_NEGATION: { '==': '!=', '!=': '==', '>=': '<', '>': '<=', '<=': '>', '<': '>=' },
  INCREMENT_DECREMENT: { '++': '--', '--': '++' },
  INVERT_NEGATIVES: { '-': '+' },
};

/** Its report names only an operator's place, in bytes, and the kind of change. */
function asMutant(source, { type, status, line, column }) {
  const bytes = Buffer.from(source.split('\n')[line - 1]);
  const [before, after] = [bytes.subarray(0, column - 1), bytes.subarray(column - 1)].map(String);
  const operator = Object.keys(SWAPS[type]).find((known) => after.startsWith(known));
  const at = (offset) => ({ line, column: before.length + 1 + offset });
  const location = { start: at(0), end: at(operator.length) };
  return { mutatorName: type, location, replacement: SWAPS[type][operator], status: STATUSES[status] };
}

export const gremlins = {
  runners: ['go test'],
  peer: true,
  report: 'gremlins.json',
  prepare({ workers }) {
    const command = which.sync('gremlins', { nothrow: true });
    if (!command) throw new Error('gremlins is not on the PATH. Install it, or leave it out with --tools.');
    const version = /version (\S+)/.exec(xSync(command, ['--version']).stdout)[1];
    return { version, command, args: ['unleash', '--workers', `${workers}`, '--output', 'gremlins.json'] };
  },
  /** In the shape of mutation-testing-report-schema. */
  convert(report, folder) {
    const files = report.files.map(({ file_name: file, mutations }) => {
      const source = readFileSync(join(folder, file), 'utf8');
      return [file, { source, mutants: mutations.map((mutation) => asMutant(source, mutation)) }];
    });
    return { files: Object.fromEntries(files) };
  },
};
