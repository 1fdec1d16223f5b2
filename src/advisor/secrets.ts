const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD)(?:_|$)/i;

/** Anything shorter is a placeholder, such as `ollama` or `postgres`, which code holds for reasons of its own. */
const shortestSecret = (name: string) => (name.endsWith('API_KEY') ? 7 : 12);

/** Returns a function that blanks out the secrets of an environment. A failing test or a service may echo one. */
export function concealer(env: Record<string, string | undefined>): (text: string) => string {
  const secrets = Object.entries(env)
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([name, value = '']) => ({ name, value: value.trim() }))
    .filter(({ name, value }) => value.length >= shortestSecret(name))
    .sort((a, b) => b.value.length - a.value.length);
  return (text) => secrets.reduce((rest, { name, value }) => rest.replaceAll(value, () => `[${name}]`), text);
}
