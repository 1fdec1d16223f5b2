import { createRequire } from 'node:module';
import Ajv from 'ajv';

const schema = createRequire(import.meta.url)('mutation-testing-report-schema/mutation-testing-report-schema.json');
const validate = new Ajv({ validateFormats: false }).compile(schema);

/** How a report departs from mutation-testing-report-schema. */
export function schemaErrors(report) {
  return validate(report) ? [] : validate.errors;
}
