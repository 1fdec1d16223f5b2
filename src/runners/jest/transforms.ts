import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../../host/paths.ts';
import type { Transformer, TransformOptions, TransformResult } from './api.ts';

const JOURNAL = 'transformed.jsonl';

/** A file that some worker has had transformed. */
export interface Transformed {
  file: string;
  /** It was transformed as an ES module, and synchronously. */
  syncModule: boolean;
}

interface Slot {
  found?: TransformResult;
  store(result: TransformResult, sync: boolean): void;
}

/** Remembers what a transformer makes of each file, without Jest's look at the file's date on every import. */
export function remembering(transformer: Transformer, onUse: (file: string) => void): Transformer {
  const results = new Map<string, { source: string; result: TransformResult }>();
  const outer = cached(transformer, (file, options, source) => {
    onUse(file);
    const key = variant(options) + file;
    const known = results.get(key);
    return {
      found: known?.source === source ? known.result : undefined,
      store: (result) => results.set(key, { source, result }),
    };
  });
  outer.transformJson = (file, options, source) => (onUse(file), transformer.transformJson(file, options, source));
  return outer;
}

/**
 * Lets a worker use what one in another lane has transformed. Jest's own cache cannot, since its keys hold absolute
 * paths, and merely to compute a key it loads Babel's presets or starts TypeScript's language service.
 */
export function sharing(transformer: Transformer, folder: string, laneFolder: string): Transformer {
  fs.mkdirSync(folder, { recursive: true });
  return cached(transformer, (absolute, options, source) => {
    const file = isInside(laneFolder, absolute) ? path.relative(laneFolder, absolute) : absolute;
    const digest = createHash('sha1').update(`${variant(options)}${file}\0`);
    const entry = path.join(folder, digest.update(source).digest('hex'));
    return {
      found: fs.existsSync(entry) ? JSON.parse(fs.readFileSync(entry, 'utf8')) : undefined,
      store({ code, sourceMapPath }, sync) {
        if (code === source) return;
        const transformed: Transformed = { file, syncModule: sync && options.supportsStaticESM };
        fs.appendFileSync(path.join(folder, JOURNAL), `${JSON.stringify(transformed)}\n`);
        // Code that names its own lane, as JSX in development mode does, is right only there.
        if (code.includes(JSON.stringify(laneFolder).slice(1, -1))) return;
        const draft = `${entry}.${process.pid}`;
        fs.writeFileSync(draft, JSON.stringify({ code, sourceMapPath }));
        try {
          fs.renameSync(draft, entry);
        } catch {
          // Another worker was first, and Windows replaces no file that is being read.
        }
      },
    };
  });
}

/** What has passed through `sharing` in any lane, with the paths that it has in this one. */
export function transformedSoFar(folder: string, laneFolder: string): Transformed[] {
  const journal = path.join(folder, JOURNAL);
  const lines = fs.existsSync(journal) ? fs.readFileSync(journal, 'utf8').trimEnd().split('\n') : [];
  return lines
    .map((line): Transformed => JSON.parse(line))
    .map((each) => ({ ...each, file: path.resolve(laneFolder, each.file) }));
}

function variant({ supportsStaticESM, supportsDynamicImport }: TransformOptions): string {
  return supportsStaticESM ? 'module:' : supportsDynamicImport ? 'dynamic:' : 'script:';
}

function cached(inner: Transformer, slotFor: (file: string, options: TransformOptions, source: string) => Slot) {
  const stored = (slot: Slot, result: TransformResult, sync: boolean) => (slot.store(result, sync), result);
  const outer: Transformer = Object.create(inner);
  outer.transform = (file, options, source) => {
    const slot = slotFor(file, options, source);
    return slot.found ?? stored(slot, inner.transform(file, options, source), true);
  };
  outer.transformAsync = async (file, options, source) => {
    const slot = slotFor(file, options, source);
    return slot.found ?? stored(slot, await inner.transformAsync(file, options, source), false);
  };
  return outer;
}
