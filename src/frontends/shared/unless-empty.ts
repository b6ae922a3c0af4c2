/** For a key that is left out where its list would be empty. */
export const unlessEmpty = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);
