import { type Argument, Command, type Option } from 'commander';
import { theoremkit } from './cli.js';

/** The commands as commander holds them, which says more than their help, such as which flags are required. */
export async function findCommands(): Promise<Command[]> {
  const { parseAsync } = Command.prototype;
  const commands: Command[] = [];
  Command.prototype.parseAsync = async function (this: Command) {
    commands.push(...withSubcommands(this));
    return this;
  };
  try {
    await theoremkit([]);
  } finally {
    Command.prototype.parseAsync = parseAsync;
  }
  return commands;
}

function withSubcommands(command: Command): Command[] {
  return [command, ...command.commands.toSorted((a, b) => (a.name() < b.name() ? -1 : 1)).flatMap(withSubcommands)];
}

/** As in `theoremkit evals probes`. */
export function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

export function describeCommands(commands: readonly Command[]): string {
  return commands
    .map((command) => {
      const words = [fullName(command), ...command.registeredArguments.map(describeArgument)];
      return [words.join(' '), ...command.options.map(describeFlag).toSorted()].join('\n  ');
    })
    .join('\n\n');
}

function describeArgument(argument: Argument): string {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return argument.required ? `<${name}>` : `[${name}]`;
}

/** Most choices and defaults belong to the libraries, and only the help states them, so it is included. */
function describeFlag({ flags, mandatory, argChoices, defaultValue, description }: Option): string {
  const facts = [
    mandatory && '[required]',
    argChoices && `[choices: ${argChoices.join(', ')}]`,
    defaultValue !== undefined && `[default: ${JSON.stringify(defaultValue)}]`,
  ];
  return `${[flags, ...facts.filter(Boolean)].join(' ')}: ${description}`;
}
