import type { Memory } from '../data/memory.js';
import type { Listener } from './endpoint.js';

type User = Pick<Listener, 'whenUnused'>;

/** The endpoints that use a device. There are two while `grow` replaces one. */
export class Users {
  private readonly users = new Set<User>();

  /** It returns what removes the user. */
  add(user: User): () => void {
    this.users.add(user);
    return () => this.users.delete(user);
  }

  whenUnused(memory: Memory, action: () => void): void {
    let left = this.users.size;
    if (left === 0) action();
    for (const user of this.users) user.whenUnused(memory, () => --left === 0 && action());
  }
}
