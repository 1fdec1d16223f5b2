import type { Progress } from '../model/result.ts';

export async function withProgress<Result>(
  work: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const { StatusLine } = await import('./status-line.ts');
  const line = new StatusLine(process.stderr);
  return work((progress) => line.show(progress)).finally(() => line.close());
}
