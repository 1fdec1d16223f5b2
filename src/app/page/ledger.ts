import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '../../model/problem.ts';
import type { Ledger, Material } from '../../reports/html/material.ts';
import { loadConfig } from '../config/load.ts';
import type { Place } from '../detect/place.ts';
import { openBooks, type Books } from '../requirements/books.ts';
import { hasLedger } from '../requirements/ledger.ts';
import { readReceipts, receiptFile } from '../requirements/receipts.ts';
import { RECEIPTS_FOLDER } from '../sources/conventions.ts';
import { driftIn } from '../requirements/status.ts';

/** What `status` says, with the receipts. A fault in the ledger or the configuration costs the page only this part. */
export async function ledgerIn(place: Place): Promise<Material['ledger']> {
  try {
    const { config } = await loadConfig(place.folder);
    const isKept =
      hasLedger(place.folder, config.requirements) || fs.existsSync(path.join(place.folder, RECEIPTS_FOLDER));
    return isKept ? withReceipts(await openBooks({ place, config })) : undefined;
  } catch (error) {
    if (error instanceof Problem) return { message: error.message, remedy: error.remedy };
    throw error;
  }
}

function withReceipts(books: Books): Ledger {
  const recorded = readReceipts(books);
  const requirements = recorded.map(({ judgement, receipt }) => {
    if (!receipt) return judgement;
    const { time, version, digest, state, inputs } = receipt;
    const size = inputs === 'all' ? inputs : inputs.length;
    return { ...judgement, receipt: { file: receiptFile(judgement.id), time, version, digest, state, inputs: size } };
  });
  return { requirements, drift: driftIn(books, recorded) };
}
