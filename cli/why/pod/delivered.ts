import { isStartupTaint } from '../../../shared/model/startup-taints.ts';
import { ZONE_ID_LABEL, ZONE_LABELS } from '../../../shared/model/template-tags.ts';
import { nodegroupOf, type WorkerGroup } from '../../../shared/model/worker-group.ts';
import { covers } from '../autoscaler/flags.ts';
import { daemonsOn } from '../fit/daemon-sets.ts';
import type { ModelNode } from '../fit/model-node.ts';
import { templateGaps } from '../group/template.ts';
import type { World } from './candidate.ts';

/** The same node, launched in another of its group's zones. */
export function inZone(node: ModelNode, zone: string): ModelNode {
  const labels = new Map(node.labels);
  if (labels.get('topology.kubernetes.io/zone') !== zone) labels.delete(ZONE_ID_LABEL);
  for (const key of ZONE_LABELS) if (key !== ZONE_ID_LABEL && labels.has(key)) labels.set(key, zone);
  return { ...node, labels };
}

/** The node that would really join, as far as AWS shows it, once it has shed its start-up taints. */
export function deliveredBy(group: WorkerGroup, template: ModelNode, world: World): ModelNode {
  const { cluster, settings, autoscaler } = world;
  const { zones, zoneIds } = group.asg;
  const gaps = templateGaps(group, settings.startupTaints);
  const labels = new Map([...template.labels, ...Object.entries(gaps.labels)]);
  if (zones.length === 1)
    for (const key of ZONE_LABELS) {
      const [own] = key === ZONE_ID_LABEL ? zoneIds : zones;
      if (own) labels.set(key, own);
    }
  const taints = [...template.taints, ...gaps.taints, ...(nodegroupOf(group)?.taints ?? [])].filter(
    ({ key }) => !isStartupTaint(key, settings.startupTaints) && !covers(autoscaler.flags.droppedTaints, key),
  );
  const node = { ...template, labels, taints };
  return { ...node, residents: daemonsOn(node, cluster.daemonSets.values(), true) };
}
