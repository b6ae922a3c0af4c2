/** Apart from other runs, so that `wfc resume` does not take one for the latest. */
export const ASSEMBLIES_FOLDER = ".wfc/assemblies";
