import fs from 'node:fs';
import { distFile } from '../../host/install.ts';
import { pageOf } from '../../reports/html/contents.ts';
import type { Part } from '../../reports/html/data.ts';
import { htmlDocument } from '../../reports/html/document.ts';
import type { Place } from '../detect/place.ts';
import type { Remembered } from '../last.ts';
import { gather } from './gather.ts';

const asset = (name: string) => fs.readFileSync(distFile(`assets/${name}`), 'utf8');

/** The HTML report, and how each of its parts stands. Nothing if no command has left anything to show. */
export async function drawPage(
  place: Place,
  last: Remembered | undefined,
): Promise<{ document: string; parts: Part[] } | undefined> {
  const material = await gather(place, last);
  const page = pageOf(material);
  const parts = Object.values(page.parts);
  if (!material.gate && !material.shard && parts.every(({ time }) => time === undefined)) return undefined;
  const scripts = [asset('mutation-testing-elements/mutation-test-elements.js'), asset('page/main.js')];
  return { document: htmlDocument(page, { scripts, style: asset('page/main.css') }), parts };
}
