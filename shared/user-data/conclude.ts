import type { AmiFamily, NodeConfig } from '../model/node-config.ts';
import { combine, EMPTY_CONFIG, oneOf } from './combine.ts';
import { ANYTHING, mention, suspect, withoutComments } from './labels-and-taints.ts';
import type { Evidence, Starter } from './machine/evidence.ts';

const JOINERS: Starter[] = ['bootstrap', 'nodeadm', 'kubeadm', 'windows', 'bottlerocket', 'other'];

function isEmpty({ labels, taints, doubtfulLabels, doubtfulTaints, refusedLabels }: NodeConfig): boolean {
  const doubts = [doubtfulLabels, doubtfulTaints];
  return labels.size + taints.length === 0 && !refusedLabels && doubts.every((it) => it.keys.size === 0 && !it.anyKey);
}

/** Weighs the evidence for each kind of AMI. `text` gives all of the user data, unpacked. */
export function conclude(
  { starts, notes, runsUnseenCode, os }: Evidence,
  text: () => string,
): { config: NodeConfig; configOn: Record<AmiFamily, NodeConfig> } {
  const by = (starters: Starter[], runsShell = true): NodeConfig =>
    combine([
      oneOf(starts.filter((start) => starters.includes(start.by)).map(({ config }) => config)),
      ...notes.filter((note) => (note.by ? starters.includes(note.by) : runsShell)).map(({ config }) => config),
    ]);
  // Where the labels cannot be read, the GPU label's key anywhere may be one of them.
  const finish = (config: NodeConfig, ...more: NodeConfig[]): NodeConfig => {
    const all = combine([config, ...more]);
    return all.doubtfulLabels.anyKey ? combine([all, mention(withoutComments(text()))]) : all;
  };

  const isSeenToJoin = starts.some((start) => JOINERS.includes(start.by));
  const seen = by(isSeenToJoin ? JOINERS : [...JOINERS, 'image']);
  // With no start in sight, unseen code may make one, or text that was not followed may name the settings.
  const unseen = isSeenToJoin
    ? EMPTY_CONFIG
    : runsUnseenCode
      ? ANYTHING
      : isEmpty(seen)
        ? suspect(text())
        : EMPTY_CONFIG;
  return {
    config: finish(seen, unseen, { ...EMPTY_CONFIG, os }),
    configOn: {
      al2: finish(by(['bootstrap', 'eks-bootstrap'])),
      al2023: finish(by(['nodeadm', 'eks-nodeadm'])),
      bottlerocket: finish(by(['bottlerocket'], false)),
      windows: finish(by(['windows', 'eks-windows'], false)),
    },
  };
}
