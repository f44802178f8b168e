import type { OwnAccount, Reader, Resumer, Writer } from '../account.ts';
import { memoryReader, memoryWriter, RegionState } from './region.ts';

/** An account that lives in memory, for `scan --from`, `simulate` and the tests. */
export class MemoryAccount implements OwnAccount {
  readonly regions = new Map<string, RegionState>();
  /** The accounts that its ARNs name. */
  readonly ids = new Set<string>();

  region(name: string): RegionState {
    const state = this.regions.get(name) ?? new RegionState();
    this.regions.set(name, state);
    return state;
  }

  async enabledRegions(): Promise<string[]> {
    return [...this.regions.keys()].sort();
  }

  reader(region: string): Reader {
    return memoryReader(this.region(region));
  }

  writer(region: string): Writer & Resumer {
    return memoryWriter(this.region(region));
  }
}
