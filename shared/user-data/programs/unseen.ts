import { posix } from 'node:path';
import { BOOTSTRAP, bootstrap } from '../joining/bootstrap.ts';
import { installRancher } from '../joining/rancher.ts';
import { suspect } from '../labels-and-taints.ts';
import { writtenFile } from '../machine/files.ts';
import type { Status } from '../machine/machine.ts';
import { SOURCED_UNSEEN } from '../machine/variables.ts';
import { type Host, type Program, print, type Streams } from '../shell/program.ts';
import { isLiteral, UNKNOWN } from '../unknown.ts';
import { noteStorage } from './storage.ts';

/** Programs that may set a node up in ways of their own. */
const PROVISIONER = /^(python[\d.]*|ruby|node|ansible.*|chef-.*|puppet|salt-.*|cfn-init|k0s|microk8s.*|.*\.(sh|py))$/;
const SYSTEM_PROGRAM = /^(\/usr)?\/s?bin\/[\w-]+$/;
/** These may name a flag or a file without changing anything. */
const HARMLESS =
  /^([ef]?grep|log\w*|info|warn\w*|ls|head|tail|wc|cut|tr|diff|stat|journalctl|ps|pgrep|which|cfn-signal|max-pods-calculator\.sh)$/;

/** A script that is downloaded, edited, or in another language. */
export function runUnseenScript(host: Host, script: string, args: readonly string[], streams: Streams): Status {
  const { machine, evidence } = host;
  const sources = machine.texts.sources(script);
  const distribution = /get\.(k3s|rke2)\.io|\b(k3s|rke2)[^\s]{0,80}install\.sh|install[-_](k3s|rke2)/.exec(sources);
  if (distribution && machine.texts.isOutput(script)) return installRancher(host, distribution[0], args);
  evidence.runsUnseenCode = true;
  evidence.note(suspect(machine.texts.sources([script, ...args].join('\n'))));
  print(machine, streams, machine.texts.output('', true));
  return undefined;
}

/** Unseen code in the script's own shell may also change its variables. */
export function sourceUnseen(host: Host, script: string): Status {
  const { variables, texts, work } = host.machine;
  const fork = texts.newFork();
  work.spend(variables.size * 10);
  for (const [name, value] of variables) {
    if (/^\w+$/.test(name) && name !== 'PWD' && name !== 'IFS')
      variables.set(name, texts.choice([value, UNKNOWN], fork));
  }
  variables.set(SOURCED_UNSEEN, 'yes');
  return runUnseenScript(host, script, [], {});
}

/** Any program that has no stand-in. It is trusted to leave the kubelet alone unless it is handed its settings. */
export const unknownProgram: Program = (host, args, streams, path) => {
  const { machine, evidence } = host;
  const name = posix.basename(path);
  if (streams.output) print(machine, streams, machine.texts.output([...args, streams.input ?? ''].join(' '), true));
  if (HARMLESS.test(name)) return undefined;
  // As in `retry 5 /etc/eks/bootstrap.sh ...`.
  const inner = args.indexOf(BOOTSTRAP);
  if (inner >= 0 && /retry|backoff/.test(name)) return host.command(args.slice(inner), streams);
  if (args.includes('--kubelet-extra-args') && (/bootstrap/.test(name) || !isLiteral(name)))
    return bootstrap(host, args, streams, path);

  const runsCode = PROVISIONER.test(name) || !isLiteral(name) || (path.includes('/') && !SYSTEM_PROGRAM.test(path));
  evidence.runsUnseenCode ||= runsCode;
  const files = runsCode ? args.map((arg) => writtenFile(machine, arg) ?? '') : [];
  evidence.note(suspect(machine.texts.sources([path, ...args, ...files, streams.input ?? ''].join(' '))));
  noteStorage(host, name, args);
  return undefined;
};
