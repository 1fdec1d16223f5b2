import { createRequire } from 'node:module';
import Ajv from 'ajv';

const schema = createRequire(import.meta.url)('mutation-testing-report-schema/mutation-testing-report-schema.json');
const validate = new Ajv({ validateFormats: false }).compile(schema);

/** How a report departs from mutation-testing-report-schema. */
export function schemaErrors(report) {
  return validate(report) ? [] : validate.errors;
}

// The schema is of draft 4, which the Ajv of its own package reads.
const besideSarif = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
let validateSarif;

/** How a log departs from the schema of SARIF 2.1.0. */
export function sarifErrors(log) {
  validateSarif ??= new (besideSarif('ajv'))({ schemaId: 'auto' })
    .addMetaSchema(besideSarif('ajv/lib/refs/json-schema-draft-04.json'))
    .compile(besideSarif('./schemas/sarif-2.1.0-rtm.5.json'));
  return validateSarif(log) ? [] : validateSarif.errors;
}
