/** Node's own `import()`. A chunk is a `vm.Script`, which has none, so the build hands it the one of `wfc.cjs`. */
export const importModule = (url: string): Promise<unknown> => import(url);
