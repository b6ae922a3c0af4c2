export { fileExists, fileRead, fileWrite } from "./file.js";
export { gitCurrentBranch, gitDiffSummary, gitLog, gitPushCurrentBranch, gitTagList } from "./git.js";
export { utilComplete, utilFail } from "./util.js";
