import { applyPatch, type Patch, type Span } from '../../../model/mutant.ts';

/** A patch whose `file` is absolute. */
export interface Candidate extends Patch {
  /** The outermost function that holds it, or else its top-level statement. */
  scope: Span;
  /** The part of the scope in which no patch elsewhere can cause an error, as by leaving a name unused. */
  interior: Span;
}

export interface Complaint {
  /** Absolute. */
  file: string;
  offset: number;
  code: number;
  message: string;
}

/** The project with some files' texts replaced. */
export interface Checked {
  complaints(file: string): Complaint[];
  /** The type of the declaration around a place, as other code sees it. Absent if the compiler cannot say. */
  signatureAt?(file: string, offset: number): string | undefined;
}

export interface Compiler {
  /** The files whose errors count. Absolute. */
  reported: string[];
  read(file: string): string;
  check(texts: Map<string, string>): Checked;
}

/**
 * Gives the compiler's complaint for each patch that it rejects. To start a check costs far more than one function
 * does, so patches of different functions are checked together, and apart only where they could affect each other.
 */
export function rejections(compiler: Compiler, candidates: Candidate[]): Map<Candidate, string> {
  const original = compiler.check(new Map());
  const reported = new Set(compiler.reported);
  const rejected = new Map<Candidate, string>();

  function judge(batch: Candidate[]): void {
    if (batch.length === 0) return;
    const files = [...new Set(batch.map(({ file }) => file))];
    const patchesOf = (file: string) => batch.filter((patch) => patch.file === file).sort((a, b) => a.start - b.start);
    const texts = new Map(files.map((file) => [file, patchesOf(file).reduceRight(applyPatch, compiler.read(file))]));
    const checked = compiler.check(texts);

    // A patch that leaves its declaration's type alone can cause errors only in its own file.
    const retyping = batch.filter((patch) => {
      if (!checked.signatureAt) return false;
      const signature = checked.signatureAt(patch.file, patchedOffset(patchesOf(patch.file), patch));
      return signature === undefined || signature !== original.signatureAt!(patch.file, patch.start);
    });
    if (retyping.length > 0 && batch.length > 1) return separate(batch, retyping);

    const newIn = (file: string) =>
      reported.has(file)
        ? newComplaints(checked.complaints(file), patchesOf(file), () => original.complaints(file))
        : [];
    const complaints = files.flatMap(newIn);
    if (retyping.length > 0 || !checked.signatureAt) {
      for (const file of reported) if (complaints.length === 0 && !texts.has(file)) complaints.push(...newIn(file));
    }
    if (complaints.length === 0) return;
    if (batch.length === 1) return void rejected.set(batch[0]!, describe(complaints[0]!));

    const blamed = batch.filter((patch) => complaints.some((complaint) => holds(patch, complaint)));
    if (blamed.length === 0) {
      const half = batch.length >> 1;
      judge(batch.slice(0, half));
      judge(batch.slice(half));
    } else if (checked.signatureAt) {
      for (const patch of blamed) rejected.set(patch, describe(complaints.find((each) => holds(patch, each))!));
      const explained = complaints.every((complaint) => blamed.some((patch) => holds(patch, complaint)));
      if (!explained) judge(batch.filter((patch) => !blamed.includes(patch)));
    } else separate(batch, blamed);
  }

  function separate(batch: Candidate[], singles: Candidate[]): void {
    for (const patch of singles) judge([patch]);
    judge(batch.filter((patch) => !singles.includes(patch)));
  }

  for (const batch of disjointBatches(candidates)) judge(batch);
  return rejected;
}

function disjointBatches(candidates: Candidate[]): Candidate[][] {
  const overlap = (a: Candidate, b: Candidate) =>
    a.file === b.file && a.scope.start < b.scope.end && b.scope.start < a.scope.end;
  const batches: Candidate[][] = [];
  for (const candidate of candidates) {
    const free = batches.find((batch) => !batch.some((other) => overlap(candidate, other)));
    if (free) free.push(candidate);
    else batches.push([candidate]);
  }
  return batches;
}

const growth = ({ start, end, replacement }: Patch) => replacement.length - (end - start);

function patchedOffset(patches: Patch[], patch: Patch): number {
  return patches.reduce((offset, other) => (other.start < patch.start ? offset + growth(other) : offset), patch.start);
}

/** The part of the original text that became this place: a single point, or all that a patch replaced. */
function originOf(patches: Patch[], offset: number): Span {
  let shift = 0;
  for (const patch of patches) {
    if (offset < patch.start + shift) break;
    if (offset < patch.start + shift + patch.replacement.length) return patch;
    shift += growth(patch);
  }
  return { start: offset - shift, end: offset - shift };
}

/** Those that the original lacks, placed in the original. */
function newComplaints(complaints: Complaint[], patches: Patch[], existing: () => Complaint[]): Complaint[] {
  return complaints.flatMap((complaint) => {
    const { start, end } = originOf(patches, complaint.offset);
    const old = existing().some(({ code, offset }) => code === complaint.code && start <= offset && offset <= end);
    return old ? [] : [{ ...complaint, offset: start }];
  });
}

function holds({ file, interior }: Candidate, complaint: Complaint): boolean {
  return complaint.file === file && interior.start <= complaint.offset && complaint.offset < interior.end;
}

function describe({ code, message }: Complaint): string {
  return `TS${code}: ${message}`;
}
