import { BOOTSTRAP } from '../joining/bootstrap.ts';
import { readFile } from '../machine/files.ts';
import { environment, exportVariable, setVariable } from '../machine/variables.ts';
import { optionValues, type Program } from '../shell/program.ts';

const shell: Program = (host, args, streams) => {
  const start = args.findIndex((arg, index) => !/^[-+]/.test(arg) && !/^[-+][a-z]*o$/.test(args[index - 1] ?? ''));
  const dashes = args.indexOf('--') + 1 || args.indexOf('-') + 1;
  const end = Math.min(start < 0 ? args.length : start, dashes || args.length);
  const has = (letter: string): boolean => args.slice(0, end).some((arg) => /^-\w+$/.test(arg) && arg.includes(letter));
  const [first, ...rest] = args.slice(end);
  if (has('n')) return undefined;
  if (has('c')) return host.spawn(first ?? '', rest.slice(1), streams);
  if (has('s') || first === undefined)
    return host.spawn(streams.input ?? '', args.slice(end), { output: streams.output });
  const isWritten = host.machine.files.has(first) || !first.startsWith('/');
  return isWritten && !first.endsWith(BOOTSTRAP)
    ? host.spawn(readFile(host.machine, first), rest, streams)
    : host.command([first, ...rest], streams);
};

/** A program that runs the rest of its words, after its options, assignments and `skipped` operands of its own. */
const wrapper =
  (skipped = 0): Program =>
  (host, args, streams, name) => {
    const { machine } = host;
    const isOwn = (arg: string, index: number): boolean =>
      /^(-|\w+=)/.test(arg) || /^-[ugnsk]$/.test(args[index - 1] ?? '');
    const start = args.findIndex((arg, index) => !isOwn(arg, index));
    const own = args.slice(0, start);
    if (start < 0 || (name === 'command' && own.length > 0)) return undefined;
    const isReset = name.endsWith('sudo') ? !own.some((arg) => /^-\w*E|^--preserve-env/.test(arg)) : own.includes('-i');
    const variables = isReset ? new Map([['PWD', machine.variables.get('PWD') ?? '/']]) : environment(machine);
    const status = machine.process(() => {
      for (const [, variable, value = ''] of own.map((arg) => /^(\w+)=(.*)/s.exec(arg) ?? [])) {
        if (!variable) continue;
        setVariable(machine, variable, value);
        exportVariable(machine, variable);
      }
      return host.command(args.slice(start + skipped), streams);
    }, variables);
    return name === 'exec' ? machine.leave('process', status) : status;
  };

const su: Program = (host, args, streams) => host.spawn(optionValues(args, '-c')[0] ?? streams.input ?? '');

export const LAUNCHERS: Record<string, Program> = {
  ...Object.fromEntries(['sh', 'bash', 'dash', 'zsh'].map((name) => [name, shell])),
  ...Object.fromEntries(
    ['sudo', 'env', 'exec', 'command', 'nohup', 'setsid', 'nice', 'stdbuf', 'systemd-run'].map((name) => [
      name,
      wrapper(),
    ]),
  ),
  timeout: wrapper(1),
  flock: wrapper(1),
  'cloud-init-per': wrapper(2),
  su,
};
