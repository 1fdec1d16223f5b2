import type { Commented } from '../common/ignore-comments.ts';
import { lineAround } from '../common/text.ts';
import type { Tree } from './paths.ts';
import { nextToken } from './syntax.ts';

/** In JSX, a comment's own braces are no code. */
export function commentsOf({ text, end, comments, paths }: Tree): Commented {
  return {
    text,
    end,
    comments,
    standsAlone(comment) {
      const before = text.slice(lineAround(text, comment.start).start, comment.start).trim();
      return before === '' || (before === '{' && text[comment.end] === '}');
    },
    codeAfter(comment) {
      const next = nextToken(text, comment.end);
      return text[comment.start - 1] === '{' && text[next] === '}' ? nextToken(text, next + 1) : next;
    },
    // Parents come after their children.
    endOfCodeAt: (start) => paths.findLast(({ node }) => node.start === start)?.node.end,
  };
}
