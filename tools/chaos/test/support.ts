import { needs } from '../../../packages/tcp-backend/test/support/needs.js';

export const needsNamespaces = (context) =>
  needs(context, 'root, iproute2 and nftables', 'unshare --net sh -c "ip link set lo up && nft add table ip probe"');
