import { indexBy } from '../../../shared/basics/list.ts';
import { managedNodegroup } from '../../../shared/model/cluster-tags.ts';
import type { Asg } from '../../../shared/model/resources.ts';
import type { Cluster } from '../kube/cluster.ts';
import type { Node } from '../kube/objects.ts';
import type { Inquiry, Located } from '../sources/inquiry.ts';

/** By instance id. Saved files may be of different moments, so there a node's labels serve as well. */
export function nodeFinder(
  { nodes, isLive }: Cluster,
  { isDump }: Inquiry,
  all: readonly Located[],
): (asg: Asg) => Node[] {
  const owners = new Map(all.flatMap(({ asg }) => asg.instances.map(({ id }) => [id, asg.name] as const)));
  const byGroup = indexBy([...nodes.values()], ({ instance = '', labels }) => {
    const nodegroup = labels.get('eks.amazonaws.com/nodegroup');
    return owners.get(instance) ?? (nodegroup && (isDump || !isLive) ? `nodegroup ${nodegroup}` : []);
  });
  return ({ name, tags }) => [
    ...(byGroup.get(name) ?? []),
    ...(byGroup.get(`nodegroup ${managedNodegroup(tags)?.name}`) ?? []),
  ];
}
