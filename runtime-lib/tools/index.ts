export { gitCommitStep } from "./commit.js";
export { fileExists, fileRead, fileWrite } from "./file.js";
export { fileField, fileMerge } from "./folders.js";
export { gitCurrentBranch, gitDiffSummary, gitLog, gitPushCurrentBranch, gitTagList } from "./git.js";
export { utilComplete, utilFail } from "./util.js";
