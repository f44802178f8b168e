import { clustersNamed } from '../../../shared/model/cluster-tags.ts';
import type { WorkerGroup } from '../../../shared/model/worker-group.ts';
import { autoscalerOf } from '../autoscaler/autoscaler.ts';
import { unknowns } from '../kube/cluster.ts';
import { type ClusterOptions, readCluster } from '../kube/read-cluster.ts';
import { type Candidate, candidateOf } from '../pod/candidate.ts';
import { realNodeOf } from '../pod/differences.ts';
import { groupsOfCluster } from '../pod/which-groups.ts';
import { nodeFinder } from '../pod/which-nodes.ts';
import { type Inquiry, listGroups } from '../sources/inquiry.ts';
import type { FoundGroup } from './find-group.ts';

/** What the cluster adds to AWS's account of a group. */
export type InCluster = (
  group: WorkerGroup,
) => Pick<Candidate, 'blockers' | 'unchecked'> & { realNode: ReturnType<typeof realNodeOf> };

export async function readInCluster(
  inquiry: Inquiry,
  { asg, region }: FoundGroup,
  options: ClusterOptions,
): Promise<{ inCluster: InCluster; notes: string[] }> {
  const { context } = options;
  const cluster = await readCluster(options, {
    runsKubectl: Boolean(context),
    resources: ['nodes', 'deployments', 'configmaps'],
  });
  const autoscaler = autoscalerOf(cluster, inquiry.now);
  const all = await listGroups({ ...inquiry, regions: [region] });
  // It refuses a context of another cluster.
  groupsOfCluster(all, {
    inquiry: { ...inquiry, cluster: asg && clustersNamed(asg.tags)[0] },
    cluster,
    autoscaler,
    context,
  });
  const nodesOf = nodeFinder(cluster, inquiry, all);
  return {
    inCluster(group) {
      const candidate = candidateOf(group, nodesOf(group.asg), { ...inquiry, cluster, autoscaler });
      return { ...candidate, realNode: realNodeOf(candidate) };
    },
    notes: [...autoscaler.notes, ...unknowns(cluster)],
  };
}
