declare module '*.css';

interface PrismToken {
  type: string;
  content: string | PrismToken | (string | PrismToken)[];
}

/** The highlighter that mutation-testing-elements brings. */
declare const Prism: {
  languages: Record<string, object> & { extend(base: string, changes: object): object };
  tokenize(text: string, grammar: object): (string | PrismToken)[];
};
