import { codebaseOf } from '../../../src/checks/requirements/codebase.ts';
import { charter } from '../../../src/languages/javascript/chart/charter.ts';
import { outlineOf } from '../../../src/languages/javascript/outline.ts';

export function codebaseFrom(files) {
  const read = (file) => files[file];
  const javascript = charter(read);
  return codebaseOf(read, () => javascript, outlineOf);
}
