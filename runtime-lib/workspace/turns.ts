/** A folder, with all under it, or the name of anything else that steps must not share. */
export interface Claim {
  resource: string;
  exclusive: boolean;
}

interface Turn {
  claims: Claim[];
  ended: Promise<void>;
}

const turns = new Set<Turn>();

const overlaps = (a: string, b: string) => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);

/** Starts `work` once all earlier work that it conflicts with has ended. */
export async function takeTurn<T>(
  claims: Claim[],
  wait: (others: Promise<unknown>) => Promise<unknown>,
  work: () => Promise<T>,
): Promise<T> {
  const conflicts = (other: Claim) =>
    claims.some((claim) => (claim.exclusive || other.exclusive) && overlaps(claim.resource, other.resource));
  const earlier = [...turns].filter((turn) => turn.claims.some(conflicts));
  let end = () => {};
  const turn = { claims, ended: new Promise<void>((resolve) => (end = resolve)) };
  turns.add(turn);
  try {
    if (earlier.length > 0) await wait(Promise.all(earlier.map(({ ended }) => ended)));
    return await work();
  } finally {
    turns.delete(turn);
    end();
  }
}
