// A pull request from a fork can read the default branch's cache, but gets no secrets.
import { expression } from "./expressions.js";
import { JOB_FILES } from "./job-files.js";

export const ARCHIVE = `${JOB_FILES}/runs.tar.gpg`;

/** It needs no agent. The key is on a descriptor, since any process can read a command line. */
const GPG = "gpg --batch --quiet --no-autostart --no-symkey-cache --pinentry-mode loopback --passphrase-fd 3";
const WITH_KEY = '3<<< "$KEY"';

/**
 * What a job's steps do about the cache's readers: the variables and lines of its check, and what precedes
 * the saving.
 */
interface Protection {
  env: Record<string, string>;
  check: string;
  seal?: object;
}

/** `encrypt` names a secret, or with `false` says that anyone may read the run. */
export function protectionOf(encrypt: string | false | undefined, folders: string[]): Protection {
  if (encrypt === false) return { env: {}, check: "" };
  return encrypt === undefined ? ONLY_IF_PRIVATE : encrypted(encrypt, folders);
}

const ONLY_IF_PRIVATE: Protection = {
  env: { VISIBILITY: expression("github.event.repository.visibility") },
  check: `if [ "$VISIBILITY" = public ]; then
  echo "::error title=The saved run would be public::A pull request can read the cache, with this run's inputs, results and changes. Build with --encrypt SECRET, or accept that with --no-encrypt."
  exit 1
fi
`,
};

function encrypted(secret: string, folders: string[]): Protection {
  const env = { KEY: expression(`secrets.${secret}`) };
  return {
    env,
    // gpg tells of tampering only at the end, so nothing is unpacked before then.
    check: `if [ -z "$KEY" ]; then
  echo "::error title=No key::Set the secret ${secret}, with which the run is saved, and dispatch again."
  exit 1
elif [ -n "$CONTINUES" ]; then
  if ! ${GPG} --decrypt ${ARCHIVE} ${WITH_KEY} > "$RUNNER_TEMP/runs.tar"; then
    echo "::error title=Wrong key::The saved run cannot be read with the secret ${secret}."
    exit 1
  fi
  tar -xf "$RUNNER_TEMP/runs.tar"
fi
`,
    seal: {
      name: "Encrypt the run",
      id: "encrypt",
      if: "always() && steps.check.outcome == 'success'",
      env: { ...env, SAVED: folders.join("\n") },
      run: `rm -f ${ARCHIVE}
tar -c --ignore-failed-read --verbatim-files-from -T - <<< "$SAVED" |
  ${GPG} --symmetric --cipher-algo AES256 --s2k-count 65011712 ${WITH_KEY} > "$RUNNER_TEMP/runs.tar.gpg"
mv "$RUNNER_TEMP/runs.tar.gpg" ${ARCHIVE}
`,
    },
  };
}
