import { posix } from 'node:path';
import { findFiles, readFile, writtenFile } from '../machine/files.ts';
import type { Status } from '../machine/machine.ts';
import { exportVariable, setVariable } from '../machine/variables.ts';
import type { Host } from '../shell/program.ts';
import { UNKNOWN } from '../unknown.ts';
import { readable } from './settings-files.ts';

const UNIT_FOLDER = /^(\/etc|\/run|\/lib|\/usr(\/local)?\/lib)\/systemd\/system\//;
/** An environment file that is optional, or is there for a proxy's sake, holds only what the user data puts in it. */
const MAY_BE_ABSENT = /^-|^\/etc\/environment$|proxy/;

function unquote(text: string): string {
  return text.replace(
    /"((?:[^"\\]|\\.)*)"|'([^']*)'/g,
    (_, double, single) => single ?? double.replace(/\\(.)/g, '$1'),
  );
}

function split(text: string): string[] {
  return text.match(/(?:"(?:[^"\\]|\\.){0,9999}"|'[^']*'|\S)+/g)?.map(unquote) ?? [];
}

/** The `name=value` lines of a unit or an environment file. */
function settings(text: string): [name: string, value: string][] {
  const lines = text.replace(/^[ \t]*[#;].*\n?/gm, '').replaceAll('\\\n', ' ');
  return [...lines.matchAll(/^[ \t]*(\w+)[ \t]*=(.*)/gm)].map(([, name = '', value = '']) => [name, value.trim()]);
}

/** An empty value clears the list so far. */
function valuesOf(unit: [string, string][], setting: string): string[] {
  const values = unit.filter(([name]) => name === setting).map(([, value]) => value);
  return values.slice(values.lastIndexOf('') + 1);
}

/** The unit's file and then its drop-ins, as far as the user data wrote them. */
export function unitFiles({ machine }: Host, unit: string): { main?: string; dropIns: string[] } {
  const paths = findFiles(machine, (path) => UNIT_FOLDER.test(path));
  const isDropIn = (path: string): boolean => posix.dirname(path).endsWith(`/${unit}.d`) && path.endsWith('.conf');
  const main = paths.find((path) => posix.basename(path) === unit);
  return { main: main && readFile(machine, main), dropIns: paths.filter(isDropIn).map((it) => readFile(machine, it)) };
}

/** Follows a service's commands. `stock` is the unit that the image has. */
export function startUnit(host: Host, name: string, stock = ''): Status {
  const { machine } = host;
  const { main = '', dropIns } = unitFiles(host, name);
  return machine.forEach([main, ...dropIns], (texts) => {
    const [own, ...rest] = texts.map((text) => readable(host, text));
    const unit = [own || stock, ...rest].flatMap(settings);
    const files = valuesOf(unit, 'EnvironmentFile').map((path) =>
      MAY_BE_ABSENT.test(path) ? (writtenFile(machine, path.replace(/^-/, '')) ?? '') : readFile(machine, path),
    );
    return machine.forEach(files, (contents) => {
      const variables = new Map([
        ...valuesOf(unit, 'Environment')
          .flatMap(split)
          .map((pair) => [pair.split('=', 1).join(), pair.slice(pair.indexOf('=') + 1)] as const),
        ...contents
          .flatMap((text) => settings(name === 'kubelet.service' ? readable(host, text) : text))
          .map(([key, value]) => [key, /^["']/.test(value) ? unquote(value) : value] as const),
      ]);
      return machine.process(() => runCommands(host, unit, variables), new Map());
    });
  });
}

function runCommands(host: Host, unit: [string, string][], variables: Map<string, string>): Status {
  const { machine } = host;
  for (const [name, value] of variables) {
    setVariable(machine, name, value);
    exportVariable(machine, name);
  }
  const expand = (word: string): string[] =>
    /^\$\w+$/.test(word)
      ? split(machine.work.on(variables.get(word.slice(1)) ?? ''))
      : [
          word.replace(/\$\$|\$\{(\w+)\}/g, (_, name) =>
            name ? machine.work.on(variables.get(name) ?? UNKNOWN) : '$',
          ),
        ];
  for (const line of ['ExecStartPre', 'ExecStart', 'ExecStartPost'].flatMap((setting) => valuesOf(unit, setting)))
    machine.process(() => host.command(split(line.replace(/^[-+!]+/, '')).flatMap(expand)));
  return undefined;
}
