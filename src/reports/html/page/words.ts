export function placeName({ file, line }: { file?: string; line?: number }): string {
  return line ? `${file}:${line}` : (file ?? '');
}

export function when(time: number | string): string {
  return new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
}

export const capitalised = (text: string) => text.replace(/^[a-z]/, (letter) => letter.toUpperCase());
