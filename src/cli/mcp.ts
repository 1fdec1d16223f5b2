import type { Subcommand } from './answer.ts';

export const mcpCommand: Subcommand = (program, choose) => {
  program
    .command('mcp')
    .description('serve these operations to an agent, over the Model Context Protocol')
    .option('--json', 'changes nothing: the protocol is JSON')
    .action(() =>
      choose(async (signal) => {
        await (await import('../mcp/server.ts')).serve(signal);
        return undefined;
      }),
    );
};
