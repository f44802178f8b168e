import { changedGroup, changesOf } from '../../../shared/model/change.ts';
import { nodegroupOf, type WorkerGroup } from '../../../shared/model/worker-group.ts';
import { assess } from '../../../shared/rules/assess.ts';
import type { Settings } from '../../../shared/settings/schema.ts';
import { isWatched } from '../../../shared/sources/observe.ts';
import type { Autoscaler } from '../autoscaler/autoscaler.ts';
import { blockersIn } from '../autoscaler/blockers.ts';
import type { ModelNode } from '../fit/model-node.ts';
import type { Blocker } from '../group/blockers.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Node } from '../kube/objects.ts';
import { deliveredBy } from './delivered.ts';
import { nodeModels } from './node-models.ts';
import { templateModel } from './template-model.ts';

export interface World {
  cluster: Cluster;
  autoscaler: Autoscaler;
  settings: Settings;
  now: number;
}

/** A group, with every node that a pod is tried on. */
export interface Candidate {
  group: WorkerGroup;
  /** The name that people know it by. */
  title: string;
  template: ModelNode;
  /** Copies of its real nodes, which the autoscaler prefers. */
  copies: ModelNode[];
  /** The template once `fix` has run, if that would change the group. */
  afterFix?: ModelNode;
  /** What would really join, as far as AWS shows it. */
  delivered: ModelNode;
  blockers: Blocker[];
  unchecked: string[];
}

export function candidateOf(group: WorkerGroup, nodes: readonly Node[], world: World): Candidate {
  const { cluster, autoscaler, settings, now } = world;
  const template = templateModel(group, cluster, autoscaler);
  const changes = isWatched(group.asg, settings) ? changesOf(assess(group, { settings, now })) : [];
  const capacity =
    nodes[0]?.capacity ??
    new Map([...template.allocatable].map(([name, it]) => [name, name === 'cpu' ? it : it * 1000n]));
  return {
    group,
    title: nodegroupOf(group)?.name ?? group.asg.name,
    template,
    copies: nodeModels(nodes, template, world),
    afterFix: changes.length > 0 ? templateModel(changedGroup(group, changes), cluster, autoscaler) : undefined,
    delivered: deliveredBy(group, template, world),
    ...blockersIn(group, world, capacity),
  };
}
