const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;
/** Anything shorter is a placeholder or a setting, and is likely to occur in code by chance. */
const SHORTEST_SECRET = 10;

/** Returns a function that blanks out the secrets of an environment. A failing test or a service may echo one. */
export function concealer(env: Record<string, string | undefined>): (text: string) => string {
  const secrets = Object.entries(env)
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([name, value = '']) => ({ name, value: value.trim() }))
    .filter(({ value }) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.value.length - a.value.length);
  return (text) => secrets.reduce((rest, { name, value }) => rest.replaceAll(value, () => `[${name}]`), text);
}
